#pragma once

#include "collision/interference/blocking_graph.h"

#include <functional>

namespace carom::inline interference {

/// Asked when some units are stuck. Returns whether it added matrices to the analysis along which they can be split.
using DirectionFinder = std::function<bool(std::span<const Unit>)>;

/// Fills the sequence and the stuck groups from the matrices. Single parts go before subassemblies and small before
/// large, each the way that rubs on the fewest others and leads most directly outwards.
void plan_disassembly(AssemblyAnalysis& analysis, std::span<const Part> parts, std::vector<Unit> units,
                      std::optional<int> base, const DirectionFinder& find_direction, Progress& progress);

} // namespace carom::inline interference
