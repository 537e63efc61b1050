#pragma once

#include "physics/motion/step_context.h"

namespace carom::physics {

Energy energy_of(const WorldState& state);

/// Before a step: enters what has been changed from outside.
void open_accounts(WorldState& state);

/// When the bodies have landed: enters the work that no solver has, which is that of steady loads and that in the bulk.
void enter_remaining_work(StepContext& context);

/// After a step: adds its accounts to the state's, with whatever they leave unexplained.
void close_accounts(StepContext& context);

} // namespace carom::physics
