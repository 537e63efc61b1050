#pragma once

#include "collision/shapes/convex.h"

namespace carom::convex {

/// What support points alone tell of the separation of two cores, which is negative where they overlap.
struct Estimate {
    Vec3 normal{0, 1, 0};   ///< From the first core to the second.
    double gap = -infinity; ///< Along that normal. The separation is no less...
    double most = infinity; ///< ...and no more than this.
    Vec3 point{0};          ///< On the first core.
};

/// Narrows the separation down to `tolerance`, or until it is known to be over `limit`, starting along the unit vector
/// `start`. Apart, this is Gilbert, Johnson and Keerthi's method, and in overlap the expanding polytope.
Estimate estimate_separation(const Core& a, const Core& b, const Vec3& start, double limit, double tolerance);

} // namespace carom::convex
