#pragma once

#include <carom/shape_table.h>

namespace carom {

/// Boxes round a compound's pieces, in its own frame, in depth-first order.
struct Compound::Tree {
    struct Node {
        Aabb box;
        std::uint32_t after = 0; ///< The first node that is not below this one.
        std::uint32_t piece = 0; ///< Of a leaf.
    };

    /// Calls `visit` with the number of each piece whose box, and every box round it, is `wanted`.
    template <class Wanted, class Visit>
    void search(const Wanted& wanted, const Visit& visit) const {
        for (std::uint32_t k = 0; k < nodes.size();) {
            const Node& node = nodes[k];
            if (!wanted(node.box))
                k = node.after;
            else if (node.after == ++k)
                visit(node.piece);
        }
    }

    std::vector<Node> nodes;
};

/// A piece of a compound that is at `pose`.
inline Placed placed_piece(const Compound::Piece& piece, const Pose& pose) {
    return {*piece.shape, {pose.to_world(piece.pose.position), pose.orientation * piece.pose.orientation}};
}

} // namespace carom
