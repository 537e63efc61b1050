#include "collision/solid/contact/solid_pairs.h"

#include "collision/shapes/manifold.h"
#include "collision/solid/bake.h"
#include "collision/solid/contact/bead_search.h"
#include "collision/solid/contact/box_model.h"
#include "collision/solid/contact/manifolds.h"
#include "collision/solid/contact/overlap.h"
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

    Contact in_world(const ContactPoint& contact) const {
        return {frame.point(contact.point + 0.5 * contact.separation * contact.normal), frame.direction(contact.normal),
                frame.scale * contact.separation};
    }

    const Placed& other;
    Frame frame; ///< From the solid's bake to the world.
    PlacedModel solid;
    Query query;
    bool nearest_only;
};

std::vector<ContactPoint> sphere_contacts(const Pair& pair) {
    const Vec3 centre = pair.frame.own_point(pair.other.pose.position);
    const double radius = static_cast<const Sphere&>(pair.other.shape).radius() / pair.frame.scale;
    Query query = pair.query;
    query.margin += radius;
    query.depth = 0;
    if (length(centre - pair.solid.centre()) > pair.solid.reach() + std::max(query.margin, 0.0))
        return {};
    std::vector<ContactPoint> contacts;
    if (!pair.solid.contains(centre))
        contacts = search_point(centre, pair.solid, query, pair.nearest_only);
    else if (const auto [distance, outward] = pair.solid.depth(centre); distance <= query.margin)
        contacts = {{centre, -outward, distance}};
    for (ContactPoint& contact : contacts) {
        contact.point += radius * contact.normal;
        contact.separation -= radius;
    }
    return contacts;
}

/// A plane meets a solid where it meets the solid's hull, which for a ring is a rounded disc.
std::vector<ContactPoint> hull_contacts(const convex::Convex& hull, const convex::HalfSpace& plane, double margin) {
    thread_local std::vector<Contact> found;
    found.clear();
    contacts_between(convex::Core(hull, {}, Vec3{0}), plane, margin, hull.half_thickness(), found);
    std::vector<ContactPoint> contacts;
    for (const Contact& contact : found)
        contacts.push_back(
            {contact.point + 0.5 * contact.separation * contact.normal, plane.normal, contact.separation});
    return contacts;
}

std::vector<ContactPoint> half_space_contacts(const Pair& pair, const Vec3& point, const Vec3& normal) {
    if (dot(pair.solid.centre() - point, normal) > pair.solid.reach() + pair.query.margin)
        return {};
    if (const auto& form = static_cast<const Bake&>(pair.solid.model).form)
        return hull_contacts(form->convex, {point, normal}, pair.query.margin);
    std::vector<ContactPoint> contacts = search_plane(point, normal, pair.solid, pair.query, pair.nearest_only);
    for (ContactPoint& contact : contacts)
        contact = contact.reversed();
    return contacts;
}

std::vector<ContactPoint> plane_contacts(const Pair& pair) {
    const Vec3 normal = pair.other.pose.orientation * static_cast<const Plane&>(pair.other.shape).normal();
    return half_space_contacts(pair, pair.frame.own_point(pair.other.pose.position), pair.frame.own_direction(normal));
}

std::vector<ContactPoint> box_contacts(const Pair& pair) {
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
        return half_space_contacts(pair, frame.origin + half[axis] * normal, normal);
    }

    // Only the part of a huge box that is near the solid is kept, so that single precision will do for its bounds.
    const double range = std::min(reach + std::max(pair.query.margin, 0.0), distance + 3 * reach);
    const Aabb part{glm::max(-half, centre - range - 2 * reach), glm::min(half, centre + range + 2 * reach)};
    frame.origin = frame.point(part.centre());
    const BoxModel box(0.5 * part.size(), centre - part.centre(), range);
    return pair_contacts({box, frame}, pair.solid, pair.query, pair.nearest_only);
}

std::vector<ContactPoint> solid_contacts(const Pair& pair) {
    const Solid& other = solid_of(pair.other);
    const PlacedModel first{*other.bake(), pair.frame.inner(Frame::of(pair.other.pose, other.scale()))};
    if (length(first.centre() - pair.solid.centre()) >
        first.reach() + pair.solid.reach() + std::max(pair.query.margin, 0.0))
        return {};
    if (first.model.beads && pair.solid.model.beads)
        if (auto contacts = search_beads(first, pair.solid, pair.query, pair.nearest_only))
            return std::move(*contacts);
    return pair_contacts(first, pair.solid, pair.query, pair.nearest_only);
}

template <std::vector<ContactPoint> (*contacts_of)(const Pair&)>
void solid_manifolds(const Placed& a, const Placed& b, double margin, std::vector<Contact>& out) {
    const Pair pair(a, b, margin, false);
    std::vector<ContactPoint> contacts = contacts_of(pair);
    const bool a_is_smaller =
        contacts.size() > 2 && a.shape.reach() < b.shape.reach() && a.shape.kind() != ShapeKind::sphere;
    reduce_to_manifolds(contacts, pair.query.size,
                        a_is_smaller ? transpose(pair.frame.rotation) * mat3_cast(a.pose.orientation) : Mat3{1});
    for (const ContactPoint& contact : contacts)
        out.push_back(pair.in_world(contact));
}

template <std::vector<ContactPoint> (*contacts_of)(const Pair&)>
std::optional<Contact> nearest(const Placed& a, const Placed& b, double limit) {
    const Pair pair(a, b, limit, true);
    const std::vector<ContactPoint> contacts = contacts_of(pair);
    if (contacts.empty())
        return std::nullopt;
    return pair.in_world(*std::ranges::min_element(contacts, {}, &ContactPoint::separation));
}

template <std::vector<ContactPoint> (*contacts_of)(const Pair&)>
constexpr PairTests tests{solid_manifolds<contacts_of>, nearest<contacts_of>};

std::optional<RayHit> cast_ray(const Shape& shape, const Ray& ray, double limit) {
    const auto& solid = static_cast<const Solid&>(shape);
    auto hit = solid.bake()->cast_ray({ray.origin / solid.scale(), ray.direction}, limit / solid.scale());
    if (hit)
        hit->distance *= solid.scale();
    return hit;
}

} // namespace

bool is_convex(const Shape& shape) {
    const ShapeKind kind = shape.kind();
    if (kind == ShapeKind::solid)
        return static_cast<const Solid&>(shape).convex() || static_cast<const Solid&>(shape).bake()->convex;
    return kind == ShapeKind::sphere || kind == ShapeKind::box || kind == ShapeKind::plane ||
           dynamic_cast<const ConvexShape*>(&shape);
}

void add_solid_pairs(ShapeTable& table) {
    table.add(ShapeKind::sphere, ShapeKind::solid, tests<sphere_contacts>);
    table.add(ShapeKind::plane, ShapeKind::solid, tests<plane_contacts>);
    table.add(ShapeKind::box, ShapeKind::solid, tests<box_contacts>);
    table.add(ShapeKind::solid, ShapeKind::solid, tests<solid_contacts>);
    table.add(ShapeKind::solid, cast_ray);
}

} // namespace carom
