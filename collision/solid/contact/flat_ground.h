#pragma once

#include <carom/shape_table.h>

namespace carom {

/// A plane in the world, through `point`.
struct FlatGround {
    Vec3 point, normal;
};

/// The plane that a mesh is to a smaller body, if all of it within `margin` of that body's reach is flat. An open mesh
/// then faces the body's centre, and so holds the thinnest body from one side only.
std::optional<FlatGround> flat_ground(const Placed& body, const Placed& mesh, double margin);

} // namespace carom
