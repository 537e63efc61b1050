#pragma once

#include "collision/shapes/footprint.h"

namespace carom::convex {

/// Two cores as seen along a direction.
struct Facing {
    Facing() = default;
    Facing(const Core& first, const Core& second, const Vec3& direction)
        : normal(direction), a(first, direction), b(second, -direction), gap(dot(b.point - a.point, direction)),
          point(a.point) {}

    Vec3 normal; ///< From the first core to the second.
    Corner a, b;
    double gap;
    Vec3 point; ///< On the first core.
};

/// Finds the direction along which two cores are farthest apart or overlap least, and where they are nearest. Returns
/// false if their gap is over `limit`. Tolerances are shares of `size`. `hint` is zero, or a unit vector to start from.
bool find_separation(const Core& a, const Core& b, double limit, double size, const Vec3& hint, Facing& result);

} // namespace carom::convex
