#include "render/draw/coarse_mesh.h"

#include <meshoptimizer.h>

#include <algorithm>

namespace carom::inline render {
namespace {

using Indices = std::vector<std::uint32_t>;
using Vertex = ShadedMesh::Vertex;

/// The side of the cubes whose vertices are joined, in errors.
constexpr float cell_size = 4;
/// A closed surface, clustered, has about this many triangles for each square of cubes across it.
constexpr float triangles_per_square = 8;
/// An arc that sags by one error leaves its end's tangent plane by four. Past this many, a normal is not the arc's.
constexpr float most_lean = 10;

/// The triangles, with each vertex's first copy standing for all. Creases would otherwise be seams that stay.
Indices welded(const ShadedMesh& mesh) {
    Indices indices = mesh.indices;
    for (std::uint32_t& index : indices)
        while (index > 0 && mesh.sources[index - 1] == mesh.sources[index])
            --index;
    return indices;
}

/// The unit of meshoptimizer's errors.
float extent(const ShadedMesh& mesh) {
    return meshopt_simplifyScale(&mesh.vertices[0].position.x, mesh.vertices.size(), sizeof(Vertex));
}

/// Joins the vertices in each cube (Rossignac and Borrel), if that will leave fewer triangles. They are welded.
Indices clustered(const ShadedMesh& mesh, float error) {
    Indices indices = welded(mesh);
    const float cells = extent(mesh) / (cell_size * error);
    if (static_cast<float>(indices.size()) < 3 * triangles_per_square * cells * cells)
        return indices;
    Indices kept(indices.size());
    kept.resize(meshopt_simplifySloppy(kept.data(), indices.data(), indices.size(), &mesh.vertices[0].position.x,
                                       mesh.vertices.size(), sizeof(Vertex), 0, 1 / cells, nullptr));
    return kept;
}

/// Of a welded vertex's copies, the one whose normal is nearest to `normal`.
std::uint32_t copy_facing(const ShadedMesh& mesh, std::uint32_t first, const glm::vec3& normal) {
    std::uint32_t best = first;
    for (std::uint32_t copy = first + 1; copy < mesh.sources.size() && mesh.sources[copy] == mesh.sources[first];
         ++copy)
        if (dot(mesh.vertices[copy].normal, normal) > dot(mesh.vertices[best].normal, normal))
            best = copy;
    return best;
}

/// Gives welded triangles their normals back: the fine mesh's, but for corners that have slid off a flat face.
ShadedMesh unwelded(const ShadedMesh& mesh, Indices indices, float error) {
    constexpr std::uint32_t unused = ~0U;
    meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), mesh.vertices.size());
    meshopt_optimizeOverdraw(indices.data(), indices.data(), indices.size(), &mesh.vertices[0].position.x,
                             mesh.vertices.size(), sizeof(Vertex), 1.2F);
    ShadedMesh coarse;
    Indices renumbered(mesh.vertices.size(), unused);
    const auto add = [&](std::uint32_t copy, const glm::vec3& normal) {
        coarse.vertices.push_back({mesh.vertices[copy].position, normal});
        coarse.sources.push_back(mesh.sources[copy]);
        return static_cast<std::uint32_t>(coarse.vertices.size() - 1);
    };
    for (std::size_t first = 0; first < indices.size(); first += 3) {
        const auto at = [&](std::size_t corner) { return mesh.vertices[indices[first + corner % 3]].position; };
        const glm::vec3 across = cross(at(1) - at(0), at(2) - at(0));
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t copy = copy_facing(mesh, indices[first + corner], across);
            const glm::vec3& normal = mesh.vertices[copy].normal;
            const float lean = std::max(std::abs(dot(normal, at(corner + 1) - at(corner))),
                                        std::abs(dot(normal, at(corner + 2) - at(corner))));
            if (lean > most_lean * error && length(across) > 0) {
                coarse.indices.push_back(add(copy, normalize(across)));
                continue;
            }
            if (renumbered[copy] == unused)
                renumbered[copy] = add(copy, normal);
            coarse.indices.push_back(renumbered[copy]);
        }
    }
    return coarse;
}

} // namespace

ShadedMesh simplified(const ShadedMesh& mesh, float error) {
    Indices indices = clustered(mesh, error); // Several times as quick as collapsing edges.
    indices.resize(meshopt_simplify(indices.data(), indices.data(), indices.size(), &mesh.vertices[0].position.x,
                                    mesh.vertices.size(), sizeof(Vertex), 0, error / extent(mesh), 0, nullptr));
    return unwelded(mesh, std::move(indices), error);
}

ShadedMesh thinned(const ShadedMesh& mesh, float error) {
    return unwelded(mesh, clustered(mesh, error), error);
}

} // namespace carom::inline render
