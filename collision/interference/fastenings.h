#pragma once

#include "collision/interference/analysis.h"
#include "collision/interference/prepared_part.h"

namespace carom {

/// The line along which two parts come apart with the least material in the way.
Vec3 find_fastening_axis(const PreparedPart& first, const PreparedPart& second, double tolerance);

/// Whether a fastening lets the first part leave the second along `axis`, and against it. A way in which more than the
/// fit itself stands, such as a bolt's head, stays blocked. At least one way is always open.
std::array<bool, 2> ways_out(const PreparedPart& first, const PreparedPart& second, const Vec3& axis, double tolerance);

/// Whether two parts that block each other every way look screwed or pressed together.
std::optional<Fastening> suggest_fastening(std::span<const PreparedPart> parts, int first, int second,
                                           const std::optional<Overlap>& overlap, double tolerance);

} // namespace carom
