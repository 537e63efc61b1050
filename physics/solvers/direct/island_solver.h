#pragma once

#include "physics/motion/step_context.h"
#include "physics/solvers/island.h"

namespace carom::physics {

/// The direct solver. Moves an island, whose bodies' trajectories start at `from`, to `until` or to its interruption,
/// and gives the bodies trajectories that lead there. Different islands may be solved at once.
void solve_island(StepContext& context, Island& island, double from, double until);

/// Leaves the forces of the step's first instant in the island's manifolds and joints. It may move the bodies.
void weigh_island(StepContext& context, Island& island);

} // namespace carom::physics
