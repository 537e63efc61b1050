#pragma once

#include "physics/state/world_state.h"

namespace carom::physics {

/// Drops removed bodies, and sorts the rest in space if they have become too mixed. Neighbours then share cache lines,
/// broad-phase nodes and solver threads. It reads nothing but the state, so a restored world sorts at the same steps.
/// Returns whether any body may have changed its index.
bool keep_spatial_order(WorldState& state);

/// Where a run of chunks is cut in two, by the sort and by the wide solver alike. Long runs are cut at a multiple of
/// four, which is a node of the broad phase's tree.
inline Index middle_chunk(Index first, Index last) {
    const Index middle = first + (last - first) / 2;
    return last - first < 12 ? middle : (middle + 2) / 4 * 4;
}

} // namespace carom::physics
