#include "physics/constraints/joint_ends.h"

#include "collision/pipeline/tolerances.h"

namespace carom::physics {

void follow_turns(JointRecord& record, JointEnds ends) {
    if (counts_turns(record.definition))
        record.angles[0] = joint_coordinate(record, ends);
    if (record.geared)
        record.angles[1] = axis_coordinate((*record.geared)[1], ends[2].pose, ends[3].pose, record.angles[1]);
}

double axis_coordinate(const JointDef& joint, const Pose& a, const Pose& b, double near) {
    const Quat rest = b.orientation * *joint.rest_orientation;
    if (joint.kind == JointKind::slider)
        return dot(a.to_world(joint.anchor_a) - b.to_world(joint.anchor_b), rest * joint.axis);
    const Quat turn = conjugate(rest) * a.orientation;
    const double angle = 2 * std::atan2(dot(Vec3{turn.x, turn.y, turn.z}, joint.axis), turn.w);
    return near + std::remainder(angle - near, 2 * pi);
}

double joint_coordinate(const JointRecord& record, JointEnds ends) {
    const JointDef& joint = record.definition;
    const Pose &a = ends[0].pose, &b = ends[1].pose;
    if (record.geared)
        return axis_coordinate((*record.geared)[0], a, b, record.angles[0]);
    if (joint.kind == JointKind::pulley)
        return length(a.to_world(joint.anchor_a) - joint.over[0]) +
               joint.ratio * length(ends[2].pose.to_world(joint.anchor_b) - joint.over[1]);
    if (!has_axis(joint.kind))
        return length(a.to_world(joint.anchor_a) - b.to_world(joint.anchor_b));
    // Limits less than a turn apart leave no doubt.
    const double middle = std::isfinite(joint.lower + joint.upper) ? 0.5 * (joint.lower + joint.upper) : 0;
    return axis_coordinate(joint, a, b, counts_turns(joint) ? record.angles[0] : middle);
}

double joint_energy(const JointRecord& record, JointEnds ends) {
    const JointDef& joint = record.definition;
    const bool coil = joint.kind == JointKind::spring;
    if (!coil && !has_axis_spring(joint))
        return 0;
    const double stretch = joint_coordinate(record, ends) - (coil ? *joint.length : joint.axis_rest);
    return 0.5 * (coil ? joint.stiffness : joint.axis_stiffness) * stretch * stretch;
}

double joint_mobility(const JointDef& joint, const JointEnd& a, const JointEnd& b) {
    if (has_axis(joint.kind))
        return joint.kind == JointKind::hinge ? a.inverse_inertia + b.inverse_inertia : a.inverse_mass + b.inverse_mass;
    return a.inverse_mass + a.inverse_inertia * length_squared(a.arm(joint.anchor_a)) + b.inverse_mass +
           b.inverse_inertia * length_squared(b.arm(joint.anchor_b));
}

double joint_frequency(const JointDef& joint, const JointEnd& a, const JointEnd& b) {
    if (joint.kind == JointKind::grab || !has_spring(joint))
        return joint.kind == JointKind::grab ? grab_frequency : 0;
    return std::sqrt((has_axis(joint.kind) ? joint.axis_stiffness : joint.stiffness) * joint_mobility(joint, a, b));
}

double joint_size(const WorldState& state, const JointDef& joint) {
    double size = infinity;
    for (const BodyId id : {joint.a, joint.b})
        if (const Index body = state.index_of(id); id && state.traits[body].dynamic())
            size = std::min(size, state.traits[body].size);
    return size;
}

double joint_rest_speed(const WorldState& state, const JointDef& joint, double restitution) {
    const double size = joint_size(state, joint);
    double pull = 0, reach = 0;
    for (const BodyId id : {joint.a, joint.b})
        if (const Index body = state.index_of(id); id && state.traits[body].dynamic()) {
            pull = std::max(pull, length(state.free_acceleration(body)));
            reach = std::max(reach, state.traits[body].reach);
        }
    const double step = state.settings.step, brief = pull * step * std::max(0.5 * (1 - restitution), 0.0025);
    const double speed =
        std::min(brief, std::sqrt(2 * pull * tolerance::rebound * size)) + tolerance::noise * size / step;
    return joint.kind == JointKind::hinge ? speed / reach : speed;
}

} // namespace carom::physics
