// A volume is the sum of the signed tetrahedra between the origin and its boundary. Under a level, that boundary is the
// clipped triangles and a lid, which is a fan from any point of the level to the edges that the clipping leaves.

#include "physics/forces/immersion.h"

#include <algorithm>

namespace carom::physics {
namespace {

Displacement tetrahedron(const Vec3& a, const Vec3& b, const Vec3& c) {
    const double volume = dot(a, cross(b, c)) / 6;
    return {volume, (a + b + c) * (volume / 4)};
}

void add_clipped(const std::array<Vec3, 3>& corners, const Vec3& up, double level, Displacement& sum) {
    const Vec3 heights{dot(corners[0], up) - level, dot(corners[1], up) - level, dot(corners[2], up) - level};
    const int under = (heights.x < 0 ? 1 : 0) + (heights.y < 0 ? 1 : 0) + (heights.z < 0 ? 1 : 0);
    if (under == 3)
        sum.add(tetrahedron(corners[0], corners[1], corners[2]));
    if (under == 0 || under == 3)
        return;
    int lone = 0;
    while ((heights[lone] < 0) != (under == 1))
        ++lone;
    const int next = (lone + 1) % 3, last = (lone + 2) % 3;
    const auto crossing = [&](int other) {
        return mix(corners[lone], corners[other], heights[lone] / (heights[lone] - heights[other]));
    };
    const Vec3 p = crossing(next), q = crossing(last), hub = up * level;
    if (under == 1) {
        sum.add(tetrahedron(corners[lone], p, q));
        sum.add(tetrahedron(hub, q, p));
    } else {
        sum.add(tetrahedron(p, corners[next], corners[last]));
        sum.add(tetrahedron(p, corners[last], q));
        sum.add(tetrahedron(hub, p, q));
    }
}

} // namespace

Displacement ball_below(double radius, const Vec3& up, double level) {
    const double height = std::clamp(level + radius, 0.0, 2 * radius), rim_squared = height * (2 * radius - height);
    return {pi * height * height * (radius - height / 3), up * (-0.25 * pi * rim_squared * rim_squared)};
}

Immersion::Immersion(const TriangleMesh& surface) {
    const Aabb box = surface.bounds();
    const double cells = std::ceil(std::sqrt(static_cast<double>(surface.triangles.size()) / 100));
    std::vector<std::pair<double, std::size_t>> order;
    for (std::size_t k = 0; k < surface.triangles.size(); ++k) {
        const auto [a, b, c] = surface.corners(k);
        const Vec3 cell = min(floor(((a + b + c) / 3.0 - box.min) / box.size() * cells), cells - 1);
        order.emplace_back((cell.x * cells + cell.y) * cells + cell.z, k);
    }
    std::ranges::sort(order);
    for (std::size_t begin = 0; begin < order.size(); begin = triangles_.size()) {
        Aabb bounds;
        Displacement sum;
        for (std::size_t k = begin; k < order.size() && order[k].first == order[begin].first; ++k) {
            const auto& corners = triangles_.emplace_back(surface.corners(order[k].second));
            sum.add(tetrahedron(corners[0], corners[1], corners[2]));
            for (const Vec3& corner : corners)
                bounds.include(corner);
        }
        clusters_.push_back({bounds.centre(), 0.5 * bounds.size(), sum, begin, triangles_.size()});
        whole_.add(sum);
    }
}

Displacement Immersion::below(const Vec3& up, double level) const {
    Displacement sum;
    for (const Cluster& cluster : clusters_) {
        const double depth = level - dot(cluster.centre, up), extent = 1.001 * dot(cluster.half_size, abs(up));
        if (depth > extent)
            sum.add(cluster.sum);
        else if (depth > -extent)
            for (std::size_t k = cluster.begin; k < cluster.end; ++k)
                add_clipped(triangles_[k], up, level, sum);
    }
    return sum;
}

} // namespace carom::physics
