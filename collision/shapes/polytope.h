#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <carom/shape.h>

#include <span>

namespace carom::convex {

/// A convex solid with flat faces. Faces that lie in one plane are one polygon.
struct Polytope {
    struct Face {
        Vec3 normal{0};
        double offset = 0;                  ///< Of its plane from the origin.
        std::uint32_t first = 0, count = 0; ///< Of `corners`, anticlockwise from outside.
    };
    /// An edge, as it leaves one of its ends.
    struct Edge {
        Vec3 direction{0};
        std::uint32_t to = 0;
        std::array<std::uint32_t, 2> faces{};
    };

    /// Up to this many vertices are looked through sooner than they are climbed over.
    static constexpr std::size_t few_vertices = 24;

    /// The hull of the points. Throws Error if one is not finite, or if they all lie in one plane.
    explicit Polytope(std::span<const Vec3> points);

    /// From -1 to 1 along each axis.
    static const Polytope& cube();

    std::span<const Edge> edges_from(std::uint32_t vertex) const {
        return {edges.data() + first_edges[vertex], edges.data() + first_edges[vertex + 1]};
    }
    /// The vertex that is farthest along a direction.
    std::uint32_t farthest(const Vec3& direction) const;

    TriangleMesh mesh; ///< Its vertices are the polytope's.
    std::vector<Face> faces;
    std::vector<std::uint32_t> corners;
    std::vector<Edge> edges;
    std::vector<std::uint32_t> first_edges;
    VolumeProperties volume;
    double reach = 0, half_thickness = infinity;

private:
    void add_face(std::vector<std::uint32_t> ring, const Vec3& outward);
    void link_edges();
    void measure();
};

} // namespace carom::convex
