#pragma once

#include "collision/planning/effort.h"
#include "collision/planning/piece.h"

namespace carom::planning {

/// How deep two pieces may reach into each other.
struct Allowance {
    double start = 0;     ///< As they were modelled.
    double limit = 0;     ///< At any moment of a path.
    double tolerance = 0; ///< The scale of the margins. The limit is above the start by at least 3/4 of it.
};

/// A place and a moment at which a leg goes too deep, or nearly so.
struct Breach {
    double share = 0;      ///< Of the leg.
    bool on_moving = true; ///< Whose point it is.
    SurfacePoint at;       ///< In that piece's frame.
    double depth = 0;
};

/// Proves that at no moment of a leg any point of either surface lies deeper than the limit in the other piece, and
/// that no thin walls cut through each other, or else gives a breach. It need not be the first. The proof is charged
/// to `effort` but has a bound of its own, and a leg that it cannot decide within that counts as breached.
std::optional<Breach> find_breach(const Placed& moving, const Placed& fixed, const PathLeg& leg,
                                  const Allowance& allowance, Effort& effort);

} // namespace carom::planning
