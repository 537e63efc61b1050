#include "app/graphics/joint_drawing.h"
#include "app/sandbox/control/control.h"
#include "app/sandbox/control/forms.h"
#include "app/sandbox/control/machines.h"
#include "app/sandbox/core/placing.h"
#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {
namespace {

/// Points. An end that is put this near to a body's centre of mass goes there.
constexpr double snap_radius = 10;
/// A new spring stretches by this share of its length under its body's weight, and is damped to this ratio.
constexpr double spring_sag = 0.2, spring_damping_ratio = 0.05;

bool has_two_ends(JointKind kind) {
    return has_length(kind) || kind == JointKind::gear;
}

/// A point of a body, which it keeps to as the body moves, or of the world.
struct JointEnd {
    std::string body;
    Vec3 point{0}, normal{0, 0, 1}; ///< In the body's frame.
};

Pose pose_of(const Frame& frame, const JointEnd& end) {
    const auto index = frame.bodies->find(end.body);
    return index ? frame.states[*index].pose() : Pose{};
}

Vec3 place_of(const Frame& frame, const JointEnd& end) {
    return pose_of(frame, end).to_world(end.point);
}

std::optional<JointEnd> end_under_pointer(const Sandbox& sandbox) {
    const auto& hit = sandbox.hovered();
    const auto index = hit ? sandbox.frame().bodies->find(hit->body) : std::nullopt;
    if (!index)
        return std::nullopt;
    const Pose pose = sandbox.frame().states[*index].pose();
    const Vec3 centre = centre_of_mass(sandbox.frame(), *index);
    const auto shown = sandbox.view.project(centre);
    const bool snaps = shown && distance(*shown, sandbox.view.pointer().position) < snap_radius;
    return JointEnd{hit->body, pose.to_local(snaps ? centre : level_with(sandbox.view, hit->point, centre)),
                    conjugate(pose.orientation) *
                        (sandbox.view.fixed_side ? -round(sandbox.view.camera.forward()) : hit->normal)};
}

/// The world axis nearest to a direction, if that is near; hands do not drag straight.
Vec3 straightened(const Vec3& direction) {
    const Vec3 axis = round(direction);
    return length_squared(axis) == 1 && dot(axis, direction) > 0.96 ? axis : direction;
}

void tune_spring(SceneJoint& joint, double mass, double span) {
    joint.stiffness = mass * 9.81 / (spring_sag * span);
    joint.damping = 2 * spring_damping_ratio * std::sqrt(joint.stiffness * mass);
}

class JointTool {
public:
    void use(Sandbox& sandbox) {
        const Pointer& pointer = sandbox.view.pointer();
        if (pointer.pressed == Button::left && (first_ = end_under_pointer(sandbox)))
            sandbox.view.capture();
        if (first_ && sandbox.shell.keys.pressed("Escape"))
            cancel(sandbox);
        if (!first_)
            return show_start(sandbox);
        sandbox.shell.hints.push_back({"Release", "join to the body there, or to the world"});
        sandbox.redraw();
        if (pointer.held == Button::left)
            return;
        const JointEnd first = *first_, second = second_end(sandbox);
        first_.reset();
        if (pointer.dragged || (!has_two_ends(kind_) && kind_ != JointKind::slider))
            make(sandbox, first, second);
    }

    void draw(Sandbox& sandbox, DrawList& list) const {
        if (!first_)
            return;
        const Rgba colour = rgb(0xff8a14);
        const JointEnd second = second_end(sandbox);
        const Vec3 a = place_of(sandbox.frame(), *first_), b = place_of(sandbox.frame(), second);
        add_joint(list, kind_, {a, has_two_ends(kind_) ? b : a, axis(sandbox.frame(), *first_, second)}, {},
                  sandbox.view.camera, colour);
        if (!has_two_ends(kind_))
            list.add_dashed_line(a, b, 10, {colour, 1.5F, true});
    }

    void options() {
        std::vector<std::string> kinds = captions_of(scene_joint_words());
        kinds.emplace_back("Chain");
        ui::choice_field("Kind", choice_, kinds);
        kind_ = makes_chain() ? JointKind::rope
                              : enum_for<JointKind>(scene_joint_words()[static_cast<std::size_t>(choice_)]);
        if (makes_chain())
            ui::integer_field("Links", links_, 2, 200);
        ui::note(kind_ == JointKind::pulley ? "Drag from one body to another. The rope goes over a wheel above each."
                 : kind_ == JointKind::gear ? "Drag from one body to another. Each needs a hinge or a slider."
                 : has_two_ends(kind_)      ? "Drag from a body to another, or to a point in the air."
                 : kind_ == JointKind::slider
                     ? "Drag from a body along the way it is to slide. End on another body to slide on that."
                     : "Click a body to pin it there, or drag from that point to the body it is to be joined to.");
    }

    void cancel(Sandbox& sandbox) {
        first_.reset();
        sandbox.redraw();
    }

private:
    bool makes_chain() const { return choice_ == std::ssize(scene_joint_words()); }

    static void show_start(Sandbox& sandbox) {
        const auto end = end_under_pointer(sandbox);
        if (!end)
            return;
        sandbox.shell.hints.push_back({"Left", "start a joint here"});
        const Frame& frame = sandbox.frame();
        sandbox.view.dot(centre_of_mass(frame, *frame.bodies->find(end->body)), IM_COL32_WHITE, 2.5);
        sandbox.view.dot(place_of(frame, *end), ui::colour::selection, 4.5);
    }

    JointEnd second_end(const Sandbox& sandbox) const {
        if (const auto end = end_under_pointer(sandbox); end && end->body != first_->body)
            return *end;
        const Vec3 start = place_of(sandbox.frame(), *first_);
        return {"", snapped(sandbox, level_with(sandbox.view, sandbox.view.pointer_in_view_plane(start), start))};
    }

    /// A slider runs the way of the drag, and a hinge stands on the surface.
    Vec3 axis(const Frame& frame, const JointEnd& first, const JointEnd& second) const {
        const Vec3 drag = place_of(frame, second) - place_of(frame, first);
        if (kind_ == JointKind::slider && length_squared(drag) > 0)
            return straightened(normalize(drag));
        return pose_of(frame, first).orientation * first.normal;
    }

    void make(Sandbox& sandbox, const JointEnd& first, const JointEnd& second) const {
        const Frame& frame = sandbox.frame();
        const auto is_dynamic = [&](const JointEnd& end) {
            const auto index = frame.bodies->find(end.body);
            return index && (*frame.bodies)[*index].description.motion == Motion::dynamic;
        };
        if (!is_dynamic(first) && !is_dynamic(second))
            return sandbox.shell.messages.info("A joint needs a dynamic body at one end at least.");
        const JointEnd &own = is_dynamic(first) ? first : second, &far = is_dynamic(first) ? second : first;
        const Vec3 at_a = place_of(frame, has_two_ends(kind_) ? own : first);
        const Vec3 at_b = place_of(frame, has_two_ends(kind_) ? far : first);
        const std::size_t index = *frame.bodies->find(own.body);
        const auto other_index = frame.bodies->find(far.body);
        const SceneBody body = frame.body(index), other = other_index ? frame.body(*other_index) : SceneBody{};
        SceneJoint joint =
            joint_between(kind_, body, other_index ? &other : nullptr, at_a, at_b, axis(frame, first, second));
        if (kind_ == JointKind::spring && at_a != at_b)
            tune_spring(joint, (*frame.bodies)[index].mass.mass, distance(at_a, at_b));
        if (kind_ == JointKind::pulley)
            joint.over = wheels_above(at_a, at_b, 0.2 * sandbox.view.camera.distance);
        if (kind_ == JointKind::gear)
            joint = gear_between(frame, first.body, second.body);
        if (makes_chain())
            sandbox.apply(chain_along(joint, at_a, at_b, links_, (*frame.bodies)[index].mass.mass));
        else
            sandbox.apply(SetJoint{joint});
        sandbox.selection.set({body.name});
    }

    int choice_ = 0, links_ = 12;
    JointKind kind_ = JointKind::rod;
    std::optional<JointEnd> first_;
};

} // namespace

void add_joint_tool(Sandbox& sandbox) {
    const auto tool = std::make_shared<JointTool>();
    sandbox.features.tools.push_back({.name = "Joint",
                                      .icon = ui::icon::link,
                                      .shortcut = "J",
                                      .use = [tool](Sandbox& s) { tool->use(s); },
                                      .draw = [tool](Sandbox& s, DrawList& list) { tool->draw(s, list); },
                                      .options = [tool](Sandbox&) { tool->options(); },
                                      .leave = [tool](Sandbox& s) { tool->cancel(s); }});
}

} // namespace carom::inline sandbox
