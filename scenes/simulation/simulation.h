#pragma once

#include "scenes/document/recording.h"
#include "scenes/live/event.h"
#include "scenes/simulation/frame.h"

namespace carom::inline scenes {

struct SimulationOptions {
    int threads = 0; ///< Zero is one for each core.
    /// Bytes for the timeline and undo together. Zero keeps no history: no seeking back, no undo and no recording.
    std::size_t history_budget = std::size_t{256} << 20U;
    bool list_events = false; ///< Whether events() is filled.
    /// Receives each line that the script prints, besides Frame::console.
    std::function<void(const std::string&)> on_print;
    /// Is told once, at the tick where a replay parts from the run that was recorded.
    std::function<void(const std::string&)> on_warning;
    /// A script that fails as the scene starts does not keep it from opening. See Simulation::start_fault.
    bool keep_failed_script = false;
    /// Energy accounts, which take time, are kept if the scene has at most so many bodies or its measures read them.
    std::size_t accounts_up_to = 0;
};

struct FrameOptions {
    bool contacts = false; ///< Whether to list the resting contacts.
    bool forces = false;   ///< Whether to find all forces, which costs about as much as a step.

    bool operator==(const FrameOptions&) const = default;
};

class BodyTable;
struct RunImage;

/// A scene in motion, with its history. One thread at a time may use it; frames carry its state to the others.
/// It has no clock of its own: the caller decides when to tick, and so what pausing and `time_scale` mean.
class Simulation {
public:
    /// Runs the script's on_start. Throws Error if the scene is not valid or the script fails.
    explicit Simulation(Scene scene, const SimulationOptions& options = {});
    /// Starts at tick 0, with the recording ahead of it on the timeline.
    explicit Simulation(Recording recording, const SimulationOptions& options = {});
    Simulation(Simulation&&) noexcept;
    Simulation& operator=(Simulation&&) noexcept;
    ~Simulation();

    /// How the script failed as the scene was opened, if the options let it.
    const std::optional<std::string>& start_fault() const;

    /// Acts at once, running or paused, and drops whatever lay ahead on the timeline. A bad command throws Error and
    /// changes nothing. Consecutive edits with the same nonzero `gesture`, such as one drag, are undone as one.
    /// Returns the names that new bodies, or a new joint or track, were given.
    std::vector<std::string> apply(const Command& command, std::uint64_t gesture = 0);

    /// Advances one step. Behind the end of the timeline it repeats what happened, until a control that the scene
    /// binds is pressed. If the script fails the tick is still completed, and then Error is thrown: pause and show it.
    /// If the engine breaks down it is thrown too, and a run that keeps a history stays at the tick before.
    void tick(const DeviceInput& devices = {});
    /// Ends a run between two steps, `duration` seconds on. The timeline does not keep this.
    void finish(double duration);

    std::int64_t ticks() const;
    /// How many the timeline holds beyond the present.
    std::int64_t ticks_ahead() const;
    double time() const;
    /// As edits and the script have left it.
    const SceneSetup& setup() const;
    const BodyTable& bodies() const;
    /// For queries.
    const World& world() const;
    /// Those of the last tick, in time order.
    const std::vector<SceneEvent>& events() const;

    /// Costs one copy of the bodies' states.
    std::shared_ptr<const Frame> frame(const FrameOptions& options = {}) const;
    /// The present values of formulas like a measure's. NaN for one that has none, or has a mistake.
    std::vector<double> read(std::span<const std::string> formulas) const;
    /// The frame `duration` seconds on, which is less than a step. The run itself is left as it was.
    std::shared_ptr<const Frame> peek(double duration, const FrameOptions& options = {});

    /// The scene at time 0, with every edit so far: what Save writes and reset() returns to.
    Scene scene() const;
    /// The scene with every body as it is now. The script's variables are not part of it.
    Scene present_scene() const;
    /// Starts scene() again, on an empty timeline. Edits made before can still be undone.
    void reset();

    /// Returns to the instant before the last edit, time included. False if there is none.
    bool undo();
    /// Returns to the instant at which undo() was called. False if there is none.
    bool redo();

    /// Goes to a tick of the timeline, or to its nearer end. Going on from there repeats the run bit for bit.
    void seek(std::int64_t tick);
    /// The present, with all that lies ahead of it. It needs no history, and suits this simulation alone.
    std::shared_ptr<const RunImage> snapshot() const;
    void restore(const RunImage& image);
    /// Drops whatever lies ahead on the timeline, so that the devices are in control again.
    void take_over();
    /// The run from time 0 to the end of the timeline.
    Recording recording() const;

    /// Notes the body's pose at each tick from now on.
    void begin_track_recording(const std::string& body);
    /// Adds what was noted as a paused track, with no more keys than it needs, and returns its name.
    std::string end_track_recording();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace carom::inline scenes
