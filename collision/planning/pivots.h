#pragma once

#include "collision/planning/effort.h"
#include "collision/planning/piece.h"

namespace carom::planning {

/// An axis about which a bore, a shaft or a thread turns into itself.
struct Pivot {
    Vec3 axis{0, 0, 1};
    Vec3 through{0};
    double rise = 0;   ///< For each radian of a right-handed turn. Zero if there is no thread.
    double radius = 0; ///< Of the surface that turns.

    /// A turn that takes that surface about a unit of length.
    PathLeg motion() const { return {{}, rise / radius * axis, 1 / radius, axis, through}; }
    Pivot placed(const Pose& pose) const { return {pose.orientation * axis, pose.to_world(through), rise, radius}; }
    /// Whether the two move points within `reach` of this one alike, to about `error`.
    bool same_as(const Pivot& other, double reach, double error) const;
};

/// The pivots of those surfaces of `owner` that lie near its mate, in the owner's frame. Threads come first.
std::vector<Pivot> find_pivots(const Placed& owner, const Placed& mate, double tolerance, Effort& effort);

} // namespace carom::planning
