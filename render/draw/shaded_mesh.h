#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <glm/vec3.hpp>

namespace carom::inline render {

/// A mesh as it is drawn: in floats, with normals, and with its vertices doubled along the creases.
struct ShadedMesh {
    struct Vertex {
        glm::vec3 position;
        glm::vec3 normal;
    };

    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> sources; ///< For each vertex, the one of the original mesh that it stands for.
    std::vector<std::uint32_t> indices; ///< Three for each triangle.
};

/// Smooth where neighbouring faces meet at a shallow angle, and creased elsewhere. Positions are taken from `origin`.
ShadedMesh shade_mesh(const TriangleMesh& mesh, const Vec3& origin);

/// The longest side of a triangle, averaged over the surface.
float typical_side(const ShadedMesh& mesh);

/// Whether the mesh is closed and wound outwards, so that its back faces can never be seen from outside.
bool hides_its_back_faces(const TriangleMesh& mesh);

} // namespace carom::inline render
