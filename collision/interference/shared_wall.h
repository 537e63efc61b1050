#pragma once

#include "collision/interference/overlap.h"

namespace carom::inline interference {

/// Material that both parts have behind faces that lie flush, and its thickness. There no triangles cross, and a thin
/// wall holds no deep point. Every way, the material must be thicker than `least` or be all that either part has.
std::optional<DeepestPoint> find_shared_wall(const PreparedPart& a, const PreparedPart& b, double least);

} // namespace carom::inline interference
