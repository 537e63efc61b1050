#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <optional>

namespace carom::inline fit {

/// For a closed, outward-facing mesh that is a thin wall round a hollow, such as a cup: the side of the wall that lines
/// the hollow. Nothing for a mesh that is itself the outline of the hollow.
std::optional<TriangleMesh> lining_of(const TriangleMesh& solid);

/// Turns each connected piece, which must be wound alike throughout, to face away from the space that the mesh
/// encloses: the side from which fewer rays escape. Returns the typical width of that space.
double face_away_from_cavity(TriangleMesh& mesh);

/// `count` points spread evenly by area, each with the triangle it lies on.
std::vector<std::pair<Vec3, std::uint32_t>> surface_samples(const TriangleMesh& mesh, std::size_t count);

double surface_area(const TriangleMesh& mesh);

} // namespace carom::inline fit
