#pragma once

#include "physics/constraints/row.h"
#include "physics/state/world_state.h"

namespace carom::physics {

/// One of a joint's two bodies. The default is the world.
struct JointEnd {
    std::uint32_t solver_index = 0;
    Pose pose;
    Kinetics kinetics;
    double inverse_mass = 0;
    double inverse_inertia = 0; ///< The largest.

    static JointEnd of(std::uint32_t solver_index, const Traits& body, const Kinetics& k) {
        const Vec3& inverse = body.inverse_inertia;
        return {solver_index, body.pose(k), k, body.inverse_mass, std::max({inverse.x, inverse.y, inverse.z})};
    }
    /// From the centre of mass to a point of the shape's frame.
    Vec3 arm(const Vec3& anchor) const { return pose.position - kinetics.centre + pose.orientation * anchor; }
};

/// Appends a joint's rows, the same ones every time and the equalities first, for an impulse that stands for `kick`
/// seconds of force and is followed by `substep` seconds of motion. The ends move as they did before the impulse.
void append_joint_rows(const JointRecord& joint, const JointEnd& a, const JointEnd& b, double kick, double substep,
                       std::vector<Row>& out);

/// Writes the `error` of each of those rows.
void write_joint_errors(const JointRecord& joint, const JointEnd& a, const JointEnd& b, double* out);

/// A hinge's angle, a slider's travel, or the distance between the anchors.
double joint_coordinate(const JointRecord& joint, const Pose& a, const Pose& b);

/// Whether a hinge's angle depends on JointRecord::angle, which must then be kept up to within half a turn.
inline bool counts_turns(const JointDef& joint) {
    return joint.kind == JointKind::hinge && (joint.lower > -infinity || joint.upper < infinity) &&
           joint.upper - joint.lower > 1.9 * pi;
}

/// Whether a joint ties its bodies' speeds together, as springs and grabs do not.
inline bool is_rigid(JointKind kind) {
    return kind != JointKind::spring && kind != JointKind::grab;
}

/// rad/s, at which a spring or a grab would oscillate; zero for the other joints.
double joint_frequency(const JointDef& joint, const JointEnd& a, const JointEnd& b);

/// m; the least half thickness of a joint's dynamic bodies, which its tolerances are shares of.
double joint_size(const WorldState& state, const JointDef& joint);

/// m or rad, whichever a row's error is in: a share of `size`.
inline double row_tolerance(const Row& row, double share, double size) {
    return row.linear == Vec3{0} ? share : share * size;
}

/// The speed, in a row's own unit, below which a rope or a limit comes to rest. As with a contact, the rebounds would
/// all be over within about a step, were the whole weight of the bodies to press on it.
double joint_rest_speed(const WorldState& state, const JointDef& joint);

} // namespace carom::physics
