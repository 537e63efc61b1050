#pragma once

#include "physics/constraints/impact_law.h"
#include "physics/constraints/joint_rows.h"
#include "physics/constraints/redundancy.h"
#include "physics/motion/step_context.h"

#include <functional>

namespace carom::physics {

/// An impact that acts through joints. Its impulse is found together with theirs, so that a door answers with its
/// inertia about the hinge. Ropes that are taut and limits that are reached take part, and may be all there is to it.
class JointedImpact {
public:
    /// The restitution that a rope or a limit is to have, for an approach at this speed.
    using Rebound = std::function<double(std::uint32_t slot, double approach)>;

    /// Takes up two bodies, which may be the same, and those that they are rigidly joined to, as they are at `time`.
    void gather(StepContext& context, Index a, Index b, double time, const Rebound& rebound);
    /// With `points` between the two bodies, or none.
    Blow apply(std::span<const Contact> points, double restitution, double friction);
    /// The slot of the joint that this has overloaded most, if any.
    std::optional<std::uint32_t> overloaded(const StepContext& context);

    std::span<const Index> bodies() const { return bodies_; }
    const Kinetics& after(std::size_t member) const { return kinetics_[member]; }
    /// Roughly how many multiplications it took.
    double effort() const { return solver_.effort; }

private:
    std::uint32_t include(StepContext& context, Index body, double time);
    bool include_ends(StepContext& context, std::uint32_t slot, double time);
    template <class Visit>
    auto with_member_ends(const StepContext& context, const JointRecord& joint, const Visit& visit) const;

    std::vector<Index> bodies_;
    std::vector<Kinetics> kinetics_;
    std::vector<std::uint32_t> slots_;
    JointRows written_;
    std::vector<std::size_t> sources_; ///< For each of the solver's rows of joints, its place in `written_`.
    std::vector<double> restitutions_;
    Redundancy redundancy_;
    RowSolver solver_;
};

} // namespace carom::physics
