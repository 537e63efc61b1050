#pragma once

#include "physics/solvers/wide/batches.h"

namespace carom::physics {

/// Eight ball joints side by side: the three rows that joint_rows.h gives each, solved as one block. Nets and ropes are
/// made of little else, and it is twenty times as fast as the rows one by one.
struct BallJointBatch {
    struct End {
        alignas(32) std::array<std::uint32_t, batch_lanes> body;
        Lanes inverse_mass;
        std::array<Lanes3, 3> scale; ///< The columns of S.
        Lanes3 first_arm, arm;       ///< At the start, and at the last kick. Zero for what does not move.
    };

    std::array<End, 2> ends;
    Lanes3 offset; ///< From a's anchor to b's at the start.
    Lanes3 impulse;
    Lanes size;    ///< m; see joint_size.
    Lanes present; ///< One or zero.
    Lanes error;   ///< m, after the pass `measure`.
};

struct JointedBodies {
    WideBody *velocities, *shifts;
    const WideBody* rotations; ///< See WideBodies.
};

/// Completes the warm start of a kick that follows a substep. It must be done for all joints before any is solved: one
/// that answered to a neighbour's stale impulse would wind up forces in the loops of a net.
void turn_impulses(const Pass& pass, std::span<BallJointBatch> batches, const JointedBodies& bodies);

void run_pass(const Pass& pass, std::span<BallJointBatch> batches, const JointedBodies& bodies);

/// Eight bodies that have joints.
struct TurningBatch {
    alignas(32) std::array<std::uint32_t, batch_lanes> body;
    std::array<Lanes3, 3> scale; ///< The columns of S.
};

/// Brings each body's rotation up to its shift, which is only a sum of turns.
void turn_bodies(std::span<const TurningBatch> batches, const WideBody* shifts, WideBody* rotations);

} // namespace carom::physics
