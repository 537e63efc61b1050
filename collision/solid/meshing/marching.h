#pragma once

#include "collision/solid/meshing/sampling.h"

namespace carom::solids {

/// A closed two-manifold whose vertices lie on the surface. It cuts across sharp edges.
struct Contour {
    std::vector<SurfacePoint> points;
    std::vector<std::array<std::uint32_t, 3>> triangles;
};

/// Marching cubes, with the loops of each cell traced from its faces, and the formula asked about ambiguous ones.
Contour march(const Implicit& implicit, const Sampling& sampling, Progress& progress);

} // namespace carom::solids
