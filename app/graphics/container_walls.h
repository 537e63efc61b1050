#pragma once

#include "render/view/camera.h"
#include "scenes/simulation/frame.h"

namespace carom::inline app {

/// For each body, whether it is a wall of a container that stands between the eye and the inside: a thin, upright,
/// static box, with no colour of its own and with a like one opposite it.
std::vector<bool> near_container_walls(const Frame& frame, const Camera& camera);

} // namespace carom::inline app
