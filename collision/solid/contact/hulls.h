#pragma once

#include "collision/solid/contact/placed_model.h"

// Questions about the convex hulls of models' outlines.

namespace carom::solids {

/// The point of the outline that is farthest along `direction`.
Vec3 support(const PlacedModel& body, const Vec3& direction);

/// A lower bound on the distance between two models, or zero if none is found quickly. The search ends early once the
/// bound is over `enough`.
double hull_gap(const PlacedModel& a, const PlacedModel& b, double enough);

/// Whether nothing of either model is nearer to the other, along a contact's normal, than that contact is.
bool parts_hulls(const PlacedModel& a, const PlacedModel& b, const ContactPoint& contact);

} // namespace carom::solids
