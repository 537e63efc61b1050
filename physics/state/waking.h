#pragma once

#include "physics/state/world_state.h"

namespace carom::physics {

/// Wakes the sleepers whose Status::island is among the sorted `islands`, and returns them.
inline std::vector<Index> wake_islands(WorldState& state, std::span<const std::uint32_t> islands) {
    std::vector<Index> woken;
    for (Index i = 0; i < state.count() && !islands.empty(); ++i)
        if (Status& status = state.status[i]; status.asleep && std::ranges::binary_search(islands, status.island)) {
            status.asleep = status.drowsy = false;
            status.still_time = status.top_speed = 0;
            woken.push_back(i);
        }
    return woken;
}

} // namespace carom::physics
