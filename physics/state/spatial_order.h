#pragma once

#include "physics/state/world_state.h"

namespace carom {

/// Drops removed bodies, and sorts the rest in space if they have become too mixed. Neighbours then share cache lines,
/// broad-phase nodes and solver threads. It reads nothing but the state, so a restored world sorts at the same steps.
void keep_spatial_order(WorldState& state);

/// Where a run of chunks is cut in two, by the sort and by the wide solver alike.
inline Index middle_chunk(Index first, Index last) {
    return first + (last - first) / 2;
}

} // namespace carom
