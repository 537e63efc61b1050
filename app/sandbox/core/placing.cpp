#include "app/sandbox/core/placing.h"

#include "app/graphics/flat_drawing.h"
#include "app/ui/marks.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

std::vector<Vec3> predicted_path(const Frame& frame, const Vec3& start, const Vec3& velocity, double radius,
                                 double interval) {
    constexpr int most_segments = 90;
    std::vector<Vec3> path{start};
    for (int i = 1; i <= most_segments; ++i) {
        const double time = i * interval;
        const Vec3 from = path.back(), to = start + time * velocity + 0.5 * time * time * frame.gravity;
        const double span = distance(from, to);
        if (span == 0)
            break;
        // The ray looks ahead far enough to find a surface that the ball's side will graze.
        const Ray ray{from, (to - from) / span};
        if (const auto hit = first_obstacle(frame, ray, span + 6 * radius)) {
            double touch = hit->distance - radius / std::max(-dot(hit->normal, ray.direction), 1e-3);
            if (!first_obstacle(frame, {ray.at(touch), -hit->normal}, 1.01 * radius))
                touch = hit->distance - radius; // The surface does not reach that far back.
            if (touch < span) {
                path.push_back(ray.at(std::max(touch, 0.0)));
                break;
            }
        }
        path.push_back(to);
    }
    return path;
}

Spot spot_in_plane(const Sandbox& sandbox, double clearance) {
    const Frame& frame = sandbox.frame();
    const View& view = sandbox.view;
    const Vec3 pointed = level_with(view, view.pointer_in_view_plane(Vec3{0}), Vec3{0}), up = view.camera.up();
    const double slack = clearance + 8 * view.camera.pixel_size(pointed);
    Vec3 point = snapped(sandbox, pointed);
    if (std::abs(dot(frame.gravity, up)) <= 0.5 * length(frame.gravity))
        return {point};
    // From within the ground or a body, it comes up to the top.
    if (const auto index = sandbox.hovered() ? frame.bodies->find(sandbox.hovered()->body) : std::nullopt) {
        const double rise = 2 * (*frame.bodies)[*index].shape->reach();
        const Pose pose = frame.states[*index].pose();
        static const ShapeTable shapes = ShapeTable::standard();
        if (const auto hit = shapes.cast_ray({*(*frame.bodies)[*index].shape, pose}, {point + rise * up, -up}))
            return {point + (rise - hit->distance) * up, hit->normal};
    }
    for (std::size_t i = 0; i < frame.states.size(); ++i) {
        if (const auto* plane = dynamic_cast<const Plane*>((*frame.bodies)[i].shape.get())) {
            const Vec3 normal = frame.states[i].orientation * plane->normal();
            if (const double height = dot(point - frame.states[i].position, normal);
                height <= 0 && std::abs(dot(normal, view.camera.forward())) < 0.5)
                return {point - height * normal, normal};
        }
    }
    const auto below = first_obstacle(frame, {point, -up}, slack);
    return below ? Spot{below->point, below->normal} : Spot{point};
}

} // namespace

Vec3 snapped(const Sandbox& sandbox, const Vec3& point) {
    if (!sandbox.view.fixed_side || !sandbox.overlay_on(snapping_overlay))
        return point;
    const double square = grid_square(sandbox.view.camera);
    const Vec3 depth = round(abs(sandbox.view.camera.forward()));
    return tidied(mix(round(point / square) * square, point, depth));
}

Vec3 level_with(const View& view, const Vec3& point, const Vec3& other) {
    return view.fixed_side ? mix(point, other, round(abs(view.camera.forward()))) : point;
}

Spot spot_under_pointer(const Sandbox& sandbox, double clearance) {
    const View& view = sandbox.view;
    if (view.fixed_side)
        return spot_in_plane(sandbox, clearance);
    const auto hit = pick(sandbox.frame(), view.ray(), PickPlanes::yes);
    // Towards the horizon the ground is too far away to be meant.
    if (hit && view.camera.depth(hit->point) < 2.5 * view.camera.distance)
        return {hit->point, hit->normal};
    return {view.pointer_in_view_plane(view.camera.target)};
}

Quat axes_standing_on(const Vec3& normal) {
    return normal == Vec3{0, 1, 0} ? Quat{1, 0, 0, 0} : Quat(Vec3{0, 1, 0}, normal);
}

Aabb bounds_of(std::span<const SceneBody> bodies, const Quat& axes) {
    Aabb box;
    for (const SceneBody& body : bodies)
        if (body.shape.form != ShapeForm::plane)
            box.include(make_shape(body.shape)->bounds(Pose{Vec3{0}, axes}.to_local(body.state.pose())));
    return box;
}

Vec3 offset_to_rest(std::span<const SceneBody> bodies, const Spot& spot) {
    const Quat axes = axes_standing_on(spot.normal.value_or(Vec3{0, 1, 0}));
    const Aabb box = bounds_of(bodies, axes);
    if (box.empty())
        return Vec3{0};
    const Vec3 centre = box.centre();
    return spot.point - axes * Vec3{centre.x, spot.normal ? box.min.y : centre.y, centre.z};
}

Vec3 rightward_axis(const Camera& camera) {
    const Vec3 right = camera.right();
    return std::abs(right.x) >= std::abs(right.z) ? Vec3{std::copysign(1, right.x), 0, 0}
                                                  : Vec3{0, 0, std::copysign(1, right.z)};
}

Vec3 aimed_point(const View& view, const Vec3& start) {
    const Vec3 forward = view.camera.forward();
    const Vec3 normal = std::abs(forward.y) > 0.7 ? Vec3{0, 1, 0} : Vec3{forward.x, 0, forward.z};
    const Ray ray = view.ray();
    const double distance = dot(start - ray.origin, normal) / dot(ray.direction, normal);
    return distance > 0 && distance < 100 * view.camera.distance ? ray.at(distance) : view.pointer_in_view_plane(start);
}

double arrow_time(const Sandbox& sandbox) {
    return 0.25 * std::sqrt(sandbox.view.camera.distance / std::max(length(sandbox.frame().gravity), 2.0));
}

void draw_predicted_path(const Sandbox& sandbox, const Vec3& start, const Vec3& velocity, double radius) {
    const std::vector<Vec3> path = predicted_path(sandbox.frame(), start, velocity, radius, arrow_time(sandbox) / 7);
    for (const Vec3& point : path)
        sandbox.view.dot(point, guide_colour, &point == &path.back() ? 5 : 2.2);
    if (const auto end = sandbox.view.project(path.back()))
        ui::mark("End of the path", {*end - 5.0, *end + 5.0});
}

} // namespace carom::inline sandbox
