#pragma once

#include "collision/interference/overlap.h"

namespace carom::inline interference {

/// The volume that lies in both parts, to within a few per cent. `place` is where they overlap most.
double shared_volume(const PreparedPart& a, const PreparedPart& b, const DeepestPoint& place);

/// The surface of that material, to draw: all of either part's surface that lies in the other.
TriangleMesh shared_surface(const PreparedPart& a, const PreparedPart& b, const DeepestPoint& place);

} // namespace carom::inline interference
