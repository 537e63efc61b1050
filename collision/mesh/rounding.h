#pragma once

#include "collision/mesh/triangle_mesh.h"

namespace carom::inline meshes {

/// The errors, as shares of the distance from the origin, of numbers that were stored in single precision, and of
/// those that were also worked out in it.
inline constexpr double single_rounding = 1.2e-7, single_arithmetic = 5e-7;

/// How far the vertices may lie from their true places, by the digits that their numbers have, or by single precision
/// if they may have been floats. The vertices must be just as their file gave them. Text that keeps trailing zeros
/// shows more than the values do: `last_place` is then the place value of the last digit of its largest number.
double rounding_of(const TriangleMesh& mesh, double last_place = infinity);

/// The distance from the origin to the farthest corner of a box.
inline double farthest_corner(const Aabb& box) {
    return length(glm::max(-box.min, box.max));
}

} // namespace carom::inline meshes
