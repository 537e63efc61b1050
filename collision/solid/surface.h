#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <carom/shape.h>

namespace carom {

/// A shape's surface in its own frame, facing out, and closed if the shape has a volume. A round surface has its
/// vertices on the true one, 96 to a turn, so it encloses about 0.1% less. A compound's is its pieces' shells, which
/// may overlap. It is empty for a plane, and for a shape that the library does not define. It is made on each call.
TriangleMesh surface_mesh(const Shape& shape);

} // namespace carom
