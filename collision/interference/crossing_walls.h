#pragma once

#include "collision/interference/overlap.h"
#include "collision/interference/swept_part.h"

/// Walls that are too thin to hold a deep point. These tests follow the surfaces on from where they meet, so it does
/// not matter how they are cut into triangles.
namespace carom::inline interference {

/// Whether a wall of one part runs edge on through a wall of the other as it slides from `shift`, each standing out by
/// more than `depth` on both sides of the other.
bool walls_will_cross(const SweptPart& moving, const SweptPart& fixed, double depth, const Vec3& shift);

/// A place where two walls do so where they stand.
std::optional<DeepestPoint> find_crossed_walls(const PreparedPart& a, const PreparedPart& b, double depth);

/// A place where surfaces with nothing behind them lie within `gap` of each other, over a patch `width` across.
std::optional<DeepestPoint> find_shared_sheet(const PreparedPart& a, const PreparedPart& b, double gap, double width);

} // namespace carom::inline interference
