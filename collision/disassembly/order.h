#pragma once

#include "collision/disassembly/workpiece.h"
#include "collision/interference/path_finder.h"

#include <functional>

namespace carom::inline interference {

/// Asked when some units are stuck. Returns whether it added matrices to the analysis along which they can be split.
using DirectionFinder = std::function<bool(std::span<const Unit>)>;

/// Fills in the base, the sequence, the stuck groups and the cramped heads. `analysis` is the one that the facts have.
/// `paths` may be null.
void plan_disassembly(AssemblyAnalysis& analysis, const OrderFacts& facts, const DirectionFinder& find_direction,
                      PathFinder* paths, Progress& progress);

} // namespace carom::inline interference
