#include "collision/solid/contact/patches.h"

#include <algorithm>

namespace carom::solids {
namespace {

constexpr std::size_t most_points = 16;
constexpr double one_patch = 0.995; ///< The cosine between normals.
constexpr double level = 1e-6;      ///< Separations within this share of the size count as equal.

using Patch = std::vector<Touch>;

void add_once(Patch& patch, const Touch& touch, double size) {
    const auto twin = std::ranges::find_if(
        patch, [&](const Touch& other) { return length_squared(other.point - touch.point) < 1e-6 * size * size; });
    if (twin == patch.end())
        patch.push_back(touch);
    else if (touch.separation < twin->separation)
        *twin = touch;
}

/// The points that would bear the load if the patch tipped a little, or a lot, in each of six directions.
Patch supports(const Patch& patch, double size, const Mat3& axes) {
    const Vec3 normal = patch.front().normal;
    const Vec3 u = axes * perpendicular(normal * axes), v = cross(normal, u);
    // Turned by an odd angle, so that no direction is square to an edge of an aligned face.
    const Vec3 first = 0.96 * u + 0.28 * v, side = 0.866 * cross(normal, first);
    Patch kept;
    const auto tip = [&](const Vec3& direction, double angle) {
        const auto load = [&](const Touch& touch) { return angle * dot(touch.point, direction) - touch.separation; };
        const Touch& best = *std::ranges::max_element(patch, {}, load);
        // On a line or a long face most directions find the same ends, and a point must add something to be kept.
        const double gain = size * std::max(level, (angle < 1 ? 0.001 : 0.02) * angle);
        if (std::ranges::none_of(kept, [&](const Touch& touch) { return load(touch) >= load(best) - gain; }))
            kept.push_back(best);
    };
    for (const double angle : {1.0, 1e-2, 1e-3, 1e-4})
        for (const Vec3& direction : {first, 0.5 * first + side, 0.5 * first - side}) {
            tip(direction, angle);
            tip(-direction, angle);
        }
    tip(normal, 0);
    return kept;
}

/// Keeps the deepest point, and then each time the one that is least like those kept, for its depth.
void thin_out(std::vector<Touch>& touches, double size) {
    std::vector<double> novelty(touches.size(), infinity);
    std::vector<bool> kept(touches.size());
    const double least = touches.front().separation;
    for (std::size_t count = 0, latest = 0; count < most_points; ++count) {
        kept[latest] = true;
        for (std::size_t k = 0; k < touches.size(); ++k) {
            const double unlike = length(touches[k].point - touches[latest].point) +
                                  size * length(touches[k].normal - touches[latest].normal);
            novelty[k] = std::min(novelty[k], unlike / (1 + 300 * std::max(touches[k].separation - least, 0.0) / size));
        }
        latest = static_cast<std::size_t>(std::ranges::max_element(novelty) - novelty.begin());
    }
    std::size_t count = 0;
    for (std::size_t k = 0; k < touches.size(); ++k)
        if (kept[k])
            touches[count++] = touches[k];
    touches.resize(count);
}

} // namespace

void reduce_to_patches(std::vector<Touch>& touches, double size, const Mat3& axes) {
    if (touches.size() < 2)
        return;
    const double least = std::ranges::min(touches, {}, &Touch::separation).separation;
    std::ranges::stable_sort(touches, {},
                             [&](const Touch& touch) { return std::max(touch.separation - least, level * size); });
    std::vector<Patch> patches;
    for (const Touch& touch : touches) {
        const auto patch = std::ranges::find_if(
            patches, [&](const Patch& known) { return dot(known.front().normal, touch.normal) > one_patch; });
        add_once(patch == patches.end() ? patches.emplace_back() : *patch, touch, size);
    }
    touches.clear();
    for (Patch& patch : patches) {
        if (patch.size() > 2)
            patch = supports(patch, size, axes);
        std::ranges::iter_swap(patch.begin(), std::ranges::min_element(patch, {}, &Touch::separation));
        touches.insert(touches.end(), patch.begin(), patch.end());
    }
    if (touches.size() > most_points)
        thin_out(touches, size);
}

} // namespace carom::solids
