#include "app/shell/handles.h"

#include "app/ui/dialog.h"
#include "app/ui/fields.h"
#include "app/ui/marks.h"
#include "app/ui/theme.h"

#include <algorithm>

namespace carom::inline app {
namespace {

using Grip = Handles::Grip;
using Form = Grip::Form;

constexpr double reach = 88;     ///< Points from the pivot to an arrow's tip.
constexpr double grab_range = 8; ///< Points.
constexpr double least_scale = 0.01;

/// A grip's outline in the world.
struct Figure {
    Grip grip;
    std::vector<Vec3> points;
};

Vec3 axis_of(const Pose& pose, int axis) {
    return pose.orientation * Mat3{1}[axis % 3];
}

/// The half of a ring that faces the eye, or all of it when it is seen from its axis.
std::vector<Vec3> ring(const Vec3& centre, const Vec3& axis, double radius, const Vec3& to_eye) {
    const bool whole = std::abs(dot(axis, to_eye)) > 0.9;
    const Vec3 u = whole ? perpendicular(axis) : normalize(to_eye - dot(to_eye, axis) * axis), v = cross(axis, u);
    std::vector<Vec3> points;
    for (int i = -20; i <= 20; ++i) {
        const double angle = (whole ? 1 : 0.6) * pi * i / 20;
        points.push_back(centre + radius * (std::cos(angle) * u + std::sin(angle) * v));
    }
    return points;
}

/// Those that are seen end on or edge on could not be steered, and are left out.
std::vector<Figure> figures(const View& view, const Pose& pose, HandleKind kind, bool stretch) {
    const Vec3 &centre = pose.position, to_eye = -view.ray(view.project(centre).value_or(Vec2{0})).direction;
    const double size = reach * view.camera.pixel_size(centre);
    std::vector<Figure> result;
    for (int i = 0; i < 3; ++i) {
        const Vec3 axis = axis_of(pose, i), u = size * axis_of(pose, i + 1), v = size * axis_of(pose, i + 2);
        const double facing = std::abs(dot(axis, to_eye));
        if (kind == HandleKind::rotate)
            result.push_back({{Form::axis, i}, ring(centre, axis, 0.85 * size, to_eye)});
        else if (facing < 0.98 && (kind == HandleKind::move || stretch))
            result.push_back({{Form::axis, i}, {centre + 0.2 * size * axis, centre + size * axis}});
        if (kind == HandleKind::move && facing > 0.2)
            result.push_back({{Form::plane, i},
                              {centre + 0.3 * (u + v), centre + 0.48 * u + 0.3 * v, centre + 0.48 * (u + v),
                               centre + 0.3 * u + 0.48 * v, centre + 0.3 * (u + v)}});
    }
    result.push_back({{Form::centre}, ring(centre, to_eye, (kind == HandleKind::move ? 0.09 : 1.12) * size, to_eye)});
    return result;
}

double distance_to(const View& view, const Figure& figure) {
    const Vec2 pointer = view.pointer().position;
    double least = infinity;
    for (std::size_t i = 1; i < figure.points.size(); ++i) {
        const auto a = view.project(figure.points[i - 1]), b = view.project(figure.points[i]);
        if (!a || !b || a == b)
            continue;
        const double along = std::clamp(dot(pointer - *a, *b - *a) / dot(*b - *a, *b - *a), 0.0, 1.0);
        least = std::min(least, distance(pointer, glm::mix(*a, *b, along)));
    }
    return least;
}

std::optional<Grip> grip_under_pointer(const View& view, const std::vector<Figure>& shown) {
    std::optional<Grip> nearest;
    double least = grab_range;
    for (const Figure& figure : shown) {
        if (const double gap = distance_to(view, figure); gap < least) {
            least = gap;
            nearest = figure.grip;
        }
    }
    return nearest;
}

void draw(const View& view, const Figure& figure, HandleKind kind, bool hot) {
    const auto [form, axis] = figure.grip;
    const ImU32 tint = hot                    ? IM_COL32(255, 196, 0, 255)
                       : form == Form::centre ? IM_COL32(60, 66, 80, 255)
                                              : ui::colour::axes[axis];
    const double width = form == Form::axis || hot ? 3 : 1.5;
    const std::vector<Vec3>& points = figure.points;
    view.path(points, form == Form::centre ? IM_COL32(255, 255, 255, 120) : IM_COL32(0, 0, 0, 70), width + 2);
    if (form == Form::axis && kind == HandleKind::move)
        view.arrow(points.front(), glm::mix(points.front(), points.back(), 1.08), tint, width);
    else
        view.path(points, tint, width);
    if (form == Form::axis && kind == HandleKind::scale)
        view.dot(points.back(), tint, 6.5);
    if (form == Form::plane) {
        for (int i = 0; i < 4; ++i)
            view.canvas().PathLineTo(to_imgui(view.project(points[i]).value_or(Vec2{0})));
        view.canvas().PathFillConvex(ui::with_alpha(tint, 0.4));
    }
    const std::string name =
        form == Form::centre ? "centre" : std::string(form == Form::plane ? "plane " : "") + "xyz"[axis];
    if (const auto place = view.project(points[points.size() == 2 ? 1 : points.size() / 3]))
        ui::mark("Handle " + name, {*place - 2.0, *place + 2.0});
}

/// Where the pointer meets the grip's line or plane; nothing if that is not in front of the eye.
std::optional<Vec3> pointer_on(const View& view, const Pose& pose, Grip grip) {
    const Ray ray = view.ray();
    const Vec3 axis = axis_of(pose, grip.axis), forward = view.camera.forward();
    const Vec3 normal = grip.form == Form::centre  ? forward
                        : grip.form == Form::plane ? axis
                                                   : cross(axis, cross(ray.direction, axis));
    const double distance = dot(pose.position - ray.origin, normal) / dot(ray.direction, normal);
    if (!(distance > 0 && distance < 100 * view.camera.distance))
        return std::nullopt;
    const Vec3 point = ray.at(distance);
    return grip.form == Form::axis ? pose.position + dot(point - pose.position, axis) * axis : point;
}

/// How far the pointer's last move turns a ring, in radians.
double turn(const View& view, const Vec3& centre, const Vec3& axis) {
    const Pointer& pointer = view.pointer();
    const Vec2 pivot = view.project(centre).value_or(pointer.position);
    const Vec3 seen = conjugate(view.camera.orientation) * axis;
    // A ring seen nearly edge on rolls under the pointer like a wheel.
    if (std::abs(seen.z) < 0.25)
        return dot(pointer.motion, Vec2{seen.y, seen.x}) / (0.85 * reach);
    const Vec2 to = pointer.position - pivot, from = to - pointer.motion;
    return std::atan2(from.x * to.y - from.y * to.x, dot(from, to)) * (seen.z > 0 ? -1 : 1);
}

double snapped(double value, double step, bool on) {
    return on && step > 0 ? step * std::round(value / step) : value;
}

} // namespace

HandleDrag Handles::follow(const View& view) {
    const Pose& pose = drag_->pose;
    const bool snap = snapping.on != view.pointer().ctrl;
    HandleDrag change{.pivot = pose.position};
    const Vec3 label_place = view.pointer_in_view_plane(pose.position);
    if (kind == HandleKind::rotate) {
        const Vec3 axis = hot_->form == Form::centre ? -view.camera.forward() : axis_of(pose, hot_->axis);
        drag_->angle += turn(view, pose.position, axis);
        const double degrees = snapped(drag_->angle * 180 / pi, snapping.angle, snap);
        if (degrees != 0)
            change.rotation = from_rotation_vector(axis * degrees * pi / 180.0);
        view.label(label_place, ui::quantity(degrees, {}, 3) + "°");
        return change;
    }
    drag_->latest = pointer_on(view, pose, *hot_).value_or(drag_->latest);
    if (kind == HandleKind::move) {
        Vec3 travel = conjugate(pose.orientation) * (drag_->latest - drag_->start);
        for (int i = 0; i < 3; ++i) {
            const bool held = hot_->form != Form::centre && (i == hot_->axis) == (hot_->form == Form::plane);
            travel[i] = held ? 0 : snapped(travel[i], snapping.length, snap);
        }
        change.translation = pose.orientation * travel;
        view.label(label_place, ui::quantity(length(travel), unit));
        return change;
    }
    const double ratio = distance(drag_->latest, pose.position) / distance(drag_->start, pose.position);
    const double factor = std::max(snapped(ratio, snapping.scale, snap), snap ? snapping.scale : least_scale);
    for (int i = 0; i < 3; ++i)
        change.scale[i] = hot_->form == Form::centre || i == hot_->axis ? factor : 1;
    view.label(label_place, "× " + ui::quantity(factor, {}, 3));
    return change;
}

std::optional<HandleDrag> Handles::update(View& view, const Pose& pose) {
    const Pointer& pointer = view.pointer();
    if (drag_ && pointer.held == Button::none && pointer.released == Button::none)
        drag_.reset(); // The button was released while the handles were not shown.
    const bool visible = view.project(pose.position).has_value();
    bool began = false;
    if (!drag_) {
        const bool idle = pointer.held == Button::none || pointer.pressed != Button::none;
        const bool free = visible && idle && pointer.over && !view.captured();
        hot_ = free ? grip_under_pointer(view, figures(view, pose, kind, stretch)) : std::nullopt;
        // With Ctrl, for snapping, the left button arrives as the right one.
        began = hot_ && pointer.pressed == (pointer.ctrl ? Button::right : Button::left);
        if (began) {
            const Vec3 start = pointer_on(view, pose, *hot_).value_or(view.pointer_in_view_plane(pose.position));
            drag_ = Drag{pose, start, start};
            view.capture();
        }
    }
    std::optional<HandleDrag> change;
    Pose shown = pose;
    if (drag_) {
        change = ui::escape_pressed() ? HandleDrag{.ended = true, .pivot = drag_->pose.position} : follow(view);
        change->began = began;
        change->ended |= pointer.held == Button::none;
        shown = {drag_->pose.position + change->translation, drag_->pose.orientation};
    }
    if (visible)
        for (const Figure& figure : figures(view, shown, kind, stretch))
            if (!drag_ || figure.grip == hot_)
                draw(view, figure, kind, figure.grip == hot_);
    if (change && change->ended)
        drag_.reset();
    return change;
}

} // namespace carom::inline app
