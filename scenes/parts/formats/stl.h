#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <string>

namespace carom {

/// The content of a binary STL file, for write_file.
std::string to_stl(const TriangleMesh& mesh);

} // namespace carom
