#include "collision/shapes/primitive_pairs.h"

#include "collision/shapes/box_box.h"

#include <algorithm>

namespace carom {
namespace {

double radius_of(const Shape& shape) {
    return static_cast<const Sphere&>(shape).radius();
}

const Vec3& half_size_of(const Shape& shape) {
    return static_cast<const Box&>(shape).half_size();
}

Vec3 normal_of(const Placed& plane) {
    return plane.pose.orientation * static_cast<const Plane&>(plane.shape).normal();
}

std::optional<Contact> within(const Contact& contact, double limit) {
    return contact.separation <= limit ? std::optional{contact} : std::nullopt;
}

/// The contact of a sphere whose centre is `distance` short of a surface along `normal`.
Contact facing(const Placed& sphere, const Vec3& normal, double distance) {
    const double radius = radius_of(sphere.shape);
    return {sphere.pose.position + normal * (0.5 * (radius + distance)), normal, distance - radius};
}

std::optional<Contact> sphere_sphere(const Placed& a, const Placed& b, double limit) {
    return within(sphere_contact(a.pose.position, radius_of(a.shape), b.pose.position, radius_of(b.shape)), limit);
}

std::optional<Contact> sphere_plane(const Placed& sphere, const Placed& plane, double limit) {
    const Vec3 up = normal_of(plane);
    return within(facing(sphere, -up, dot(sphere.pose.position - plane.pose.position, up)), limit);
}

std::optional<Contact> sphere_box(const Placed& sphere, const Placed& box, double limit) {
    const Vec3& half = half_size_of(box.shape);
    const Vec3 centre = box.pose.to_local(sphere.pose.position);
    const Vec3 inward = clamp(centre, -half, half) - centre;
    const double distance = length(inward);
    if (distance - radius_of(sphere.shape) > limit)
        return std::nullopt;
    if (distance > 0)
        return facing(sphere, box.pose.orientation * (inward * (1 / distance)), distance);
    // The centre is inside, and leaves by the nearest face.
    const Vec3 depth = half - abs(centre);
    const int axis = depth.y <= depth.x && depth.y <= depth.z ? 1 : (depth.x <= depth.z ? 0 : 2);
    Vec3 normal{0};
    normal[axis] = centre[axis] < 0 ? 1 : -1;
    return within(facing(sphere, box.pose.orientation * normal, -depth[axis]), limit);
}

/// The half edges of a box, each turned to point against `up`.
Mat3 downward_edges(const Placed& box, const Vec3& up) {
    Mat3 edges = mat3_cast(box.pose.orientation);
    for (int axis = 0; axis < 3; ++axis)
        edges[axis] *= std::copysign(half_size_of(box.shape)[axis], -dot(edges[axis], up));
    return edges;
}

Contact corner_contact(const Placed& box, const Vec3& corner, const Placed& plane, const Vec3& up) {
    const double height = dot(box.pose.position - plane.pose.position + corner, up);
    return {box.pose.position + corner - up * (0.5 * height), -up, height};
}

std::optional<Contact> box_plane_nearest(const Placed& box, const Placed& plane, double limit) {
    const Vec3 up = normal_of(plane);
    return within(corner_contact(box, downward_edges(box, up) * Vec3{1}, plane, up), limit);
}

void box_plane_contacts(const Placed& box, const Placed& plane, double margin, std::vector<Contact>& out) {
    const Vec3 up = normal_of(plane);
    const Mat3 edges = downward_edges(box, up);
    // The four lowest corners, or as good, belong to the face across the edge that descends furthest.
    const Vec3 drop = up * edges;
    const int face = drop.x <= drop.y && drop.x <= drop.z ? 0 : (drop.y <= drop.z ? 1 : 2);
    const Vec3 &u = edges[(face + 1) % 3], &v = edges[(face + 2) % 3];
    for (const Vec3& corner : {u + v, -u - v, u - v, v - u})
        if (const auto contact = within(corner_contact(box, edges[face] + corner, plane, up), margin))
            out.push_back(*contact);
}

/// Half-spaces that do not face each other overlap without end, and their point is then only a stand-in.
std::optional<Contact> plane_plane(const Placed& a, const Placed& b, double limit) {
    const Vec3 up = normal_of(a);
    if (length(up + normal_of(b)) > 1e-12)
        return Contact{a.pose.position, up, -infinity};
    const double gap = dot(b.pose.position - a.pose.position, up);
    return within({a.pose.position + 0.5 * gap * up, up, gap}, limit);
}

template <auto nearest>
void single_contact(const Placed& a, const Placed& b, double margin, std::vector<Contact>& out) {
    if (const auto contact = nearest(a, b, margin))
        out.push_back(*contact);
}

std::optional<RayHit> ray_sphere(const Shape& shape, const Ray& ray, double limit) {
    const double radius = radius_of(shape), closest = -dot(ray.origin, ray.direction);
    const double half_chord_squared = radius * radius - length_squared(ray.at(closest));
    if (half_chord_squared < 0)
        return std::nullopt;
    const double distance = closest - std::sqrt(half_chord_squared);
    if (distance < 0 || distance > limit)
        return std::nullopt;
    return RayHit{distance, normalize(ray.at(distance))};
}

std::optional<RayHit> ray_box(const Shape& shape, const Ray& ray, double limit) {
    const Vec3& half = half_size_of(shape);
    RayHit hit{-infinity};
    for (int axis = 0; axis < 3; ++axis) {
        const double rate = ray.direction[axis], side = std::copysign(half[axis], rate);
        if (rate == 0) {
            if (std::abs(ray.origin[axis]) > half[axis])
                return std::nullopt;
            continue;
        }
        limit = std::min(limit, (side - ray.origin[axis]) / rate);
        if (const double enter = (-side - ray.origin[axis]) / rate; enter > hit.distance) {
            hit = {enter, Vec3{0}};
            hit.normal[axis] = rate > 0 ? -1 : 1;
        }
    }
    return hit.distance >= 0 && hit.distance <= limit ? std::optional{hit} : std::nullopt;
}

std::optional<RayHit> ray_plane(const Shape& shape, const Ray& ray, double limit) {
    const Vec3& up = static_cast<const Plane&>(shape).normal();
    const double height = dot(ray.origin, up), descent = -dot(ray.direction, up);
    if (height < 0 || descent <= 0 || height > limit * descent)
        return std::nullopt;
    return RayHit{height / descent, up};
}

} // namespace

void add_primitive_pairs(ShapeTable& table) {
    using enum ShapeKind;
    table.add(sphere, sphere, {single_contact<sphere_sphere>, sphere_sphere, true});
    table.add(sphere, box, {single_contact<sphere_box>, sphere_box, true});
    table.add(sphere, plane, {single_contact<sphere_plane>, sphere_plane, true});
    table.add(box, box, {box_box_contacts, box_box_nearest, true});
    table.add(box, plane, {box_plane_contacts, box_plane_nearest, true});
    table.add(plane, plane, {single_contact<plane_plane>, plane_plane, true});
    table.add(sphere, ray_sphere);
    table.add(box, ray_box);
    table.add(plane, ray_plane);
}

} // namespace carom
