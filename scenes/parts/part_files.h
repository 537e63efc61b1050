#pragma once

#include "collision/mesh/part.h"
#include "collision/mesh/topology.h"

#include <carom/progress.h>

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace carom::inline parts {

/// Where a part came from, and what was wrong with it.
struct PartSource {
    std::string file;
    bool in_millimetres = false; ///< The file states a unit, and lengths were converted. Otherwise they are its own.
    bool closed = false;         ///< It bounds a volume.
    MeshDefects defects;
    std::optional<std::size_t> duplicate_of; ///< An earlier part with the same shape in the same place.
    std::string full_name;                   ///< As the file has it, where it says more than what kind of part this is.
    std::string instance;    ///< The names of the instances down to it in an assembly, such as "front/left".
    std::size_t product = 0; ///< The bodies of one use of a STEP product share a number above zero, within their file.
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

/// Finds parts by their names or, where none has that name, by their aliases.
class PartIndex {
public:
    explicit PartIndex(std::span<const Part> parts);
    std::optional<std::size_t> find(std::string_view name) const;

private:
    std::map<std::string, std::size_t, std::less<>> indices_;
};

/// All the parts as a single mesh.
TriangleMesh merged_mesh(const LoadedParts& loaded);
/// The same for one file.
TriangleMesh load_mesh(const std::string& path);

/// Whether the name ends as a part file's does, in any letter case.
bool is_part_file(const std::string& path);

/// All those endings, in lower case and with their dots.
std::vector<std::string> part_file_extensions();
/// The axis that is usually up in a file of this kind: z in CAD formats, and y in the others.
Vec3 usual_up_axis(const std::string& path);

} // namespace carom::inline parts
