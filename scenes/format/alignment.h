#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace carom::inline scenes {

/// For each item of a list, which item of an earlier list it is. These never go backwards.
using Origins = std::vector<std::optional<std::size_t>>;

/// How alike an earlier and a later item are, by their indices, from 0 to 1.
using Likeness = std::function<double(std::size_t, std::size_t)>;

/// Matches as many equal keys as keep their order, and then, between those, items that are at least half alike.
Origins align(const std::vector<std::string>& earlier, const std::vector<std::string>& later, const Likeness& likeness);

} // namespace carom::inline scenes
