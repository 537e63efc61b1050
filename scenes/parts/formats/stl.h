#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <string>

namespace carom::inline parts {

/// The content of a binary STL file, for write_file.
std::string to_stl(const TriangleMesh& mesh);

} // namespace carom::inline parts
