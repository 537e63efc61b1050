#include "app/sandbox/control/control.h"
#include "app/sandbox/control/forms.h"
#include "app/sandbox/core/sandbox.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

double drag_step_for(double value) {
    return 0.01 * std::max(0.1, std::abs(value));
}

bool draw_length(SceneJoint& joint, double present) {
    double length = joint.length.value_or(present);
    if (!ui::number_field(joint.kind == JointKind::spring ? "Rest length" : "Length", length, {"m", 0.005, 0}))
        return false;
    joint.length = length;
    return true;
}

bool draw_restitution(SceneJoint& joint) {
    return ui::slider_field("Restitution", joint.restitution, 0, 1);
}

bool draw_limits(SceneJoint& joint, bool turns) {
    bool limited = std::isfinite(joint.lower) || std::isfinite(joint.upper);
    bool changed = ui::switch_field("Limits", limited);
    if (changed) {
        joint.upper = !limited ? infinity : turns ? 45 : 0.5;
        joint.lower = -joint.upper;
    }
    const char* unit = turns ? "°" : "m";
    if (std::isfinite(joint.lower))
        changed |= ui::number_field("Lower", joint.lower, {unit, turns ? 0.5 : 0.005, -infinity, joint.upper});
    if (std::isfinite(joint.upper))
        changed |= ui::number_field("Upper", joint.upper, {unit, turns ? 0.5 : 0.005, joint.lower});
    if (limited)
        changed |= draw_restitution(joint);
    return changed;
}

bool draw_motor(SceneJoint& joint, bool turns, const LiveBody& body) {
    bool driven = joint.max_force > 0;
    bool changed = ui::switch_field("Motor", driven);
    if (changed) { // Strong enough to lift the body several times over.
        joint.max_force = driven ? 50 * body.mass.mass * (turns ? body.shape->reach() : 1) : 0;
        joint.motor_speed = joint.motor_speed != 0 ? joint.motor_speed : 1;
    }
    if (!driven)
        return changed;
    changed |= ui::number_field("Speed", joint.motor_speed, {turns ? "rad/s" : "m/s", 0.02});
    changed |= ui::number_field("Strength", joint.max_force, {turns ? "N m" : "N", drag_step_for(joint.max_force), 0});
    return changed;
}

bool draw_joint(SceneJoint& joint, const JointView& now, const LiveBody& body) {
    bool changed = false;
    if (joint.kind <= JointKind::spring)
        changed |= draw_length(joint, now.position);
    if (joint.kind == JointKind::rope)
        changed |= draw_restitution(joint);
    if (joint.kind == JointKind::spring) {
        changed |= ui::number_field("Stiffness", joint.stiffness, {"N/m", drag_step_for(joint.stiffness), 0});
        changed |= ui::number_field("Damping", joint.damping, {"N s/m", drag_step_for(joint.damping), 0});
    }
    if (const bool turns = joint.kind == JointKind::hinge; turns || joint.kind == JointKind::slider) {
        ui::value_row(turns ? "Angle" : "Travel",
                      turns ? ui::quantity(now.position * 180 / pi, "°") : ui::quantity(now.position, "m"));
        changed |= ui::vector_field("Axis", joint.axis);
        changed |= draw_limits(joint, turns);
        changed |= draw_motor(joint, turns, body);
    }
    bool collide = joint.collide.value_or(joint.kind <= JointKind::spring);
    if (!joint.b.empty() && ui::switch_field("The two collide", collide)) {
        joint.collide = collide;
        changed = true;
    }
    return changed;
}

void draw_joints(Sandbox& sandbox) {
    const Frame& frame = sandbox.frame();
    const auto active = sandbox.active_body();
    if (!active)
        return;
    const LiveBody& body = (*frame.bodies)[*active];
    const std::string& name = body.description.name;
    for (std::size_t i = 0; i < frame.joints.size(); ++i) {
        if (frame.setup->joints[i].a != name && frame.setup->joints[i].b != name)
            continue;
        SceneJoint joint = frame.setup->joints[i];
        const std::string& other = joint.a == name ? joint.b : joint.a;
        const RowScope scope(i);
        if (!ui::section(
                fmt::format("{} to {}", caption_of(word_for(joint.kind)), other.empty() ? "the world" : other).c_str()))
            continue;
        if (draw_joint(joint, frame.joints[i], body))
            sandbox.apply(SetJoint{joint, frame.setup->joints[i]});
        if (ui::button("Remove joint", ui::icon::trash, ui::Look::quiet, -1))
            sandbox.apply(RemoveJoint{joint.name});
    }
}

} // namespace

void add_joint_inspector(Sandbox& sandbox) {
    sandbox.features.inspector_sections.emplace_back(draw_joints);
}

} // namespace carom::inline sandbox
