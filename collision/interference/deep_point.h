#pragma once

#include "collision/interference/shadow.h"

namespace carom::inline interference {

/// A point of the skin, as `mirror` places it, that lies deeper than `tolerance` in the shadow.
/// The cost follows the triangles near the shadow's boundary, not the size of the parts in tolerances.
std::optional<Vec3> find_deep_point(const Skin& skin, const Mirror& mirror, const Shadow& shadow, double tolerance);

/// The same for one polygon that is in the shadow's coordinates already.
std::optional<Vec3> find_deep_point(const ConvexPolygon& polygon, const Shadow& shadow, double tolerance);

} // namespace carom::inline interference
