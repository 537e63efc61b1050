#pragma once

#include <carom/shape_table.h>

namespace carom {

/// Solids against spheres, boxes, planes, each other and rays.
void add_solid_tests(ShapeTable& table);

} // namespace carom
