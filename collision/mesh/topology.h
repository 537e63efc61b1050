#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <cstddef>

namespace carom::inline meshes {

/// What repair() found. All zero for a clean, closed mesh.
struct MeshDefects {
    std::size_t degenerate_triangles = 0; ///< With a repeated corner; removed.
    std::size_t duplicate_triangles = 0;  ///< Copies of another; removed.
    std::size_t flipped_triangles = 0;    ///< Facing inwards, or against their neighbours; turned round.
    std::size_t open_edges = 0;           ///< On the rim of a hole; left as they are.
    std::size_t non_manifold_edges = 0;   ///< Shared by more than two triangles; left as they are.

    bool operator==(const MeshDefects&) const = default;
};

/// Merges vertices that lie within `tolerance` of one another, and drops those that no triangle uses. The rest keep
/// their positions. A point cloud is left alone.
void weld(TriangleMesh& mesh, double tolerance = 0);

/// Whether a welded mesh bounds a volume: it has triangles, and each edge is used as often one way as the other.
bool is_closed(const TriangleMesh& mesh);

/// The volume that a closed mesh bounds; negative if it is inside out.
double signed_volume(const TriangleMesh& mesh);

/// Makes any triangles fit for use: welds them, closing cracks as fine as rounding, removes degenerate and duplicate
/// ones, and turns each connected piece to face outwards. Cavities are kept, facing into their hollow.
/// An open sheet keeps the side that most of it had. Slivers of no area stay, since they hold the surface closed.
MeshDefects repair(TriangleMesh& mesh);

} // namespace carom::inline meshes
