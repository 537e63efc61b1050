#pragma once

#include "collision/mesh/triangle_mesh.h"

namespace carom::solids {

/// The connections of a closed two-manifold, and the two edits that keep it one.
/// Half-edge 3 t + k runs from corner k of triangle t to the next.
class HalfEdges {
public:
    using Index = std::uint32_t;
    static constexpr Index none = ~Index{0};

    /// Throws Error if some edge does not have one triangle on each side.
    explicit HalfEdges(const TriangleMesh& mesh);

    static Index next(Index edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }
    static Index previous(Index edge) { return edge % 3 == 0 ? edge + 2 : edge - 1; }
    Index count() const { return static_cast<Index>(from_.size()); }
    /// `none` once the edge's triangle is gone.
    Index from(Index edge) const { return from_[edge]; }
    Index to(Index edge) const { return from_[next(edge)]; }
    /// The third vertex of the edge's triangle.
    Index apex(Index edge) const { return from_[previous(edge)]; }
    Index twin(Index edge) const { return twin_[edge]; }
    bool has_vertex(Index vertex) const { return leaving_[vertex] != none; }

    /// Calls visit(edge) for each half-edge that leaves a vertex.
    template <class Visit>
    void around(Index vertex, const Visit& visit) const {
        const Index first = leaving_[vertex];
        Index edge = first;
        do {
            visit(edge);
            edge = twin_[previous(edge)];
        } while (edge != first);
    }

    bool can_collapse(Index edge) const;
    /// Merges the edge's first vertex into its second.
    void collapse(Index edge);
    bool can_flip(Index edge) const { return apex(edge) != apex(twin(edge)) && !joined(apex(edge), apex(twin(edge))); }
    /// Replaces the edge by the other diagonal of its two triangles.
    void flip(Index edge);

private:
    bool joined(Index a, Index b) const;
    void pair(Index a, Index b);

    std::vector<Index> from_, twin_, leaving_;
};

} // namespace carom::solids
