#include "collision/solid/contact/solid_tests.h"

#include "collision/solid/bake.h"
#include "collision/solid/contact/bead_search.h"
#include "collision/solid/contact/box_model.h"
#include "collision/solid/contact/overlap.h"
#include "collision/solid/contact/patches.h"
#include "collision/solid/contact/tree_search.h"
#include "collision/solid/solid.h"

#include <algorithm>

// Every test works in the frame and the units of its second shape's bake.

namespace carom {

using namespace solids;

namespace {

const Solid& solid_of(const Placed& placed) {
    return static_cast<const Solid&>(placed.shape);
}

/// One pair's test, from its first shape to a solid.
struct Pair {
    Pair(const Placed& first, const Placed& second, double margin, bool wants_nearest)
        : other(first), frame(Frame::of(second.pose, solid_of(second).scale())), solid{*solid_of(second).bake()},
          query{margin / frame.scale, infinity, wants_nearest ? 0.01 : most_lean,
                std::min(solid.reach(), first.shape.reach() / frame.scale)},
          nearest_only(wants_nearest) {}

    Contact contact(const Touch& touch) const {
        return {frame.point(touch.point + 0.5 * touch.separation * touch.normal), frame.direction(touch.normal),
                frame.scale * touch.separation};
    }

    const Placed& other;
    Frame frame; ///< From the solid's bake to the world.
    PlacedModel solid;
    Query query;
    bool nearest_only;
};

std::vector<Touch> sphere_touches(const Pair& pair) {
    const Vec3 centre = pair.frame.own_point(pair.other.pose.position);
    const double radius = static_cast<const Sphere&>(pair.other.shape).radius() / pair.frame.scale;
    Query query = pair.query;
    query.margin += radius;
    query.depth = 0;
    if (length(centre - pair.solid.centre()) > pair.solid.reach() + std::max(query.margin, 0.0))
        return {};
    std::vector<Touch> touches;
    if (!pair.solid.contains(centre))
        touches = search_point(centre, pair.solid, query, pair.nearest_only);
    else if (const auto [distance, outward] = pair.solid.depth(centre); distance <= query.margin)
        touches = {{centre, -outward, distance}};
    for (Touch& touch : touches) {
        touch.point += radius * touch.normal;
        touch.separation -= radius;
    }
    return touches;
}

std::vector<Touch> half_space_touches(const Pair& pair, const Vec3& point, const Vec3& normal) {
    if (dot(pair.solid.centre() - point, normal) > pair.solid.reach() + pair.query.margin)
        return {};
    if (const auto touch = hoop_touch(pair.solid, point, normal, pair.query))
        return touch->separation <= pair.query.margin ? std::vector{touch->reversed()} : std::vector<Touch>{};
    std::vector<Touch> touches = search_plane(point, normal, pair.solid, pair.query, pair.nearest_only);
    for (Touch& touch : touches)
        touch = touch.reversed();
    return touches;
}

std::vector<Touch> plane_touches(const Pair& pair) {
    const Vec3 normal = pair.other.pose.orientation * static_cast<const Plane&>(pair.other.shape).normal();
    return half_space_touches(pair, pair.frame.own_point(pair.other.pose.position), pair.frame.own_direction(normal));
}

std::vector<Touch> box_touches(const Pair& pair) {
    Frame frame = pair.frame.inner(Frame::of(pair.other.pose, pair.frame.scale));
    const Vec3 half = static_cast<const Box&>(pair.other.shape).half_size() / pair.frame.scale;
    const Vec3 centre = frame.own_point(pair.solid.centre()), beyond = abs(centre) - half;
    const double reach = pair.solid.reach(), distance = length(glm::max(beyond, 0.0));
    if (distance > reach + std::max(pair.query.margin, 0.0))
        return {};

    // Over the middle of a large face, as on a floor, a box is a plane.
    const int axis = beyond.x >= beyond.y && beyond.x >= beyond.z ? 0 : beyond.y >= beyond.z ? 1 : 2;
    if (std::max(beyond[(axis + 1) % 3], beyond[(axis + 2) % 3]) < -reach) {
        const Vec3 normal = (centre[axis] < 0 ? -1.0 : 1.0) * frame.rotation[axis];
        return half_space_touches(pair, frame.origin + half[axis] * normal, normal);
    }

    // Only the part of a huge box that is near the solid is kept, so that single precision will do for its bounds.
    const double range = std::min(reach + std::max(pair.query.margin, 0.0), distance + 3 * reach);
    const Aabb part{glm::max(-half, centre - range - 2 * reach), glm::min(half, centre + range + 2 * reach)};
    frame.origin = frame.point(part.centre());
    const BoxModel box(0.5 * part.size(), centre - part.centre(), range);
    return pair_touches({box, frame}, pair.solid, pair.query, pair.nearest_only);
}

std::vector<Touch> solid_touches(const Pair& pair) {
    const Solid& other = solid_of(pair.other);
    const PlacedModel first{*other.bake(), pair.frame.inner(Frame::of(pair.other.pose, other.scale()))};
    if (length(first.centre() - pair.solid.centre()) >
        first.reach() + pair.solid.reach() + std::max(pair.query.margin, 0.0))
        return {};
    if (first.model.beads && pair.solid.model.beads)
        if (auto touches = search_beads(first, pair.solid, pair.query, pair.nearest_only))
            return std::move(*touches);
    return pair_touches(first, pair.solid, pair.query, pair.nearest_only);
}

template <std::vector<Touch> (*touches_of)(const Pair&)>
void contacts(const Placed& a, const Placed& b, double margin, std::vector<Contact>& out) {
    const Pair pair(a, b, margin, false);
    std::vector<Touch> touches = touches_of(pair);
    const bool a_is_smaller =
        touches.size() > 2 && a.shape.reach() < b.shape.reach() && a.shape.kind() != ShapeKind::sphere;
    reduce_to_patches(touches, pair.query.size,
                      a_is_smaller ? transpose(pair.frame.rotation) * mat3_cast(a.pose.orientation) : Mat3{1});
    for (const Touch& touch : touches)
        out.push_back(pair.contact(touch));
}

template <std::vector<Touch> (*touches_of)(const Pair&)>
std::optional<Contact> nearest(const Placed& a, const Placed& b, double limit) {
    const Pair pair(a, b, limit, true);
    const std::vector<Touch> touches = touches_of(pair);
    if (touches.empty())
        return std::nullopt;
    return pair.contact(*std::ranges::min_element(touches, {}, &Touch::separation));
}

template <std::vector<Touch> (*touches_of)(const Pair&)>
constexpr PairTests tests{contacts<touches_of>, nearest<touches_of>};

std::optional<RayHit> cast_ray(const Shape& shape, const Ray& ray, double limit) {
    const auto& solid = static_cast<const Solid&>(shape);
    auto hit = solid.bake()->cast_ray({ray.origin / solid.scale(), ray.direction}, limit / solid.scale());
    if (hit)
        hit->distance *= solid.scale();
    return hit;
}

} // namespace

bool is_convex(const Shape& shape) {
    return shape.kind() == ShapeKind::solid ? static_cast<const Solid&>(shape).bake()->convex
                                            : shape.kind() <= ShapeKind::plane;
}

void add_solid_tests(ShapeTable& table) {
    table.add(ShapeKind::sphere, ShapeKind::solid, tests<sphere_touches>);
    table.add(ShapeKind::plane, ShapeKind::solid, tests<plane_touches>);
    table.add(ShapeKind::box, ShapeKind::solid, tests<box_touches>);
    table.add(ShapeKind::solid, ShapeKind::solid, tests<solid_touches>);
    table.add(ShapeKind::solid, cast_ray);
}

} // namespace carom
