// A volume is the sum of the signed tetrahedra between the origin and its boundary. Under a level, that boundary is the
// clipped triangles and a lid, which is a fan from any point of the level to the edges that the clipping leaves.
//
// What is under the level may fall into separate sheets. One with a negative volume is the wall of a hollow that is
// not open to the fluid outside, and leaving it out counts that hollow as displaced.

#include "physics/forces/immersion.h"

#include "collision/base/branchless.h"
#include "collision/base/disjoint_sets.h"
#include "physics/state/lists.h"

#include <algorithm>
#include <map>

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

Immersion::Immersion(const TriangleMesh& surface, bool convex) : convex_(convex), vertices_(surface.vertices) {
    gather(surface.triangles, surface.bounds());
    std::vector<int> sharers(vertices_.size());
    for (Cluster& cluster : clusters_) {
        Aabb bounds;
        for (const auto& [a, b, c] : cluster.triangles) {
            cluster.sum.add(tetrahedron(vertices_[a], vertices_[b], vertices_[c]));
            cluster.rim.insert(cluster.rim.end(), {a, b, c});
        }
        sort_unique(cluster.rim);
        for (const std::uint32_t vertex : cluster.rim) {
            bounds.include(vertices_[vertex]);
            ++sharers[vertex];
        }
        cluster.centre = bounds.centre();
        cluster.half_size = 0.5 * bounds.size();
        material_ += cluster.sum.volume;
    }
    for (Cluster& cluster : clusters_)
        std::erase_if(cluster.rim, [&](std::uint32_t vertex) { return sharers[vertex] == 1; });
    whole_ = below({0, 1, 0}, infinity);
}

/// Makes a cluster of each connected piece in each cell of a grid.
void Immersion::gather(const std::vector<std::array<std::uint32_t, 3>>& triangles, const Aabb& box) {
    const double cells = std::ceil(std::sqrt(static_cast<double>(triangles.size()) / 200));
    DisjointSets pieces(triangles.size());
    std::map<std::pair<double, std::uint32_t>, std::uint32_t> first_at; // A triangle, by its cell and a vertex.
    for (std::uint32_t k = 0; k < triangles.size(); ++k) {
        const Vec3 cell = min(floor((vertices_[triangles[k][0]] - box.min) / box.size() * cells), cells - 1);
        for (const std::uint32_t vertex : triangles[k])
            pieces.join(k, first_at.try_emplace({(cell.x * cells + cell.y) * cells + cell.z, vertex}, k).first->second);
    }
    std::vector<std::size_t> places(triangles.size());
    for (std::uint32_t k = 0; k < triangles.size(); ++k) {
        if (pieces.find(k) == k) {
            places[k] = clusters_.size();
            clusters_.emplace_back();
        }
        clusters_[places[pieces.find(k)]].triangles.push_back(triangles[k]);
    }
}

Displacement Immersion::below(const Vec3& up, double level) const {
    // Each share of the volume, with a vertex of its sheet.
    thread_local std::vector<std::pair<std::uint32_t, Displacement>> shares;
    shares.clear();
    DisjointSets sheets(convex_ ? 0 : vertices_.size());
    for (const Cluster& cluster : clusters_) {
        const double depth = level - dot(cluster.centre, up), extent = 1.001 * dot(cluster.half_size, magnitudes(up));
        if (depth > extent) {
            shares.emplace_back(cluster.triangles[0][0], cluster.sum);
            for (std::size_t k = 0; k < cluster.rim.size() && !convex_; ++k)
                sheets.join(cluster.triangles[0][0], cluster.rim[k]);
            continue;
        }
        for (std::size_t k = 0; k < cluster.triangles.size() && depth >= -extent; ++k) {
            const auto& triangle = cluster.triangles[k];
            const auto is_under = [&](std::uint32_t vertex) { return dot(vertices_[vertex], up) - level < 0; };
            const auto first = std::ranges::find_if(triangle, is_under);
            if (first == triangle.end())
                continue;
            add_clipped({vertices_[triangle[0]], vertices_[triangle[1]], vertices_[triangle[2]]}, up, level,
                        shares.emplace_back(*first, Displacement{}).second);
            for (auto other = first + 1; other != triangle.end() && !convex_; ++other)
                if (is_under(*other))
                    sheets.join(*first, *other);
        }
    }

    thread_local std::vector<std::pair<std::uint32_t, Displacement>> sums;
    sums.clear();
    for (const auto& [vertex, share] : shares) {
        const std::uint32_t sheet = convex_ ? 0 : sheets.find(vertex);
        const auto found =
            std::find_if(sums.rbegin(), sums.rend(), [&](const auto& sum) { return sum.first == sheet; });
        (found == sums.rend() ? sums.emplace_back(sheet, Displacement{}) : *found).second.add(share);
    }
    Displacement total;
    for (const auto& [sheet, sum] : sums)
        if (sum.volume > 0)
            total.add(sum);
    return total;
}

} // namespace carom::physics
