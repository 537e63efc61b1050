#pragma once

#include "scenes/live/live_scene.h"

// Bodies entering and leaving sensors and the valid area. Each costs nothing in a scene that has none.

namespace carom {

/// Where a body's centre was before a step in which it may cross a sensor from side to side.
struct Departure {
    BodyId body;
    Vec3 centre{0};
};

std::vector<Departure> note_departures(const LiveScene& live, double duration);
void register_sensors(LiveScene& live, const std::vector<Departure>& departures, std::vector<SceneEvent>& events);

/// Returns the dynamic bodies whose centres have just left the valid area.
std::vector<BodyId> register_exits(LiveScene& live, std::vector<SceneEvent>& events);
/// Applies the exit rule to them, unless the script has `handled` them.
void settle_exits(LiveScene& live, const std::vector<BodyId>& leavers, bool handled);

} // namespace carom
