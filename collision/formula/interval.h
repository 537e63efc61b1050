#pragma once

#include "collision/formula/tape.h"

#include <carom/math.h>

namespace carom::inline formulas {

/// Bounds on the values that `evaluate` gives over a box. If they are all NaN, low is above high.
struct Interval {
    double low;
    double high;
    bool undefined; ///< Some may be NaN.

    bool all_outside() const { return low > 0; }
    bool all_inside() const { return high <= 0 && !undefined; }
};

Interval evaluate_interval(const Tape& tape, const Aabb& box);

/// A tape that gives the same values within `box`, without the branches of min and max that cannot win there.
Tape specialised(const Tape& tape, const Aabb& box);

} // namespace carom::inline formulas
