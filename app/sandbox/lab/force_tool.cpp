#include "app/sandbox/core/placing.h"
#include "app/sandbox/lab/lab.h"
#include "app/ui/fields.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

/// An arrow of this many points is as strong as the body's weight on Earth.
constexpr double points_per_weight = 100;

class ForceTool {
public:
    void use(Sandbox& sandbox) {
        View& view = sandbox.view;
        const Frame& frame = sandbox.frame();
        if (view.pointer().pressed == Button::left && sandbox.hovered())
            start_ = sandbox.hovered();
        sandbox.shell.hints = {{"Left", "drag a force out of a body"}};
        if (!start_)
            return;
        const auto index = frame.bodies->find(start_->body);
        const bool moves = index && (*frame.bodies)[*index].description.motion == Motion::dynamic;
        if (!moves)
            sandbox.shell.messages.info("Only a dynamic body can be given a force.");
        if (!moves || sandbox.shell.keys.pressed("Escape"))
            return start_.reset();
        view.capture();
        const Vec3 centre = centre_of_mass(frame, *index),
                   tail = at_centre_ ? centre : level_with(view, start_->point, centre);
        const Vec3 arrow = level_with(view, aimed_point(view, tail), tail) - tail;
        const Vec3 force = rounded(9.81 * (*frame.bodies)[*index].mass.mass * arrow /
                                   (points_per_weight * view.camera.pixel_size(tail)));
        view.arrow(tail, tail + arrow, guide_colour, 3);
        view.label(tail + arrow, ui::triple(force, "N"));
        if (view.pointer().held == Button::left)
            return;
        const Pose pose = frame.states[*index].pose();
        const Vec3 given = turns_ ? tidied(conjugate(pose.orientation) * force) : force;
        if (view.pointer().dragged) {
            sandbox.apply(SetForce{{.body = start_->body,
                                    .force = {format_number(given.x), format_number(given.y), format_number(given.z)},
                                    .local = turns_,
                                    .point = at_centre_ ? std::nullopt : std::optional(tidied(pose.to_local(tail)))}});
            sandbox.selection.set({start_->body});
        }
        start_.reset();
    }

    void options() {
        ui::switch_field("At the centre of mass", at_centre_);
        ui::switch_field("Turns with the body##tool", turns_);
        ui::note(
            "Drag from a body the way it is to be pushed. Its Forces section has the numbers, which can be formulas.");
    }

private:
    /// To two digits, and along an axis if it nearly is: hands do not drag straight.
    static Vec3 rounded(Vec3 force) {
        const double size = length(force);
        for (int axis = 0; axis < 3; ++axis)
            force[axis] = std::abs(force[axis]) <= 0.08 * size ? 0 : *parse_number(fmt::format("{:.2g}", force[axis]));
        return force;
    }

    std::optional<Pick> start_;
    bool at_centre_ = true, turns_ = false;
};

} // namespace

void add_force_tool(Sandbox& sandbox) {
    const auto tool = std::make_shared<ForceTool>();
    sandbox.features.tools.push_back({.name = "Force",
                                      .icon = ui::icon::force,
                                      .shortcut = "K",
                                      .use = [tool](Sandbox& s) { tool->use(s); },
                                      .options = [tool](Sandbox&) { tool->options(); },
                                      .starts_group = true});
}

} // namespace carom::inline sandbox
