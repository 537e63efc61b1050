#pragma once

#include "collision/mesh/triangle_tree.h"

namespace carom::inline meshes {

/// A welded, consistently wound mesh that tells which side of it a point is on, by the angle-weighted pseudonormal of
/// the nearest face, edge or vertex (Baerentzen and Aanaes). It need not be closed. Any thread may query it.
class SignedSurface {
public:
    struct Foot {
        Vec3 point{0};       ///< The nearest point of the surface.
        Vec3 normal{0};      ///< The outward pseudonormal there.
        Vec3 gradient{0};    ///< The direction in which `distance` grows.
        double distance = 0; ///< Negative behind the surface.
        std::uint32_t triangle = 0;
        TriangleFeature feature;
    };

    SignedSurface() = default;
    explicit SignedSurface(TriangleMesh mesh);
    // The tree views the mesh's arrays, which a move keeps in place and a copy does not.
    SignedSurface(SignedSurface&&) = default;
    SignedSurface& operator=(SignedSurface&&) = default;

    const TriangleMesh& mesh() const { return mesh_; }
    const TriangleTree& tree() const { return tree_; }
    const Vec3& vertex_normal(std::uint32_t vertex) const { return vertex_normals_[vertex]; }
    /// The triangle that runs along this edge the other way, or TriangleTree::no_triangle on a boundary.
    std::uint32_t neighbour(std::uint32_t triangle, std::size_t edge) const { return neighbours_[triangle][edge]; }
    /// Of unit length, or zero for a triangle with no area.
    Vec3 face_normal(std::uint32_t triangle) const;

    /// Takes `limit` and `guess` as TriangleTree::nearest does.
    std::optional<Foot> nearest(const Vec3& point, double limit = infinity,
                                std::uint32_t guess = TriangleTree::no_triangle) const;

private:
    Vec3 pseudonormal(std::uint32_t triangle, TriangleFeature feature) const;

    TriangleMesh mesh_;
    TriangleTree tree_;
    std::vector<Vec3> vertex_normals_;
    std::vector<std::array<std::uint32_t, 3>> neighbours_;
};

/// `v` at unit length, or zero if it has none.
inline Vec3 unit_or_zero(const Vec3& v) {
    const double square = length_squared(v);
    return square > 0 ? v / std::sqrt(square) : Vec3{0};
}

} // namespace carom::inline meshes
