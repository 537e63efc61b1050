#include "app/sandbox/control/machines.h"

#include "scenes/document/references.h"

#include <carom/error.h>

namespace carom::inline sandbox {
namespace {

struct Axle {
    const SceneJoint& joint;
    const JointView& view;
    double radius = 0; ///< m, of a wheel's rim.
};

Axle axle_of(const Frame& frame, const std::string& name) {
    for (std::size_t k = 0; k < frame.joints.size(); ++k) {
        const SceneJoint& joint = frame.setup->joints[k];
        if (joint.a != name || !has_axis(joint.kind))
            continue;
        const Shape& shape = *(*frame.bodies)[*frame.bodies->find(name)].shape;
        const Vec3 size = shape.bounds({-joint.anchor_a}).max * (1.0 - round(abs(normalize(joint.axis))));
        return {joint, frame.joints[k], std::max({size.x, size.y, size.z})};
    }
    throw Error{"A gear joins two bodies that each have a hinge or a slider of their own."};
}

/// The velocity of the rim that faces `other`, for each rad/s or m/s of the joint.
Vec3 rim_velocity(const Axle& axle, const Axle& other) {
    if (axle.joint.kind == JointKind::slider)
        return axle.view.axis;
    Vec3 towards = other.view.anchor_a - axle.view.anchor_a;
    if (other.joint.kind == JointKind::slider)
        towards -= dot(towards, other.view.axis) * other.view.axis;
    const Vec3 along = cross(axle.view.axis, towards);
    return axle.radius * (length(along) > 0 ? normalize(along) : perpendicular(axle.view.axis));
}

} // namespace

std::array<Vec3, 2> wheels_above(const Vec3& a, const Vec3& b, double height) {
    const double top = std::max(a.y, b.y) + height;
    return {tidied({a.x, top, a.z}), tidied({b.x, top, b.z})};
}

SceneJoint gear_between(const Frame& frame, const std::string& first, const std::string& second) {
    const Axle a = axle_of(frame, first), b = axle_of(frame, second);
    const Vec3 own = rim_velocity(a, b), other = rim_velocity(b, a);
    const double ratio = std::copysign(length(own) / length(other), dot(own, other));
    SceneJoint gear{.kind = JointKind::gear, .joints = {a.joint.name, b.joint.name}, .ratio = tidied(Vec3{ratio}).x};
    gear.collide = false; // Wheels that are placed by eye overlap a little, as teeth do.
    return gear;
}

AddBodies chain_along(const SceneJoint& rope, const Vec3& a, const Vec3& b, int links, double load) {
    const double pitch = distance(a, b) / links;
    if (pitch == 0)
        throw Error{"Drag from one end of the chain to the other."};
    const Quat orientation{Vec3{1, 0, 0}, normalize(b - a)};
    const Vec3 half{pitch / 2, 0, 0};
    AddBodies chain;
    SceneJoint joint{.kind = JointKind::ball, .a = rope.a, .anchor_a = rope.anchor_a};
    for (int k = 0; k < links; ++k) {
        // Within the command, a name means the new body.
        std::string name = "link" + std::to_string(k + 1);
        while (name == rope.a || name == rope.b)
            name.insert(0, "chain_");
        chain.bodies.push_back({.name = name,
                                .shape = box_shape(pitch * Vec3{0.9, 0.25, 0.25}),
                                .state = {mix(a, b, (k + 0.5) / links), orientation},
                                .mass = load / (2 * links),
                                .colour = hex_colour(0x7d8794)});
        joint.b = name;
        joint.anchor_b = -half;
        chain.joints.push_back(std::exchange(joint, {.kind = JointKind::ball, .a = name, .anchor_a = half}));
    }
    joint.b = rope.b;
    joint.anchor_b = rope.anchor_b;
    chain.joints.push_back(joint);
    return chain;
}

} // namespace carom::inline sandbox
