#pragma once

#include "scenes/control/encounter.h"
#include "scenes/document/scene.h"
#include "scenes/live/event.h"

struct lua_State;

namespace carom::inline scenes {
class LiveScene;
}

namespace carom::inline scripting {

/// A script's whole state at one instant. Only the Script that made it can take it back.
class ScriptImage {
public:
    std::size_t bytes() const { return heap_.size(); }

private:
    friend class Script;
    std::string heap_; ///< Empty if no script was running.
    unsigned listeners_ = 0;
};

/// Whether the text compiles.
bool is_lua(const std::string& source);

/// Runs a scene's Lua against a live scene. Nothing here throws for a script's mistakes: the first is kept as a fault,
/// and the script sits out the rest of that tick.
class Script {
public:
    Script(LiveScene& live, std::function<void(const std::string&)> on_print);
    Script(const Script&) = delete;
    Script& operator=(const Script&) = delete;
    ~Script();

    /// Forgets all, then runs the source and its on_start.
    void start(const SceneScript& script, std::uint64_t seed);
    bool running() const;
    /// A line from the console. Its results or its error go to the console, and it leaves no fault.
    void evaluate(const std::string& code);

    // One tick, in this order. With no script running, they do nothing.
    void renew_budget();
    /// The global function of a binding.
    void call(const std::string& function, double amount);
    bool handles(EventKind kind) const;
    /// `alarms` has an encounter for each risk event.
    void handle(const std::vector<SceneEvent>& events, const std::vector<Encounter>& alarms);
    /// The timers that are due, then on_step.
    void finish_tick();

    /// "file:line: cause"
    std::optional<std::string> take_fault() { return std::exchange(fault_, std::nullopt); }

    ScriptImage save() const;
    void restore(const ScriptImage& image);

private:
    /// Runs `work` unless there is no script or it has failed in this tick.
    void attempt(const std::function<void(lua_State*)>& work);

    struct Parts;
    std::unique_ptr<Parts> parts_;
    std::optional<std::string> fault_;
};

} // namespace carom::inline scripting
