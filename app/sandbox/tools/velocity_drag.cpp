#include "app/sandbox/tools/velocity_drag.h"

#include "app/sandbox/core/placing.h"
#include "app/ui/fields.h"
#include "app/ui/marks.h"

namespace carom::inline sandbox {
namespace {

constexpr double knob_range = 9; ///< Points.

Vec3 arrow_tip(const Sandbox& sandbox, std::size_t index) {
    return centre_of_mass(sandbox.frame(), index) + arrow_time(sandbox) * sandbox.frame().states[index].velocity;
}

/// Where a body's velocity can be taken hold of, in the window.
std::optional<Vec2> knob_of(const Sandbox& sandbox, std::size_t index, bool active) {
    const LiveBody& body = (*sandbox.frame().bodies)[index];
    if (body.description.motion == Motion::fixed)
        return std::nullopt;
    const Vec3 centre = centre_of_mass(sandbox.frame(), index);
    const auto tail = sandbox.view.project(centre), tip = sandbox.view.project(arrow_tip(sandbox, index));
    if (!tail || !tip)
        return std::nullopt;
    const double pixel = sandbox.view.camera.pixel_size(centre);
    if (distance(*tail, *tip) > body.shape->half_thickness() / pixel + knob_range)
        return tip;
    return active ? std::optional(*tail + (body.shape->reach() / pixel + 16) * Vec2{-0.7, -0.7}) : std::nullopt;
}

void draw_knob(const View& view, const Vec2& place, bool hot) {
    view.canvas().AddCircleFilled(to_imgui(place), hot ? 7 : 5, hot ? velocity_colour : IM_COL32(255, 255, 255, 200));
    view.canvas().AddCircle(to_imgui(place), hot ? 7 : 5.5, velocity_colour, 0, 2);
    ui::mark("Velocity knob", {place - 2.0, place + 2.0});
}

} // namespace

void VelocityDrag::update(Sandbox& sandbox) {
    View& view = sandbox.view;
    const Pointer& pointer = view.pointer();
    if (pointer.held == Button::none || sandbox.running())
        body_.clear();
    if (const auto dragged = sandbox.frame().bodies->find(body_); dragged && pointer.dragged)
        return drag(sandbox, *dragged);
    if (sandbox.running() || sandbox.hands_off() || (pointer.dragged && view.captured()))
        return;

    const auto active = sandbox.active_body();
    std::optional<std::size_t> hot;
    double least = pointer.over && !view.captured() && !pointer.dragged ? knob_range : 0;
    for (std::size_t i = 0; i < sandbox.frame().states.size() && least > 0; ++i) {
        // In a crowd the tips of other arrows would get in the way of picking bodies.
        const auto knob = i == active || !sandbox.hovered() ? knob_of(sandbox, i, i == active) : std::nullopt;
        if (knob && distance(*knob, pointer.position) < least) {
            least = distance(*knob, pointer.position);
            hot = i;
        }
    }
    for (const auto& index : {active, hot == active ? std::nullopt : hot})
        if (const auto knob = index ? knob_of(sandbox, *index, index == active) : std::nullopt)
            draw_knob(view, *knob, index == hot);
    if (!hot)
        return;
    sandbox.shell.hints = {{"Left", "set the velocity"}};
    if (pointer.pressed == Button::left) {
        body_ = (*sandbox.frame().bodies)[*hot].description.name;
        tip_ = arrow_tip(sandbox, *hot);
        view.capture();
    }
}

void VelocityDrag::drag(Sandbox& sandbox, std::size_t index) const {
    const View& view = sandbox.view;
    const Vec3 centre = centre_of_mass(sandbox.frame(), index), tip = aimed_point(view, tip_);
    const bool stopped = distance(view.project(centre).value_or(Vec2{-1}), view.pointer().position) < knob_range;
    const Vec3 velocity = stopped ? Vec3{0} : (tip - centre) / arrow_time(sandbox);
    if (view.pointer().motion != Vec2{0})
        sandbox.apply(SetStates{{{.name = body_, .velocity = velocity}}});
    draw_predicted_path(sandbox, centre, velocity, (*sandbox.frame().bodies)[index].shape->half_thickness());
    view.label(tip, ui::quantity(length(velocity), "m/s", 3));
    sandbox.shell.hints = {{"Drag", "set the velocity; on the body's centre it is zero"}};
}

} // namespace carom::inline sandbox
