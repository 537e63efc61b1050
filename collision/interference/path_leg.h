#pragma once

#include <carom/math.h>

#include <span>
#include <vector>

namespace carom::inline interference {

/// One even movement of some parts, in the assembly's frame: they shift while they turn, right-handed, about an axis
/// that goes along with them. They stay where it leaves them.
struct PathLeg {
    std::vector<int> parts;
    Vec3 shift{0};
    double turn = 0; ///< In radians. It may be many whole turns.
    Vec3 axis{0, 0, 1};
    Vec3 through{0}; ///< A point of the axis as the leg begins.

    /// Where a part that stood at `start` is, `share` of the way through.
    Pose applied(const Pose& start, double share = 1) const {
        const Quat rotation = from_rotation_vector(share * turn * axis);
        return {through + rotation * (start.position - through) + share * shift,
                normalize(rotation * start.orientation)};
    }
};

/// Moves on the poses of all parts of an assembly by whole legs.
inline void follow(std::span<const PathLeg> path, std::span<Pose> poses) {
    for (const PathLeg& leg : path)
        for (const int part : leg.parts)
            poses[part] = leg.applied(poses[part]);
}

} // namespace carom::inline interference
