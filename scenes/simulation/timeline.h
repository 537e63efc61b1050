#pragma once

#include "scenes/simulation/machine.h"

namespace carom::inline scenes {

/// A point of a run: after this many ticks, and this many of its inputs.
struct RunPosition {
    std::int64_t tick = 0;
    std::size_t inputs = 0;

    auto operator<=>(const RunPosition&) const = default;
};

/// The machine's state at one point, kept so that going there needs no replay from the start.
struct Checkpoint {
    MachineState state;
    RunPosition position;
    std::uint64_t mark = 0; ///< Of the last input before it. Runs that share that input share all before it too.
    std::size_t bytes = 0;
};

using CheckpointPtr = std::shared_ptr<const Checkpoint>;

/// A scene and all that came to it from outside. It only grows, so a position in it stays good for ever.
struct Run {
    struct Entry {
        std::int64_t tick = 0;
        DeviceInput devices;
        /// Null for device readings, which come by the thousand and need little room.
        std::shared_ptr<const Command> command;
        std::uint64_t mark = 0;     ///< No other entry or run has it.
        std::uint64_t revision = 0; ///< Of the document after it.
        std::size_t bytes = 0;
    };

    std::shared_ptr<const Scene> start;
    /// Null, unless the beginning was given up to keep to the budget. `start` then has the edits up to here.
    CheckpointPtr base;
    std::uint64_t mark = 0, revision = 0; ///< Before the first entry.
    std::vector<std::shared_ptr<const Entry>> entries;
    std::size_t bytes = 0;
    std::vector<std::uint16_t> checksums;  ///< As in Recording.
    std::optional<std::int64_t> parted_at; ///< As in HistoryView.

    RunPosition first() const { return base ? base->position : RunPosition{}; }
    std::size_t input_count() const { return first().inputs + entries.size(); }
    const Entry& entry(std::size_t index) const { return *entries[index - first().inputs]; }
};

/// All that is needed to come back to an instant.
struct Bookmark {
    std::shared_ptr<Run> run;
    RunPosition position;
    CheckpointPtr checkpoint; ///< Saves time, and may be dropped to save memory.
};

/// A machine and its timeline at one instant.
struct RunImage {
    MachineState state;
    Run run;
    std::size_t inputs = 0;
    std::int64_t last_tick = 0;
    double last_time = 0;
};

/// Keeps a machine's past, and moves it through that past. Since a tick is pure, the past is the inputs alone;
/// checkpoints only make it quick to reach.
class Timeline {
public:
    Timeline(Machine& machine, const SimulationOptions& options)
        : machine_{machine}, on_warning_{options.on_warning}, budget_{options.history_budget} {}

    /// Loads the scene and begins a new run, with the recorded inputs ahead. With no `revision`, it is a new one.
    void start(Recording recording, std::optional<std::uint64_t> revision = std::nullopt);
    /// Carries out and notes a resolved command. The timeline ends here.
    void perform(Command command);
    void set_devices(const DeviceInput& devices);
    /// One tick, then the inputs noted for the instant it reaches.
    void advance();
    void seek(std::int64_t tick);
    /// Makes the present the end.
    void cut();

    Bookmark now(bool with_checkpoint);
    /// The timeline ends at that bookmark.
    void go_back_to(const Bookmark& bookmark);
    RunImage image() const { return {machine_.save(), *run_, inputs_, last_tick_, last_time_}; }
    void restore(const RunImage& image);
    /// Leaves this much of the budget to others.
    void reserve(std::size_t bytes);

    bool at_end() const { return position() == RunPosition{last_tick_, run_->input_count()}; }
    /// Whether nothing but edits has happened since the start, and some have.
    bool only_edited() const;
    Scene document() const { return document_at(inputs_); }
    std::uint64_t revision() const { return inputs_ > run_->first().inputs ? last_entry().revision : run_->revision; }
    /// Throws Error if the beginning has been given up.
    Recording recording() const;
    HistoryView view() const;

private:
    RunPosition position() const { return {machine_.live().state.clock.tick, inputs_}; }
    const Run::Entry& last_entry() const { return run_->entry(inputs_ - 1); }
    std::uint64_t mark_at(std::size_t inputs) const;
    Scene document_at(std::size_t inputs) const;

    void append(RecordedInput input);
    void compare_with_original();
    /// Gives this timeline a run of its own, which ends at that position.
    void branch(const Run& run, const RunPosition& end);
    void follow_inputs(std::size_t end);
    void travel(const RunPosition& goal, CheckpointPtr known);
    bool lies_on_run(const Checkpoint& checkpoint) const;
    CheckpointPtr checkpoint();
    std::size_t bytes() const;
    void keep_to_budget();
    void give_up_beginning();

    Machine& machine_;
    std::function<void(const std::string&)> on_warning_;
    std::size_t budget_, reserved_ = 0;
    std::shared_ptr<Run> run_;
    std::size_t inputs_ = 0; ///< How many of the run's have been carried out.
    std::int64_t last_tick_ = 0;
    double last_time_ = 0;
    std::uint64_t marks_ = 0;

    std::vector<CheckpointPtr> checkpoints_; ///< Those of the present run, in order.
    double work_ = 0;                        ///< Seconds of stepping since the last checkpoint was made or used.
    int ticks_of_work_ = 0;
    std::size_t checkpoint_bytes_ = 0; ///< Of the last one made.
};

} // namespace carom::inline scenes
