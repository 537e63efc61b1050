#pragma once

#include "physics/solver/row_solver.h"

#include <carom/joint.h>

namespace carom {

/// One of a joint's two bodies. The default is the world.
struct JointEnd {
    std::uint32_t solver_index = 0;
    Pose pose;
    Vec3 centre{0};
    double inverse_mass = 0;
    double inverse_inertia = 0; ///< The largest.

    static JointEnd of(std::uint32_t solver_index, const Traits& body, const Kinetics& k);
};

/// Appends a joint's rows, the same number every time, for an impulse that stands for `kick` seconds of force and is
/// followed by `stride` seconds of motion.
void append_joint_rows(const JointDef& joint, const JointEnd& a, const JointEnd& b, double kick, double stride,
                       std::vector<Row>& out);

/// A hinge's angle, a slider's travel, or the distance between the anchors.
double joint_coordinate(const JointDef& joint, const Pose& a, const Pose& b);

/// rad/s, at which a spring or a grab would oscillate; zero for the other joints.
double joint_frequency(const JointDef& joint, const JointEnd& a, const JointEnd& b);

} // namespace carom
