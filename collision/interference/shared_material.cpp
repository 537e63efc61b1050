#include "collision/interference/shared_material.h"

#include "collision/interference/convex_polygon.h"
#include "collision/mesh/signed_surface.h"

#include <algorithm>
#include <deque>
#include <utility>

namespace carom::inline interference {
namespace {

Aabb common_box(const Aabb& a, const Aabb& b) {
    return {glm::max(a.min, b.min), glm::min(a.max, b.max)};
}

/// The stretch of a ray's line that is in a box.
std::pair<double, double> stretch_in(const Aabb& box, const Ray& ray) {
    const Vec3 one = (box.min - ray.origin) / ray.direction, other = (box.max - ray.origin) / ray.direction;
    const Vec3 low = glm::min(one, other), high = glm::max(one, other);
    return {std::max({low.x, low.y, low.z}), std::min({high.x, high.y, high.z})};
}

/// How much of the first `reach` of a ray is in both parts, leaving out one stretch.
double length_in_both(const std::array<const PreparedPart*, 2>& parts, const Ray& ray, double reach,
                      std::pair<double, double> left_out) {
    std::vector<std::tuple<double, std::size_t, int>> crossings;
    for (const std::size_t k : {0, 1})
        parts.at(k)->tree.for_each_hit(
            ray, [&](const TriangleTree::Hit& hit, int way) { crossings.emplace_back(hit.distance, k, way); });
    std::ranges::sort(crossings, std::greater{});
    crossings.emplace_back(0, 0, 0);
    std::array<int, 2> winding{};
    double sum = 0, end = reach;
    for (const auto& [distance, part, way] : crossings) {
        if (winding[0] > 0 && winding[1] > 0 && distance < end)
            sum += end - distance - std::max(std::min(end, left_out.second) - std::max(distance, left_out.first), 0.0);
        end = std::min(distance, reach);
        winding.at(part) += way;
    }
    return sum;
}

/// Rays go through evenly spread points of the box, askew to the faces of most parts. Each gives the share of its chord
/// that is in both, which is exact however thin that material is.
double volume_between(const std::array<const PreparedPart*, 2>& parts, const Aabb& box, const Aabb& hole) {
    constexpr int samples = 600;
    const Vec3 size = box.size(), direction = normalize(size * Vec3{0.83, 1, 0.71});
    double share = 0;
    for (int k = 0; k < samples; ++k) {
        Ray ray{box.min + size * fract(0.5 + 1.0 * k * Vec3{0.8191725134, 0.6710436067, 0.5497004779}), direction};
        const auto [enter, leave] = stretch_in(box, ray);
        ray.origin = ray.at(enter);
        share += length_in_both(parts, ray, leave - enter, hole.empty() ? std::pair{0.0, 0.0} : stretch_in(hole, ray)) /
                 (leave - enter);
    }
    return share / samples * size.x * size.y * size.z;
}

void add_buried(TriangleMesh& region, const PreparedPart& part, const PreparedPart& other, const DeepestPoint& place) {
    constexpr std::size_t most_pieces = 30'000;
    const Aabb box = other.tree.bounds().grown(0.01 * place.depth);
    std::deque<ConvexPolygon> pieces;
    part.tree.traverse([&](const Aabb& node) { return node.overlaps(box); },
                       [&](std::uint32_t triangle) { pieces.emplace_back(part.tree.corners(triangle)); });
    const double finest = std::max(place.depth / 4, 1e-3 * length(common_box(box, part.tree.bounds()).size()));
    for (std::size_t count = 0; !pieces.empty(); pieces.pop_front(), ++count) {
        const ConvexPolygon& piece = pieces.front();
        if (piece.empty() || !piece.bounds().overlaps(box))
            continue;
        const Vec3 size = piece.bounds().size();
        const double radius = length(size), depth = depth_in(other, piece.centre());
        if (std::abs(depth) < radius && radius > finest && count < most_pieces) {
            for (const ConvexPolygon& half : piece.halves(size.x >= size.y && size.x >= size.z ? 0
                                                          : size.y >= size.z                   ? 1
                                                                                               : 2))
                pieces.push_back(half);
        } else if (depth > 0.02 * place.depth) {
            piece.add_to(region);
        }
    }
}

} // namespace

double shared_volume(const PreparedPart& a, const PreparedPart& b, const DeepestPoint& place) {
    const Aabb whole = common_box(a.tree.bounds(), b.tree.bounds());
    if (const Vec3 size = whole.size(); std::min({size.x, size.y, size.z}) <= 0 || !(place.depth > 0))
        return 0;
    // A small overlap of large parts gets rays of its own.
    double volume = 0;
    Aabb done;
    for (double reach = std::max(4 * place.depth, 2e-3 * length(whole.size())); done != whole; reach *= 6) {
        const Aabb box = common_box(whole, Aabb{place.point, place.point}.grown(reach));
        if (const Vec3 size = box.size(); std::min({size.x, size.y, size.z}) > 0)
            volume += volume_between({&a, &b}, box, std::exchange(done, box));
    }
    return volume;
}

TriangleMesh shared_surface(const PreparedPart& a, const PreparedPart& b, const DeepestPoint& place) {
    TriangleMesh region;
    add_buried(region, a, b, place);
    add_buried(region, b, a, place);
    return region;
}

} // namespace carom::inline interference
