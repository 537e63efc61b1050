#pragma once

#include <cstddef>
#include <functional>

namespace carom {

/// Calls task(side, 0) ... task(side, stages - 1) for each of the sides 0 and 1, on two threads if there are two, and
/// rethrows the first exception.
///
/// The sides hand a baton back and forth: side s % 2 begins its stage s only when the other has finished its stage
/// s - 1. Nothing else makes them wait, so the time that a message takes between the cores hides behind the stages
/// without the baton. After a parallel loop for each stage, both would wait for it twice.
void parallel_relay(std::size_t stages, const std::function<void(std::size_t, std::size_t)>& task);

} // namespace carom
