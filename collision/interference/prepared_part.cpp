#include "collision/interference/prepared_part.h"

#include "collision/base/disjoint_sets.h"
#include "collision/base/random.h"

#include <algorithm>

namespace carom {
namespace {

/// Whether each edge is used as often one way as the other. Hashes that cancel tell this without sorting the edges.
bool edges_cancel(const TriangleMesh& mesh) {
    const auto hash = [](std::uint64_t from, std::uint64_t to) { return Random{from << 32U | to}.bits(); };
    std::uint64_t sum = 0;
    for (const auto& [a, b, c] : mesh.triangles)
        sum += hash(a, b) - hash(b, a) + hash(b, c) - hash(c, b) + hash(c, a) - hash(a, c);
    return sum == 0;
}

bool shells_face_outwards(const TriangleMesh& mesh) {
    DisjointSets shells(mesh.vertices.size());
    for (const auto& [a, b, c] : mesh.triangles) {
        shells.join(a, b);
        shells.join(a, c);
    }
    std::vector<double> volumes(mesh.vertices.size());
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const std::uint32_t shell = shells.find(mesh.triangles[triangle][0]);
        const Triangle corners = mesh.corners(triangle);
        volumes[shell] += dot(area_normal(corners), corners[0] - mesh.vertices[shell]);
    }
    return std::all_of(mesh.triangles.begin(), mesh.triangles.end(),
                       [&](const auto& triangle) { return volumes[shells.find(triangle[0])] > 0; });
}

} // namespace

PreparedPart::PreparedPart(const TriangleMesh& source)
    : mesh(&source), tree(source), solid(edges_cancel(source) && shells_face_outwards(source)) {}

} // namespace carom
