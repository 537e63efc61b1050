#pragma once

#include "render/view/draw_list.h"

#include <carom/shape.h>

namespace carom::inline app {

/// Draws nothing for a shape that the library does not define.
void add_shape(DrawList& list, const ShapePtr& shape, const Pose& pose, Rgba colour, Outline outline = Outline::none,
               bool exact_formula = false);

} // namespace carom::inline app
