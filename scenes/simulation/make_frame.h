#pragma once

#include "scenes/live/live_scene.h"
#include "scenes/simulation/simulation.h"

namespace carom::inline scenes {

/// All but the frame's history and recorded body, which the live scene knows nothing of.
Frame make_frame(const LiveScene& live, const FrameOptions& options);

} // namespace carom::inline scenes
