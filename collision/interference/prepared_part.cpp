#include "collision/interference/prepared_part.h"

#include "collision/base/disjoint_sets.h"
#include "collision/base/random.h"
#include "collision/mesh/signed_surface.h"

#include <algorithm>
#include <utility>

namespace carom::inline interference {
namespace {

/// Whether each edge is used as often one way as the other. Hashes that cancel tell this without sorting the edges.
bool edges_cancel(const TriangleMesh& mesh) {
    const auto hash = [](std::uint64_t from, std::uint64_t to) { return Random{from << 32U | to}.bits(); };
    std::uint64_t sum = 0;
    for (const auto& [a, b, c] : mesh.triangles)
        sum += hash(a, b) - hash(b, a) + hash(b, c) - hash(c, b) + hash(c, a) - hash(a, c);
    return sum == 0;
}

} // namespace

PreparedPart::PreparedPart(const TriangleMesh& source) : mesh(&source), tree(source) {
    DisjointSets sets(source.vertices.size());
    for (const auto& [a, b, c] : source.triangles) {
        sets.join(a, b);
        sets.join(a, c);
    }
    std::vector<std::optional<double>> volumes(source.vertices.size());
    for (std::size_t triangle = 0; triangle < source.triangles.size(); ++triangle) {
        const std::uint32_t shell = sets.find(source.triangles[triangle][0]);
        const Triangle corners = source.corners(triangle);
        if (!volumes[shell])
            shells.push_back(shell);
        volumes[shell] = volumes[shell].value_or(0) + dot(area_normal(corners), corners[0] - source.vertices[shell]);
    }
    solid =
        edges_cancel(source) && std::ranges::all_of(shells, [&](std::uint32_t shell) { return volumes[shell] > 0; });
}

PreparedPart PreparedPart::reshaped(std::vector<Vec3> vertices) const {
    PreparedPart result;
    result.own_mesh = std::make_unique<const TriangleMesh>(TriangleMesh{std::move(vertices), mesh->triangles});
    result.mesh = result.own_mesh.get();
    result.tree = {tree, *result.mesh};
    result.solid = solid;
    result.shells = shells;
    return result;
}

// Each vertex must get behind the planes of its triangles. Projecting it onto each in turn converges on such a place.
PreparedPart PreparedPart::inset(const std::function<double(std::size_t, const Vec3&)>& depth) const {
    constexpr int most_passes = 12;
    std::vector<std::pair<Vec3, double>> planes;
    planes.reserve(mesh->triangles.size());
    for (std::size_t index = 0; index < mesh->triangles.size(); ++index) {
        const Vec3 normal = unit_or_zero(area_normal(mesh->corners(index)));
        planes.emplace_back(normal, normal == Vec3{0} ? 0 : depth(index, normal));
    }
    std::vector<Vec3> shifts(mesh->vertices.size(), Vec3{0});
    // Returns whether the vertices came to rest.
    const auto push_behind = [&](double share) {
        bool moving = true;
        for (int pass = 0; pass < most_passes && std::exchange(moving, false); ++pass) {
            for (std::size_t index = 0; index < planes.size(); ++index) {
                const auto& [normal, wanted] = planes[index];
                for (const std::uint32_t vertex : mesh->triangles[index]) {
                    if (const double lacking = share * wanted + dot(shifts[vertex], normal); lacking > 0.02 * wanted) {
                        shifts[vertex] -= lacking * normal;
                        moving = true;
                    }
                }
            }
        }
        return !moving;
    };
    // Where two solids meet at an edge, faces look opposite ways and there is no such place. None may bulge, at least.
    if (!push_behind(1))
        push_behind(0);
    for (std::size_t vertex = 0; vertex < shifts.size(); ++vertex)
        shifts[vertex] += mesh->vertices[vertex];
    return reshaped(std::move(shifts));
}

} // namespace carom::inline interference
