#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

inline constexpr std::size_t most_points = 16; ///< Of one pair.

/// Keeps the few contacts that hold the shapes apart: of each manifold with one normal, the deepest and the outermost.
/// The choice is the same from one call to the next while the shapes rest. `axes` are those of the smaller shape.
void reduce_to_manifolds(std::vector<ContactPoint>& contacts, double size, const Mat3& axes);

} // namespace carom::solids
