#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <optional>
#include <string>

namespace carom {

/// One rigid piece of an assembly, in its assembled position.
struct Part {
    std::string name;
    TriangleMesh mesh;
    std::optional<Vec3> colour; ///< sRGB from 0 to 1, where the file gives one.
};

} // namespace carom
