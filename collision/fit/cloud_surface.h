#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <carom/progress.h>

#include <span>

namespace carom::inline fit {

/// Triangles laid over a point cloud. They are wound alike and leave no gaps, but may overlap.
struct CloudSurface {
    TriangleMesh mesh;
    std::vector<bool> on_border; ///< For each vertex: its neighbours do not go all the way round it.
    double noise = 0;            ///< The scatter that was smoothed away; zero for a clean scan.
    std::size_t strays = 0;      ///< Points that lay far from all others and were dropped.
};

/// Joins each point to its Delaunay neighbours in its own tangent plane. The points need no normals and may be noisy
/// or unevenly spread. The mesh has no triangles if they do not lie on a surface.
CloudSurface surface_of_cloud(std::span<const Vec3> points, Progress& progress);

} // namespace carom::inline fit
