#pragma once

#include "collision/solid/beads.h"
#include "collision/solid/outline.h"

namespace carom::solids {

/// What the exact tests know of a solid or a box, in its own frame.
struct Model {
    struct Depth {
        double distance = 0; ///< From the surface; negative inside.
        Vec3 outward{0};     ///< The way it grows.
    };

    Model() = default;
    Model(const Model&) = delete;
    Model& operator=(const Model&) = delete;
    virtual ~Model() = default;

    virtual bool contains(const Vec3& point) const = 0;
    /// Much slower than the search of the sphere tree: it is for points that may be inside.
    virtual Depth depth(const Vec3& point) const = 0;
    /// The same from the triangles that are drawn, if the surface is not those.
    virtual Depth rough_depth(const Vec3& point) const { return depth(point); }

    Features features;
    SphereTree tree;
    std::optional<Implicit> implicit;
    std::optional<Beads> beads;
    Outline outline;
    std::optional<Vec3> core; ///< A point well inside, if there is an inside.
    Vec3 centre{0};
    double reach = 0; ///< From the centre.
    double half_thickness = 0;
    double tolerance = 0; ///< How far the faces' triangles may be from the surface.
    bool convex = false;  ///< To within that.
};

} // namespace carom::solids
