#pragma once

#include "collision/solid/contact/tree_search.h"

// These sound an overlap by the models' distances alone. That is far less exact than a search of their features, but
// finds one of any depth and form. Both models must have an inside, and `depth` is how deep the features were searched.
namespace carom::solids {

/// Adds the overlaps that lie behind crossings which the known `contacts` do not explain.
/// Returns a steep one, if any, behind which it found no room to begin.
const Crossing* add_deep_overlaps(const PlacedModel& a, const PlacedModel& b, std::span<const Crossing> crossings,
                                  double depth, std::vector<ContactPoint>& contacts);

/// Returns whether the overlap at a crossing is a mere dent, and then sees that the contacts tell of it.
bool add_dent(const PlacedModel& a, const PlacedModel& b, const Crossing& crossing, double depth,
              std::vector<ContactPoint>& contacts);

} // namespace carom::solids
