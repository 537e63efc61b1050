#include "collision/interference/overlap.h"

#include "collision/interference/convex_polygon.h"
#include "collision/interference/margins.h"
#include "collision/interference/shared_wall.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

/// Nearly along the axes, which keeps the rays' boxes small, but not so nearly that they run along designed edges.
constexpr std::array<Vec3, 3> ray_directions{{{0.0137, 0.0071, 1}, {1, -0.0113, 0.0059}, {-0.0083, -1, -0.0127}}};

bool crosses(const ConvexPolygon& polygon, const Triangle& triangle) {
    const Vec3 normal = area_normal(triangle);
    const auto straddles = [&](const ConvexPolygon& part) {
        double low = infinity, high = -infinity;
        for (const Vec3& corner : part.corners()) {
            low = std::min(low, dot(normal, corner - triangle[0]));
            high = std::max(high, dot(normal, corner - triangle[0]));
        }
        return low <= 0 && high >= 0;
    };
    if (normal == Vec3{0} || !straddles(polygon))
        return false;
    ConvexPolygon over = polygon;
    for (std::size_t k = 0; k < 3; ++k)
        if (!over.clip(cross(normal, triangle[(k + 1) % 3] - triangle[k]), triangle[k]))
            return false;
    return straddles(over);
}

/// Branch and bound for the point that lies deepest in a body. It starts from the depth that is to be beaten.
class DepthSearch {
public:
    DepthSearch(const PreparedPart& body, DeepestPoint& best) : body_(body), best_(best) {}

    void in_part(const PreparedPart& part) {
        in_middle_of(part);
        part.tree.traverse(
            [&](const Aabb& box) {
                const Aabb core = body_.tree.bounds().grown(-best_.depth);
                return box.overlaps(core) && sample(box.centre()).depth + 0.5 * length(box.size()) > limit();
            },
            [&](std::uint32_t triangle) { in_polygon(ConvexPolygon{part.tree.corners(triangle)}); });
    }

private:
    struct Sample {
        TriangleTree::Nearest nearest;
        double depth; ///< Negative outside.
    };

    double limit() const { return margin::slack * best_.depth; }

    Sample sample(const Vec3& point) {
        const TriangleTree::Nearest nearest = *body_.tree.nearest(point, infinity, guess_);
        guess_ = nearest.triangle;
        return {nearest, contains(body_, point) ? nearest.distance : -nearest.distance};
    }

    Sample try_point(const Vec3& point) {
        const Sample result = sample(point);
        if (result.depth > best_.depth) {
            best_.depth = result.depth;
            best_.point = point;
        }
        return result;
    }

    /// A part that stands in the same place as its twin has no deep point on its surface.
    void in_middle_of(const PreparedPart& part) {
        constexpr std::size_t samples = 32;
        const std::span<const std::uint32_t> order = part.tree.order();
        for (std::size_t k = 0; k < order.size(); k += order.size() / samples + 1) {
            const Triangle triangle = part.tree.corners(order[k]);
            if (area_normal(triangle) == Vec3{0})
                continue;
            Ray inward{ConvexPolygon{triangle}.centre(), -normalize(area_normal(triangle))};
            inward.origin = inward.at(margin::crack * best_.depth);
            if (const auto hit = part.tree.cast_ray(inward); hit && contains(part, inward.at(hit->distance / 2)))
                try_point(inward.at(hit->distance / 2));
        }
    }

    std::optional<Triangle> crossed_by(const ConvexPolygon& polygon) const {
        const Aabb bounds = polygon.bounds();
        std::optional<Triangle> crossed;
        body_.tree.traverse([&](const Aabb& box) { return !crossed && box.overlaps(bounds); },
                            [&](std::uint32_t index) {
                                if (const Triangle t = body_.tree.corners(index);
                                    !crossed && bounds_of(t).overlaps(bounds) && crosses(polygon, t))
                                    crossed = t;
                            });
        return crossed;
    }

    /// Whether a shift takes the polygon out of the body. Each face that it still crosses bends the shift away from
    /// itself, which finds the way out of a corner.
    bool shifts_out(const ConvexPolygon& polygon, Vec3 direction) const {
        for (int attempt = 0; attempt < 3 && length_squared(direction) > 0; ++attempt) {
            const ConvexPolygon shifted = polygon.moved(limit() * normalize(direction));
            const std::optional<Triangle> crossed = crossed_by(shifted);
            if (!crossed)
                return !contains(body_, shifted.centre());
            const Vec3 normal = normalize(area_normal(*crossed));
            const bool faces_away = !body_.solid && dot(normal, shifted.centre() - (*crossed)[0]) < 0;
            direction = normalize(direction) + (faces_away ? -normal : normal) / (attempt + 1.0);
        }
        return false;
    }

    /// Whether the polygon is too small to hold a deeper point, lies along one triangle, or can be shifted out.
    bool is_shallow(const ConvexPolygon& polygon, const Vec3& centre, const Sample& middle) const {
        const Triangle facet = body_.tree.corners(middle.nearest.triangle);
        const auto all_corners = [&](auto depth_bound) {
            return std::all_of(polygon.corners().begin(), polygon.corners().end(),
                               [&](const Vec3& corner) { return depth_bound(corner) <= limit(); });
        };
        if (all_corners([&](const Vec3& p) { return middle.depth + distance(p, centre); }) ||
            all_corners([&](const Vec3& p) { return distance(p, closest_on_triangle(facet, p).point); }))
            return true;
        const bool on_surface = middle.nearest.distance < margin::crack * best_.depth;
        const Vec3 outward = on_surface ? area_normal(facet) : (middle.nearest.point - centre) / middle.depth;
        return (middle.depth < 0 && !on_surface && !crossed_by(polygon)) || shifts_out(polygon, outward) ||
               (on_surface && !body_.solid && shifts_out(polygon, -outward));
    }

    void in_polygon(const ConvexPolygon& polygon, int cuts = 0) {
        const Vec3 centre = polygon.centre();
        const Sample middle = try_point(centre);
        if (is_shallow(polygon, centre, middle))
            return;
        if (middle.depth > 0.5 * best_.depth)
            for (const Vec3& corner : polygon.corners())
                try_point(corner);
        for (const ConvexPolygon& part : divided(polygon, middle, cuts))
            if (!part.empty())
                in_polygon(part, cuts + 1);
    }

    /// A cut along the nearest facet, as deep as the best point, parts a polygon that crosses a sheet into two that
    /// shift out of it. Halving alone would have to go down to the sheet's thickness. Every third cut halves, so that
    /// it ends.
    std::array<ConvexPolygon, 2> divided(const ConvexPolygon& polygon, const Sample& middle, int cuts) const {
        if (const Vec3 normal = area_normal(body_.tree.corners(middle.nearest.triangle));
            cuts % 3 < 2 && normal != Vec3{0}) {
            const Vec3 outward = normalize(normal), origin = middle.nearest.point - 0.99 * limit() * outward;
            const auto reaches = [&](double way) {
                return std::ranges::any_of(polygon.corners(), [&](const Vec3& corner) {
                    return way * dot(corner - origin, outward) > 0.005 * limit();
                });
            };
            if (reaches(1) && reaches(-1) && polygon.corners().size() < 8)
                return polygon.split(outward, origin);
        }
        const Vec3 size = polygon.bounds().size();
        return polygon.halves(size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2);
    }

    const PreparedPart& body_;
    DeepestPoint& best_;
    std::uint32_t guess_ = TriangleTree::no_triangle;
};

std::optional<DeepestPoint> first_crossing(const PreparedPart& a, const PreparedPart& b, double least) {
    std::optional<DeepestPoint> found;
    a.tree.any_pair(
        b.tree, [&](const Aabb& box, const Aabb& other) { return box.grown(-least).overlaps(other); },
        [&](const Triangle& first, const Triangle& second) {
            if (const std::optional<Vec3> move = triangle_penetration(first, second, least))
                found = {length(*move), closest_between_triangles(first, second).first};
            return found.has_value();
        });
    return found;
}

} // namespace

int winding(const TriangleTree& tree, const Ray& ray) {
    int sum = 0;
    tree.for_each_hit(ray, [&](const TriangleTree::Hit&, int way) { sum += way; });
    return sum;
}

bool contains(const PreparedPart& part, const Vec3& point) {
    if (!part.tree.bounds().contains(point))
        return false;
    if (part.solid)
        return winding(part.tree, {point, ray_directions[0]}) != 0;
    // A ray can leave by a hole in the mesh, or meet a loose sheet: most of six must agree.
    int votes = 0;
    for (const Vec3& direction : ray_directions)
        for (const double way : {1, -1})
            votes += winding(part.tree, {point, way * direction}) % 2 != 0 ? 1 : 0;
    return votes > 3;
}

double depth_in(const PreparedPart& part, const Vec3& point) {
    return (contains(part, point) ? 1 : -1) * part.tree.nearest(point)->distance;
}

bool may_overlap(const PreparedPart& a, const PreparedPart& b, double gap) {
    const auto holds_a_shell = [](const PreparedPart& outer, const PreparedPart& inner) {
        return std::ranges::any_of(inner.shells,
                                   [&](std::uint32_t k) { return contains(outer, inner.mesh->vertices[k]); });
    };
    return holds_a_shell(a, b) || holds_a_shell(b, a) || first_crossing(a, b, -gap);
}

std::optional<DeepestPoint> find_crossing(const PreparedPart& a, const PreparedPart& b, double least) {
    std::optional<DeepestPoint> deepest;
    while (const auto deeper = first_crossing(a, b, deepest ? margin::slack * deepest->depth : least))
        deepest = deeper;
    return deepest ? deepest : find_shared_wall(a, b, least);
}

std::optional<DeepestPoint> find_overlap(const PreparedPart& a, const PreparedPart& b, double least) {
    DeepestPoint best{least};
    DepthSearch{a, best}.in_part(b);
    DepthSearch{b, best}.in_part(a);
    return best.depth > least ? best : find_crossing(a, b, least);
}

} // namespace carom::inline interference
