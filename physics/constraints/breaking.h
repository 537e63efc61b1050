#pragma once

#include "physics/motion/step_context.h"

namespace carom::physics {

/// Takes a joint out of the rest of the step, with any gear that turns on it. Its bodies must be as they are at `time`.
void break_joint(StepContext& context, std::uint32_t slot, double time);

/// At the end of a step: breaks what the wide solver has overloaded, and lets the bodies of broken joints collide.
void finish_breaking(StepContext& context);

} // namespace carom::physics
