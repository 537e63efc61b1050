#pragma once

#include "scenes/live/live_scene.h"

// Bodies leaving the valid area. This costs nothing in a scene that has none.

namespace carom::inline scenes {

/// Returns the dynamic bodies whose centres have just left the valid area.
std::vector<BodyId> register_exits(LiveScene& live, std::vector<SceneEvent>& events);
/// Applies the exit rule to them, unless the script has `handled` them.
void settle_exits(LiveScene& live, const std::vector<BodyId>& leavers, bool handled);

} // namespace carom::inline scenes
