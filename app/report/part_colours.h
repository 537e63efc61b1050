#pragma once

#include "collision/mesh/part.h"
#include "render/picture/colour.h"

#include <span>

namespace carom::inline report {

/// Each part's own colour, or else one that its neighbours in the list do not have. A grey that most of the parts share
/// is the exporter's, and counts as none.
std::vector<Rgba> part_colours(std::span<const Part> parts);

} // namespace carom::inline report
