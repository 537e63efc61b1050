#pragma once

#include "collision/planning/pair_book.h"

namespace carom::planning {

enum class Moves {
    slides,
    long_slides, ///< For pieces with so much play that the shorter ones would only rattle them.
    turns_too,   ///< Also turns and screws. Without a pivot the search is not made.
    all,         ///< Also unlikely directions, and moves as short as the tolerance allows.
};

struct StopSettings {
    std::vector<int> movers; ///< At most 31 of the tangle's pieces. The rest stay.
    Moves moves = Moves::slides;

    bool thorough() const { return moves == Moves::all; }
};

/// Searches breadth first over slides, turns and screwings of pieces and of sets of them, each as far as it goes or to
/// a place on the way where faces come level. It therefore finds few legs.
std::optional<WayOut> search_stops(const Tangle& tangle, const StopSettings& settings, PairBook& book, Effort& effort);

} // namespace carom::planning
