#pragma once

#include "scenes/control/encounter.h"
#include "scenes/live/event.h"
#include "scenes/live/roster.h"

namespace carom::inline scenes {

struct GrabView {
    std::string body;
    Vec3 point{0}, target{0}; ///< In the world.
};

/// For the timeline and the Edit menu.
struct HistoryView {
    std::int64_t first_tick = 0, last_tick = 0; ///< Simulation::seek reaches these and all between.
    double first_time = 0, last_time = 0;       ///< s.
    std::size_t bytes = 0, budget = 0;
    std::string undo, redo; ///< What they would take back or do again; empty if nothing.
    /// Names the present version of Simulation::scene(). Keep it when saving: while it differs, there are changes.
    std::uint64_t revision = 0;
    /// The first tick at which a replay differed from the run that was recorded.
    std::optional<std::int64_t> parted_at;
};

/// What to tell the user about HistoryView::parted_at.
std::string parted_message(std::int64_t tick);

/// One instant of a running scene. It never changes, so any thread may keep and read it.
struct Frame {
    std::int64_t tick = 0;
    double time = 0; ///< s.

    std::shared_ptr<const Roster> bodies;
    std::vector<BodyState> states; ///< One for each of `bodies`.
    std::vector<bool> asleep;      ///< Likewise.

    std::shared_ptr<const SceneSetup> setup; ///< As edits and the script have left it. Shared until it changes.
    Vec3 gravity{0};                         ///< m/s^2, with what bindings add.
    std::vector<JointView> joints;           ///< One for each of setup->joints.
    std::vector<Playhead> playheads;         ///< One for each of setup->tracks.
    std::vector<Encounter> encounters;       ///< For setup->watches, the most urgent first.
    std::vector<MeasureView> measures;       ///< One for each of setup->measures.
    std::optional<GrabView> grab;
    std::string recorded_body; ///< The body whose motion is being recorded as a track, or empty.
    double rumble = 0;         ///< How hard the gamepads should shake now, from 0 to 1.
    std::shared_ptr<const std::vector<ConsoleLine>> console; ///< The latest lines; never null.

    std::vector<Impact> impacts;                  ///< Of the last tick.
    std::vector<RestingContact> contacts;         ///< Only if asked for.
    std::optional<std::vector<ForceView>> forces; ///< Likewise; in the order of their bodies.
    Totals totals;
    std::optional<Accounts> accounts; ///< If they are kept.
    StepStatistics statistics;
    HistoryView history;

    /// A body's description with its present state: what to show in an inspector, copy or duplicate.
    SceneBody body(std::size_t index) const;
    std::span<const ForceView> forces_on(std::size_t index) const;
};

} // namespace carom::inline scenes
