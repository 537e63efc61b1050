#pragma once

#include "collision/interference/camera.h"
#include "collision/interference/swept_part.h"

namespace carom::inline interference {

/// A part's near and far depth along one direction, drawn once and used against every other part.
class DepthMap {
public:
    DepthMap(InterferenceCamera& camera, int mesh, const Mat3& frame, const Aabb& box);

    /// Where the part begins and ends along the direction, at the x and y of `point`. An empty range where the pixel,
    /// or one beside it, is off the part.
    std::pair<double, double> range_at(const Vec3& point) const;

private:
    Aabb box_;
    DepthImage image_;
};

/// Whether the maps show a collision. A pixel can hide a hole, so the one that looks deepest is checked on the
/// triangles round it. False settles nothing.
bool maps_show_collision(const SweptPart& moving, const DepthMap& moving_map, const SweptPart& fixed,
                         const DepthMap& fixed_map);

} // namespace carom::inline interference
