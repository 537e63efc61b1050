#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <cstddef>

namespace carom::solids {

/// Covers every hole of a welded, consistently wound mesh, and returns how many there were. If together they are not
/// small beside its surface, as the mouth of a bowl is not, it returns zero and leaves the mesh as it is.
std::size_t fill_small_holes(TriangleMesh& mesh);

} // namespace carom::solids
