#include "app/sandbox/tools/body_drag.h"

#include "app/sandbox/core/placing.h"
#include "app/ui/dialog.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"

namespace carom::inline sandbox {
namespace {

constexpr double growth_per_point = 0.005;
constexpr double depth_per_point = 0.003; ///< As a share of the depth.

/// While the scene runs, unselected fixed bodies count as empty space, so that orbiting never shifts the scenery.
bool can_hold(const Sandbox& sandbox, const std::string& name) {
    const auto index = sandbox.frame().bodies->find(name);
    return index && (!sandbox.running() || sandbox.selection.contains(name) ||
                     (*sandbox.frame().bodies)[*index].description.motion != Motion::fixed);
}

void select_in_box(Sandbox& sandbox) {
    const Pointer& pointer = sandbox.view.pointer();
    const Rect box{glm::min(pointer.origin, pointer.position), glm::max(pointer.origin, pointer.position)};
    if (pointer.held != Button::none) {
        ui::fill(sandbox.view.canvas(), box, ui::with_alpha(guide_colour, 0.12), 0);
        sandbox.view.canvas().AddRect(to_imgui(box.min), to_imgui(box.max), guide_colour);
        return;
    }
    const Frame& frame = sandbox.frame();
    for (std::size_t i = 0; i < frame.states.size(); ++i) {
        const SceneBody& body = (*frame.bodies)[i].description;
        const auto place = sandbox.view.project(centre_of_mass(frame, i));
        if (place && box.contains(*place) && body.shape.form != ShapeForm::plane && body.opacity > 0)
            sandbox.selection.add(body.name);
    }
}

/// Where the pointer wants the held point: in the view plane, or with the middle button along the line of sight.
Vec3 wanted_place(const View& view, const Vec3& point) {
    const Pointer& pointer = view.pointer();
    if (pointer.held == Button::left)
        return view.pointer_in_view_plane(point);
    const double depth = view.camera.depth(point) * std::exp(depth_per_point * (pointer.origin.y - pointer.position.y));
    return view.camera.unproject(pointer.origin - view.rect().min, depth);
}

/// How far a body that follows the pointer may come towards the eye to stay out of the floor, and so under the pointer.
Vec3 retreat(const View& view, const Vec3& place) {
    constexpr double share_of_depth = 0.8;
    return view.pointer().held == Button::left ? -share_of_depth * view.camera.depth(place) * view.ray().direction
                                               : Vec3{0};
}

void move_bodies(Sandbox& sandbox, const std::vector<SceneBody>& bodies, DraggedAxes& axes, const Vec3& offset) {
    SetStates command;
    for (const SceneBody& body : bodies)
        command.changes.push_back(axes.move(body, body.state.position + offset));
    sandbox.apply(std::move(command));
}

void resize_bodies(Sandbox& sandbox, const std::vector<SceneBody>& bodies, double factor) {
    EditBodies command;
    for (const SceneBody& body : bodies)
        command.edits.push_back({body.name, resized(body, Vec3{factor})});
    sandbox.apply(std::move(command));
}

/// A plumb line to what lies below tells how far away a body in mid-air is.
void draw_plumb_line(const Sandbox& sandbox, std::size_t index) {
    const Frame& frame = sandbox.frame();
    const Aabb box = bounds_of(frame, {&index, 1});
    if (box.empty())
        return;
    const Vec3 start{box.centre().x, box.min.y - 1e-3 * box.size().y, box.centre().z};
    if (const auto hit = first_obstacle(frame, {start, {0, -1, 0}}, infinity)) {
        sandbox.view.line(start, hit->point, ui::with_alpha(guide_colour, 0.7), 1.2);
        sandbox.view.dot(hit->point, guide_colour, 3);
    }
}

} // namespace

void BodyDrag::update(Sandbox& sandbox) {
    const Pointer& pointer = sandbox.view.pointer();
    if (pointer.pressed != Button::none)
        press(sandbox);
    if (hold_ && pointer.held != Button::none && pointer.dragged)
        drag(sandbox);
    if (boxing_ && pointer.dragged)
        select_in_box(sandbox);
    if (owns_press_ && pointer.clicked())
        click(sandbox);
    if (pointer.held == Button::none || (hold_ && hold_->running != sandbox.running()))
        end(sandbox);
    set_hints(sandbox);
}

void BodyDrag::press(Sandbox& sandbox) {
    const Pointer& pointer = sandbox.view.pointer();
    owns_press_ = !sandbox.view.captured();
    if (!owns_press_)
        return;
    const std::optional<Pick>& hit = sandbox.hovered();
    pressed_body_ = hit ? hit->body : "";
    boxing_ = pointer.pressed == Button::left && pointer.shift;
    if (!boxing_ && !can_hold(sandbox, pressed_body_))
        return;
    sandbox.view.capture();
    if (boxing_)
        return;
    if (!sandbox.selection.contains(hit->body))
        sandbox.selection.set({hit->body});
    const Pose pose = sandbox.frame().states[*sandbox.frame().bodies->find(hit->body)].pose();
    hold_ = Hold{hit->body, hit->point, pose.to_local(hit->point), sandbox.running()};
}

void BodyDrag::take_along_joined(const Sandbox& sandbox, std::size_t index) {
    const auto linkage = std::make_shared<Linkage>(sandbox.frame(), index, hold_->point);
    if (linkage->anchored() && hold_->bodies.size() == 1)
        hold_->linkage = linkage;
    for (const std::size_t member : linkage->members())
        if (!linkage->anchored() && !sandbox.selection.contains((*sandbox.frame().bodies)[member].description.name))
            hold_->bodies.push_back(sandbox.frame().body(member));
    hold_->leeway = Leeway(sandbox.frame(), hold_->bodies);
}

void BodyDrag::drag(Sandbox& sandbox) {
    const View& view = sandbox.view;
    const Pointer& pointer = view.pointer();
    const auto index = sandbox.frame().bodies->find(hold_->body);
    if (!index)
        return end(sandbox);
    const LiveBody& body = (*sandbox.frame().bodies)[*index];
    const bool beginning = hold_->bodies.empty(), resizing = pointer.held == Button::right;
    if (beginning) {
        hold_->bodies = selected_bodies(sandbox);
        hold_->by_spring = hold_->running && !resizing && body.description.motion != Motion::fixed;
        if (hold_->by_spring)
            sandbox.apply(Grab{hold_->body, hold_->local});
        else if (!resizing)
            take_along_joined(sandbox, *index);
    }
    // Escape puts things back as they were.
    const bool cancelled = ui::escape_pressed(), changed = beginning || cancelled || pointer.motion != Vec2{0};
    if (resizing) {
        const Vec2 travel = pointer.position - pointer.origin;
        if (changed)
            resize_bodies(sandbox, hold_->bodies, cancelled ? 1 : std::exp(growth_per_point * (travel.x - travel.y)));
        view.label(view.pointer_in_view_plane(hold_->point), ui::quantity(body.mass.mass, "kg"));
    } else {
        Vec3 place = cancelled ? hold_->point : level_with(view, wanted_place(view, hold_->point), hold_->point);
        if (const Vec3 origin = hold_->bodies.back().state.position;
            !cancelled && !hold_->by_spring && !hold_->linkage && view.fixed_side)
            place = hold_->point + snapped(sandbox, origin + place - hold_->point) - origin;
        if (changed && hold_->by_spring)
            sandbox.apply(MoveGrab{place});
        else if (changed && hold_->linkage)
            sandbox.apply(hold_->linkage->follow(place - hold_->point));
        else if (changed)
            move_bodies(sandbox, hold_->bodies, hold_->axes,
                        hold_->leeway.allowed(place - hold_->point, retreat(view, place)));
        draw_plumb_line(sandbox, *index);
    }
    if (cancelled)
        end(sandbox);
}

void BodyDrag::click(Sandbox& sandbox) const {
    if (!boxing_)
        sandbox.selection.clear();
    if (!pressed_body_.empty())
        sandbox.selection.toggle(pressed_body_);
}

void BodyDrag::end(Sandbox& sandbox) {
    if (hold_ && hold_->by_spring)
        sandbox.apply(Release{});
    hold_.reset();
    owns_press_ = boxing_ = false;
}

void BodyDrag::set_hints(Sandbox& sandbox) const {
    auto& hints = sandbox.shell.hints;
    const Pointer& pointer = sandbox.view.pointer();
    if (!hints.empty())
        return;
    if (hold_ && pointer.dragged)
        hints = {{"Let go", hold_->by_spring ? "throw" : "keep"}, {"Escape", "cancel"}};
    else if (pointer.shift)
        hints = {{"Click", "add to the selection"}, {"Left", "select in a box"}, {"Wheel", "pan"}};
    else if (sandbox.hovered() && can_hold(sandbox, sandbox.hovered()->body))
        hints = {
            {"Left", sandbox.running() ? "pull and throw" : "move"}, {"Middle", "move in depth"}, {"Right", "resize"}};
    else if (sandbox.hovered())
        hints = {{"Click", "select"}};
}

} // namespace carom::inline sandbox
