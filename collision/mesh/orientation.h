#pragma once

#include "collision/mesh/edge_table.h"

namespace carom::inline meshes {

/// The last stage of repair(): turns triangles to agree with their neighbours and to face out of the material.
/// Gives how many it turned. `edges` describes the mesh as it comes in.
std::size_t orient_outwards(TriangleMesh& mesh, const EdgeTable& edges);

} // namespace carom::inline meshes
