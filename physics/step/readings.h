#pragma once

#include "physics/motion/step_context.h"

namespace carom::physics {

/// Adds the forces that need no solver, once prepare_forces() has been called with no lead.
void read_free_forces(StepContext& context, Readings& readings);

/// Adds those of the contacts and joints, and puts everything in order. The bodies are where the context started them.
void read_constraints(const StepContext& context, Readings& readings);

} // namespace carom::physics
