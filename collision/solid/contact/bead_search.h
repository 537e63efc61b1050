#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

/// The contacts of two models that both have beads, from `a` to `b`, whose frame must be the identity.
/// Nothing if they overlap too deeply for the beads to tell, or if the formulas do not bear the beads out.
std::optional<std::vector<ContactPoint>> search_beads(const PlacedModel& a, const PlacedModel& b, Query query,
                                                      bool nearest_only);

} // namespace carom::solids
