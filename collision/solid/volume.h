#pragma once

#include "collision/solid/meshing/fitted_mesh.h"

#include <carom/shape.h>

#include <span>

namespace carom::solids {

/// Of a closed mesh. Given the true normals at its vertices, it is of the curved surface through them instead, with
/// an error of the fourth order in the length of the edges.
VolumeProperties volume_properties_of(const TriangleMesh& mesh, std::span<const VertexNormals> normals = {});

} // namespace carom::solids
