#include "collision/solid/meshing/half_edges.h"

#include <carom/error.h>

namespace carom::solids {

HalfEdges::HalfEdges(const TriangleMesh& mesh) : leaving_(mesh.vertices.size(), none) {
    for (const auto& triangle : mesh.triangles)
        from_.insert(from_.end(), triangle.begin(), triangle.end());
    std::vector<Index> next_leaving(count());
    for (Index edge = 0; edge < count(); ++edge) {
        next_leaving[edge] = leaving_[from(edge)];
        leaving_[from(edge)] = edge;
    }
    twin_.resize(count());
    for (Index edge = 0; edge < count(); ++edge) {
        Index back = leaving_[to(edge)];
        while (back != none && to(back) != from(edge))
            back = next_leaving[back];
        if (back == none || (back < edge && twin_[back] != edge))
            throw Error("the formula's surface does not close: its sign is lost in rounding");
        twin_[edge] = back;
    }
}

bool HalfEdges::joined(Index a, Index b) const {
    bool found = false;
    around(a, [&](Index edge) { found = found || to(edge) == b; });
    return found;
}

bool HalfEdges::can_collapse(Index edge) const {
    // The ends may share only the two neighbours across the edge, and a tetrahedron is as small as a piece gets.
    int neighbours = 0;
    bool pinches = false;
    around(from(edge), [&](Index spoke) {
        ++neighbours;
        if (spoke != edge && to(spoke) != apex(edge) && to(spoke) != apex(twin(edge)))
            pinches = pinches || joined(to(spoke), to(edge));
    });
    if (neighbours == 3)
        around(to(edge), [&](Index) { ++neighbours; });
    else
        neighbours = 0;
    return !pinches && neighbours != 6;
}

void HalfEdges::pair(Index a, Index b) {
    twin_[a] = b;
    twin_[b] = a;
}

void HalfEdges::collapse(Index edge) {
    const Index gone = from(edge), kept = to(edge);
    around(gone, [&](Index spoke) { from_[spoke] = kept; });
    for (const Index side : {edge, twin(edge)}) {
        const Index outer = twin(next(side)), inner = twin(previous(side));
        pair(outer, inner);
        leaving_[from(outer)] = outer;
        leaving_[kept] = inner;
        from_[side] = from_[next(side)] = from_[previous(side)] = none;
    }
    leaving_[gone] = none;
}

void HalfEdges::flip(Index edge) {
    // Triangles (a, b, c) and (b, a, d) become (d, b, c) and (c, a, d).
    const Index other = twin(edge), a = from(edge), b = to(edge), c = apex(edge), d = apex(other);
    const Index beyond_ca = twin(previous(edge)), beyond_db = twin(previous(other));
    from_[edge] = d;
    from_[other] = c;
    pair(edge, beyond_db);
    pair(other, beyond_ca);
    pair(previous(edge), previous(other));
    leaving_[a] = next(other);
    leaving_[b] = next(edge);
    leaving_[c] = other;
    leaving_[d] = edge;
}

} // namespace carom::solids
