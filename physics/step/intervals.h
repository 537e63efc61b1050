#pragma once

#include "physics/motion/step_context.h"

// The wide solver's contacts are fixed while it runs, so a heap of small, fast or thin bodies takes its step in several
// intervals, and has its contacts found anew for each.
namespace carom::physics {

/// Notes in the context what an awake body asks of the wide solver.
void note_demand(StepContext& context, Index body);

/// Into how many parts the whole step is cut, so that the swept boxes of a fast crowd do not all overlap. That is done
/// only while everything flies on its parabola, when it changes nothing but the rounding.
int flight_parts(const WorldState& state, double duration);

} // namespace carom::physics
