#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <span>

namespace carom::inline meshes {

/// One triangle's use of an edge.
struct EdgeUse {
    std::uint32_t low, high; ///< The edge's vertices.
    std::uint32_t apex;      ///< The triangle's other vertex.
    std::uint32_t triangle : 31;
    std::uint32_t rising : 1; ///< The triangle runs from low to high.
};

/// The triangles round each edge of a welded mesh.
class EdgeTable {
public:
    explicit EdgeTable(const TriangleMesh& mesh);

    /// Calls visit(uses) for each edge. The uses are ordered by apex, so copies of a triangle are side by side.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (std::size_t begin = 0, end = 0; begin < uses_.size(); begin = end) {
            while (end < uses_.size() && uses_[end].low == uses_[begin].low && uses_[end].high == uses_[begin].high)
                ++end;
            visit(std::span{uses_}.subspan(begin, end - begin));
        }
    }

private:
    std::vector<EdgeUse> uses_;
};

} // namespace carom::inline meshes
