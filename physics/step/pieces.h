#pragma once

#include "physics/state/world_state.h"

// The wide solver's contacts are fixed while it runs, so small, fast or thin bodies need a step in several pieces.
namespace carom {

/// Into how many pieces a step is cut.
int pieces(const WorldState& state, double duration);

/// The same for the rest of a piece whose event budget has run out, when the wide solver gets every body.
int takeover_pieces(const WorldState& state, double duration);

} // namespace carom
