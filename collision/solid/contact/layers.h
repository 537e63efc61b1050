#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

/// A box sunk a little into the top of another, near its side, could also leave through that side. Drops such a deeper
/// way out of an overlap: one that lies wholly in the layer that a shallower one clears. `noise` is a length.
void drop_overruled(const PlacedModel& a, const PlacedModel& b, double noise, std::vector<ContactPoint>& contacts);

} // namespace carom::solids
