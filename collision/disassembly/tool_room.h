#pragma once

#include "collision/disassembly/form.h"

namespace carom::inline interference {

/// For each way of turning a head, the parts that are in the tool's way. The first is a socket's.
using ToolWays = std::vector<std::vector<int>>;

struct ToolRoom {
    ToolWays ways;           ///< Empty if a tool always has room.
    std::vector<int> pocket; ///< The parts that lie against the flats, so that it cannot turn in them.
};

/// Tries a socket and an open spanner on one part, or else a key. `others` are the parts that could be in the way.
ToolRoom find_tool_room(int part, const Form& form, std::span<const PreparedPart> parts, std::span<const int> others);

} // namespace carom::inline interference
