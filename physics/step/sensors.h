#pragma once

#include "physics/motion/step_context.h"

namespace carom::physics {

/// Follows every body along all the legs of its path through the step, and appends the instants at which it enters and
/// leaves sensors. It brings WorldState::sensed up to date, and comes before the bodies land.
void sense(StepContext& context, std::vector<SensorEvent>& events);

} // namespace carom::physics
