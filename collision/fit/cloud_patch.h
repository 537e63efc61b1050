#pragma once

#include "collision/fit/point_set.h"

namespace carom::inline fit {

/// The piece of surface round one point of a cloud.
struct CloudPatch {
    Mat3 axes{1};               ///< Two tangents, then the normal, which may point either way.
    std::size_t neighbours = 0; ///< How many it took to see a surface; zero if none was seen.
    double radius = 0;          ///< To the farthest of them.
    double scatter = 0;         ///< Their standard deviation about the best quadric.
};

/// Grows a neighbourhood of points[index] until it is wide and flat, which takes more points where the scan is noisy or
/// runs in lines.
CloudPatch fit_patch(std::span<const Vec3> points, const PointTree& tree, std::size_t index);

/// Whether points[index] is well off the surface that most of its neighbours see.
bool is_stray(std::span<const Vec3> points, std::span<const CloudPatch> patches, const PointTree& tree,
              std::size_t index);

/// points[index], moved along the normal onto the quadric that fits a wider neighbourhood than the patch's own.
Vec3 smoothed_point(std::span<const Vec3> points, const PointTree& tree, std::size_t index, const CloudPatch& patch);

/// The triangles round one point.
struct Umbrella {
    std::vector<std::array<std::uint32_t, 2>> far_edges;
    bool closed = false;
};

/// Reads the triangles off the point's Voronoi cell in its tangent plane.
Umbrella umbrella_of(std::span<const Vec3> points, std::span<const CloudPatch> patches, const PointTree& tree,
                     std::size_t index);

} // namespace carom::inline fit
