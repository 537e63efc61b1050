#pragma once

#include "physics/state/world_state.h"

// What can be said of a joint from its record and the poses of its ends.
namespace carom::physics {

/// One of a joint's bodies. The default is the world.
struct JointEnd {
    std::uint32_t solver_index = 0;
    Pose pose;
    Kinetics kinetics;
    double inverse_mass = 0;
    double inverse_inertia = 0; ///< The largest.
    Flat flat = Flat::no;

    static JointEnd of(std::uint32_t solver_index, const Traits& body, const Kinetics& k) {
        const Vec3& inverse = body.inverse_inertia;
        return {solver_index, body.pose(k), k, body.inverse_mass, std::max({inverse.x, inverse.y, inverse.z}),
                body.flat};
    }
    /// From the centre of mass to a point of the shape's frame.
    Vec3 arm(const Vec3& anchor) const { return pose.position - kinetics.centre + pose.orientation * anchor; }
};

/// Most joints have two. A pulley has each of its bodies and then the world, and a gear the ends of its two joints.
using JointEnds = std::span<const JointEnd>;

inline std::size_t count_ends(JointKind kind) {
    return kind == JointKind::pulley || kind == JointKind::gear ? 4 : 2;
}

inline BodyId body_at_end(const JointRecord& record, std::size_t end) {
    const JointDef& joint = record.geared ? (*record.geared)[end / 2] : record.definition;
    if (joint.kind == JointKind::pulley)
        return end % 2 == 1 ? BodyId{} : (end == 0 ? joint.a : joint.b);
    return end % 2 == 0 ? joint.a : joint.b;
}

/// Where a joint holds the body at one of its ends, in that body's frame.
inline Vec3 anchor_at_end(const JointRecord& record, std::size_t end) {
    const JointDef& joint = record.geared ? (*record.geared)[end / 2] : record.definition;
    return (joint.kind == JointKind::pulley ? end == 0 : end % 2 == 0) ? joint.anchor_a : joint.anchor_b;
}

/// Returns visit(ends), for the ends that end(0), end(1)... give.
template <class End, class Visit>
auto with_ends(JointKind kind, const End& end, const Visit& visit) {
    if (count_ends(kind) == 2)
        return visit(std::array<JointEnd, 2>{end(0), end(1)});
    return visit(std::array<JointEnd, 4>{end(0), end(1), end(2), end(3)});
}

/// The same with the bodies as the state has them. Each end's `solver_index` is its own number.
template <class Visit>
auto with_present_ends(const WorldState& state, const JointRecord& record, const Visit& visit) {
    const auto end = [&](std::uint32_t k) {
        const Index body = state.index_of(body_at_end(record, k));
        return body == no_index ? JointEnd{k} : JointEnd::of(k, state.traits[body], state.kinetics[body]);
    };
    return with_ends(record.definition.kind, end, visit);
}

/// Whether a joint ties its bodies' speeds together, as springs and grabs do not.
inline bool is_rigid(JointKind kind) {
    return kind != JointKind::spring && kind != JointKind::grab;
}

inline bool has_axis(JointKind kind) {
    return kind == JointKind::hinge || kind == JointKind::slider;
}

inline bool has_axis_spring(const JointDef& joint) {
    return has_axis(joint.kind) && (joint.axis_stiffness > 0 || joint.axis_damping > 0);
}

inline bool has_spring(const JointDef& joint) {
    return !is_rigid(joint.kind) || has_axis_spring(joint);
}

inline bool can_break(const JointDef& joint) {
    return joint.break_force < infinity || joint.break_torque < infinity;
}

/// Whether a joint depends on JointRecord::angles, which must then be kept up to within half a turn.
inline bool counts_turns(const JointDef& joint) {
    if (joint.kind != JointKind::hinge)
        return joint.kind == JointKind::gear;
    return joint.axis_stiffness > 0 || joint.motor_target ||
           ((joint.lower > -infinity || joint.upper < infinity) && joint.upper - joint.lower > 1.9 * pi);
}

/// Brings those angles up to date.
void follow_turns(JointRecord& record, JointEnds ends);

/// A slider's travel, or of a hinge's angles in this pose the one nearest to `near`.
double axis_coordinate(const JointDef& joint, const Pose& a, const Pose& b, double near);

/// What World::joint_position gives.
double joint_coordinate(const JointRecord& record, JointEnds ends);

/// J, in its spring.
double joint_energy(const JointRecord& record, JointEnds ends);

/// 1/kg or 1/(kg m^2), a bound on how freely the joint's coordinate changes.
double joint_mobility(const JointDef& joint, const JointEnd& a, const JointEnd& b);

/// rad/s, at which its spring or a grab would oscillate.
double joint_frequency(const JointDef& joint, const JointEnd& a, const JointEnd& b);

inline constexpr double grab_frequency = 25; // rad/s, critically damped

/// m; the least half thickness of a joint's dynamic bodies, which its tolerances are shares of.
double joint_size(const WorldState& state, const JointDef& joint);

/// The speed, in a row's own unit, below which a rope or a limit comes to rest. As with a contact, the rebounds would
/// all be over within about a step, were the whole weight of the bodies to press on it.
double joint_rest_speed(const WorldState& state, const JointDef& joint, double restitution);

} // namespace carom::physics
