#include "collision/mesh/edge_table.h"
#include "collision/mesh/signed_surface.h"
#include "collision/solid/feature_builder.h"

#include <algorithm>

namespace carom::solids {
namespace {

bool is_sliver(const Triangle& t) {
    return length(area_normal(t)) <= 1e-7 * (length_squared(t[1] - t[0]) + length_squared(t[2] - t[1]));
}

class MeshFeatures {
public:
    MeshFeatures(const TriangleMesh& mesh, bool closed, FeatureHulls& hulls)
        : builder(hulls), mesh_(mesh), closed_(closed), edges_(mesh), convex_(mesh.triangles.size()),
          concave_(mesh.triangles.size()), creases_at_(mesh.vertices.size()), in_hollow_(mesh.vertices.size()) {
        find_normals();
        edges_.for_each([&](std::span<const EdgeUse> uses) { add_edge(uses); });
        for (std::size_t k = 0; k < crease_ends_.size(); ++k)
            builder.features.creases[k].meets_concave_edge = {in_hollow_[crease_ends_[k][0]],
                                                              in_hollow_[crease_ends_[k][1]]};
        for (std::size_t k = 0; k < mesh.triangles.size(); ++k)
            add_face(k);
        add_tips();
    }

    FeatureBuilder builder;

private:
    void find_normals() {
        for (std::size_t k = 0; k < mesh_.triangles.size(); ++k)
            normals_.push_back(is_sliver(mesh_.corners(k)) ? Vec3{0} : normalize(area_normal(mesh_.corners(k))));
        // A sliver that closes a T-junction is part of the face beyond its long side.
        edges_.for_each([&](std::span<const EdgeUse> uses) {
            for (std::size_t k = 0; uses.size() == 2 && k < 2; ++k) {
                const Vec3& apex = mesh_.vertices[uses[k].apex];
                if (normals_[uses[k].triangle] == Vec3{0} &&
                    dot(mesh_.vertices[uses[k].low] - apex, mesh_.vertices[uses[k].high] - apex) <= 0)
                    normals_[uses[k].triangle] = normals_[uses[1 - k].triangle];
            }
        });
    }

    Crease crease_along(const EdgeUse& use, const Vec3& left, const Vec3& right) const {
        return Crease::straight(mesh_.vertices[use.rising ? use.low : use.high],
                                mesh_.vertices[use.rising ? use.high : use.low], left, right);
    }

    void add_crease(const EdgeUse& use, const Crease& crease, int weight) {
        builder.add_crease(crease);
        const bool rising = crease.controls[0] == mesh_.vertices[use.low];
        crease_ends_.push_back({rising ? use.low : use.high, rising ? use.high : use.low});
        creases_at_[use.low] += weight;
        creases_at_[use.high] += weight;
    }

    void add_edge(std::span<const EdgeUse> uses) {
        const Vec3 &left = normals_[uses.front().triangle], &right = normals_[uses.back().triangle];
        if (uses.size() != 2 || uses[0].rising == uses[1].rising || left == Vec3{0} || right == Vec3{0}) {
            for (const EdgeUse& use : uses)
                if (const Vec3& normal = normals_[use.triangle]; normal != Vec3{0})
                    add_crease(use, crease_along(use, normal, -normal), 2);
            return;
        }
        const Crease front = crease_along(uses[0], left, right), back = crease_along(uses[1], -left, -right);
        const bool convex = FeatureBuilder::is_convex(front), concave = !convex && FeatureBuilder::is_convex(back);
        if (convex || (concave && !closed_))
            add_crease(uses[0], convex ? front : back, 1);
        if (concave)
            in_hollow_[uses[0].low] = in_hollow_[uses[0].high] = true;
        for (const EdgeUse& use : uses) {
            const auto& triangle = mesh_.triangles[use.triangle];
            const auto edge = (std::ranges::find(triangle, use.apex) - triangle.begin() + 1) % 3;
            if (convex || concave)
                (convex ? convex_ : concave_)[use.triangle] |= static_cast<std::uint8_t>(1U << edge);
        }
    }

    void add_face(std::size_t k) {
        const Triangle t = mesh_.corners(k);
        if (is_sliver(t))
            return;
        builder.add_flat_face({t, normals_[k], Face::flat, concave_[k]});
        // Swapping the last two corners swaps the first and last edges.
        const auto behind = static_cast<std::uint8_t>((convex_[k] & 2U) | convex_[k] >> 2U | (convex_[k] & 1U) << 2U);
        if (!closed_)
            builder.add_flat_face({{t[0], t[2], t[1]}, -normals_[k], Face::flat, behind});
    }

    void add_tips() {
        // A vertex with fewer than three convex edges, or two on a rim, cannot stand out.
        std::vector<std::pair<std::uint32_t, std::uint32_t>> fans;
        for (std::uint32_t k = 0; k < mesh_.triangles.size(); ++k)
            for (const std::uint32_t vertex : mesh_.triangles[k])
                if (creases_at_[vertex] >= 3)
                    fans.emplace_back(vertex, k);
        std::ranges::sort(fans);
        std::vector<std::uint32_t> neighbours;
        std::vector<Vec3> spokes, faces;
        for (std::size_t k = 0; k < fans.size(); ++k) {
            const auto [vertex, triangle] = fans[k];
            neighbours.insert(neighbours.end(), mesh_.triangles[triangle].begin(), mesh_.triangles[triangle].end());
            faces.push_back(normals_[triangle]);
            if (!closed_)
                faces.push_back(-normals_[triangle]);
            if (k + 1 < fans.size() && fans[k + 1].first == vertex)
                continue;
            std::ranges::sort(neighbours);
            for (std::size_t n = 0; n < neighbours.size(); ++n)
                if (neighbours[n] != vertex && (n == 0 || neighbours[n] != neighbours[n - 1]))
                    spokes.push_back(unit_or_zero(mesh_.vertices[neighbours[n]] - mesh_.vertices[vertex]));
            builder.add_tip(mesh_.vertices[vertex], spokes, faces, 0);
            neighbours.clear();
            spokes.clear();
            faces.clear();
        }
    }

    const TriangleMesh& mesh_;
    bool closed_;
    EdgeTable edges_;
    std::vector<Vec3> normals_;
    std::vector<std::uint8_t> convex_, concave_; ///< A bit for each edge of each triangle.
    std::vector<int> creases_at_;
    std::vector<bool> in_hollow_; ///< Whether a vertex is on a concave edge.
    std::vector<std::array<std::uint32_t, 2>> crease_ends_;
};

} // namespace

Features mesh_features(const TriangleMesh& mesh, bool closed, FeatureHulls& hulls) {
    return std::move(MeshFeatures(mesh, closed, hulls).builder.features);
}

} // namespace carom::solids
