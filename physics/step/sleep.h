#pragma once

#include "physics/solvers/islands.h"

namespace carom::physics {

/// Wakes whatever was edited since the last step, or touched or hung on something that was.
void wake_edited(WorldState& state);

/// Wakes the islands that an active body touches or is joined to. Returns whether there were any.
bool wake_touched(StepContext& context);

/// Updates a body's Status::drowsy from the step that took it from `start` to `end`. `moved`, `turned` and `bulk` are
/// already those of this step, and `acceleration` is still the last one's.
void watch_stillness(Status& status, const Traits& body, const Kinetics& start, const Kinetics& end, double duration);

/// Puts to sleep the islands in which every body is drowsy.
void put_to_sleep(StepContext& context, Islands& islands);

} // namespace carom::physics
