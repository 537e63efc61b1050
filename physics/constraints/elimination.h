#pragma once

#include "collision/pipeline/broad_phase.h"

#include <span>
#include <vector>

namespace carom::physics {

/// The order in which a sparse factorisation takes the nodes of a graph, and the entries that it then fills.
///
/// The node with the fewest neighbours goes first. That fills nothing in a chain or a tree, however it branches, and
/// little in a tower or a linkage. A node's rank is its place in this order.
class Elimination {
public:
    /// Returns false, and gives up, once the cost passes `most_cost`. An edge may be listed more than once.
    bool plan(std::uint32_t nodes, std::span<const IndexPair> edges, double most_cost = infinity);

    std::uint32_t size() const { return static_cast<std::uint32_t>(ranks_.size()); }
    std::uint32_t rank(std::uint32_t node) const { return ranks_[node]; }
    /// About how many products of blocks the factorisation takes: for each node, the square of its column's length.
    double cost() const { return cost_; }

    /// The entries below the diagonal are numbered column by column, and down each column.
    std::uint32_t entries() const { return static_cast<std::uint32_t>(rows_.size()); }
    std::uint32_t first_entry(std::uint32_t column) const { return starts_[column]; }
    std::uint32_t row_of(std::uint32_t entry) const { return rows_[entry]; }
    /// The entry at these ranks, of which `row` is the greater, or entries() if there is none.
    std::uint32_t find(std::uint32_t row, std::uint32_t column) const;

private:
    void eliminate(std::uint32_t node);

    std::vector<std::uint32_t> ranks_, starts_, rows_;
    double cost_ = 0;

    /// Neighbours, sorted. Those already eliminated are left in, so that a hub's list is not rewritten for each.
    std::vector<std::vector<std::uint32_t>> neighbours_;
    std::vector<std::uint32_t> degrees_;
    std::vector<std::vector<std::uint32_t>> by_degree_; ///< A node is listed again whenever its degree changes.
    std::uint32_t least_degree_ = 0;
};

} // namespace carom::physics
