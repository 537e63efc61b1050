#pragma once

#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

/// The length of a rod or a rope that hangs from the world, and its angle from the plumb line. Each moves the body, and
/// can be a formula of the parameters.
void draw_pendulum_fields(Sandbox& sandbox, const SceneJoint& joint, const JointView& ends);

} // namespace carom::inline sandbox
