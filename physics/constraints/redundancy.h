#pragma once

#include "physics/constraints/block_cholesky.h"
#include "physics/constraints/row.h"

namespace carom::physics {

/// Finds the rows of joints that only repeat what others say. A plane linkage of hinges has three for each loop, and
/// any linkage has one more at a dead centre. Left in, such a row turns the least misfit into an enormous force.
class Redundancy {
public:
    /// Looks for loops. The rows of joint k are from starts[k] to before starts[k + 1], with its equalities first.
    void prepare(std::span<const RowBody> bodies, std::span<const Row> rows, std::span<const std::size_t> starts);
    /// Disables the redundant ones among rows that are laid out as those were. A row counts as redundant when it is
    /// within `angle` radians of what the others span.
    /// Returns how many.
    int disable(std::span<Row> rows, double angle = usual_angle);
    /// Whether the linkage is near a pose in which it has more redundant rows than here. Leaves the rows as they are.
    bool near_singular(std::span<const Row> rows);
    /// Calls visit(k) for the number of each row that lies on a loop.
    template <class Visit>
    void for_each_row(const Visit& visit) const {
        for (const Node& node : nodes_)
            for (int k = 0; k < node.count; ++k)
                visit(node.first + k);
    }

    bool any_loops() const { return !nodes_.empty(); }

    /// Far above the rounding of a file's numbers, and far below what a linkage is built to rely on.
    static constexpr double usual_angle = 1e-4;

private:
    /// A joint that lies on a loop.
    struct Node {
        std::size_t first = 0;
        int count = 0;
        std::array<std::uint32_t, 2> bodies{}; ///< no_index for one that cannot move.
        std::array<BlockCholesky::Block, 2> sides{};
    };

    void keep_loops(std::size_t bodies);
    void scale_rows(std::span<const Row> rows);

    std::vector<Node> nodes_;
    std::vector<IndexPair> ends_; ///< (body, twice the node plus its side), sorted.
    std::vector<double> arms_;    ///< m; for each body, the longest of its rows.
    BlockCholesky matrix_;
    std::vector<std::uint8_t> dependent_;
};

} // namespace carom::physics
