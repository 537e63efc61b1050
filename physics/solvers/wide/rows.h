#pragma once

#include "physics/solvers/wide/batches.h"

// The arithmetic of filling a batch, for all its lanes at once. What it needs is first laid out side by side, with
// zeros for the lanes and points that are not there.
namespace carom::physics {

struct RowTimes {
    float substep, duration; ///< s.
    float slop;              ///< The share of the size; see tolerance::slop.
};

struct ContactSource {
    Lanes separation, force;
};

struct BallSources {
    Lanes count, size; ///< As in Manifold.
    ContactSource contact;
    Lanes3 friction;
};

struct ManifoldSources {
    struct Point {
        Lanes3 arm_a, arm_b;
        ContactSource contact;
    };
    struct End {
        std::array<Lanes3, 3> scale; ///< The columns of S.
        /// Each row sees its share of a hub's mass, so that together they cannot overshoot and set the hub swinging.
        Lanes parts;
        Lanes3 drive, spin_drive; ///< A kinematic body's velocity and spin, negated for body a.
    };

    Lanes count, size; ///< As in Manifold.
    Lanes3 friction, torque;
    End a, b;
    std::array<Point, 4> points;
    bool isotropic = true; ///< Every S is a multiple of the identity, and only its first entry is read.
    bool driven = false;
};

/// Completes a batch that has its head and its arms.
void make_rows(const BallSources& sources, const RowTimes& times, BallBatch& batch);
/// Completes a batch that has its head, its count and its flags. It leaves each point's approach at zero.
void make_rows(const ManifoldSources& sources, const RowTimes& times, ManifoldBatch& batch);

} // namespace carom::physics
