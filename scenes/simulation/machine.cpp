#include "scenes/simulation/machine.h"

#include "scenes/control/bindings.h"
#include "scenes/control/drive.h"
#include "scenes/control/regions.h"
#include "scenes/control/risk.h"

namespace carom {

std::span<const std::string_view> words_for(EventKind) {
    static constexpr std::string_view words[]{"impact", "exit", "enter", "leave", "risk"};
    return words;
}

std::size_t MachineState::bytes_beyond(const StageState& earlier) const {
    constexpr std::size_t per_item = 160;
    std::size_t items = stage.playheads.size() + stage.steered.size() + stage.name_numbers.size() + stage.alarms.size();
    if (const SceneSetup& setup = *stage.setup; &setup != &*earlier.setup) {
        items += setup.pairs.size() + 2 * setup.joints.size() + setup.bindings.size() + setup.watches.size() +
                 setup.script.source.size() / per_item;
        for (const Track& track : setup.tracks)
            items += track.keys.size();
    }
    if (&*stage.console != &*earlier.console)
        for (const ConsoleLine& line : *stage.console)
            items += 1 + line.text.size() / per_item;
    return sizeof(*this) + world.bytes() + script.bytes() + stage.bodies.bytes_beyond(earlier.bodies) +
           items * per_item + sizeof(BodyPair) * (stage.outside.size() + stage.sensed.size());
}

Machine::Machine(const SimulationOptions& options)
    : stage_{options.threads}, script_{stage_, options.on_print}, list_events_{options.list_events} {}

void Machine::load(const Scene& scene) {
    events_.clear();
    stage_.load(scene);
    script_.start(scene.script, scene.world.seed);
    stage_.state.script_handles_exits = script_.handles(EventKind::exit);
    stage_.update_walls();
}

void Machine::perform(const Command& command) {
    if (const auto* console = std::get_if<Evaluate>(&command))
        script_.evaluate(console->code);
    else
        stage_.perform(command, Origin::user);
}

void Machine::drive(double duration, bool with_script) {
    for (const auto& [function, amount] : trigger_bindings(stage_))
        if (with_script)
            script_.call(function, amount);
    drive_bodies(stage_, duration);
}

void Machine::tick(std::optional<double> duration) {
    StageState& state = stage_.state;
    const double start_time = state.clock.time, world_start_time = stage_.world.time();
    const double step = duration.value_or(stage_.setup().world.physics.step);
    events_.clear();
    script_.renew_budget();
    // The clock comes first, since a bound function may change the step.
    if (duration) {
        state.clock.time += step;
        state.clock.begin_epoch();
    } else {
        state.clock.advance(step);
    }

    drive(step, true);
    const std::vector<Departure> departures = note_departures(stage_, step);
    stage_.world.step(step);

    register_impacts(start_time, world_start_time);
    feel_impacts(stage_, step);
    register_sensors(stage_, departures, events_);
    const std::vector<BodyId> leavers = register_exits(stage_, events_);
    std::vector<Encounter> alarms;
    if (!stage_.setup().watches.empty() && (list_events_ || script_.handles(EventKind::risk)))
        alarms = register_alarms(stage_, events_);

    script_.handle(events_, alarms);
    if (!leavers.empty())
        settle_exits(stage_, leavers, script_.handles(EventKind::exit));
    script_.finish_tick();
    if (!list_events_)
        events_.clear();
}

void Machine::glide(double duration) {
    drive(duration, false);
    stage_.world.step(duration);
    stage_.state.clock.time += duration;
}

void Machine::register_impacts(double start_time, double world_start_time) {
    if (!list_events_ && !script_.handles(EventKind::impact))
        return;
    for (const Impact& impact : stage_.world.impacts()) {
        const LiveBody *a = stage_.state.bodies.find(impact.a), *b = stage_.state.bodies.find(impact.b);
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

MachineState Machine::save() const {
    return {stage_.world.snapshot(), stage_.state, script_.save()};
}

void Machine::restore(const MachineState& state) {
    stage_.world.restore(state.world);
    stage_.state = state.stage;
    script_.restore(state.script);
}

} // namespace carom
