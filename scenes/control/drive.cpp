#include "scenes/control/drive.h"

#include "scenes/control/bindings.h"
#include "scenes/live/playhead.h"

namespace carom::inline scenes {
namespace {

bool is_closed(const LiveScene& live, const Track& track, const Playhead& playhead) {
    const TrackSample first = live.sample(track, playhead.from), last = live.sample(track, playhead.to);
    return (!first.position || distance(*first.position, *last.position) < 1e-9) &&
           (!first.orientation || length(to_rotation_vector(*first.orientation * conjugate(*last.orientation))) < 1e-9);
}

/// A track that starts over somewhere else is a jump, not a dash through all that lies between. The body is put one
/// tick short of where it is due, so that it arrives at the speed which the track has there.
void jump_to_beginning(LiveScene& live, BodyId id, const Track& track, const Playhead& playhead, double duration) {
    const double start = playhead.speed < 0 ? playhead.to : playhead.from;
    const TrackSample first = live.sample(track, start), next = live.sample(track, start + playhead.speed * duration);
    const TrackSample due = live.sample(track, playhead.time);
    BodyState state = live.world.state(id);
    if (due.position)
        state.position = *due.position - (*next.position - *first.position);
    if (due.orientation)
        state.orientation = normalize(*first.orientation * conjugate(*next.orientation) * *due.orientation);
    live.world.set_state(id, state);
}

std::vector<TrackStep> play_tracks(LiveScene& live, double duration, Demands& demands) {
    std::vector<TrackStep> steps;
    for (const Track& track : live.setup().tracks) {
        Playhead& playhead = live.state.playheads.at(track.name);
        const LiveBody& body = live.state.bodies.at(track.body);
        if (!playhead.playing || body.description.motion != Motion::kinematic)
            continue;
        const BodyId id = body.id;
        steps.push_back({track.name, playhead, id});
        const bool wrapped = advance(playhead, duration);
        if (track.interpolation == Interpolation::stepped)
            live.place_on_track(track);
        else if (wrapped && !is_closed(live, track, playhead))
            jump_to_beginning(live, id, track, playhead, duration);
        const TrackSample due = live.sample(track, playhead.time);
        Demand& demand = demands[id];
        demand.position = due.position ? due.position : demand.position;
        demand.orientation = due.orientation ? due.orientation : demand.orientation;
        if (due.scale)
            live.set_scale(id, *due.scale);
    }
    return steps;
}

void follow_hand(const LiveScene& live, Demands& demands) {
    const auto& hand = live.state.hand;
    if (hand && live.state.bodies.roles().kinematic.contains(hand->body))
        demands[hand->body].position = hand->target - live.world.state(hand->body).orientation * hand->point;
}

void meet_demand(const Demand& demand, const Steered& before, const Vec3& centre, BodyState& state, double duration) {
    if (demand.orientation && *demand.orientation != state.orientation)
        state.spin = to_rotation_vector(*demand.orientation * conjugate(state.orientation)) / duration;
    else
        state.spin = demand.orientation ? Vec3{0} : demand.spin.value_or(before.spin ? Vec3{0} : state.spin);
    if (demand.position) {
        const Pose due{*demand.position, pose_after(state, centre, duration).orientation};
        state.velocity = (due.to_world(centre) - state.pose().to_world(centre)) / duration;
    } else {
        state.velocity = demand.velocity.value_or(before.velocity ? Vec3{0} : state.velocity);
    }
}

/// Rounding leaves a body that has arrived a hair from its goal. Chasing that would keep its riders awake.
void drop_noise(BodyState& state, double duration) {
    constexpr double rounding = 1e-14;
    if (length(state.velocity) * duration <= rounding * length(state.position))
        state.velocity = Vec3{0};
    if (length(state.spin) * duration <= rounding)
        state.spin = Vec3{0};
}

void drive_body(LiveScene& live, BodyId id, const Demand& demand, const Steered& before, double duration,
                bool stoppable) {
    const LiveBody& body = *live.state.bodies.find(id);
    const BodyState present = live.world.state(id);
    BodyState driven = present;
    meet_demand(demand, before, body.mass.centre, driven, duration);
    if (body.description.motion == Motion::kinematic) {
        if (stoppable && body.description.stoppable && !body.description.sensor)
            keep_valid(live, body, driven, duration);
        if (demand.position || demand.orientation)
            live.state.steered[id] = {demand.position.has_value(), demand.orientation.has_value()};
    }
    drop_noise(driven, duration);
    if (driven != present)
        live.world.set_state(id, driven);
}

/// No force can move a kinematic body, so one that is welded to another is driven to where that one is going.
/// These are the welds of that kind, each with its first body riding on its second.
std::vector<JointDef> riding_welds(const LiveScene& live) {
    std::vector<JointDef> welds;
    const std::set<BodyId>& kinematic = live.state.bodies.roles().kinematic;
    if (kinematic.size() < 2)
        return welds;
    for (const SceneJoint& joint : live.setup().joints)
        if (joint.kind == JointKind::weld)
            if (const JointDef weld = live.world.joint(live.state.joints->at(joint.name));
                kinematic.contains(weld.a) && kinematic.contains(weld.b))
                welds.push_back(weld);
    return welds;
}

Demand ride(const LiveScene& live, const JointDef& weld, double duration) {
    const Pose carrier = pose_after(live.world.state(weld.b), live.state.bodies.find(weld.b)->mass.centre, duration);
    const Quat orientation = normalize(carrier.orientation * *weld.rest_orientation);
    return {carrier.to_world(weld.anchor_b) - orientation * weld.anchor_a, orientation};
}

} // namespace

Pose pose_after(const BodyState& state, const Vec3& centre_of_mass, double duration) {
    const Quat orientation = from_rotation_vector(state.spin * duration) * state.orientation;
    const Vec3 centre = state.pose().to_world(centre_of_mass) + state.velocity * duration;
    return {centre - orientation * centre_of_mass, orientation};
}

std::vector<TrackStep> drive_bodies(LiveScene& live, double duration) {
    LiveState& state = live.state;
    for (const auto& [id, rate] : state.scale_rates)
        live.set_scale(id, state.bodies.find(id)->description.shape.scale + rate * duration);

    Demands demands;
    std::vector<TrackStep> steps = play_tracks(live, duration, demands);
    apply_bindings(live, duration, demands);
    follow_hand(live, demands);
    for (const BodyId id : state.bodies.roles().kinematic)
        demands[id];

    const std::vector<JointDef> welds = riding_welds(live);
    for (const JointDef& weld : welds)
        demands.erase(weld.a);

    std::map<BodyId, Steered> before = std::exchange(state.steered, {});
    for (const auto& [id, demand] : demands)
        drive_body(live, id, demand, before[id], duration, true);
    for (const JointDef& weld : welds)
        drive_body(live, weld.a, ride(live, weld, duration), {}, duration, false);
    for (TrackStep& step : steps)
        step.due = pose_after(live.world.state(step.body), state.bodies.find(step.body)->mass.centre, duration);
    return steps;
}

void hold_stalled_tracks(LiveScene& live, const std::vector<TrackStep>& steps) {
    if (live.world.statistics().stalls == 0)
        return;
    constexpr double rounding = 1e-10;
    for (const TrackStep& step : steps) {
        const BodyState reached = live.world.state(step.body);
        const double size =
            length(step.due.position) + std::min(live.state.bodies.find(step.body)->shape->reach(), 1e3);
        if (distance(reached.position, step.due.position) > rounding * size ||
            length(to_rotation_vector(reached.orientation * conjugate(step.due.orientation))) > rounding)
            live.state.playheads.at(step.track) = step.before;
    }
}

} // namespace carom::inline scenes
