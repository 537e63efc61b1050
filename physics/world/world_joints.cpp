#include "physics/constraints/joint_rows.h"
#include "physics/world/world_parts.h"

namespace carom {
namespace {

Pose pose_of(const World& world, BodyId id) {
    return id ? world.state(id).pose() : Pose{};
}

/// Checks a definition, and fills in what is absent.
JointDef completed(const World& world, JointDef joint) {
    const Pose a = world.state(joint.a).pose(), b = pose_of(world, joint.b);
    require(joint.a != joint.b, "a joint needs two different bodies");
    require(is_finite(joint.anchor_a) && is_finite(joint.anchor_b), "a joint's anchors must be finite");
    require(is_finite(joint.axis) && length_squared(joint.axis) > 0, "a joint's axis must be finite and not zero");
    joint.axis = std::abs(length(joint.axis) - 1) < 1e-12 ? joint.axis : normalize(joint.axis);
    joint.rest_orientation = joint.rest_orientation.value_or(b.to_local(a).orientation);
    require(std::abs(length(*joint.rest_orientation) - 1) < 1e-6,
            "a joint's rest orientation must be a unit quaternion");
    joint.length = joint.length.value_or(length(a.to_world(joint.anchor_a) - b.to_world(joint.anchor_b)));
    joint.collide = joint.collide.value_or(joint.kind <= JointKind::spring || joint.kind == JointKind::grab);
    for (const double value : {*joint.length, joint.stiffness, joint.damping})
        require(value >= 0 && value < infinity,
                "a joint's length, stiffness and damping must be finite and not negative");
    require(joint.lower <= joint.upper && joint.lower < infinity && joint.upper > -infinity,
            "a joint's lower limit must not be above its upper limit");
    require(std::isfinite(joint.motor_speed) && joint.max_force >= 0,
            "a joint's motor speed must be finite, and its greatest force not negative");
    require(joint.restitution >= 0 && joint.restitution <= 1, "a joint's restitution must be from 0 to 1");
    return joint;
}

void check(const World& world, JointId id) {
    require(world.contains(id), "no such joint: it has been removed, or belongs to another world");
}

} // namespace

void World::Parts::count_joint(const JointDef& joint, int change) {
    if (joint.b && !*joint.collide)
        rule(joint.a, joint.b).parting_joints += change;
    for (const BodyId id : {joint.a, joint.b})
        if (id) {
            Traits& body = state.traits[index(id)];
            body.joints += change;
            if (body.dynamic())
                touch(index(id));
        }
}

JointId World::add_joint(const JointDef& definition) {
    const JointDef joint = completed(*this, definition);
    const JointId id = parts_->state.joints.add();
    parts_->state.joints[id.slot] = {.definition = joint, .angle = std::clamp(0.0, joint.lower, joint.upper)};
    parts_->count_joint(joint, 1);
    return id;
}

void World::remove_joint(JointId id) {
    parts_->count_joint(joint(id), -1);
    parts_->state.joints.remove(id.slot);
}

bool World::contains(JointId id) const {
    return parts_->state.joints.contains(id);
}

JointDef World::joint(JointId id) const {
    check(*this, id);
    return parts_->state.joints[id.slot].definition;
}

void World::set_joint(JointId id, const JointDef& definition) {
    const JointDef old = joint(id), fresh = completed(*this, definition);
    JointRecord& record = parts_->state.joints[id.slot];
    const bool same = fresh.kind == old.kind && fresh.a == old.a && fresh.b == old.b;
    record.angle = same ? joint_position(id) : std::clamp(0.0, fresh.lower, fresh.upper);
    record.definition = fresh;
    // A motor's row comes after the five that hold the joint, and moves those of the limits.
    if (!same || (fresh.max_force > 0) != (old.max_force > 0))
        std::fill(record.forces.begin() + (same ? 5 : 0), record.forces.end(), 0);
    parts_->count_joint(old, -1);
    parts_->count_joint(fresh, 1);
}

double World::joint_position(JointId id) const {
    const JointDef definition = joint(id);
    return joint_coordinate(parts_->state.joints[id.slot], pose_of(*this, definition.a), pose_of(*this, definition.b));
}

} // namespace carom
