#pragma once

#include "physics/motion/step_context.h"

namespace carom::physics {

/// Drops those of a chunk's pairs that cheap tests show to be too far apart to hold, and watches those that need it.
/// The rest keep their order.
void mid_phase(StepContext& context, std::size_t chunk, std::vector<IndexPair>& pairs);

} // namespace carom::physics
