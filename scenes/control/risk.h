#pragma once

#include "scenes/control/encounter.h"
#include "scenes/live/live_scene.h"

namespace carom::inline scenes {

/// Looks `horizon` seconds ahead. Each body keeps its velocity and its orientation, and falls if nothing holds it.
/// `alarm` is set if they come within `alarm_distance`.
Encounter predict(const LiveScene& live, const LiveBody& a, const LiveBody& b, double alarm_distance, double horizon);

/// Those of all the scene's watches, the most urgent first.
std::vector<Encounter> watched_encounters(const LiveScene& live);

/// Returns the watched encounters whose alarm has just gone off, and adds an event for each.
std::vector<Encounter> register_alarms(LiveScene& live, std::vector<SceneEvent>& events);

} // namespace carom::inline scenes
