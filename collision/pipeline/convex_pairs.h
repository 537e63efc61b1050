#pragma once

#include <carom/shape_table.h>

namespace carom {

/// Enters every pair that has a cylinder, cone, capsule, hull or solid in it. Two shapes that are both described by
/// support functions take that path, whatever their kinds. Any other pair is tested as solids.
void add_convex_and_solid_pairs(ShapeTable& table);

/// Which tests a shape takes, the cheapest first.
enum class TestClass : std::uint8_t {
    primitive, ///< A ball, box or plane.
    convex,    ///< It has a support function.
    compound,  ///< Of pieces of those two classes.
    freeform
};

TestClass test_class(const Shape& shape);

/// Whether a shape is a ball, however it was given.
bool is_ball(const Shape& shape);

} // namespace carom
