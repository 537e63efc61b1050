#pragma once

#include "collision/mesh/triangle_tree.h"

namespace carom {

/// What the interference tests need of a mesh, whatever the direction. The mesh must outlive it.
struct PreparedPart {
    const TriangleMesh* mesh = nullptr;
    TriangleTree tree;
    /// Every shell is closed and faces outwards, so normals can be trusted. Any other mesh is taken as loose triangles,
    /// which is slower and gives the same entries.
    bool solid = false;

    PreparedPart() = default;
    explicit PreparedPart(const TriangleMesh& source);
};

} // namespace carom
