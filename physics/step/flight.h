#pragma once

#include "physics/motion/step_context.h"

// The first phase of a step and the last. Chunks may run at once.
namespace carom::physics {

/// Sets each body of a chunk on the trajectory it would take if it met nothing, and boxes it. If the context is
/// `reusable`, a chunk in which nothing has stirred is left as it is.
void launch(StepContext& context, std::size_t chunk, bool reusable);

/// The same for one body of a later round. Returns its proxy.
Proxy relaunch(StepContext& context, Index body);

/// Brings a chunk's bodies to the end of the step, and notes what the next needs to know of them. `changes` tells how
/// often an impact changed each one's trajectory.
void land(StepContext& context, std::size_t chunk, std::span<const std::uint32_t> changes);

} // namespace carom::physics
