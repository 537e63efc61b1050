#pragma once

#include <carom/math.h>

#include <array>
#include <cstdint>
#include <optional>

namespace carom::inline meshes {

/// The functions below accept triangles that have collapsed to a segment or a point.
using Triangle = std::array<Vec3, 3>;

/// The part of a triangle that a point lies on.
struct TriangleFeature {
    enum Kind : std::uint8_t { face, edge, vertex };
    Kind kind = face;
    std::uint8_t corner = 0; ///< The vertex itself, or where the edge starts: edge k runs to corner (k + 1) % 3.
};

struct TrianglePoint {
    Vec3 point{0};
    TriangleFeature feature;
};

/// A point on each of two figures, as near to each other as any.
struct ClosestPair {
    Vec3 first{0}, second{0};

    double distance_squared() const { return length_squared(second - first); }
};

/// The outward normal, as long as twice the triangle's area.
inline Vec3 area_normal(const Triangle& t) {
    return cross(t[1] - t[0], t[2] - t[0]);
}

inline Aabb bounds_of(const Triangle& t) {
    return {glm::min(glm::min(t[0], t[1]), t[2]), glm::max(glm::max(t[0], t[1]), t[2])};
}

/// The point of the segment from `a` to `b` that is nearest to `point`, as a share of the way from 0 to 1.
double closest_on_segment(const Vec3& a, const Vec3& b, const Vec3& point);

TrianglePoint closest_on_triangle(const Triangle& triangle, const Vec3& point);

ClosestPair closest_between_segments(const Vec3& a0, const Vec3& a1, const Vec3& b0, const Vec3& b1);

/// Where the triangles cross, both points are the same point of the crossing.
ClosestPair closest_between_triangles(const Triangle& a, const Triangle& b);

/// The shortest move of `b` that takes it out of `a`, for two triangles that cut through each other by more than
/// `ignored`. Nothing for those that are apart or only touch, unless `ignored` is negative.
std::optional<Vec3> triangle_penetration(const Triangle& a, const Triangle& b, double ignored = 0);

/// The distance along the ray at which it meets the triangle, from either side. A ray through an edge that two
/// triangles share meets at least one of them. The direction may have any length; the distance is in that unit.
std::optional<double> ray_triangle(const Ray& ray, const Triangle& triangle);

} // namespace carom::inline meshes
