#include "physics/constraints/joint_ends.h"
#include "physics/world/world_parts.h"

namespace carom {
namespace {

Pose pose_of(const World& world, BodyId id) {
    return id ? world.state(id).pose() : Pose{};
}

/// A gear counts as joining one body of each of its joints, a dynamic one if there is any. They hold it to the others.
void take_bodies(const WorldState& state, JointDef& gear) {
    const auto end_of = [&](JointId id) {
        require(state.joints.contains(id) && has_axis(state.joints[id.slot].definition.kind),
                "a gear needs two hinges or sliders");
        const JointDef& joint = state.joints[id.slot].definition;
        gear.broken = gear.broken || joint.broken;
        const bool first = !joint.b || state.traits[state.index_of(joint.a)].dynamic();
        return first ? std::pair{joint.a, joint.anchor_a} : std::pair{joint.b, joint.anchor_b};
    };
    require(gear.joints[0] != gear.joints[1], "a gear needs two different joints");
    std::tie(gear.a, gear.anchor_a) = end_of(gear.joints[0]);
    std::tie(gear.b, gear.anchor_b) = end_of(gear.joints[1]);
    if (gear.b == gear.a)
        gear.b = {};
}

void check_machine(const JointDef& joint) {
    for (const double value : {joint.axis_stiffness, joint.axis_damping, joint.friction})
        require(value >= 0 && value < infinity,
                "the stiffness, damping and friction of a joint's axis must be finite and not negative");
    require(std::isfinite(joint.axis_rest) && std::isfinite(joint.motor_target.value_or(0)),
            "the positions that a joint's spring and motor seek must be finite");
    require(is_finite(joint.over[0]) && is_finite(joint.over[1]),
            "the points that a pulley's rope goes over must be finite");
    require(std::isfinite(joint.ratio) && joint.ratio != 0 && (joint.ratio > 0 || joint.kind != JointKind::pulley),
            "a joint's ratio must be finite and not zero, and a pulley's must be positive");
    require(joint.break_force > 0 && joint.break_torque > 0, "the load that breaks a joint must be positive");
}

/// Checks a definition, and fills in what is absent.
JointDef completed(const World& world, const WorldState& state, JointDef joint) {
    if (joint.kind == JointKind::gear)
        take_bodies(state, joint);
    check_machine(joint);
    const Pose a = world.state(joint.a).pose(), b = pose_of(world, joint.b);
    require(joint.a != joint.b, "a joint needs two different bodies");
    require(is_finite(joint.anchor_a) && is_finite(joint.anchor_b), "a joint's anchors must be finite");
    require(is_finite(joint.axis) && length_squared(joint.axis) > 0, "a joint's axis must be finite and not zero");
    joint.axis = std::abs(length(joint.axis) - 1) < 1e-12 ? joint.axis : normalize(joint.axis);
    joint.rest_orientation = joint.rest_orientation.value_or(b.to_local(a).orientation);
    require(std::abs(length(*joint.rest_orientation) - 1) < 1e-6,
            "a joint's rest orientation must be a unit quaternion");
    const Vec3 at_a = a.to_world(joint.anchor_a), at_b = b.to_world(joint.anchor_b);
    joint.length = joint.length.value_or(joint.kind == JointKind::pulley
                                             ? length(at_a - joint.over[0]) + joint.ratio * length(at_b - joint.over[1])
                                             : length(at_a - at_b));
    joint.collide = joint.collide.value_or(joint.kind <= JointKind::spring || joint.kind >= JointKind::grab);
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

/// Works out what a gear or a pulley keeps of the pose in which it is made.
void set_up(const WorldState& state, JointRecord& record) {
    const JointDef& joint = record.definition;
    record.geared.reset();
    if (joint.kind == JointKind::gear) {
        record.geared = std::make_shared<const std::array<JointDef, 2>>(
            std::array{state.joints[joint.joints[0].slot].definition, state.joints[joint.joints[1].slot].definition});
        with_present_ends(state, record, [&](JointEnds ends) { follow_turns(record, ends); });
        record.phase = record.angles[1] - joint.ratio * record.angles[0];
    } else if (joint.kind == JointKind::pulley) {
        with_present_ends(state, record, [&](JointEnds ends) {
            record.keep_off =
                std::min({joint_size(state, joint), 0.5 * length(ends[0].pose.to_world(joint.anchor_a) - joint.over[0]),
                          joint.b ? 0.5 * length(ends[2].pose.to_world(joint.anchor_b) - joint.over[1]) : infinity});
        });
    }
}

/// Which rows a hinge or a slider has, after the five that hold it.
auto axial_rows(const JointDef& joint) {
    return std::array{joint.max_force > 0, joint.lower > -infinity || joint.upper<infinity, joint.friction> 0,
                      has_axis_spring(joint)};
}

bool turns_on(const JointRecord& record, JointId id) {
    return record.geared && std::ranges::count(record.definition.joints, id) > 0;
}

bool same_geometry(const JointDef& p, const JointDef& q) {
    return std::tie(p.kind, p.a, p.b, p.anchor_a, p.anchor_b, p.axis, p.rest_orientation, p.broken) ==
           std::tie(q.kind, q.a, q.b, q.anchor_a, q.anchor_b, q.axis, q.rest_orientation, q.broken);
}

} // namespace

void World::Parts::renew_gears(JointId changed) {
    for (std::uint32_t slot = 0; slot < state.joints.size() && state.gears > 0; ++slot)
        if (JointRecord& gear = state.joints[slot]; changed ? turns_on(gear, changed) : gear.geared != nullptr) {
            count_joint(gear.definition, -1);
            take_bodies(state, gear.definition);
            set_up(state, gear);
            count_joint(gear.definition, 1);
        }
}

void World::Parts::count_joint(const JointDef& joint, int change) {
    if (joint.b && !*joint.collide)
        rule(joint.a, joint.b).parting_joints += joint.broken ? 0 : change;
    state.gears += joint.kind == JointKind::gear ? change : 0;
    for (const BodyId id : {joint.a, joint.b})
        if (id) {
            Traits& body = state.traits[index(id)];
            body.joints += change;
            if (body.dynamic())
                touch(index(id));
        }
}

JointId World::add_joint(const JointDef& definition) {
    const JointDef joint = completed(*this, parts_->state, definition);
    const JointId id = parts_->state.joints.add();
    JointRecord& record = parts_->state.joints[id.slot];
    record = {.definition = joint, .angles = {std::clamp(0.0, joint.lower, joint.upper), 0}};
    set_up(parts_->state, record);
    parts_->count_joint(joint, 1);
    return id;
}

void World::remove_joint(JointId id) {
    parts_->count_joint(joint(id), -1);
    auto& joints = parts_->state.joints;
    for (std::uint32_t slot = 0;
         slot < joints.size() && has_axis(joints[id.slot].definition.kind) && parts_->state.gears > 0; ++slot)
        if (turns_on(joints[slot], id))
            remove_joint(joints.id(slot));
    joints.remove(id.slot);
}

bool World::contains(JointId id) const {
    return parts_->state.joints.contains(id);
}

JointDef World::joint(JointId id) const {
    check(*this, id);
    return parts_->state.joints[id.slot].definition;
}

void World::set_joint(JointId id, const JointDef& definition) {
    WorldState& state = parts_->state;
    const JointDef old = joint(id), fresh = completed(*this, state, definition);
    for (std::uint32_t slot = 0; slot < state.joints.size() && has_axis(old.kind) && !has_axis(fresh.kind); ++slot)
        require(!turns_on(state.joints[slot], id), "a joint that a gear turns on must stay a hinge or a slider");
    JointRecord& record = state.joints[id.slot];
    const bool same = fresh.kind == old.kind && fresh.a == old.a && fresh.b == old.b && !fresh.broken;
    record.angles[0] = same ? joint_position(id) : std::clamp(0.0, fresh.lower, fresh.upper);
    record.definition = fresh;
    set_up(state, record);
    if (!same || (has_axis(fresh.kind) && axial_rows(fresh) != axial_rows(old)))
        std::fill(record.forces.begin() + (same ? 5 : 0), record.forces.end(), 0);
    parts_->count_joint(old, -1);
    parts_->count_joint(fresh, 1);
    if (has_axis(fresh.kind) && !same_geometry(fresh, old))
        parts_->renew_gears(id);
}

double World::joint_position(JointId id) const {
    check(*this, id);
    const JointRecord& record = parts_->state.joints[id.slot];
    return with_present_ends(parts_->state, record, [&](JointEnds ends) { return joint_coordinate(record, ends); });
}

} // namespace carom
