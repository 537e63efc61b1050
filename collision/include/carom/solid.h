#pragma once

#include <carom/shape.h>

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

/// Values for a formula's parameters, by name.
using ParameterValues = std::map<std::string, double>;

/// The points within `bounds` where `formula` is zero or less. Baking takes a moment: let bodies share the result.
/// Throws Error if the text is wrong, or if the solid is empty or too thin to resolve.
CAROM_API ShapePtr make_formula_solid(std::string_view formula, const Aabb& bounds,
                                      const ParameterValues& parameters = {});

/// What indexed triangles enclose. An open mesh has no volume and collides on both sides.
/// Throws Error if there are no triangles, an index is out of range or a vertex is not finite.
CAROM_API ShapePtr make_mesh_solid(std::vector<Vec3> vertices, std::vector<std::array<std::uint32_t, 3>> triangles);

} // namespace carom
