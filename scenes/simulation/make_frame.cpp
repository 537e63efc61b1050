#include "scenes/simulation/make_frame.h"

#include "scenes/control/risk.h"
#include "scenes/live/gauge.h"

namespace carom::inline scenes {
namespace {

JointView view_of(const World& world, JointId id) {
    const JointDef joint = world.joint(id);
    const Pose a = world.state(joint.a).pose(), b = joint.b ? world.state(joint.b).pose() : Pose{};
    return {a.to_world(joint.anchor_a), b.to_world(joint.anchor_b), a.orientation * joint.axis,
            world.joint_position(id),   joint.length.value_or(0),   joint.broken};
}

void add_forces(Frame& frame, const LiveState& state, const Readings& readings) {
    const SourceNames sources{state};
    frame.forces.emplace();
    for (const BodyForce& force : readings.forces)
        frame.forces->push_back(
            {*frame.bodies->find(force.body), force.kind, sources.of(force), force.force, force.point, force.torque});
    std::ranges::stable_sort(*frame.forces, {}, &ForceView::body);
    for (std::size_t index = 0; index < frame.joints.size(); ++index)
        frame.joints[index].load = load_of(readings, state.joints->at(frame.setup->joints[index].name));
}

} // namespace

SceneBody Frame::body(std::size_t index) const {
    SceneBody description = (*bodies)[index].description;
    description.state = states[index];
    return description;
}

std::span<const ForceView> Frame::forces_on(std::size_t index) const {
    if (!forces)
        return {};
    return {std::ranges::lower_bound(*forces, index, {}, &ForceView::body),
            std::ranges::upper_bound(*forces, index, {}, &ForceView::body)};
}

Frame make_frame(const LiveScene& live, const FrameOptions& options) {
    const World& world = live.world;
    const LiveState& state = live.state;
    Frame frame{.tick = state.clock.tick,
                .time = state.clock.time,
                .bodies = state.bodies.roster(),
                .setup = state.setup.share(),
                .gravity = world.settings().gravity,
                .encounters = watched_encounters(live),
                .rumble = state.rumble,
                .console = state.console.share(),
                .impacts = {world.impacts().begin(), world.impacts().end()},
                .totals = world.totals(),
                .statistics = world.statistics()};
    const Roster& roster = *frame.bodies;
    frame.states.resize(roster.size());
    frame.asleep.resize(roster.size());
    for (std::size_t index = 0; index < roster.size(); ++index) {
        frame.states[index] = world.state(roster[index].id);
        frame.asleep[index] = world.asleep(roster[index].id);
    }
    for (const SceneJoint& joint : frame.setup->joints)
        frame.joints.push_back(view_of(world, state.joints->at(joint.name)));
    for (const Track& track : frame.setup->tracks)
        frame.playheads.push_back(state.playheads.at(track.name));
    Gauge gauge{live};
    for (const SceneMeasure& measure : frame.setup->measures)
        frame.measures.push_back(
            {gauge.measure(frame.measures.size()), measure.theory.empty() ? std::nan("") : gauge.read(measure.theory)});
    if (const auto& hand = state.hand)
        frame.grab = {state.bodies.find(hand->body)->description.name,
                      world.state(hand->body).pose().to_world(hand->point), hand->target};
    if (options.forces)
        add_forces(frame, state, gauge.readings());
    if (world.settings().keep_accounts)
        frame.accounts = world.accounts();
    if (options.contacts)
        frame.contacts = world.resting_contacts();
    return frame;
}

} // namespace carom::inline scenes
