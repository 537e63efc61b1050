#pragma once

#include "collision/interference/blocking_graph.h"
#include "collision/interference/camera.h"
#include "collision/interference/prepared_part.h"

namespace carom::inline interference {

/// Fills the entries among `members`, along the matrix's direction, by the definitions. With a camera, which holds the
/// meshes of all the parts, depth images come first. Returns the number of entries that they settled.
std::size_t fill_exact_matrix(InterferenceMatrix& matrix, std::span<const PreparedPart> parts,
                              std::span<const int> members, double tolerance, InterferenceCamera* camera,
                              Progress& progress);

/// Whether some of the units can leave the rest, one way or the other along `direction`. It tests only the pairs that
/// it must, and so costs far less than a matrix. The `held` pairs, each in rising order, block each other.
bool can_split(std::span<const Unit> units, std::span<const std::pair<int, int>> held,
               std::span<const PreparedPart> parts, const Vec3& direction, double tolerance, Progress& progress);

} // namespace carom::inline interference
