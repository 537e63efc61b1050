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

/// Whether any of the units can leave the rest along this line. It tests no more pairs than it must.
/// exception(moving, fixed) says whether a pair collides, where that is not for the rigid test to say.
bool can_split(std::span<const Unit> units, const std::function<std::optional<bool>(int, int)>& exception,
               std::span<const PreparedPart> parts, const Vec3& direction, double tolerance, Progress& progress);

} // namespace carom::inline interference
