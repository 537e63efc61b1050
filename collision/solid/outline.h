#pragma once

#include "collision/solid/lanes.h"

#include <carom/math.h>

#include <vector>

namespace carom::solids {

/// Points of a surface whose convex hull is nearly the solid's.
class Outline {
public:
    Outline() = default;
    explicit Outline(std::vector<Vec3> points);

    const std::vector<Vec3>& points() const { return points_; }
    /// The first of the points that are farthest along `direction`.
    const Vec3& farthest(const Vec3& direction) const;

private:
    std::vector<Vec3> points_;
    std::vector<LaneVector> fours_; ///< The same from the first, in single precision, if there are many.
    float rounding_ = 0;
};

} // namespace carom::solids
