#pragma once

#include "collision/planning/leg_check.h"

namespace carom::planning {

/// A quicker proof for a leg that screws through several turns: its cost does not grow with their number. False says
/// nothing, and is also the answer for any other leg.
bool screws_clear(const Placed& moving, const Placed& fixed, const PathLeg& leg, const Allowance& allowance,
                  Effort& effort);

} // namespace carom::planning
