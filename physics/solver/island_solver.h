#pragma once

#include "physics/solver/island.h"
#include "physics/step/stage.h"

namespace carom {

/// The exact solver. Moves an island, whose bodies' courses start at `from`, to `until` or to its
/// interruption, and gives the bodies courses that lead there. Different islands may be solved at once.
void solve_island(Stage& stage, Island& island, double from, double until);

} // namespace carom
