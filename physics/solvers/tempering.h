#pragma once

#include "physics/solvers/pacing.h"
#include "physics/solvers/wide/wide_solver.h"

namespace carom::physics {

/// Follows a solve of the `chosen` bodies. Where a heap that nothing drives has gained energy, this scales its impulses
/// back to where it gains none, as the impact law does, and counts it as unresolved. Returns the bodies of such heaps.
std::vector<Index> temper_heaps(StepContext& context, const Islands& islands, std::span<const std::uint8_t> chosen,
                                WideSolver& solver, std::span<const Drive> drives);

/// Follows such a solve too. Returns the kinematic bodies that squeeze one out of a heap at over `most_leverage` times
/// their own speed, and so must wait.
std::vector<Index> flinging_drivers(const StepContext& context, const Islands& islands,
                                    std::span<const std::uint8_t> chosen, const WideSolver& solver,
                                    std::span<const Drive> drives);

} // namespace carom::physics
