#pragma once

#include <carom/math.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace carom::inline fit {

/// A vertex of a Voronoi diagram: the centre of the empty sphere through four sites.
struct VoronoiVertex {
    Vec3 point{0};
    std::array<std::uint32_t, 4> sites{};
};

/// From Qhull's Delaunay triangulation. The sites, of about unit size, may be cospherical: they are joggled a little,
/// and alike on every run. Throws Error if Qhull fails.
std::vector<VoronoiVertex> voronoi_vertices(std::span<const Vec3> sites);

} // namespace carom::inline fit
