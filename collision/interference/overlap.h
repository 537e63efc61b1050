#pragma once

#include "collision/interference/analysis.h"
#include "collision/interference/prepared_part.h"

namespace carom {

/// How far a point lies below the part's surface; negative outside it. The part has triangles.
double depth_in(const PreparedPart& part, const Vec3& point);

/// The depth and place of the overlap between two of the parts, if it is deeper than the tolerance.
/// The depth is that of a real point, and no point of either surface is more than 3% deeper.
std::optional<Overlap> find_overlap(std::span<const PreparedPart> parts, int first, int second, double tolerance);

} // namespace carom
