#pragma once

#include <carom/shape_table.h>

namespace carom {

/// Solids against spheres, boxes, planes, each other and rays.
void add_solid_pairs(ShapeTable& table);

/// Whether a shape is one of the library's own, and known to be convex.
bool is_convex(const Shape& shape);

} // namespace carom
