#pragma once

#include "scenes/simulation/simulation.h"
#include "scenes/simulation/stage.h"

namespace carom {

/// All but the frame's history and recorded body, which the stage knows nothing of.
Frame make_frame(const Stage& stage, const FrameOptions& options);

} // namespace carom
