#include "scenes/document/scene.h"

namespace carom::inline scenes {

SceneJoint joint_between(JointKind kind, const SceneBody& a, const SceneBody* b, const Vec3& anchor_a,
                         const Vec3& anchor_b, const Vec3& axis) {
    SceneJoint joint{.kind = kind, .a = a.name, .b = b ? b->name : ""};
    joint.anchor_a = a.state.pose().to_local(anchor_a);
    joint.anchor_b = b ? b->state.pose().to_local(anchor_b) : anchor_b;
    if (has_axis(kind))
        joint.axis = conjugate(a.state.orientation) * axis;
    return joint;
}

double length_between(const SceneJoint& joint, const Vec3& a, const Vec3& b) {
    return joint.kind == JointKind::pulley ? distance(a, joint.over[0]) + joint.ratio * distance(b, joint.over[1])
                                           : distance(a, b);
}

} // namespace carom::inline scenes
