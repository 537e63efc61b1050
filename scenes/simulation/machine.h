#pragma once

#include "scenes/control/drive.h"
#include "scenes/live/live_scene.h"
#include "scenes/script/script.h"
#include "scenes/simulation/simulation.h"

namespace carom::inline scenes {

/// Everything that a Machine needs to go on exactly as it would have.
struct MachineState {
    Snapshot world;
    LiveState live;
    ScriptImage script;

    /// The memory that it holds beyond what it shares with `earlier`.
    std::size_t bytes_beyond(const LiveState& earlier) const;
};

/// A live scene and its script: the transition `next = step(state, input)`, with no memory of the past.
class Machine {
public:
    explicit Machine(const SimulationOptions& options);

    /// Throws Error if the scene is not valid. A script that fails only leaves a fault.
    void load(const Scene& scene);
    /// Carries out a command of the user's that the live scene has resolved.
    void perform(const Command& command);
    /// One step, or else the part of one that `duration` gives.
    void tick(std::optional<double> duration = std::nullopt);
    /// The motion of part of a step, without its events and scripts.
    void glide(double duration);

    /// The script's first failure since this was last called.
    std::optional<std::string> take_fault() { return script_.take_fault(); }
    bool has_script() const { return script_.running(); }
    const std::vector<SceneEvent>& events() const { return events_; }
    LiveScene& live() { return live_; }
    const LiveScene& live() const { return live_; }

    /// Of every bit of the bodies' states, in any order. Recordings hold these, so how it is made must never change.
    std::uint16_t checksum() const;

    MachineState save() const;
    void restore(const MachineState& state);

private:
    std::vector<TrackStep> drive(double duration, bool with_script);
    void register_impacts(double start_time, double world_start_time);
    void register_sensors(double start_time, double world_start_time);
    void register_breaks(double start_time, double world_start_time);

    LiveScene live_;
    Script script_;
    bool list_events_;
    std::vector<SceneEvent> events_;
};

} // namespace carom::inline scenes
