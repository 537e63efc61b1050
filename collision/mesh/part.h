#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <optional>
#include <string>

namespace carom::inline meshes {

/// One use of a subassembly.
struct Branch {
    std::string kind; ///< The subassembly's own name, which all its uses share.
    std::string name; ///< Unlike that of any other in the same assembly.

    bool operator==(const Branch&) const = default;
};

/// One rigid piece of an assembly, in its assembled position.
struct Part {
    std::string name;
    TriangleMesh mesh;
    std::optional<Vec3> colour;       ///< sRGB from 0 to 1, where the file gives one.
    std::vector<std::string> aliases; ///< Other names that find it: as numbered among its kind, and as an instance.
    /// How far its vertices may be off, by the numbers in its file. If unknown, single precision is assumed.
    std::optional<double> rounding;
    std::vector<Branch> branches; ///< The subassemblies that hold it, the outermost first.
};

} // namespace carom::inline meshes
