#pragma once

#include "collision/shapes/convex.h"

// The exact tests of convex shapes. `size` is the lesser half thickness, and points are in the cores' frame.

namespace carom::convex {

/// As PairTests::contacts. `hint` is zero, or a unit vector that may be near the normal.
void contacts_between(const Core& a, const Core& b, double margin, double size, const Vec3& hint,
                      std::vector<Contact>& out);
std::optional<Contact> nearest_between(const Core& a, const Core& b, double limit, double size);

/// A plane, by a point and the unit vector out of its solid side.
struct HalfSpace {
    Vec3 point, normal;
};

void contacts_between(const Core& a, const HalfSpace& b, double margin, double size, std::vector<Contact>& out);
std::optional<Contact> nearest_between(const Core& a, const HalfSpace& b, double limit);

} // namespace carom::convex
