#pragma once

#include "collision/mesh/triangle.h"
#include "collision/mesh/triangle_mesh.h"

#include <span>

namespace carom::inline interference {

/// A flat convex polygon in space: what is left of a triangle or rectangle after some cuts.
class ConvexPolygon {
public:
    ConvexPolygon() = default;
    ConvexPolygon(std::initializer_list<Vec3> corners);
    explicit ConvexPolygon(const Triangle& triangle) : ConvexPolygon({triangle[0], triangle[1], triangle[2]}) {}

    bool empty() const { return size_ == 0; }
    std::span<const Vec3> corners() const { return {corners_.data(), size_}; }
    Vec3 centre() const;
    Aabb bounds() const;
    ConvexPolygon moved(const Vec3& offset) const;

    /// Adds it as triangles, with its corners multiplied by `frame`.
    void add_to(TriangleMesh& mesh, const Mat3& frame = Mat3{1}) const;

    /// Keeps the points p for which dot(normal, p - origin) >= 0, and returns whether there are any.
    bool clip(const Vec3& normal, const Vec3& origin);

    /// The two sides of a plane.
    std::array<ConvexPolygon, 2> split(const Vec3& normal, const Vec3& origin) const;
    /// The two sides of a cut across the middle of `axis`.
    std::array<ConvexPolygon, 2> halves(int axis) const;

private:
    /// Four corners, one more for each face of a box, and one more for each face of a prism.
    static constexpr std::size_t capacity = 16;

    std::size_t size_ = 0;
    std::array<Vec3, capacity> corners_;
};

} // namespace carom::inline interference
