#include "scenes/format/alignment.h"

#include <algorithm>
#include <unordered_map>

namespace carom::inline scenes {
namespace {

/// How many earlier items are tried for each later one, which keeps the work linear.
constexpr std::size_t most_candidates = 16;

/// The n-th of a key goes with the n-th of that key.
Origins equal_keys(const std::vector<std::string>& earlier, const std::vector<std::string>& later) {
    std::unordered_map<std::string_view, std::vector<std::size_t>> places;
    for (std::size_t index = earlier.size(); index-- > 0;)
        places[earlier[index]].push_back(index);
    Origins origins(later.size());
    for (std::size_t index = 0; index < later.size(); ++index) {
        if (const auto found = places.find(later[index]); found != places.end() && !found->second.empty()) {
            origins[index] = found->second.back();
            found->second.pop_back();
        }
    }
    return origins;
}

/// The longest rising subsequence, by patience sorting.
Origins in_order(const Origins& origins) {
    std::vector<std::size_t> ends;
    Origins previous(origins.size()), kept(origins.size());
    for (std::size_t index = 0; index < origins.size(); ++index) {
        if (!origins[index])
            continue;
        const auto end = std::partition_point(ends.begin(), ends.end(),
                                              [&](std::size_t other) { return origins[other] < origins[index]; });
        if (end != ends.begin())
            previous[index] = *(end - 1);
        (end == ends.end() ? ends.emplace_back() : *end) = index;
    }
    for (auto index = ends.empty() ? std::nullopt : std::optional{ends.back()}; index; index = previous[*index])
        kept[*index] = origins[*index];
    return kept;
}

} // namespace

Origins align(const std::vector<std::string>& earlier, const std::vector<std::string>& later,
              const Likeness& likeness) {
    Origins origins = in_order(equal_keys(earlier, later));
    std::size_t free = 0, next_match = 0;
    for (std::size_t index = 0; index < later.size(); ++index) {
        while (next_match < later.size() && (next_match < index || !origins[next_match]))
            ++next_match;
        const std::size_t end = next_match < later.size() ? *origins[next_match] : earlier.size();
        double best = 0;
        for (std::size_t other = free; next_match != index && other < std::min(end, free + most_candidates); ++other) {
            if (const double alike = likeness(other, index); alike >= 0.5 && alike > best) {
                best = alike;
                origins[index] = other;
            }
        }
        if (origins[index])
            free = *origins[index] + 1;
    }
    return origins;
}

} // namespace carom::inline scenes
