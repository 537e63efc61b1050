#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

/// The contacts of two models that both have beads, from `a` to `b`, whose frame must be the identity.
/// Nothing if they overlap too deeply for the beads to tell, or if the formulas do not bear the beads out.
std::optional<std::vector<ContactPoint>> search_beads(const PlacedModel& a, const PlacedModel& b, Query query,
                                                      bool nearest_only);

/// The contact of a plain ring on a plane. Nothing if the model is no ring, or lies too flat to have one lowest point.
std::optional<ContactPoint> hoop_contact(const PlacedModel& body, const Vec3& point, const Vec3& normal,
                                         const Query& query);

} // namespace carom::solids
