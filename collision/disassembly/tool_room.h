#pragma once

#include "collision/disassembly/form.h"

namespace carom::inline interference {

/// For each way of turning a hexagon, the parts that are in the tool's way. The first is a socket's.
using ToolWays = std::vector<std::vector<int>>;

/// Tries a socket and an open spanner on one part. Empty if a tool always has room, or if a pocket holds the hexagon,
/// which then needs none. `others` are the parts that could be in the way.
ToolWays find_tool_ways(int part, const Form& form, std::span<const PreparedPart> parts, std::span<const int> others);

} // namespace carom::inline interference
