#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

/// The deepest point of the overlap that `start` is in or beside, from the models' distances alone. It is far less
/// exact than a search of their features, but finds an overlap of any depth and form. `stride` is about the least depth
/// of interest. Both models must have an inside.
ContactPoint sound_overlap(const PlacedModel& a, const PlacedModel& b, const Vec3& start, double stride);

} // namespace carom::solids
