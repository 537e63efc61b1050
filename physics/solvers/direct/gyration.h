#pragma once

#include "physics/motion/step_context.h"
#include "physics/solvers/island.h"

namespace carom::physics {

/// Moves a flying island by the closed form of a helix, if a magnetic field turns one of its bodies too often for any
/// substeps, as it does a proton. Returns false, and does nothing, for any other island.
bool gyrate(StepContext& context, Island& island, double from, double until);

} // namespace carom::physics
