#pragma once

#include "physics/motion/step_context.h"

namespace carom::physics {

/// Among up to this many masses or charges, every pair is evaluated as the bodies move.
inline constexpr std::size_t most_fully_coupled = 48;

/// Fills in the context's Forcing and the state's `loads`, with the bodies taken `lead` seconds on: half the step,
/// which makes a parabola under those loads a step of leapfrog. Wakes the sleepers whose forces have changed.
void prepare_forces(StepContext& context, double lead);

/// The wide solver applies a whole interval's forces at once, and a body that waits for it has none. This adds or takes
/// back attraction so that the body has had just `time` seconds of it, as all others have, and momentum is kept.
void catch_up_attraction(StepContext& context, Index body, double time);

/// Renews the load of a body that the wide solver is to hold steady for `interval` seconds from the round's start.
void renew_load(StepContext& context, Index body, double interval);

} // namespace carom::physics
