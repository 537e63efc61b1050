#include "collision/mesh/signed_surface.h"

#include <algorithm>
#include <numeric>

namespace carom::inline meshes {
namespace {

std::vector<std::array<std::uint32_t, 3>> find_neighbours(const TriangleMesh& mesh) {
    struct Spoke {
        std::uint32_t end, triangle;
    };
    // The edges that leave vertex v are spokes[starts[v]] up to spokes[starts[v + 1]].
    std::vector<std::size_t> starts(mesh.vertices.size() + 2);
    for (const auto& triangle : mesh.triangles)
        for (const std::uint32_t vertex : triangle)
            ++starts[vertex + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Spoke> spokes(3 * mesh.triangles.size());
    for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t)
        for (std::size_t k = 0; k < 3; ++k)
            spokes[starts[mesh.triangles[t][k] + 1]++] = {mesh.triangles[t][(k + 1) % 3], t};
    const auto by_end = [](const Spoke& a, const Spoke& b) { return a.end < b.end; };
    for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex)
        std::sort(spokes.data() + starts[vertex], spokes.data() + starts[vertex + 1], by_end);

    std::vector<std::array<std::uint32_t, 3>> neighbours(mesh.triangles.size());
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t)
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t from = mesh.triangles[t][(k + 1) % 3], to = mesh.triangles[t][k];
            Spoke* const last = spokes.data() + starts[from + 1];
            const Spoke* const found = std::lower_bound(spokes.data() + starts[from], last, Spoke{to, 0}, by_end);
            neighbours[t][k] = found != last && found->end == to ? found->triangle : TriangleTree::no_triangle;
        }
    return neighbours;
}

} // namespace

SignedSurface::SignedSurface(TriangleMesh mesh)
    : mesh_(std::move(mesh)), tree_(mesh_), vertex_normals_(mesh_.vertices.size(), Vec3{0}),
      neighbours_(find_neighbours(mesh_)) {
    for (std::uint32_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
        const Triangle t = mesh_.corners(triangle);
        const Vec3 normal = face_normal(triangle);
        const double twice_area = length(area_normal(t));
        for (std::size_t k = 0; k < 3; ++k) {
            const double angle = std::atan2(twice_area, dot(t[(k + 1) % 3] - t[k], t[(k + 2) % 3] - t[k]));
            vertex_normals_[mesh_.triangles[triangle][k]] += angle * normal;
        }
    }
    for (Vec3& normal : vertex_normals_)
        normal = unit_or_zero(normal);
}

Vec3 SignedSurface::face_normal(std::uint32_t triangle) const {
    return unit_or_zero(area_normal(mesh_.corners(triangle)));
}

Vec3 SignedSurface::pseudonormal(std::uint32_t triangle, TriangleFeature feature) const {
    if (feature.kind == TriangleFeature::vertex)
        return vertex_normals_[mesh_.triangles[triangle][feature.corner]];
    const std::uint32_t other = neighbours_[triangle][feature.corner];
    if (feature.kind == TriangleFeature::edge && other != TriangleTree::no_triangle)
        return unit_or_zero(face_normal(triangle) + face_normal(other));
    return face_normal(triangle);
}

std::optional<SignedSurface::Foot> SignedSurface::nearest(const Vec3& point, double limit, std::uint32_t guess) const {
    const auto found = tree_.nearest(point, limit, guess);
    if (!found)
        return std::nullopt;
    const Vec3 normal = pseudonormal(found->triangle, found->feature), offset = point - found->point;
    const double distance = dot(offset, normal) < 0 ? -found->distance : found->distance;
    // So close to the surface, the offset's direction is rounding error.
    const bool touching = found->distance * found->distance <= 1e-22 * length_squared(point);
    return Foot{found->point, normal, touching ? normal : offset / distance, distance, found->triangle, found->feature};
}

} // namespace carom::inline meshes
