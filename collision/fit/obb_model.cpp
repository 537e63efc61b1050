#include "collision/fit/obb_model.h"

#include "collision/fit/cavity.h"
#include "collision/mesh/topology.h"

#include <carom/error.h>

#include <algorithm>
#include <unordered_map>

namespace carom::inline fit {
namespace {

using Corners = std::array<std::uint32_t, 3>;

/// Dividing adds no more triangles than this; past it, the spacing widens.
constexpr std::size_t most_added_triangles = 40'000;

/// Halves the longest edge of each triangle until none is over `spacing`. Neighbours share their new vertices.
std::optional<TriangleMesh> divided(const TriangleMesh& mesh, double spacing) {
    TriangleMesh result{mesh.vertices, {}};
    std::unordered_map<std::uint64_t, std::uint32_t> midpoints;
    std::vector<Corners> waiting(mesh.triangles.rbegin(), mesh.triangles.rend());
    const auto edge = [&](const Corners& t, int k) {
        return length_squared(result.vertices[t[k]] - result.vertices[t[(k + 1) % 3]]);
    };
    for (std::size_t added = 0; !waiting.empty();) {
        Corners t = waiting.back();
        waiting.pop_back();
        const std::array lengths{edge(t, 0), edge(t, 1), edge(t, 2)};
        const auto* const longest = std::max_element(lengths.data(), lengths.data() + 3);
        if (*longest <= spacing * spacing) {
            result.triangles.push_back(t);
            continue;
        }
        if (++added > most_added_triangles)
            return std::nullopt;
        std::rotate(t.begin(), t.begin() + (longest - lengths.data()), t.end());
        const std::uint64_t key = std::uint64_t{std::min(t[0], t[1])} << 32U | std::max(t[0], t[1]);
        const auto [entry, is_new] = midpoints.try_emplace(key, static_cast<std::uint32_t>(result.vertices.size()));
        if (is_new)
            result.vertices.push_back(0.5 * (result.vertices[t[0]] + result.vertices[t[1]]));
        waiting.push_back({t[0], entry->second, t[2]});
        waiting.push_back({entry->second, t[1], t[2]});
    }
    return result;
}

} // namespace

ObbModel::ObbModel(TriangleMesh mesh, double face_spacing) {
    if (!mesh.triangles.empty())
        repair(mesh);
    if (mesh.vertices.empty())
        throw Error("a component has no vertices");
    vertex_count_ = mesh.vertices.size();
    closed_ = is_closed(mesh);
    // Two models can only be seen to overlap deeply if each has samples within its faces.
    const double size = length(mesh.bounds().size());
    std::optional<TriangleMesh> fine;
    for (double spacing = std::clamp(face_spacing, 1e-3 * size, 0.125 * size); !fine; spacing *= 1.4)
        fine = divided(mesh, spacing);
    samples_ = std::move(*fine);
    if (samples_.triangles.empty())
        for (std::uint32_t vertex = 0; vertex < vertex_count_; ++vertex)
            samples_.triangles.push_back({vertex, vertex, vertex});
    tree_ = ObbTree(samples_);
    surface_ = SignedSurface(std::move(mesh));
    find_core();
}

// The deepest of the midpoints of chords that start along the surface's normals.
void ObbModel::find_core() {
    core_ = samples_.vertices[0];
    core_radius_ = 1e-3 * reach();
    if (!closed_)
        return;
    for (const auto& [point, triangle] : surface_samples(surface_.mesh(), 16)) {
        const Vec3 inwards = -surface_.face_normal(triangle);
        const Ray ray{point + 1e-6 * reach() * inwards, inwards};
        const auto hit = surface_.tree().cast_ray(ray);
        const auto foot = hit ? surface_.nearest(ray.at(hit->distance / 2)) : std::nullopt;
        if (foot && -foot->distance > core_radius_) {
            core_radius_ = -foot->distance;
            core_ = ray.at(hit->distance / 2);
        }
    }
}

Aabb ObbModel::bounds(const Pose& pose) const {
    const Obb box = tree_.nodes()[0].box.placed(pose.position, mat3_cast(pose.orientation));
    const Vec3 extent{box.extent_along({1, 0, 0}), box.extent_along({0, 1, 0}), box.extent_along({0, 0, 1})};
    return {box.centre - extent, box.centre + extent};
}

} // namespace carom::inline fit
