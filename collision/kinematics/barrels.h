#pragma once

#include "collision/mesh/signed_surface.h"

namespace carom::kinematics {

/// A shaft or a bore that goes at least most of half way round.
struct Barrel {
    Ray axis; ///< From one end.
    double radius = 0, length = 0;
    double error = 0; ///< Of the radius and of the axis's place.
    bool hollow = false;
    double wrap = 0; ///< The angle that it covers, on average along its length.
};

struct Barrels {
    std::vector<Barrel> found;
    std::vector<bool> curved; ///< Which triangles lie on a cylinder, however little of one.

    /// `rounding` is the error of the vertices.
    Barrels(const SignedSurface& surface, double rounding);
};

} // namespace carom::kinematics
