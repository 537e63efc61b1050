#include "app/sandbox/tools/linkage.h"

#include <algorithm>
#include <map>
#include <set>

namespace carom::inline sandbox {
namespace {

/// For each move of the pointer, and fewer for many bodies.
constexpr int most_steps = 80, most_body_steps = 1500;
/// 1/s^2: the hand's acceleration, for each metre of the dragged body.
constexpr double hand_strength = 10'000;

bool ties(const Frame& frame, std::size_t joint) {
    return frame.setup->joints[joint].kind != JointKind::spring && !frame.joints[joint].broken;
}

} // namespace

Linkage::Linkage(const Frame& frame, std::size_t body, const Vec3& point) : members_{body} {
    if ((*frame.bodies)[body].description.motion == Motion::dynamic)
        gather(frame);
    if (anchored_)
        build(frame, point);
}

void Linkage::gather(const Frame& frame) {
    std::multimap<std::string_view, std::string_view> neighbours;
    const std::vector<SceneJoint>& joints = frame.setup->joints;
    const auto body_of = [&](const std::string& axle) -> const std::string& {
        return std::ranges::find(joints, axle, &SceneJoint::name)->a;
    };
    for (std::size_t k = 0; k < joints.size(); ++k) {
        const bool gear = joints[k].kind == JointKind::gear;
        const std::string &a = gear ? body_of(joints[k].joints[0]) : joints[k].a,
                          &b = gear ? body_of(joints[k].joints[1]) : joints[k].b;
        if (ties(frame, k))
            neighbours.insert({{a, b}, {b, a}, {a, joints[k].kind == JointKind::pulley ? std::string_view{} : b}});
    }
    std::set<std::size_t> seen{members_[0]};
    for (std::size_t next = 0; next < members_.size(); ++next) {
        const auto [first, last] = neighbours.equal_range((*frame.bodies)[members_[next]].description.name);
        for (auto entry = first; entry != last; ++entry) {
            const auto other = frame.bodies->find(entry->second);
            if (!other || (*frame.bodies)[*other].description.motion != Motion::dynamic)
                anchored_ = true;
            else if (seen.insert(*other).second)
                members_.push_back(*other);
        }
    }
}

void Linkage::build(const Frame& frame, const Vec3& point) {
    world_.set_threads(1);
    world_.set_settings({.gravity = Vec3{0}, .sleep = false, .flat = frame.setup->world.physics.flat});
    std::map<std::string, BodyId> ids;
    double mass = 0;
    // It stands in for the bodies that stay.
    const auto ball = std::make_shared<Sphere>(0.5 * (*frame.bodies)[members_[0]].shape->reach());
    for (const std::size_t index : members_) {
        const LiveBody& body = (*frame.bodies)[index];
        const BodyState& state = frame.states[index];
        ids[body.description.name] = world_.add_body({.shape = body.shape,
                                                      .state = {state.position, state.orientation},
                                                      .material = {0, 0},
                                                      .mass = body.mass.mass});
        moving_.emplace_back(body.description.name, ids[body.description.name]);
        mass += body.mass.mass;
    }
    std::map<std::string, JointId> made;
    bool turns = false;
    for (const bool gears : {false, true}) {
        for (std::size_t k = 0; k < frame.joints.size(); ++k) {
            const SceneJoint& joint = frame.setup->joints[k];
            const bool concerned = gears ? made.contains(joint.joints[0]) && made.contains(joint.joints[1])
                                         : ids.contains(joint.a) || ids.contains(joint.b);
            if (!concerned || !ties(frame, k))
                continue;
            for (const std::string& name : {joint.a, joint.b})
                if (const auto index = frame.bodies->find(name); index && !ids.contains(name))
                    ids[name] =
                        world_.add_body({.shape = ball,
                                         .state = {frame.states[*index].position, frame.states[*index].orientation},
                                         .motion = Motion::fixed,
                                         .sensor = true});
            const double at = joint.kind == JointKind::hinge ? frame.joints[k].position : 0,
                         unit = position_unit(joint.kind);
            JointDef definition{.kind = joint.kind,
                                .a = gears ? BodyId{} : ids[joint.a],
                                .b = joint.b.empty() ? BodyId{} : ids[joint.b],
                                .anchor_a = joint.anchor_a,
                                .anchor_b = joint.anchor_b,
                                .axis = normalize(joint.axis),
                                .length = frame.joints[k].length,
                                .lower = joint.lower * unit - at,
                                .upper = joint.upper * unit - at,
                                .collide = false,
                                .over = joint.over,
                                .ratio = joint.ratio};
            if (gears)
                definition.joints = {made[joint.joints[0]], made[joint.joints[1]]};
            made[joint.name] = world_.add_joint(definition);
            turns |= (joint.kind == JointKind::hinge || joint.kind == JointKind::ball) &&
                     (joint.a == moving_[0].first || joint.b == moving_[0].first);
        }
    }
    // A bob is drawn by its centre, so that it does not turn on its string.
    const Pose pose = frame.states[members_[0]].pose();
    held_ = turns ? point : pose.to_world((*frame.bodies)[members_[0]].mass.centre);
    hand_ = world_.add_joint({.kind = JointKind::grab,
                              .a = moving_[0].second,
                              .anchor_a = pose.to_local(held_),
                              .anchor_b = held_,
                              .max_force = hand_strength * mass * ball->radius()});
}

SetStates Linkage::follow(const Vec3& shift) {
    JointDef hand = world_.joint(hand_);
    hand.anchor_b = held_ + shift;
    world_.set_joint(hand_, hand);
    const int steps = std::clamp(most_body_steps / static_cast<int>(moving_.size()), 2, most_steps);
    for (int step = 0; step < steps; ++step) {
        world_.step();
        for (const auto& [name, id] : moving_)
            world_.set_state(id, {world_.state(id).position, world_.state(id).orientation});
    }
    SetStates command;
    for (const auto& [name, id] : moving_)
        command.changes.push_back({name, world_.state(id).position, world_.state(id).orientation});
    return command;
}

} // namespace carom::inline sandbox
