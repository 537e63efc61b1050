#pragma once

#include "collision/interference/blocking_graph.h"

#include <functional>

namespace carom::inline interference {

/// Units that leave together along the direction of one matrix.
struct Move {
    std::vector<int> units; ///< In rising order.
    int matrix = 0;
};

/// A way for units to leave that is no straight pull. Its move's `matrix` is negative.
struct KnownPath {
    Move move;
    std::vector<int> blockers;
};

struct ExtractionQuery {
    std::span<const BlockingGraph> graphs;           ///< For each matrix.
    std::span<const std::vector<int>> tool_needs;    ///< For each unit, those that must be gone for a tool to reach it.
    std::span<const std::vector<int>> fasteners;     ///< For each unit, the screws and nuts that hold it.
    std::span<const std::vector<int>> washers;       ///< For each unit, those that go before it or with it.
    std::span<const std::vector<int>> subassemblies; ///< Sets of units that may leave as one, each in rising order.
    std::function<double(const Move&)> awkwardness;  ///< Chooses among moves that need equally few others.
    int target = 0;
    int base = 0;
    std::span<const KnownPath> paths;
};

struct Extraction {
    /// A move of several units that holds the target leaves the rest behind: the later moves are within it.
    std::vector<Move> moves;
    bool fewest = true; ///< False if the search ran out before it had ruled out a shorter way.
};

/// The fewest moves that leave the target on its own. Nothing if straight pulls and the known paths cannot.
std::optional<Extraction> find_extraction(const ExtractionQuery& query, Progress& progress);

} // namespace carom::inline interference
