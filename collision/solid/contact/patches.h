#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

/// Keeps the few touches that hold the shapes apart: of each patch with one normal, the deepest and the outermost.
/// The choice is the same from one call to the next while the shapes rest. `axes` are those of the smaller shape.
void reduce_to_patches(std::vector<Touch>& touches, double size, const Mat3& axes);

} // namespace carom::solids
