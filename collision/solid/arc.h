#pragma once

#include <carom/math.h>

namespace carom::solids {

/// A circle or a straight line, by its shape at one of its points.
struct Arc {
    Vec3 position{0};
    Vec3 tangent{0};
    Vec3 bend{0}; ///< Towards the centre, and as long as the curvature.

    /// At `middle`, of the circle through three points.
    static Arc through(const Vec3& before, const Vec3& middle, const Vec3& after) {
        // Inversion about `middle` turns the circle into a line parallel to its tangent, at half the curvature.
        const Vec3 p = (before - middle) / length_squared(before - middle);
        const Vec3 q = (after - middle) / length_squared(after - middle), along = normalize(q - p);
        return {middle, along, 2.0 * (q - dot(q, along) * along)};
    }

    /// The same circle, about `way` further on. The rational form is exact, and needs no sine.
    Arc advanced(double way) const {
        const double square = length_squared(bend), q = 0.25 * square * way * way, scale = 1 / (1 + q);
        return {position + scale * way * (tangent + 0.5 * way * bend), scale * ((1 - q) * tangent + way * bend),
                scale * ((1 - q) * bend - square * way * tangent)};
    }
};

/// A stretch of a surface that keeps one distance from an arc.
struct Tube {
    /// In radii, either way from the arc's point.
    static constexpr double extent = 1.5;

    Arc arc;
    double radius = 0;
};

} // namespace carom::solids
