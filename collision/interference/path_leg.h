#pragma once

#include <carom/analysis.h>

#include <span>

namespace carom::inline interference {

/// Moves on the poses of all parts of an assembly by whole legs.
inline void follow(std::span<const PathLeg> path, std::span<Pose> poses) {
    for (const PathLeg& leg : path)
        for (const int part : leg.parts)
            poses[part] = leg.applied(poses[part]);
}

} // namespace carom::inline interference
