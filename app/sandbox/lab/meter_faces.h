#pragma once

// What the meters of a scene look like, and what they read.

#include "app/sandbox/lab/plotted.h"

namespace carom::inline sandbox {

/// Fewer than its pins if a body is gone.
std::vector<Vec3> places_of(const Meter& meter, const Frame& frame);
/// The index of the rod, rope or spring that lies between a balance's pins.
std::optional<std::size_t> joint_of(const Meter& balance, const Frame& frame);

/// It may still lack pins.
void draw_meter(Sandbox& sandbox, const Meter& meter);
/// Draws those of the scene, and works its stopwatches.
void add_meter_faces(Sandbox& sandbox);

/// The readings of the rulers, protractors and balances. Those of the gates are measures.
std::vector<CurveSource> meter_curves(const Frame& frame);

} // namespace carom::inline sandbox
