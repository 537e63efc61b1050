#pragma once

#include "collision/planning/pair_book.h"

namespace carom::planning {

/// Pushes and twists one piece every way, letting it slide along the others, and goes on from the places it has been
/// least. It ends early once it stops reaching new ones.
std::optional<WayOut> search_freely(const Tangle& tangle, int mover, PairBook& book, Effort& effort);

} // namespace carom::planning
