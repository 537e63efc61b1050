#pragma once

#include "app/sandbox/core/features.h"
#include "app/sandbox/core/picking.h"
#include "app/sandbox/core/selection.h"
#include "app/sandbox/core/trace.h"
#include "app/shell/shell.h"
#include "app/shell/view.h"
#include "scenes/document/command.h"
#include "scenes/document/device_input.h"

#include <map>

namespace carom::inline scenes {
class Simulation;
}

namespace carom::inline sandbox {

class Runner;

/// The overlay for which frames list their resting contacts.
inline constexpr const char* contacts_overlay = "Contacts and impulses";
inline constexpr const char* diagrams_overlay = "Free-body diagrams";
inline constexpr const char* grid_overlay = "Ground grid";
inline constexpr const char* snapping_overlay = "Snap to the grid in 2D";
/// The tool that places Sandbox::spawn_body.
inline constexpr const char* custom_spawn_tool = "Add a solid";

/// What the sandbox's tools, panels and overlays work with. They read frame() and emit commands; the simulation itself
/// runs on a thread of its own, so a command shows in a later frame, and one that is refused shows as a message.
class Sandbox {
public:
    explicit Sandbox(Shell& window_shell);
    ~Sandbox();

    Shell& shell;
    View view;
    Selection selection;
    Features features;
    /// What the coming ticks read.
    DeviceInput devices;
    /// The tools and the side panel are put away, and only the parameters can be changed.
    bool locked = false;
    /// The same, and the window fills the screen, with large text.
    bool presenting = false;
    bool hands_off() const { return locked || presenting; }
    /// The body that the camera keeps in view, or empty.
    std::string followed;

    /// The latest instant. The reference lasts for the call of one hook.
    const Frame& frame() const { return *frame_; }
    const Trace& trace() const { return trace_; }
    /// Those of the last few runs before a reset or a change of the parameters, the latest last.
    const std::deque<Trace>& earlier_traces() const { return earlier_traces_; }
    void forget_earlier_traces() { earlier_traces_.clear(); }
    /// Formulas for the samples to hold.
    std::vector<std::string> plotted;
    /// Asks that frames list their forces. Call it in every frame in which they are shown.
    void want_forces();
    /// The selection as indices into frame(), the latest last.
    std::vector<std::size_t> selected() const;
    /// The latest of them.
    std::optional<std::size_t> active_body() const;
    /// The body under the pointer. Planes count as empty space; pick() finds those too.
    const std::optional<Pick>& hovered() const { return hovered_; }

    /// Edits made during one press of a mouse button, such as a drag or a slide, are undone as one.
    /// `then` gets the names that new bodies, joints or tracks were given.
    void apply(Command command, std::function<void(const std::vector<std::string>&)> then = {});
    /// For edits that are to be undone as one across presses and keys; take the number from new_gesture().
    void apply_in_gesture(Command command, std::uint64_t gesture,
                          std::function<void(const std::vector<std::string>&)> then = {});
    std::uint64_t new_gesture() { return ++last_gesture_; }
    /// Adds the bodies and selects them.
    void add_bodies(AddBodies addition);
    /// Runs `work` on the simulation's thread between two ticks, then what it returns, if anything, on this one.
    void run(std::function<Jobs::Finish(Simulation&)> work);

    bool running() const { return running_; }
    void set_running(bool running);
    void reset();
    /// These pause.
    void step();
    void step_back();
    void seek(std::int64_t tick);
    void undo();
    void redo();
    /// Simulated seconds for each real one, lately.
    double real_time_factor() const { return real_time_factor_; }

    /// By their names in `features`.
    const std::string& tool() const { return tool_; }
    const ToolFeature& present_tool() const;
    void choose_tool(const std::string& name);
    void show_panel(const std::string& name);
    bool overlay_on(const std::string& name) const;
    void set_overlay(const std::string& name, bool on);
    /// The handout's list, brought up to date with the overlays that are on.
    std::vector<std::string> overlays_to_keep() const;
    /// The panels that are showing; the bottom one may be empty.
    std::string side_panel, bottom_panel;

    /// Takes up the spawn tool with this body, which should be about 1 m across: the tool scales it to the scene.
    void offer_to_spawn(SceneBody body);
    const SceneBody& spawn_body() const { return spawn_body_; }

    /// Opens a scene file or a preset, after asking about unsaved changes.
    std::function<void(const std::string& source)> open;
    /// What was opened or saved last: a path, a preset's name, or empty for a new scene.
    std::string source;
    /// The script as it has been typed, while that differs from the one that runs. It is what Save writes.
    std::optional<std::string> script_draft;
    /// HistoryView::revision, but for the sliders that were moved while the scene was locked: using it is no edit.
    std::uint64_t edited_revision(std::uint64_t revision) const;
    /// Counts the scenes that have been opened, so that a feature can tell when to forget what it knew.
    int scene_count() const { return scene_count_; }
    /// The picture is drawn again after input and when the frame changes. This asks for it at other times.
    void redraw() { redraw_ = true; }

    // For the mode that holds the sandbox.

    /// For pictures of a simulation that runs elsewhere: shows its frame, and gives the trace to fill.
    void stand_in(std::shared_ptr<const Frame> frame) { frame_ = std::move(frame); }
    Trace& own_trace() { return trace_; }

    /// `then` runs once frame() shows the new scene.
    void replace_simulation(std::shared_ptr<Simulation> simulation, std::function<void()> then);
    /// Takes in what the simulation has done, after waiting at most `patience` seconds for it to catch up.
    void refresh(double patience = 0);
    /// Whether the simulation has still to act on a command or make up time.
    bool busy() const;
    bool commands_pending() const { return commands_pending_; }
    /// Whether frame() showed all that had been asked of the simulation, when it was last refreshed.
    bool settled() const { return settled_; }
    void follow_presses();
    /// Undoes the edits of the present press of a mouse button, if it has made any.
    void take_back_press();
    void find_hovered();
    void follow_body();
    /// Lets the simulation run for `seconds` of real time.
    void advance(double seconds);
    bool take_redraw() { return std::exchange(redraw_, false); }

private:
    void send(Command command, std::uint64_t gesture, std::uint64_t key,
              std::function<void(const std::vector<std::string>&)> then);
    void post(std::function<Jobs::Finish(Simulation&)> work, std::uint64_t key);
    void travel(bool (Simulation::*move)());
    void tell_start(const SetStates& command);
    void measure_speed();
    void retire_trace();
    void forget_other_runs(std::int64_t tick, const Totals& totals);

    std::unique_ptr<Runner> runner_;
    std::shared_ptr<const Frame> frame_;
    Trace trace_;
    std::deque<Trace> earlier_traces_;
    int traces_lost_ = 0;
    bool wants_forces_ = false, wanted_forces_ = false;
    std::vector<std::string> overlays_turned_off_;    ///< Of those that the handout turns on.
    std::map<std::uint64_t, std::uint64_t> unedited_; ///< For edited_revision().
    std::optional<Pick> hovered_;
    SceneBody spawn_body_;
    std::string tool_;
    bool running_ = false, redraw_ = true, commands_pending_ = false, settled_ = false;
    int scene_count_ = 0;
    std::int64_t sampled_tick_ = 0; ///< Of the sample that came last.
    std::uint64_t last_gesture_ = 0, press_gesture_ = 0;
    std::uint64_t applied_gesture_ = 0; ///< Of the latest edit. Only the simulation's thread uses it.
    double real_time_factor_ = 1;
    double measured_from_wall_ = 0, measured_from_time_ = 0; ///< s, where the present measurement of it began.
};

/// The window keeps energy accounts for scenes of up to so many bodies.
inline constexpr std::size_t most_bodies_accounted = 300;

/// A floor and nothing else.
Scene blank_scene();

} // namespace carom::inline sandbox
