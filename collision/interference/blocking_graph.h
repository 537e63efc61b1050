#pragma once

#include "collision/interference/analysis.h"

namespace carom::inline interference {

/// Parts that move as one: a single part, or a group that the user keeps together.
using Unit = std::vector<int>;

/// For each unit, the units that it collides with along one direction.
using BlockingGraph = std::vector<std::vector<int>>;

/// The smallest sets of `group` that nothing else in the group blocks: the sinks among its strongly connected
/// components (Wilson and Latombe's directional blocking graph). Empty if the group cannot be split.
std::vector<std::vector<int>> movable_sets(const BlockingGraph& graph, std::span<const int> group);

} // namespace carom::inline interference
