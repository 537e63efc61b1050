#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <glm/ext/vector_double2.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace carom::inline meshes {

/// Twice the area of the triangle that two vectors span; positive if `b` lies anticlockwise of `a`.
inline double cross2(const glm::dvec2& a, const glm::dvec2& b) {
    return a.x * b.y - a.y * b.x;
}

/// Positive for an anticlockwise polygon.
double signed_area(std::span<const glm::dvec2> polygon);

/// Covers a simple polygon, less its holes, with triangles wound as the outline is. Corners are numbered through the
/// outline and then through each hole. Time grows as the square of their number. A polygon that crosses itself gets
/// as many triangles as a simple one, but they may overlap.
std::vector<std::array<std::uint32_t, 3>> triangulate(std::span<const glm::dvec2> outline,
                                                      std::span<const std::vector<glm::dvec2>> holes = {});

/// Adds a polygon of n >= 3 of the mesh's vertices as n - 2 triangles of the same winding. It may be concave, a little
/// warped, and have holes that a doubled edge joins to its outline.
void add_polygon(TriangleMesh& mesh, std::span<const std::uint32_t> corners);

} // namespace carom::inline meshes
