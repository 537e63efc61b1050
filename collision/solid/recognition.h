#pragma once

#include "collision/shapes/convex.h"
#include "collision/solid/meshing/fitted_mesh.h"
#include "collision/solid/meshing/implicit.h"

// Tells whether a formula or a mesh is one of the shapes that a support function describes exactly. It goes by the
// surface alone, so the text, the place and the angle do not matter.

namespace carom::solids {

struct Form {
    convex::Convex convex;
    /// The solid is a ring, and `convex` is its hull: a disc, rounded by the ring's thickness.
    bool ring = false;
};

/// A ball, capsule, cylinder, cone, frustum or ring, if the formula is one to a millionth of its size.
std::optional<Form> turned_form(const Implicit& implicit, const FittedMesh& surface, const VolumeProperties& volume);

/// The hull of `corners`, if the formula is that.
std::optional<Form> faceted_form(const Implicit& implicit, const TriangleMesh& surface, std::span<const Vec3> corners,
                                 const VolumeProperties& volume);

/// The hull of a mesh that has no concave edge, if it encloses as much as the mesh does.
std::optional<Form> faceted_form(const TriangleMesh& mesh, const VolumeProperties& volume);

} // namespace carom::solids
