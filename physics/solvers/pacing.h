#pragma once

#include "physics/solvers/islands.h"

// Contacts that call for shorter intervals than their heap's bodies have asked for.

namespace carom::physics {

/// Linked solids are a chain, which a much heavier body can whip, or pull so taut that each link swings quickly back
/// into line. Their contacts are fixed for an interval, and so that must be short, or they would be flung through each
/// other.
void follow_links(const StepContext& context, Islands& islands);

/// A kinematic body that moves against a heap.
struct Drive {
    std::uint32_t heap;
    Index driver;
    double speed; ///< m/s, the greatest where the two are near.
};

/// What such a body pushes must not be driven far into neighbours that were too far off to be held. Also finds the
/// heaps that are `squeezed`.
std::vector<Drive> follow_drivers(const StepContext& context, Islands& islands);

} // namespace carom::physics
