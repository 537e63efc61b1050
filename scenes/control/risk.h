#pragma once

#include "scenes/simulation/stage.h"

namespace carom {

/// Looks `horizon` seconds ahead. Each body keeps its velocity and its orientation, and falls if nothing holds it.
/// `alarm` is set if they come within `alarm_distance`.
Encounter predict(const Stage& stage, const LiveBody& a, const LiveBody& b, double alarm_distance, double horizon);

/// Those of all the scene's watches, the most urgent first.
std::vector<Encounter> watched_encounters(const Stage& stage);

/// Returns the watched encounters whose alarm has just gone off, and adds an event for each.
std::vector<Encounter> register_alarms(Stage& stage, std::vector<SceneEvent>& events);

} // namespace carom
