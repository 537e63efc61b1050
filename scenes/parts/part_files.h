#pragma once

#include "collision/base/progress.h"
#include "collision/mesh/part.h"
#include "collision/mesh/topology.h"

#include <string>
#include <string_view>
#include <vector>

namespace carom {

/// Where a part came from, and what was wrong with it.
struct PartSource {
    std::string file;
    bool in_millimetres = false; ///< The file states a unit, and lengths were converted. Otherwise they are its own.
    bool closed = false;         ///< It bounds a volume.
    MeshDefects defects;
    std::optional<std::size_t> duplicate_of; ///< An earlier part with the same shape in the same place.
};

/// How many triangles the file gave a part, with those that repair removed.
inline std::size_t triangles_read(const Part& part, const PartSource& source) {
    return part.mesh.triangles.size() + source.defects.degenerate_triangles + source.defects.duplicate_triangles;
}

struct LoadedParts {
    /// Welded and facing outwards, with names that are unique and printable. Never empty.
    /// A point cloud is a part with no triangles.
    std::vector<Part> parts;
    std::vector<PartSource> sources;   ///< One for each part.
    std::vector<std::string> warnings; ///< For the user, as they stand.

    /// "mm" if every file states a unit, and otherwise empty.
    std::string_view unit() const;
};

struct PartOptions {
    /// Curved STEP faces are meshed to well within this distance, in millimetres. Zero chooses by the model's size.
    double tolerance = 0;
    /// Whether to warn when the parts seem not to be in their assembled positions.
    bool assembled = true;
};

/// Reads part files, and the part files directly in any folders among `paths`, in order of name.
/// Throws Error, naming the file, if any of them cannot be read in full, or if there are no parts.
LoadedParts load_parts(const std::vector<std::string>& paths, const PartOptions& options = {},
                       Progress* progress = nullptr);

/// All the parts of one file as a single mesh.
TriangleMesh load_mesh(const std::string& path);

/// Whether the name ends as a part file's does, in any letter case.
bool is_part_file(const std::string& path);

/// The content of a binary STL file, for write_file.
std::string to_stl(const TriangleMesh& mesh);

} // namespace carom
