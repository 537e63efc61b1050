#include "collision/mesh/triangle.h"

#include <algorithm>

namespace carom::inline meshes {
namespace {

constexpr std::array<std::uint8_t, 3> next_corner{1, 2, 0};

/// Below this squared sine between two edges, a triangle's normal is mostly rounding error.
constexpr double sliver_sine_squared = 1e-22;

inline TrianglePoint closest_on_edge(const Triangle& t, std::uint8_t edge, const Vec3& point) {
    const std::uint8_t end = next_corner[edge];
    const double share = closest_on_segment(t[edge], t[end], point);
    if (share <= 0)
        return {t[edge], {TriangleFeature::vertex, edge}};
    if (share >= 1)
        return {t[end], {TriangleFeature::vertex, end}};
    return {t[edge] + share * (t[end] - t[edge]), {TriangleFeature::edge, edge}};
}

/// The normal, or zero where the triangle is too thin to have one.
inline Vec3 trusted_normal(const Triangle& t) {
    const Vec3 normal = area_normal(t);
    const double scale = length_squared(t[1] - t[0]) * length_squared(t[2] - t[0]);
    return length_squared(normal) > sliver_sine_squared * scale ? normal : Vec3{0};
}

inline bool beyond_edge(const Triangle& t, const Vec3& normal, std::uint8_t edge, const Vec3& point) {
    return dot(cross(t[next_corner[edge]] - t[edge], point - t[edge]), normal) < 0;
}

bool over_face(const Triangle& t, const Vec3& normal, const Vec3& point) {
    return !beyond_edge(t, normal, 0, point) && !beyond_edge(t, normal, 1, point) && !beyond_edge(t, normal, 2, point);
}

/// Offers the places where the corners and edges of `other` come nearest to the inside of `face`.
template <class Offer>
void offer_against_face(const Triangle& face, const Triangle& other, Offer offer) {
    const Vec3 normal = trusted_normal(face);
    const double square = length_squared(normal);
    if (square == 0)
        return;
    const std::array heights{dot(other[0] - face[0], normal), dot(other[1] - face[0], normal),
                             dot(other[2] - face[0], normal)};
    for (std::size_t k = 0; k < 3; ++k) {
        if (over_face(face, normal, other[k]))
            offer(other[k] - normal * (heights[k] / square), other[k]);
        const std::size_t end = next_corner[k];
        if (heights[k] * heights[end] < 0) {
            const Vec3 crossing = other[k] + (other[end] - other[k]) * (heights[k] / (heights[k] - heights[end]));
            if (over_face(face, normal, crossing))
                offer(crossing, crossing);
        }
    }
}

} // namespace

double closest_on_segment(const Vec3& a, const Vec3& b, const Vec3& point) {
    const double along = dot(point - a, b - a), square = length_squared(b - a);
    return along <= 0 ? 0 : along >= square ? 1 : along / square;
}

// The nearest point is the foot of the perpendicular, or else lies on one of the edges that the point is beyond.
TrianglePoint closest_on_triangle(const Triangle& triangle, const Vec3& point) {
    const Vec3 normal = trusted_normal(triangle);
    const double square = length_squared(normal);
    TrianglePoint best;
    double least = infinity;
    for (std::uint8_t edge = 0; edge < 3; ++edge) {
        if (square > 0 && !beyond_edge(triangle, normal, edge, point))
            continue;
        const TrianglePoint candidate = closest_on_edge(triangle, edge, point);
        if (const double distance = length_squared(candidate.point - point); distance < least) {
            least = distance;
            best = candidate;
        }
    }
    if (least == infinity)
        best.point = point - normal * (dot(point - triangle[0], normal) / square);
    return best;
}

// Take the lines' nearest point on the first segment, then project back and forth once, which settles the clamping.
ClosestPair closest_between_segments(const Vec3& a0, const Vec3& a1, const Vec3& b0, const Vec3& b1) {
    const Vec3 a = a1 - a0, b = b1 - b0, normal = cross(a, b);
    const double square = length_squared(normal);
    const double start = square > 0 ? std::clamp(dot(cross(b0 - a0, b), normal) / square, 0.0, 1.0) : 0;
    const Vec3 on_b = b0 + b * closest_on_segment(b0, b1, a0 + a * start);
    return {a0 + a * closest_on_segment(a0, a1, on_b), on_b};
}

ClosestPair closest_between_triangles(const Triangle& a, const Triangle& b) {
    ClosestPair best{a[0], b[0]};
    double least = best.distance_squared();
    const auto offer = [&](const ClosestPair& pair) {
        if (const double distance = pair.distance_squared(); distance < least) {
            least = distance;
            best = pair;
        }
    };
    offer_against_face(a, b, [&](const Vec3& on_a, const Vec3& on_b) { offer({on_a, on_b}); });
    offer_against_face(b, a, [&](const Vec3& on_b, const Vec3& on_a) { offer({on_a, on_b}); });
    for (std::size_t i = 0; i < 3 && least > 0; ++i)
        for (std::size_t j = 0; j < 3; ++j)
            offer(closest_between_segments(a[i], a[next_corner[i]], b[j], b[next_corner[j]]));
    return best;
}

// The separating axes of two triangles are their normals and the cross products of their edges.
std::optional<Vec3> triangle_penetration(const Triangle& a, const Triangle& b, double ignored) {
    double least = infinity;
    Vec3 move{0};
    const auto overlaps_along = [&](const Vec3& u, const Vec3& v) {
        const Vec3 axis = cross(u, v);
        const double square = length_squared(axis);
        if (square <= 1e-20 * length_squared(u) * length_squared(v))
            return true;
        const double a1 = dot(a[1] - a[0], axis), a2 = dot(a[2] - a[0], axis);
        const double b0 = dot(b[0] - a[0], axis), b1 = dot(b[1] - a[0], axis), b2 = dot(b[2] - a[0], axis);
        const double forwards = std::max(0.0, std::max(a1, a2)) - std::min(b0, std::min(b1, b2));
        const double backwards = std::max(b0, std::max(b1, b2)) - std::min(0.0, std::min(a1, a2));
        // Lengths are compared by their signed squares, which saves a root and a division on each axis.
        const double overlap = std::min(forwards, backwards), signed_square = overlap * std::abs(overlap);
        if (signed_square <= ignored * std::abs(ignored) * square)
            return false;
        if (signed_square < least * square) {
            least = signed_square / square;
            move = axis * ((forwards < backwards ? forwards : -backwards) / square);
        }
        return true;
    };
    if (area_normal(a) == Vec3{0} || area_normal(b) == Vec3{0} || !overlaps_along(a[1] - a[0], a[2] - a[0]) ||
        !overlaps_along(b[1] - b[0], b[2] - b[0]))
        return std::nullopt;
    for (std::size_t i = 0; i < 3; ++i)
        for (std::size_t j = 0; j < 3; ++j)
            if (!overlaps_along(a[(i + 1) % 3] - a[i], b[(j + 1) % 3] - b[j]))
                return std::nullopt;
    return least < infinity ? std::optional{move} : std::nullopt;
}

// Each weight depends on one edge alone and changes sign exactly with that edge's direction, so no ray slips between
// neighbours.
std::optional<double> ray_triangle(const Ray& ray, const Triangle& triangle) {
    const Vec3 a = triangle[0] - ray.origin, b = triangle[1] - ray.origin, c = triangle[2] - ray.origin;
    const double u = dot(ray.direction, cross(b, c)), v = dot(ray.direction, cross(c, a));
    if ((u < 0 && v > 0) || (u > 0 && v < 0))
        return std::nullopt;
    const double w = dot(ray.direction, cross(a, b)), sum = u + v + w;
    if ((u + v) * w < 0 || sum == 0)
        return std::nullopt;
    // In the triangle's own plane the weights are rounding noise.
    const Vec3 normal = trusted_normal(triangle);
    const double slope = dot(normal, ray.direction), pace = length_squared(ray.direction);
    if (slope * slope <= sliver_sine_squared * length_squared(normal) * pace)
        return std::nullopt;
    const double distance = dot(normal, a) / slope;
    return distance >= 0 ? std::optional{distance} : std::nullopt;
}

} // namespace carom::inline meshes
