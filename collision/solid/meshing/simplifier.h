#pragma once

#include "collision/solid/meshing/creases.h"
#include "collision/solid/meshing/half_edges.h"

namespace carom::solids {

/// How closely a mesh must follow the surface.
struct Fidelity {
    double distance = 0; ///< m.
    double angle = 0;    ///< Between a triangle's normal and the surface's.
};

/// Makes ever coarser meshes of one surface. Vertices are removed but never moved, so they stay on it, and their
/// true normals tell how far each triangle strays.
class Simplifier {
public:
    /// Puts the corners in, and mends the folds and slivers that finding the creases left.
    Simplifier(CreasedMesh creased, double cell);

    void simplify(const Fidelity& fidelity, Progress& progress);
    FittedMesh mesh() const;

private:
    using Index = HalfEdges::Index;

    struct Fit {
        Vec3 normal{0};
        double sag = 0;   ///< m, between the triangle and the surface.
        double angle = 0; ///< The largest between its normal and the true ones.

        bool broken() const { return angle > 0.7; }
        double cost(const Fidelity& fidelity) const {
            return std::max(sag / fidelity.distance, angle / fidelity.angle);
        }
    };

    Fit fit(Index a, Index b, Index c) const;
    Fit fit(Index edge) const { return fit(edges_.from(edge), edges_.to(edge), edges_.apex(edge)); }
    int broken_around(Index vertex) const;
    void pin(const Corner& corner, double cell);
    void mend();
    bool mend(Index vertex);
    bool keeps_features(Index edge) const;
    bool keeps_fidelity(Index edge, const Fidelity& fidelity) const;
    bool remove(Index vertex, const Fidelity& fidelity);
    bool improve(Index edge, const Fidelity& fidelity);

    std::vector<Vec3> vertices_;
    std::vector<VertexNormals> normals_;
    HalfEdges edges_;
    std::vector<int> changed_in_; ///< The last pass that changed a triangle at each vertex.
    int pass_ = 0;
    std::vector<std::pair<double, Index>> choices_;
};

} // namespace carom::solids
