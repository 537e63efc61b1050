#pragma once

#include <carom/math.h>
#include <carom/progress.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom {
namespace library {
struct Access;
}
inline namespace parts {
struct LoadedParts;
}

/// One rigid piece, in its assembled position. make_mesh_solid turns it into a body's shape.
struct PartMesh {
    std::string name; ///< Unlike any other's that was read with it.
    std::string file;
    std::vector<Vec3> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles; ///< Facing outwards. A point cloud has none.
    std::optional<double> volume;                        ///< If it is closed.
    std::optional<Vec3> colour;                          ///< sRGB from 0 to 1, where the file gives one.
    std::string defects;                                 ///< In words; empty for a sound part.
};

/// What part files hold. It never changes, so copies are cheap and any thread may use it.
class CAROM_API PartSet {
public:
    /// Reads STL, OBJ, PLY, XYZ, 3MF, glTF and STEP files, and folders of them. Curved STEP faces are meshed to well
    /// within `tolerance` (mm), or else by the model's size. Throws Error, naming the file.
    explicit PartSet(const std::vector<std::string>& paths, std::optional<double> tolerance = {},
                     Progress* progress = nullptr);

    std::size_t size() const;
    const std::string& name(std::size_t index) const;
    /// A copy.
    PartMesh part(std::size_t index) const;
    /// The one part that a name, a number from 0, a path or a wildcard means. Throws Error with the nearest name.
    int find(const std::string& name) const;
    /// "mm" if every file states a unit. Otherwise it is empty, and lengths are the files' own.
    std::string unit() const;
    std::span<const std::string> warnings() const;

private:
    friend class AssemblyCheck;
    friend struct library::Access;
    explicit PartSet(std::shared_ptr<const LoadedParts> loaded);
    std::shared_ptr<const LoadedParts> loaded_;
};

} // namespace carom
