#pragma once

#include "collision/interference/analysis.h"

namespace carom::inline interference {

/// An order of steps as movements to show. Each step makes its legs, and then a pull that takes its parts clear of the
/// rest, with room for the later steps of both halves.
class Explosion {
public:
    Explosion(std::span<const Part> parts, std::span<const DisassemblyStep> sequence);

    std::size_t steps() const { return steps_.size(); }
    /// The pull with which a step ends.
    const Vec3& travel(std::size_t step) const { return steps_[step].legs.back().shift; }
    /// How long a step should be shown for, where a pull alone takes 1.
    double duration(std::size_t step) const { return steps_[step].ends.back(); }
    /// The leg or pull that is under way, in the place to which earlier pulls have taken its parts.
    const PathLeg& movement(std::size_t step, double share) const;
    /// Its index in the path. The pull comes after the last.
    std::size_t leg_under_way(std::size_t step, double share) const;

    /// Moves on the poses that a step begins with, `share` of the way through it.
    void advance(std::span<Pose> poses, std::size_t step, double share = 1) const;
    /// Where each part stands once `steps_done` steps have been made. A fraction is a step under way.
    std::vector<Pose> poses(double steps_done) const;
    /// The exploded view, from 0 to 1. Plain pulls go all at once, and each step with a path waits for its turn.
    std::vector<Pose> exploded(double share) const;

private:
    struct Step {
        std::vector<PathLeg> legs; ///< The last is the pull.
        std::vector<double> ends;  ///< The time at which each is over.
    };

    std::size_t part_count_;
    std::vector<Step> steps_;
};

} // namespace carom::inline interference
