#pragma once

#include "collision/mesh/triangle_tree.h"

#include <functional>
#include <memory>

namespace carom::inline interference {

/// What the interference tests need of a mesh, whatever the direction. The mesh must outlive it.
struct PreparedPart {
    const TriangleMesh* mesh = nullptr;
    TriangleTree tree;
    /// Every shell is closed and faces outwards, so normals can be trusted. Any other mesh is taken as loose triangles,
    /// which is slower and gives the same entries.
    bool solid = false;
    std::vector<std::uint32_t> shells;            ///< A vertex of each.
    std::unique_ptr<const TriangleMesh> own_mesh; ///< Only a reshaped part has one.

    PreparedPart() = default;
    explicit PreparedPart(const TriangleMesh& source);

    /// The same triangles on vertices that have moved a little.
    PreparedPart reshaped(std::vector<Vec3> vertices) const;
    /// With each triangle moved into the material by at least depth(triangle, unit normal).
    PreparedPart inset(const std::function<double(std::size_t, const Vec3&)>& depth) const;
};

} // namespace carom::inline interference
