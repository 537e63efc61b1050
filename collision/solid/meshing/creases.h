#pragma once

#include "collision/solid/meshing/fitted_mesh.h"
#include "collision/solid/meshing/marching.h"

namespace carom::solids {

/// Where three or more faces meet, or a tip.
struct Corner {
    Vec3 position{0};
    std::uint32_t near = 0; ///< A vertex of the mesh that cuts the corner off.
};

struct CreasedMesh {
    FittedMesh fitted;
    std::vector<Corner> corners; ///< Found, but not yet in the mesh.
};

/// Splits the edges that cut across a crease at that crease, and those that span a tight curve at their middle.
/// `cell` is the spacing of the contour's points.
CreasedMesh restore_creases(const Implicit& implicit, Contour contour, double cell, Progress& progress);

} // namespace carom::solids
