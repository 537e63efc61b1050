#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

/// The contacts of two models from `a` to `b`, whose frame must be the identity, however deeply they overlap.
/// The query's depth is not used.
std::vector<ContactPoint> pair_contacts(const PlacedModel& a, const PlacedModel& b, Query query, bool nearest_only);

} // namespace carom::solids
