#include "collision/interference/depth_maps.h"

#include "collision/interference/margins.h"
#include "collision/interference/shadow.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

constexpr int map_size = 48;
constexpr int probes_across = 5;

/// Leaves in each pixel the depths that it shares with its eight neighbours.
DepthImage eroded(const DepthImage& image) {
    DepthImage result{std::vector(image.nearest.size(), 1.0F), std::vector(image.nearest.size(), 0.0F)};
    for (int y = 1; y + 1 < map_size; ++y) {
        for (int pixel = y * map_size + 1; pixel + 1 < (y + 1) * map_size; ++pixel) {
            float nearest = 0, farthest = 1;
            for (const int row : {pixel - map_size, pixel, pixel + map_size}) {
                nearest = std::max({nearest, image.nearest[row - 1], image.nearest[row], image.nearest[row + 1]});
                farthest = std::min({farthest, image.farthest[row - 1], image.farthest[row], image.farthest[row + 1]});
            }
            result.nearest[pixel] = nearest;
            result.farthest[pixel] = farthest;
        }
    }
    return result;
}

} // namespace

DepthMap::DepthMap(InterferenceCamera& camera, int mesh, const Mat3& frame, const Aabb& box)
    : box_(box.grown(1e-3 * length(box.size()))),
      image_(eroded(camera.depth_pass(mesh, {frame, box_, map_size, map_size}))) {}

std::pair<double, double> DepthMap::range_at(const Vec3& point) const {
    const Vec3 place = glm::clamp((point - box_.min) / box_.size() * double{map_size}, 0.0, map_size - 1.0);
    const std::size_t pixel = static_cast<std::size_t>(place.y) * map_size + static_cast<std::size_t>(place.x);
    if (image_.nearest[pixel] > image_.farthest[pixel])
        return {infinity, -infinity};
    return {box_.min.z + image_.nearest[pixel] * box_.size().z, box_.min.z + image_.farthest[pixel] * box_.size().z};
}

bool maps_show_collision(const SweptPart& moving, const DepthMap& moving_map, const SweptPart& fixed,
                         const DepthMap& fixed_map) {
    const Aabb shared{glm::max(moving.box.min, fixed.box.min), glm::min(moving.box.max, fixed.box.max)};
    const double depth = collision_depth(moving, fixed);
    std::optional<Vec3> deepest;
    double longest = depth;
    for (int probe = 0; probe < probes_across * probes_across; ++probe) {
        const int row = probe / probes_across, column = probe % probes_across;
        const Vec3 point = shared.min + shared.size() * Vec3{column + 0.5, row + 0.5, 0} / double{probes_across};
        if (const double run = fixed_map.range_at(point).second - moving_map.range_at(point).first; run > longest) {
            longest = run;
            deepest = point;
        }
    }
    if (!deepest)
        return false;
    const double far_side = -Shadow{fixed.leading}.floor_below({deepest->x, deepest->y, depth - fixed.box.min.z});
    return far_side > -infinity &&
           !Shadow{moving.trailing}.exit_near({deepest->x, deepest->y, far_side}, margin::slack * depth);
}

} // namespace carom::inline interference
