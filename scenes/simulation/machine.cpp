#include "scenes/simulation/machine.h"

#include "scenes/control/bindings.h"
#include "scenes/control/regions.h"
#include "scenes/control/risk.h"
#include "scenes/live/gauge.h"

#include <algorithm>
#include <bit>

namespace carom::inline scenes {

std::size_t MachineState::bytes_beyond(const LiveState& earlier) const {
    constexpr std::size_t per_item = 160;
    std::size_t items = live.playheads.size() + live.steered.size() + live.name_numbers.size() + live.alarms.size() +
                        live.takings.size();
    if (const SceneSetup& setup = *live.setup; &setup != &*earlier.setup) {
        items += setup.pairs.size() + 3 * setup.joints.size() + 3 * setup.forces.size() + setup.parameters.size() +
                 setup.measures.size() + setup.bindings.size() + setup.watches.size() +
                 setup.script.source.size() / per_item;
        for (const Track& track : setup.tracks)
            items += track.keys.size();
    }
    if (&*live.console != &*earlier.console)
        for (const ConsoleLine& line : *live.console)
            items += 1 + line.text.size() / per_item;
    return sizeof(*this) + world.bytes() + script.bytes() + live.bodies.bytes_beyond(earlier.bodies) +
           items * per_item + sizeof(BodyId) * live.outside.size();
}

Machine::Machine(const SimulationOptions& options)
    : live_{options.threads, options.accounts_up_to}, script_{live_, options.on_print}, list_events_{
                                                                                            options.list_events} {}

void Machine::load(const Scene& scene) {
    events_.clear();
    live_.load(scene);
    script_.start(scene.script, scene.world.seed);
    live_.state.script_handles_exits = script_.handles(EventKind::exit);
    live_.update_walls();
}

void Machine::perform(const Command& command) {
    if (const auto* console = std::get_if<Evaluate>(&command))
        script_.evaluate(console->code);
    else
        live_.perform(command, Origin::user);
}

std::vector<TrackStep> Machine::drive(double duration, bool with_script) {
    for (const auto& [function, amount] : trigger_bindings(live_))
        if (with_script)
            script_.call(function, amount);
    return drive_bodies(live_, duration);
}

void Machine::tick(std::optional<double> duration) {
    LiveState& state = live_.state;
    const double start_time = state.clock.time, world_start_time = live_.world.time();
    const double step = duration.value_or(live_.setup().world.physics.step);
    events_.clear();
    script_.renew_budget();
    // The clock comes first, since a bound function may change the step.
    if (duration) {
        state.clock.time += step;
        state.clock.begin_epoch();
    } else {
        state.clock.advance(step);
    }

    const std::vector<TrackStep> track_steps = drive(step, true);
    step_and_measure(live_, start_time, step);
    hold_stalled_tracks(live_, track_steps);

    register_impacts(start_time, world_start_time);
    feel_impacts(live_, step);
    register_sensors(start_time, world_start_time);
    register_breaks(start_time, world_start_time);
    const std::vector<BodyId> leavers = register_exits(live_, events_);
    std::vector<Encounter> alarms;
    if (!live_.setup().watches.empty() && (list_events_ || script_.handles(EventKind::risk)))
        alarms = register_alarms(live_, events_);

    script_.handle(events_, alarms);
    if (!leavers.empty())
        settle_exits(live_, leavers, script_.handles(EventKind::exit));
    script_.finish_tick();
    if (!list_events_)
        events_.clear();
    std::stable_sort(events_.begin(), events_.end(),
                     [](const SceneEvent& a, const SceneEvent& b) { return a.time < b.time; });
}

void Machine::glide(double duration) {
    drive(duration, false);
    live_.world.step(duration);
    live_.state.clock.time += duration;
}

void Machine::register_impacts(double start_time, double world_start_time) {
    if (!list_events_ && !script_.handles(EventKind::impact))
        return;
    for (const Impact& impact : live_.world.impacts()) {
        const LiveBody *a = live_.state.bodies.find(impact.a), *b = live_.state.bodies.find(impact.b);
        SceneEvent event{.time = start_time + (impact.time - world_start_time)};
        if (a && b) {
            event = {event.time,   EventKind::impact, a->description.name, b->description.name,
                     impact.point, impact.normal,     impact.speed,        impact.impulse};
        } else {
            // The other is a wall of the valid area.
            event.kind = EventKind::exit;
            event.a = (a ? a : b)->description.name;
        }
        events_.push_back(std::move(event));
    }
}

void Machine::register_sensors(double start_time, double world_start_time) {
    for (const SensorEvent& crossing : live_.world.sensor_events()) {
        const LiveBody *body = live_.state.bodies.find(crossing.body),
                       *sensor = live_.state.bodies.find(crossing.sensor);
        if (body && sensor)
            events_.push_back({start_time + (crossing.time - world_start_time),
                               crossing.entered ? EventKind::enter : EventKind::leave, body->description.name,
                               sensor->description.name});
    }
}

void Machine::register_breaks(double start_time, double world_start_time) {
    if (live_.world.joint_breaks().empty())
        return;
    const SourceNames names{live_.state};
    const auto name_of = [&](BodyId id) { return id ? live_.state.bodies.find(id)->description.name : ""; };
    for (const JointBreak& broken : live_.world.joint_breaks()) {
        const JointDef joint = live_.world.joint(broken.joint);
        events_.push_back({.time = start_time + (broken.time - world_start_time),
                           .kind = EventKind::joint_break,
                           .a = name_of(joint.a),
                           .b = name_of(joint.b),
                           .joint = names.of(broken.joint)});
    }
}

std::uint16_t Machine::checksum() const {
    std::uint64_t sum = 0;
    const Roster& roster = *live_.state.bodies.roster();
    for (std::size_t index = 0; index < roster.size(); ++index) {
        const auto [p, q, v, w] = live_.world.state(roster[index].id);
        std::uint64_t hash = 1;
        // Adding zero makes the two zeros one.
        for (const double value : {p.x, p.y, p.z, q.w, q.x, q.y, q.z, v.x, v.y, v.z, w.x, w.y, w.z})
            hash = std::rotl((hash ^ std::bit_cast<std::uint64_t>(value + 0.0)) * 0x9e3779b97f4a7c15U, 29);
        sum += (hash ^ hash >> 32U) * 0x9e3779b97f4a7c15U;
    }
    return static_cast<std::uint16_t>(sum >> 48U);
}

MachineState Machine::save() const {
    return {live_.world.snapshot(), live_.state, script_.save()};
}

void Machine::restore(const MachineState& state) {
    live_.world.restore(state.world);
    live_.state = state.live;
    script_.restore(state.script);
}

} // namespace carom::inline scenes
