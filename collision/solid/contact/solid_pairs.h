#pragma once

#include <carom/shape_table.h>

namespace carom {

/// Solids against spheres, boxes, planes, each other and rays.
void add_solid_pairs(ShapeTable& table);

/// Whether a shape is a convex solid, or a ball, box or plane.
bool is_convex(const Shape& shape);

} // namespace carom
