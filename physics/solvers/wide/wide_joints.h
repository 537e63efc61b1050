#pragma once

#include "physics/solvers/wide/ball_joints.h"
#include "physics/solvers/wide/row_joints.h"

namespace carom::physics {

/// The joints of the islands that the wide solver moves, solved on one thread after each pass over the contacts.
/// Unlike those they turn with their bodies from substep to substep, or a swing would lose its energy.
class WideJoints {
public:
    void choose(const StepContext& context, std::span<const JointEdge> joints);
    /// Applies the forces of the last step for half a kick, once the bodies are loaded.
    void begin(StepContext& context, WideBodies& bodies, float substep, bool at_rest);
    /// `time` is from the start of the round.
    void run(const Pass& pass, double time);
    /// After the pass `measure`.
    std::vector<JointStrain> strains() const;
    /// `share` is that of a whole interval which was solved; see ForceKeeper.
    void store_forces(float share) const;

private:
    using BallJoint = const JointEdge;

    void fill(BallJointBatch& batch, const LanesOf<BallJoint>& set) const;
    void list_bodies();

    StepContext* context_ = nullptr;
    WideBodies* bodies_ = nullptr;
    float substep_ = 0;
    std::vector<TurningBatch> turning_;
    std::vector<BallJoint*> balls_;
    std::vector<LanesOf<BallJoint>> sets_;
    std::vector<BallJointBatch> batches_;
    std::vector<std::uint32_t> other_slots_;
    RowJoints others_;
};

} // namespace carom::physics
