#pragma once

#include "collision/planning/pair_book.h"

namespace carom::planning {

/// The lines along which a tangle's pieces are likely to slide: those of the pivots, then three that are square to each
/// other, then those of further faces and bores. `thorough` takes the unlikely ones too.
std::vector<Vec3> slide_lines(const Tangle& tangle, std::span<const Pivot> pivots, bool thorough);

/// Where a face that is square to a motion stands along it: a distance for a slide, and an arc for a turn. Another way
/// can open only as a face of one piece comes level with a face of another.
struct Level {
    double at = 0;
    double area = 0;
    bool forwards = true; ///< Which way it faces.
};

/// The levels with the most area. `thorough` counts the crests of round faces too.
std::vector<Level> levels_of(const Placed& placed, const PathLeg& motion, double tolerance, bool thorough);

/// How far a piece has gone along a slide or round a turn, in the same measure.
double progress_along(const PathLeg& motion, const Pose& from, const Pose& to);

} // namespace carom::planning
