#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <span>

namespace carom {

/// Adds a polygon of n >= 3 of the mesh's vertices as n - 2 triangles of the same winding. It may be concave, a little
/// warped, and have holes that a doubled edge joins to its outline.
void add_polygon(TriangleMesh& mesh, std::span<const std::uint32_t> corners);

} // namespace carom
