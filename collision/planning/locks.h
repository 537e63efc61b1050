#pragma once

#include "collision/planning/effort.h"
#include "collision/planning/piece.h"

namespace carom::planning {

/// True if no movement at all can part two pieces: one is sealed inside the other, or holds a ball too large for any
/// of the other's openings, or they are linked as two rings are. `give` is how far they may reach into each other.
bool are_locked(const Placed& a, const Placed& b, double give, Effort& effort);

} // namespace carom::planning
