#include "app/sandbox/control/control.h"
#include "app/sandbox/control/forms.h"
#include "app/sandbox/control/pendulum_fields.h"
#include "app/sandbox/core/scene_formulas.h"
#include "scenes/document/references.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

double drag_step_for(double value) {
    return 0.01 * std::max(0.1, std::abs(value));
}

bool keyed_field(const char* name, const char* key, double& value, const ui::NumberFormat& format) {
    ui::describe_next({key});
    return ui::number_field(name, value, format);
}

void amount_field(const char* name, const char* key, double& value, const char* unit) {
    keyed_field(name, key, value, {unit, drag_step_for(value), 0});
}

/// Shows a joint, and changes a copy of it.
class JointForm {
public:
    JointForm(Sandbox& sandbox, std::size_t index, const LiveBody& body)
        : joint(sandbox.frame().setup->joints[index]), sandbox_(sandbox), now_(sandbox.frame().joints[index]),
          body_(body) {}

    void draw() {
        if (now_.broken)
            ui::note("It has broken.");
        if (has_length(joint.kind))
            length_fields();
        if (joint.kind == JointKind::rope || joint.kind == JointKind::pulley)
            restitution_field();
        if (joint.kind == JointKind::spring) {
            amount_field("Stiffness", "stiffness", joint.stiffness, "N/m");
            amount_field("Damping", "damping", joint.damping, "N s/m");
        }
        if (joint.kind == JointKind::pulley) {
            ui::vector_field("Over##first", joint.over[0], {"m"});
            ui::vector_field("and over##second", joint.over[1], {"m"});
            keyed_field("Falls", "ratio", joint.ratio, {"", 0.02, 1e-3});
            ui::tooltip("How many lengths of the rope carry the second body, as in a block and tackle");
        }
        if (joint.kind == JointKind::gear) {
            keyed_field("Ratio", "ratio", joint.ratio, {});
            ui::tooltip("The second moves this many times as fast as the first, in radians and metres");
        }
        if (has_axis(joint.kind))
            axis_fields();
        strength_fields();
        bool collide = joint.collide.value_or(has_length(joint.kind) || joint.kind == JointKind::gear);
        if ((!joint.b.empty() || joint.kind == JointKind::gear) && ui::switch_field("The two collide", collide))
            joint.collide = collide;
    }

    SceneJoint joint;

private:
    bool turns() const { return joint.kind == JointKind::hinge; }
    const char* effort_unit() const { return turns() ? "N m" : "N"; }
    ui::NumberFormat position_format() const { return {turns() ? "°" : "m", turns() ? 0.5 : 0.005}; }
    double weight() const { return 9.81 * body_.mass.mass; }

    void restitution_field() {
        ui::describe_next({"restitution"});
        ui::slider_field("Restitution", joint.restitution, 0, 1);
    }

    void length_fields() {
        const bool spring = joint.kind == JointKind::spring;
        if (joint.b.empty() && !spring && joint.kind != JointKind::pulley)
            return draw_pendulum_fields(sandbox_, joint, now_);
        if (double length = now_.length;
            keyed_field(spring ? "Rest length" : "Length", "length", length, {"m", 0.005, 0}))
            joint.length = length;
        if (joint.kind == JointKind::pulley && now_.length < (1 - 1e-3) * now_.position)
            ui::text("Too short: the rope needs " + ui::quantity(now_.position, "m") + ".", ui::colour::warning,
                     ui::Font::small);
        if (spring)
            ui::value_row("Extension", ui::quantity(now_.position - now_.length, "m"));
    }

    void axis_fields() {
        ui::value_row(turns() ? "Angle" : "Travel",
                      ui::quantity(now_.position / position_unit(joint.kind), position_format().unit));
        const Frame& frame = sandbox_.frame();
        const Quat orientation = frame.states[*frame.bodies->find(joint.a)].orientation;
        if (Vec3 axis = tidied(orientation * joint.axis); ui::vector_field("Axis", axis))
            joint.axis = conjugate(orientation) * axis;
        limit_fields();
        motor_fields();
        amount_field("Spring", "stiffness", joint.axis_stiffness, turns() ? "N m/rad" : "N/m");
        if (joint.axis_stiffness > 0)
            keyed_field("At rest", "rest", joint.axis_rest, position_format());
        amount_field("Damping", "damping", joint.axis_damping, turns() ? "N m s/rad" : "N s/m");
        amount_field("Friction##joint", "friction", joint.friction, effort_unit());
    }

    void limit_fields() {
        bool limited = std::isfinite(joint.lower) || std::isfinite(joint.upper);
        if (ui::switch_field("Limits", limited)) {
            joint.upper = !limited ? infinity : turns() ? 45 : 0.5;
            joint.lower = -joint.upper;
        }
        const auto [unit, step, least, most] = position_format();
        if (std::isfinite(joint.lower))
            keyed_field("Lower", "lower", joint.lower, {unit, step, least, joint.upper});
        if (std::isfinite(joint.upper))
            keyed_field("Upper", "upper", joint.upper, {unit, step, joint.lower, most});
        if (limited)
            restitution_field();
    }

    void motor_fields() {
        bool driven = joint.max_force > 0;
        if (ui::switch_field("Motor", driven)) { // Strong enough to lift the body several times over.
            joint.max_force = driven ? 50 * body_.mass.mass * (turns() ? body_.shape->reach() : 1) : 0;
            joint.motor_speed = joint.motor_speed != 0 ? joint.motor_speed : 1;
        }
        if (!driven)
            return;
        keyed_field("Speed", "motor_speed", joint.motor_speed, {turns() ? "rad/s" : "m/s", 0.02});
        amount_field("Strength", "max_force", joint.max_force, effort_unit());
        optional_field("Seeks a position", "Position##motor", "motor_target", joint.motor_target, 0, position_format());
    }

    static void optional_field(const char* question, const char* name, const char* key, std::optional<double>& value,
                               double at_first, const ui::NumberFormat& format) {
        if (bool on = value.has_value(); ui::switch_field(question, on))
            value = on ? std::optional(at_first) : std::nullopt;
        if (value)
            keyed_field(name, key, *value, format);
    }

    void strength_fields() {
        const bool carries_torque = !has_length(joint.kind) && joint.kind != JointKind::ball;
        // Finding the forces doubles the work of a step.
        if (sandbox_.frame().states.size() <= most_bodies_accounted || !sandbox_.running()) {
            sandbox_.want_forces();
            ui::value_row("Force in it", ui::quantity(length(now_.load.force), "N", 4, 1e-6));
            if (carries_torque)
                ui::value_row("Torque in it", ui::quantity(length(now_.load.torque), "N m", 4, 1e-6));
        }
        optional_field("Breaks under force", "At a force of", "break_force", joint.break_force, 3 * weight(),
                       {"N", drag_step_for(weight()), 1e-30});
        if (carries_torque)
            optional_field("Breaks under torque", "At a torque of", "break_torque", joint.break_torque,
                           3 * weight() * body_.shape->reach(), {"N m", drag_step_for(weight()), 1e-30});
    }

    Sandbox& sandbox_;
    const JointView& now_;
    const LiveBody& body_;
};

/// The name of what a joint ties this body to, if it concerns the body.
std::optional<std::string> other_end(const std::vector<SceneJoint>& joints, const SceneJoint& joint,
                                     const std::string& body) {
    const bool gear = joint.kind == JointKind::gear;
    const std::string &a = gear ? find_named(joints, joint.joints[0])->a : joint.a,
                      &b = gear ? find_named(joints, joint.joints[1])->a : joint.b;
    return a == body ? std::optional(b) : b == body ? std::optional(a) : std::nullopt;
}

void draw_joints(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    const auto active = sandbox.active_body();
    if (!active)
        return;
    const LiveBody& body = (*frame.bodies)[*active];
    const std::vector<SceneJoint>& joints = frame.setup->joints;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        const auto other = other_end(joints, joints[i], body.description.name);
        if (!other)
            continue;
        const RowScope scope(i);
        if (!ui::section(
                fmt::format("{} to {}", caption_of(word_for(joints[i].kind)), other->empty() ? "the world" : *other)
                    .c_str()))
            continue;
        const SceneFormulas formulas(sandbox, "joint", joints[i].name);
        JointForm form(sandbox, i, body);
        form.draw();
        if (form.joint != joints[i])
            sandbox.apply(SetJoint{form.joint, joints[i]});
        if (ui::button("Remove joint", ui::icon::trash, ui::Look::quiet, -1))
            sandbox.apply(RemoveJoint{joints[i].name});
    }
}

} // namespace

void add_joint_inspector(Sandbox& sandbox) {
    sandbox.features.inspector_sections.emplace_back(draw_joints);
}

} // namespace carom::inline sandbox
