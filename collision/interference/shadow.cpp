#include "collision/interference/shadow.h"

#include "collision/interference/margins.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

constexpr Vec3 down{0, 0, -1};

Vec3 flattened(const Vec3& v) {
    return {v.x, v.y, 0};
}

/// Horizontal, towards the inside of an anticlockwise triangle that has this edge.
Vec3 inward_normal(const Vec3& from, const Vec3& to) {
    return {from.y - to.y, to.x - from.x, 0};
}

/// Whether one of the prism's walls has the whole polygon outside it: the usual case, and cheaper than clipping.
bool beside(const ConvexPolygon& polygon, const Triangle& facet) {
    const auto outside = [&](const Vec3& from, const Vec3& to) {
        const double x = from.y - to.y, y = to.x - from.x;
        for (const Vec3& corner : polygon.corners())
            if (x * (corner.x - from.x) + y * (corner.y - from.y) >= 0)
                return false;
        return true;
    };
    return outside(facet[0], facet[1]) || outside(facet[1], facet[2]) || outside(facet[2], facet[0]);
}

/// A place just outside one prism, which may be outside all of them.
struct Opening {
    Vec3 offset;  ///< From the centre of the search.
    Vec3 outward; ///< The normal of the prism there.
    double rank;
};

/// The boundary of a shadow is made of facets and of walls on their rim. If it passes through a ball, then it shows
/// at the point of a facet or wall that is nearest to the centre or, where other prisms hide that point, at an end of a
/// wall's stretch across the ball. These are the only places that need testing.
struct Openings {
    double radius;
    double nudge = margin::crack * radius;
    std::vector<Opening> places;

    void add(const Vec3& on_prism, const Vec3& outward, double delay) {
        const Vec3 offset = on_prism + nudge * outward;
        if (const double square = length_squared(offset); square < radius * radius)
            places.push_back({offset, outward, square + delay});
    }

    void add_wall(const Vec3& from, const Vec3& to) {
        const Vec3 run = flattened(to - from);
        const double run_length = length(run);
        if (run_length == 0)
            return;
        const Vec3 along = run / run_length, outward{along.y, -along.x, 0};
        const double foot = -dot(flattened(from), along), side = dot(flattened(from), outward) + nudge;
        if (std::abs(side) >= radius)
            return;
        // Staying short of the ends keeps the places clear of the neighbouring walls.
        const double half_chord = 0.999 * std::sqrt(radius * radius - side * side);
        const double inset = std::min(4 * nudge, run_length / 2);
        const double start = std::max(inset, foot - half_chord), end = std::min(run_length - inset, foot + half_chord);
        if (start > end)
            return;
        const double nearest = std::clamp(foot, start, end);
        add(flattened(from) + nearest * along, outward, 0);
        for (const double limit : {start, end})
            if (limit != nearest)
                add(flattened(from) + limit * along, outward, radius * radius);
    }

    /// The facet is given relative to the centre.
    void add_prism(const Triangle& facet, const std::array<bool, 3>& on_rim) {
        const Vec3 normal = area_normal(facet);
        if (normal.z <= 0)
            return;
        if (bounds_of(facet).max.z > -radius)
            add(closest_on_triangle(facet, Vec3{0}).point, -normalize(normal), 0);
        for (std::size_t k = 0; k < 3; ++k)
            if (on_rim[k] && on_rim[(k + 1) % 3])
                add_wall(facet[k], facet[(k + 1) % 3]);
    }
};

} // namespace

std::optional<double> height_at(const Triangle& triangle, const Vec3& point) {
    const Vec3 a = triangle[0] - point, b = triangle[1] - point, c = triangle[2] - point;
    const double u = b.x * c.y - b.y * c.x, v = c.x * a.y - c.y * a.x, w = a.x * b.y - a.y * b.x;
    if (u < 0 || v < 0 || w < 0 || u + v + w == 0)
        return std::nullopt;
    return (u * triangle[0].z + v * triangle[1].z + w * triangle[2].z) / (u + v + w);
}

bool Shadow::holds(const Vec3& point) const {
    return skin_.any_in(below({point, point}), [&](std::uint32_t, const Triangle& facet) {
        const std::optional<double> height = height_at(facet, point);
        return height && *height <= point.z && *height >= point.z - length_;
    });
}

double Shadow::floor_below(const Vec3& point) const {
    double lowest = infinity;
    skin_.any_in(below({point, point}), [&](std::uint32_t, const Triangle& facet) {
        if (const auto height = height_at(facet, point); height && *height <= point.z && *height >= point.z - length_)
            lowest = std::min(lowest, *height);
        return false;
    });
    return lowest;
}

bool Shadow::clip_to_prism(ConvexPolygon& polygon, const Triangle& facet) const {
    const Vec3 normal = area_normal(facet);
    if (normal.z <= 0)
        return false;
    for (std::size_t k = 0; k < 3; ++k)
        if (!polygon.clip(inward_normal(facet[k], facet[(k + 1) % 3]), facet[k]))
            return false;
    return polygon.clip(normal, facet[0]) && (is_endless() || polygon.clip(-normal, facet[0] - length_ * down));
}

std::optional<Vec3> Shadow::meets(const ConvexPolygon& polygon) const {
    std::optional<Vec3> point;
    skin_.any_in(below(polygon.bounds()), [&](std::uint32_t, const Triangle& facet) {
        if (beside(polygon, facet))
            return false;
        if (ConvexPolygon inside = polygon; clip_to_prism(inside, facet))
            point = inside.centre();
        return point.has_value();
    });
    return point;
}

void Shadow::cut(const ConvexPolygon& polygon, std::vector<ConvexPolygon>& parts) const {
    skin_.any_in(below(polygon.bounds()), [&](std::uint32_t, const Triangle& facet) {
        if (ConvexPolygon inside = polygon; !beside(polygon, facet) && clip_to_prism(inside, facet))
            parts.push_back(inside);
        return false;
    });
}

std::optional<Shadow::Exit> Shadow::exit_near(const Vec3& point, double radius) const {
    Openings openings{radius};
    const Aabb lower_half{point - radius, point + Vec3{radius, radius, 0}};
    skin_.any_in(below(lower_half), [&](std::uint32_t index, const Triangle& facet) {
        const auto& [a, b, c] = skin_.facets[index].vertices;
        openings.add_prism({facet[0] - point, facet[1] - point, facet[2] - point},
                           {skin_.on_rim(a), skin_.on_rim(b), skin_.on_rim(c)});
        return false;
    });
    std::vector<Opening>& places = openings.places;
    places.push_back({Vec3{0}, down, infinity});
    const auto later = [](const Opening& a, const Opening& b) { return a.rank > b.rank; };
    for (std::make_heap(places.begin(), places.end(), later); !places.empty(); places.pop_back()) {
        std::pop_heap(places.begin(), places.end(), later);
        const Opening& place = places.back();
        // Whatever lies above a point of the shadow is in it too, so the underside of the ball decides.
        const Vec3 across = flattened(place.offset);
        const Vec3 underside = across + down * std::sqrt(radius * radius - length_squared(across));
        if (holds(point + underside))
            continue;
        const Vec3 offset = holds(point + place.offset) ? underside : place.offset;
        Vec3 direction = offset + 0.05 * radius * place.outward;
        direction.z = std::min(direction.z, 0.0);
        return Exit{point + offset, length_squared(direction) > 0 ? normalize(direction) : down};
    }
    return std::nullopt;
}

} // namespace carom::inline interference
