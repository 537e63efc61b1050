#pragma once

#include "collision/shapes/convex.h"
#include "collision/solid/arc.h"
#include "collision/solid/sphere_tree.h"

namespace carom::solids {

/// A solid that a moving ball sweeps out, such as a ring, a wire or a capsule, as a string of the balls inside it.
/// A few dozen of them tell where two such solids meet, far sooner than their hundreds of faces do.
struct Beads {
    struct Bead {
        Vec3 centre{0};
        double radius = 0;
        std::vector<std::uint32_t> neighbours;
        std::optional<Arc> arc; ///< Through its centre, if the surface about it is a Tube.
    };
    /// The circle of a solid that is a plain ring. Its beads are then evenly spaced, from the first axis to the second.
    struct Hoop {
        Vec3 centre{0};
        Mat3 axes{1}; ///< Two in its plane, and its normal.
        double radius = 0;
    };

    std::vector<Bead> beads;
    double pad = 0;  ///< The surface is within this of a bead's.
    SphereTree tree; ///< With a bead, padded, in each leaf.
    std::optional<Hoop> hoop;
};

/// Of a solid that has been recognised as a ring with this hull.
Beads ring_beads(const convex::Convex& hull);

/// Nothing unless the whole surface is of that kind. `tolerance` is that of the features' triangles.
std::optional<Beads> find_beads(const Implicit& implicit, const Features& features, double tolerance);

} // namespace carom::solids
