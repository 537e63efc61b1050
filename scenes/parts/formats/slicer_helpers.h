#pragma once

#include "scenes/parts/formats/zip_archive.h"

#include <map>
#include <set>

namespace carom::inline parts {

/// The volumes in a slicer's 3MF project that are no material: modifiers, and enforcers and blockers of supports.
/// The model holds them as ordinary triangles, and only the slicer's own settings tell them apart.
class SlicerHelpers {
public:
    /// Fails if a volume is to be cut out of a part, since the triangles are then not the part's shape.
    SlicerHelpers(ZipArchive& archive, const PartInput& input);

    bool has_component(const std::string& object, const std::string& component) const {
        return components_.contains({object, component});
    }
    void remove_from(TriangleMesh& mesh, const std::string& object) const;

private:
    std::set<std::pair<std::string, std::string>> components_;
    std::multimap<std::string, std::pair<std::size_t, std::size_t>> ranges_; ///< The first and last triangles.
};

} // namespace carom::inline parts
