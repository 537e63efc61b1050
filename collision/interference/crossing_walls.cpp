#include "collision/interference/crossing_walls.h"

#include "collision/interference/convex_polygon.h"
#include "collision/interference/margins.h"
#include "collision/interference/rubbing.h"
#include "collision/interference/shadow.h"
#include "collision/mesh/signed_surface.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

/// The sine of the least angle at which walls cross. Below it they lie along each other.
constexpr double least_crossing = 0.05;

/// In depths: a wall this thick holds a deep point of whatever runs through it, so it is no case for these tests.
constexpr double thick_wall = 2.2;

/// Whether a body goes on both ways from `point`, far enough to stand out of a wall that it meets at an angle of this
/// sine. near(p, gap) says whether p is that near to the body. The gap narrows towards the point, which allows for a
/// curved wall and still finds a slit that is made for the other.
template <class Near>
bool runs_on(const Near& near, const Vec3& point, const Vec3& direction, double sine, double depth) {
    for (double rise = 1.5 * depth; rise > 3 * margin::crack * depth; rise /= 2)
        for (const double way : {1, -1})
            if (!near(point + way * rise / sine * direction, rise / 6))
                return false;
    return true;
}

/// A point of the way from `from` to `to` that is `step` on, or else halfway.
Vec3 stepped(const Vec3& from, const Vec3& to, double step) {
    return mix(from, to, std::min(step / distance(from, to), 0.5));
}

/// Whether a skin's shadow is thick behind an edge of its outline, beside a point of that edge.
bool is_thick_behind(const Skin& skin, const Vec3& from, const Vec3& to, const Vec3& point, double depth) {
    const Vec3 inwards = unit_or_zero(Vec3{from.y - to.y, to.x - from.x, 0});
    const Vec3 middle{(from.x + to.x) / 2, (from.y + to.y) / 2, point.z};
    const Vec3 start = middle == point ? point : stepped(point, middle, depth / 10);
    return std::ranges::all_of(std::array{1.0, 0.6, 0.2}, [&](double share) {
        return Shadow{skin}.holds(start + share * thick_wall * depth * inwards);
    });
}

/// Whether a solid is thick behind one of its triangles, beside a point of that.
bool is_thick_behind(const PreparedPart& part, const Triangle& face, const Vec3& point, double depth) {
    const Vec3 inwards = -normalize(area_normal(face)), centre = (face[0] + face[1] + face[2]) / 3.0;
    const Vec3 start = centre == point ? point : stepped(point, centre, depth / 10);
    const Ray ray{start + margin::crack * depth * inwards, inwards};
    return part.solid && !part.tree.cast_ray(ray, thick_wall * depth) && contains(part, ray.at(depth));
}

/// Calls found(from, to) for the edges of a skin's outline, as seen from above, until it returns true.
template <class Found>
bool any_rim_edge(const Skin& skin, const Aabb& box, const Found& found) {
    return skin.any_in(box, [&](std::uint32_t index, const Triangle& facet) {
        const std::array<std::uint32_t, 3>& vertices = skin.facets[index].vertices;
        const bool upright = area_normal(facet).z == 0;
        for (std::size_t k = 0; k < 3; ++k)
            if ((upright || skin.may_be_rim(vertices[k], vertices[(k + 1) % 3])) && found(facet[k], facet[(k + 1) % 3]))
                return true;
        return false;
    });
}

/// Two skins that face each other. The test is the same from either side.
struct FacingSkins {
    const Skin &own, &other;
    Vec3 shift; ///< Of the own one, in its coordinates.
    double depth;

    /// Where the other's facets lie that are more than the depth ahead of the box.
    Aabb ahead_of(const Aabb& box) const {
        Aabb column = Mirror{}(Aabb{box.min + shift, box.max + shift}).grown(margin::crack * depth);
        column.min.z = -infinity;
        column.max.z -= depth;
        return column;
    }

    bool edges_cross(const Vec3& a0, const Vec3& a1, const Vec3& b0, const Vec3& b1) const {
        const Vec3 a{a1.x - a0.x, a1.y - a0.y, 0}, b{b1.x - b0.x, b1.y - b0.y, 0};
        const double turn = cross(a, b).z, hair = margin::crack * depth;
        if (turn * turn <= least_crossing * least_crossing * length_squared(a) * length_squared(b))
            return false;
        const double on_a = cross(b0 - a0, b).z / turn, on_b = cross(b0 - a0, a).z / turn;
        if ((std::abs(on_a - 0.5) - 0.5) * length(a) > hair || (std::abs(on_b - 0.5) - 0.5) * length(b) > hair)
            return false;
        const Vec3 low = mix(a0, a1, on_a), high = mix(b0, b1, on_b), middle = (low + high) / 2.0;
        const Vec3 half{0, 0, depth / 2};
        const double sine = std::abs(turn) / (length(a) * length(b));
        const auto near_own = [&](const Vec3& p, double gap) { return near_shadow({p, p, p}, own, gap); };
        const auto near_other = [&](const Vec3& p, double gap) {
            const Vec3 q = Mirror{}(p + shift);
            return near_shadow({q, q, q}, other, gap);
        };
        const auto of_other = [&](const Vec3& p) { return Mirror{}(p + shift); };
        return high.z - low.z > margin::slack * depth && !is_thick_behind(own, a0, a1, middle - half, depth) &&
               !is_thick_behind(other, of_other(b0), of_other(b1), of_other(middle + half), depth) &&
               runs_on(near_own, middle - half, normalize(a), sine, depth) &&
               runs_on(near_other, middle + half, normalize(b), sine, depth);
    }

    bool cross_somewhere() const {
        const Mirror to_own{-shift};
        Aabb behind = to_own(other.bounds());
        behind.min.z = -infinity;
        return any_rim_edge(own, behind, [&](const Vec3& a0, const Vec3& a1) {
            return any_rim_edge(
                other, ahead_of({glm::min(a0, a1), glm::max(a0, a1)}),
                [&](const Vec3& b0, const Vec3& b1) { return edges_cross(a0, a1, to_own(b0), to_own(b1)); });
        });
    }
};

auto nearness_to(const PreparedPart& part) {
    return
        [&part](const Vec3& point, double gap) { return part.tree.nearest(point, gap) || depth_in(part, point) > 0; };
}

} // namespace

bool walls_will_cross(const SweptPart& moving, const SweptPart& fixed, double depth, const Vec3& shift) {
    if (moving.trailing.facets.empty() || fixed.leading.facets.empty())
        return false;
    return moving.trailing.facets.size() < fixed.leading.facets.size()
               ? FacingSkins{moving.trailing, fixed.leading, shift, depth}.cross_somewhere()
               : FacingSkins{fixed.leading, moving.trailing, -Mirror{}(shift), depth}.cross_somewhere();
}

std::optional<DeepestPoint> find_crossed_walls(const PreparedPart& a, const PreparedPart& b, double depth) {
    const double hair = margin::crack * depth;
    const auto near_a = nearness_to(a), near_b = nearness_to(b);
    std::optional<DeepestPoint> found;
    const auto cross_there = [&](const Triangle& of_a, const Triangle& of_b) {
        const Vec3 normal_a = unit_or_zero(area_normal(of_a)), normal_b = unit_or_zero(area_normal(of_b));
        const double sine = length(cross(normal_a, normal_b));
        if (sine < least_crossing || !triangle_penetration(of_a, of_b, -hair))
            return false;
        const Vec3 seam = cross(normal_a, normal_b) / sine, point = closest_between_triangles(of_a, of_b).first;
        if (is_thick_behind(a, of_a, point, depth) || is_thick_behind(b, of_b, point, depth))
            return false;
        for (const double way : {1, -1}) {
            const Vec3 middle = point + 0.5 * way * depth * seam, end = point + margin::slack * way * depth * seam;
            if (runs_on(near_a, middle, cross(normal_a, seam), sine, depth) &&
                runs_on(near_b, middle, cross(normal_b, seam), sine, depth) && near_a(end, hair) && near_b(end, hair))
                found = {depth, middle};
        }
        return found.has_value();
    };
    a.tree.any_pair(
        b.tree, [&](const Aabb& box, const Aabb& other) { return box.grown(hair).overlaps(other); }, cross_there);
    return found;
}

std::optional<DeepestPoint> find_shared_sheet(const PreparedPart& a, const PreparedPart& b, double gap, double width) {
    if (a.solid || b.solid)
        return std::nullopt;
    std::optional<DeepestPoint> found;
    const auto lie_together = [&](const Triangle& of_a, const Triangle& of_b) {
        const Vec3 normal = unit_or_zero(area_normal(of_a));
        if (std::abs(dot(normal, unit_or_zero(area_normal(of_b)))) < 0.9)
            return false;
        ConvexPolygon common{of_b};
        for (std::size_t k = 0; k < 3; ++k)
            if (!common.clip(cross(normal, of_a[(k + 1) % 3] - of_a[k]), of_a[k]))
                return false;
        const Vec3 point = common.centre(), across = perpendicular(normal), up = cross(normal, across);
        if (std::abs(dot(point - of_a[0], normal)) > gap)
            return false;
        for (const PreparedPart* part : {&a, &b}) {
            for (const Vec3& way : {across, -across, up, -up})
                if (!part->tree.nearest(point + 0.5 * width * way, gap + 0.05 * width))
                    return false;
            for (const double way : {2, -2})
                if (depth_in(*part, point + way * gap * normal) > 0)
                    return false;
        }
        found = {0, point};
        return true;
    };
    a.tree.any_pair(
        b.tree, [&](const Aabb& box, const Aabb& other) { return box.grown(gap).overlaps(other); }, lie_together);
    return found;
}

} // namespace carom::inline interference
