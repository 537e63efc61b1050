#pragma once

#include "physics/motion/step_context.h"

namespace carom::physics {

/// Goes through the broad phase's pairs of one chunk. Each pair is either held, with its manifolds in the state's cache
/// and a constraint in the chunk's work, or watched for an impact. Chunks may run at once.
void narrow_phase(StepContext& context, std::size_t chunk);

} // namespace carom::physics
