// The separation of two cores is the greatest gap along any direction. Support points close in on it only slowly where
// a surface is round, so they are used to find which faces, edges and rims meet, and those are then solved exactly.
// An answer counts only if the two nearest points are found to lie on one normal.

#include "collision/shapes/separation.h"

#include "collision/base/branchless.h"
#include "collision/mesh/triangle.h"
#include "collision/shapes/gjk.h"

#include <algorithm>

namespace carom::convex {
namespace {

// Shares of the pair's size.
constexpr double rounding_error = 1e-10;
constexpr double most_sideways = 1e-7; ///< How far the nearest points may be off one normal.
/// An overlap this shallow is taken as it is found, with no search for a shallower one in another direction...
constexpr double shallow = 2e-5;
/// ...and so is one this shallow that continues the last.
constexpr double shallow_if_hinted = 0.05;

constexpr double near_level = 0.2; ///< The sine of a slope that may be level in the answer.
constexpr double near_level_cosine = 0.98;
/// Flat things that are parallel to within this many radians meet along the normal of a face.
constexpr double parallel = 1e-4;

/// The point of a corner's rim that is farthest along a direction, and how it moves as that turns.
struct RimPoint {
    RimPoint(const Corner& corner, const Vec3& direction) : point(corner.hub) {
        if (corner.radius == 0)
            return;
        tangent = cross(corner.edge_axis, direction);
        const double inverse = 1 / std::max(length(tangent), 1e-12);
        tangent *= inverse;
        point += corner.radius * cross(tangent, corner.edge_axis);
        rate = corner.radius * inverse;
    }

    /// How far the point goes along `u` for a turn along `v`.
    double shift(const Vec3& u, const Vec3& v) const { return rate * dot(tangent, u) * dot(tangent, v); }

    Vec3 point, tangent{0};
    double rate = 0;
};

class Settler {
public:
    Settler(const Core& a, const Core& b, double limit, double size, Facing& result)
        : a_(a), b_(b), limit_(limit), size_(size), result_(result) {}

    /// Whether it came to an answer or to a gap over the limit. Either way the result is the best that it saw.
    bool settle(const Vec3& start, int rounds) {
        result_ = Facing(a_, b_, start);
        tried_ = {Vec3{0}, Vec3{0}};
        if (result_.gap > limit_)
            return true;
        for (int round = 0; round < rounds; ++round) {
            const Facing from = result_;
            if (try_faces(from) || try_edges(from) || try_direction(between_corners(from)))
                return true;
            if (result_.gap <= from.gap)
                break;
        }
        return false;
    }

    /// The same, if one core's lowest point is over the face of the other that has this normal.
    bool settle_on_face(const Vec3& normal, bool of_b) {
        result_ = Facing(a_, b_, normal);
        return result_.gap > limit_ || try_face(Facing{result_}, of_b);
    }

private:
    bool try_faces(const Facing& from) {
        const bool b_first = from.b.face_cosine > from.a.face_cosine;
        for (const bool of_b : {b_first, !b_first}) {
            const Corner& corner = of_b ? from.b : from.a;
            Vec3& tried = tried_[of_b ? 1 : 0];
            if (corner.face_cosine < near_level_cosine || corner.face_normal == tried)
                continue;
            tried = corner.face_normal;
            if (try_face(Facing(a_, b_, of_b ? -tried : tried), of_b))
                return true;
        }
        return false;
    }

    bool try_edges(const Facing& from) {
        const bool level_a = from.a.edge_tilt < near_level, level_b = from.b.edge_tilt < near_level;
        if (level_a && level_b && try_direction(across_edges(from)))
            return true;
        const bool b_first = from.b.edge_tilt < from.a.edge_tilt;
        return std::ranges::any_of(std::array{b_first, !b_first}, [&](bool of_b) {
            return (of_b ? from.b : from.a).has_edge() && (of_b == b_first || (level_a && level_b)) &&
                   try_direction(about_edge(from, of_b));
        });
    }

    bool accept(const Facing& facing, const Vec3& point, double gap) {
        if (gap < result_.gap - rounding_error * size_)
            return false;
        result_ = facing;
        result_.point = point;
        result_.gap = gap;
        return true;
    }

    void keep_if_better(const Facing& facing) {
        if (facing.gap > result_.gap)
            result_ = facing;
    }

    bool try_face(const Facing& facing, bool of_b) {
        if (facing.gap > limit_)
            return accept(facing, facing.point, facing.gap);
        const Corner &own = of_b ? facing.b : facing.a, &theirs = of_b ? facing.a : facing.b;
        const Core& other = of_b ? a_ : b_;
        const Vec3 outward = of_b ? -facing.normal : facing.normal;
        if (own.face_cosine < 1 - 1e-12)
            return false;
        const Footprint face = Footprint::of_face(of_b ? b_ : a_, own);
        if (face.covers(theirs.point, outward))
            return accept(facing, of_b ? theirs.point : theirs.point - facing.gap * outward, facing.gap);
        keep_if_better(facing);
        const bool flat = theirs.face_cosine > near_level_cosine;
        if (!flat && theirs.edge_tilt > near_level)
            return false;

        // The lowest point hangs over the side, so the cores meet where their outlines cross.
        const Footprint incident = flat ? Footprint::of_face(other, theirs) : Footprint::of_edge(theirs);
        Overlap overlap(face, incident, outward, rounding_error * size_);
        if (overlap.points().empty())
            return false;
        const Overlap::Point& lowest = *std::ranges::min_element(overlap.points(), {}, &Overlap::Point::gap);
        if (lowest.gap - facing.gap <= rounding_error * size_ ||
            (flat ? theirs.face_cosine > 1 - 0.5 * parallel * parallel : theirs.edge_tilt < 0.01 * parallel))
            return accept(facing, of_b ? lowest.on_base + lowest.gap * outward : lowest.on_base, lowest.gap);
        const double along = dot(lowest.normal, facing.normal);
        return along != 0 && try_direction(normalize(lowest.normal / along));
    }

    bool try_direction(const std::optional<Vec3>& normal) {
        if (!normal)
            return false;
        const Facing facing(a_, b_, *normal);
        if (facing.gap > limit_)
            return accept(facing, facing.point, facing.gap);
        if (facing.gap < result_.gap - rounding_error * size_)
            return false;
        const auto level_end = [](const Corner& corner) {
            return corner.edge_tilt < rounding_error ? corner.edge_end : corner.point;
        };
        const Vec3 rise = facing.gap * facing.normal;
        const ClosestPair pair = closest_between_segments(facing.a.point, level_end(facing.a), facing.b.point - rise,
                                                          level_end(facing.b) - rise);
        if (pair.distance_squared() <= most_sideways * most_sideways * size_ * size_)
            return accept(facing, pair.first, facing.gap);
        keep_if_better(facing);
        return false;
    }

    /// The direction for which both edges are level.
    static std::optional<Vec3> across_edges(const Facing& from) {
        const Vec3 &p = from.a.edge_axis, &q = from.b.edge_axis, across = cross(p, q);
        const double square = length_squared(across);
        if (square < 1e-12)
            return std::nullopt;
        const Vec3 fixed = cross(from.a.edge_cosine * q + from.b.edge_cosine * p, across) / square;
        const double left = 1 - length_squared(fixed);
        if (left < 0)
            return std::nullopt;
        return fixed + across * std::copysign(std::sqrt(left / square), dot(across, from.normal));
    }

    /// The best direction for which one edge is level, by Newton's method on the angle about it.
    std::optional<Vec3> about_edge(const Facing& from, bool of_b) const {
        const Corner& edge = of_b ? from.b : from.a;
        const Vec3& axis = edge.edge_axis;
        const Vec3 fixed = (of_b ? -edge.edge_cosine : edge.edge_cosine) * axis;
        const double sine = std::sqrt(1 - edge.edge_cosine * edge.edge_cosine);
        Vec3 tangent = cross(axis, from.normal);
        for (int iteration = 0; iteration < 8; ++iteration) {
            const Vec3 outward = normalize(cross(tangent, axis)), normal = fixed + sine * outward;
            tangent = cross(axis, outward);
            const RimPoint p(from.a, normal), q(from.b, -normal);
            const Vec3 offset = q.point - p.point;
            const double slope = dot(offset, tangent);
            const double bend = sine * (p.shift(tangent, tangent) + q.shift(tangent, tangent)) + dot(offset, outward);
            if (std::abs(slope) <= 0.01 * most_sideways * size_)
                return normal;
            if (!(bend > 0))
                break;
            tangent -= std::clamp(slope / bend, -0.5, 0.5) * outward;
        }
        return std::nullopt;
    }

    /// The best direction between two rims or vertices, by Newton's method.
    std::optional<Vec3> between_corners(const Facing& from) const {
        Vec3 normal = from.normal;
        for (int iteration = 0; iteration < 8; ++iteration) {
            const RimPoint p(from.a, normal), q(from.b, -normal);
            const Vec3 offset = q.point - p.point, u = perpendicular(normal), v = cross(normal, u);
            const double gap = dot(offset, normal), pull_u = dot(offset, u), pull_v = dot(offset, v);
            if (std::abs(pull_u) + std::abs(pull_v) <= 0.01 * most_sideways * size_)
                return normal;
            const double uu = p.shift(u, u) + q.shift(u, u) + gap, uv = p.shift(u, v) + q.shift(u, v),
                         vv = p.shift(v, v) + q.shift(v, v) + gap, determinant = uu * vv - uv * uv;
            if (!(uu > 0 && determinant > 0))
                break;
            const Vec3 turn = ((vv * pull_u - uv * pull_v) * u + (uu * pull_v - uv * pull_u) * v) / determinant;
            normal = normalize(normal + turn * std::min(1.0, 0.5 / length(turn)));
        }
        return std::nullopt;
    }

    const Core &a_, &b_;
    double limit_, size_;
    Facing& result_;
    std::array<Vec3, 2> tried_{}; ///< The normal of the last face of each.
};

/// Two lines or points that are apart.
bool separate_thin(const Core& a, const Core& b, double size, ClosestPair& pair) {
    const Vec3 half_a = a.frustum.half_height * a.axes[1], half_b = b.frustum.half_height * b.axes[1];
    pair = closest_between_segments(a.centre - half_a, a.centre + half_a, b.centre - half_b, b.centre + half_b);
    return pair.distance_squared() > 1e-8 * size * size;
}

/// The normal of the face of a box that a point is farthest beyond.
Vec3 face_towards(const Core& box, const Vec3& point) {
    const Vec3 own = (point - box.centre) * box.axes, past = magnitudes(own) - box.stretch;
    const int axis = past.y >= past.x && past.y >= past.z ? 1 : (past.x >= past.z ? 0 : 2);
    return std::copysign(1.0, own[axis]) * box.axes[axis];
}

} // namespace

bool find_separation(const Core& a, const Core& b, double limit, double size, const Vec3& hint, Facing& result) {
    if (ClosestPair pair; a.is_thin() && b.is_thin() && separate_thin(a, b, size, pair)) {
        const double gap = std::sqrt(pair.distance_squared());
        if (gap > limit)
            return false;
        result = Facing(a, b, (pair.second - pair.first) / gap);
        result.gap = gap;
        result.point = pair.first;
        return true;
    }

    Settler settler(a, b, limit, size, result);
    // A line can be passed right through, and then seems to overlap from the far side.
    const double trust = a.is_thin() || b.is_thin() ? 0 : size;
    Vec3 start = a.centre == b.centre ? Vec3{0, 1, 0} : normalize(b.centre - a.centre);
    if (hint != Vec3{0}) {
        if (settler.settle(hint, 2) && result.gap >= -shallow_if_hinted * trust)
            return result.gap <= limit;
        start = result.normal;
    } else if (const bool of_b = b.is_box(); of_b || a.is_box()) {
        start = of_b ? -face_towards(b, a.centre) : face_towards(a, b.centre);
        if (settler.settle_on_face(start, of_b) && result.gap >= -shallow * trust)
            return result.gap <= limit;
    }

    // Between polytopes the estimate soon ends of itself.
    const bool round = a.frustum.radii != Frustum{}.radii || b.frustum.radii != Frustum{}.radii;
    Estimate estimate;
    for (const double tolerance : {5e-3, 1e-4, rounding_error}) {
        if (!round && tolerance > rounding_error)
            continue;
        estimate = estimate_separation(a, b, start, limit, tolerance * size);
        if (estimate.gap > limit)
            return false;
        if (settler.settle(estimate.normal, 3) &&
            (result.gap >= -shallow * trust || estimate.most - result.gap <= -0.1 * result.gap))
            return result.gap <= limit;
        start = result.normal;
    }
    result.point = estimate.point;
    return result.gap <= limit;
}

} // namespace carom::convex
