#include "render/view/camera.h"

#include <algorithm>

namespace carom::inline render {
namespace {

constexpr double orbit_per_picture_height = 1.25 * pi;
constexpr double framing_margin = 1.15;
constexpr double min_distance = 1e-6, max_distance = 1e9;

/// The length of a pixel at unit depth.
double pixel_slope(const Camera& camera) {
    return 2 * std::tan(camera.field_of_view / 2) / camera.viewport.y;
}

/// Bell's trackball: a sphere that goes over into a hyperbola, so that there is no jump at its rim.
Vec3 on_trackball(const Camera& camera, const Pixel& pixel) {
    const Pixel p = (pixel - 0.5 * camera.viewport) / (0.5 * std::min(camera.viewport.x, camera.viewport.y));
    const double squared = dot(p, p);
    return normalize(Vec3{p.x, -p.y, squared < 0.5 ? std::sqrt(1 - squared) : 0.5 / std::sqrt(squared)});
}

/// The level direction from the target to an eye in front of it.
Vec3 front_of(const Vec3& up) {
    return normalize(cross(std::abs(up.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}, up));
}

Quat facing_from(const Vec3& back, const Vec3& world_up) {
    Vec3 right = cross(world_up, back);
    if (length_squared(right) < 1e-18)
        right = cross(world_up, front_of(world_up));
    right = normalize(right);
    return normalize(quat_cast(Mat3{right, cross(back, right), back}));
}

} // namespace

void Camera::orbit(const Pixel& drag) {
    const Pixel angle = -orbit_per_picture_height * drag / viewport.y;
    const double upright = dot(up(), world_up) < 0 ? -1 : 1; // Upside down, the scene must still follow the drag.
    orientation = normalize(angleAxis(upright * angle.x, world_up) * orientation * angleAxis(angle.y, Vec3{1, 0, 0}));
}

void Camera::tumble(const Pixel& from, const Pixel& to) {
    const Vec3 a = on_trackball(*this, from), b = on_trackball(*this, to);
    orientation = normalize(orientation * Quat{dot(b, a), cross(b, a)});
}

void Camera::pan(const Pixel& drag) {
    target += distance * pixel_slope(*this) * (drag.y * up() - drag.x * right());
}

void Camera::zoom(double factor) {
    distance = std::clamp(distance * factor, min_distance, max_distance);
}

void Camera::zoom_at(const Pixel& pixel, double factor) {
    const Vec3 pivot = unproject(pixel, distance);
    const double before = distance;
    zoom(factor);
    target = pivot + (target - pivot) * (distance / before);
}

void Camera::frame(const Aabb& box) {
    if (box.empty() || !is_finite(box.size()))
        return;
    target = box.centre();
    const Pixel slope = 0.5 * pixel_slope(*this) * viewport / framing_margin;
    double needed = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 side{corner & 1 ? 0.5 : -0.5, corner & 2 ? 0.5 : -0.5, corner & 4 ? 0.5 : -0.5};
        const Vec3 seen = conjugate(orientation) * (side * box.size());
        const double across = std::max(std::abs(seen.x) / slope.x, std::abs(seen.y) / slope.y);
        needed = std::max({needed, across + (orthographic ? 0 : seen.z), framing_margin * seen.z});
    }
    if (needed > 0)
        distance = std::clamp(needed, min_distance, max_distance);
}

void Camera::look_from(ViewSide side) {
    const Vec3 front = front_of(world_up), east = cross(world_up, front);
    const Vec3 backs[] = {front, -front, east, -east, world_up, -world_up, front + 0.55 * east + 0.5 * world_up};
    orientation = facing_from(normalize(backs[static_cast<int>(side)]), world_up);
}

void Camera::look_at(const Vec3& from, const Vec3& to) {
    target = to;
    if (from == to)
        return;
    distance = std::clamp(length(from - to), min_distance, max_distance);
    orientation = facing_from(normalize(from - to), world_up);
}

Ray Camera::ray(const Pixel& pixel) const {
    if (orthographic)
        return {unproject(pixel, near_depth()), forward()};
    const Pixel slope = pixel_slope(*this) * (pixel - 0.5 * viewport);
    return {eye(), normalize(orientation * Vec3{slope.x, -slope.y, -1})};
}

std::optional<Pixel> Camera::project(const Vec3& point) const {
    const Vec3 seen = conjugate(orientation) * (point - target);
    const double ahead = orthographic ? distance : distance - seen.z;
    if (!(ahead > 0))
        return std::nullopt;
    return 0.5 * viewport + Pixel{seen.x, -seen.y} / (ahead * pixel_slope(*this));
}

Vec3 Camera::unproject(const Pixel& pixel, double at_depth) const {
    const Pixel across = (orthographic ? distance : at_depth) * pixel_slope(*this) * (pixel - 0.5 * viewport);
    return target + orientation * Vec3{across.x, -across.y, distance - at_depth};
}

double Camera::pixel_size(const Vec3& point) const {
    return pixel_slope(*this) * (orthographic ? distance : std::max(depth(point), near_depth()));
}

Camera interpolate(const Camera& from, const Camera& to, double t) {
    if (t >= 1)
        return to;
    Camera between = to;
    between.target = mix(from.target, to.target, t);
    between.orientation = normalize(slerp(from.orientation, to.orientation, t));
    between.distance = from.distance * std::pow(to.distance / from.distance, t);
    between.field_of_view = std::lerp(from.field_of_view, to.field_of_view, t);
    return between;
}

} // namespace carom::inline render
