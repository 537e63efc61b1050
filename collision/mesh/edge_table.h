#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <numeric>
#include <span>

namespace carom {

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

/// Triangles gathered into pieces, each named by its first triangle.
class TrianglePieces {
public:
    explicit TrianglePieces(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

    std::uint32_t find(std::uint32_t triangle) {
        while (parent_[triangle] != triangle)
            triangle = parent_[triangle] = parent_[parent_[triangle]];
        return triangle;
    }
    void join(std::uint32_t a, std::uint32_t b) {
        a = find(a);
        b = find(b);
        parent_[std::max(a, b)] = std::min(a, b);
    }

private:
    std::vector<std::uint32_t> parent_;
};

} // namespace carom
