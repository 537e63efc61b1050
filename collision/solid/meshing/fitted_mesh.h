#pragma once

#include "collision/mesh/triangle_mesh.h"

namespace carom::solids {

/// The true normals at a vertex: one on a smooth part, two on a crease, and none at a corner or a tip.
struct VertexNormals {
    std::array<Vec3, 2> sides{};
    int count = 0;

    bool is_corner() const { return count == 0; }
    bool is_crease() const { return count == 2; }
    /// The side that a triangle with this normal lies on.
    std::size_t side_of(const Vec3& face) const { return is_crease() && dot(sides[1] - sides[0], face) > 0 ? 1 : 0; }
    const Vec3& towards(const Vec3& face) const { return sides[side_of(face)]; }
    /// Along a crease, one way or the other.
    Vec3 tangent() const { return normalize(cross(sides[0], sides[1])); }
};

/// A closed mesh with its vertices on a formula's surface.
struct FittedMesh {
    TriangleMesh mesh;
    std::vector<VertexNormals> normals;
};

} // namespace carom::solids
