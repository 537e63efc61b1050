#include "collision/shapes/compound.h"

#include <carom/error.h>

#include <glm/matrix.hpp>

#include <algorithm>

namespace carom {
namespace {

using TreeNode = Compound::Tree::Node;

/// A compound of more pieces takes its bounds from its tree's root.
constexpr std::size_t few_pieces = 16;

void add_nodes(std::span<TreeNode> leaves, std::vector<TreeNode>& nodes) {
    const std::size_t own = nodes.size();
    nodes.push_back(leaves.front());
    Aabb centres;
    for (const TreeNode& leaf : leaves) {
        nodes[own].box.include(leaf.box);
        centres.include(leaf.box.centre());
    }
    if (leaves.size() > 1) {
        const Vec3 size = centres.size();
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : (size.y >= size.z ? 1 : 2);
        std::ranges::sort(leaves, {}, [&](const TreeNode& leaf) {
            return std::pair{leaf.box.centre()[axis], leaf.piece};
        });
        add_nodes(leaves.first(leaves.size() / 2), nodes);
        add_nodes(leaves.subspan(leaves.size() / 2), nodes);
    }
    nodes[own].after = static_cast<std::uint32_t>(nodes.size());
}

void check_piece(const Compound::Piece& piece) {
    if (!piece.shape || !(piece.shape->reach() < infinity))
        throw Error("each piece of a compound needs a shape, and a plane cannot be one");
    const double turn = length(piece.pose.orientation);
    if (!is_finite(piece.pose.position) || !(turn > 0 && turn < infinity))
        throw Error("a piece's position and orientation must be finite");
    if (!(piece.density > 0 && piece.density < infinity))
        throw Error("a piece's density must be positive and finite");
}

VolumeProperties summed_volume(const std::vector<Compound::Piece>& pieces) {
    std::vector<VolumeProperties> parts;
    VolumeProperties sum;
    double mass = 0;
    for (const Compound::Piece& piece : pieces) {
        const VolumeProperties own = piece.shape->volume_properties();
        const Mat3 turn = mat3_cast(piece.pose.orientation);
        const VolumeProperties& part =
            parts.emplace_back(VolumeProperties{own.volume, piece.pose.to_world(own.centre),
                                                turn * own.inertia * transpose(turn), own.density * piece.density});
        sum.volume += part.volume;
        mass += part.density * part.volume;
        sum.centre += part.density * part.volume * part.centre;
    }
    if (mass == 0)
        return {};
    sum.centre /= mass;
    sum.density = mass / sum.volume;
    for (const VolumeProperties& part : parts) {
        const Vec3 arm = part.centre - sum.centre;
        sum.inertia +=
            part.density / sum.density * (part.inertia + part.volume * (Mat3{dot(arm, arm)} - outerProduct(arm, arm)));
    }
    return sum;
}

} // namespace

Compound::Compound(std::vector<Piece> pieces) : Shape(ShapeKind::compound), pieces_(std::move(pieces)) {
    if (pieces_.empty())
        throw Error("a compound needs at least one piece");
    std::vector<TreeNode> leaves;
    for (Piece& piece : pieces_) {
        check_piece(piece);
        piece.pose.orientation = normalize(piece.pose.orientation);
        leaves.push_back({piece.shape->bounds(piece.pose), 0, static_cast<std::uint32_t>(leaves.size())});
    }
    Tree boxes;
    add_nodes(leaves, boxes.nodes);
    tree_ = std::make_shared<const Tree>(std::move(boxes));
    volume_ = summed_volume(pieces_);
    for (const Piece& piece : pieces_) {
        const Vec3 centre = piece.pose.to_world(piece.shape->volume_properties().centre);
        reach_ = std::max(reach_, length(centre - volume_.centre) + piece.shape->reach());
        half_thickness_ = std::min(half_thickness_, piece.shape->half_thickness());
    }
}

Aabb Compound::bounds(const Pose& pose) const {
    if (pieces_.size() > few_pieces)
        return transformed(tree_->nodes.front().box, pose);
    Aabb box;
    for (const Piece& piece : pieces_)
        box.include(piece.shape->bounds(placed_piece(piece, pose).pose));
    return box;
}

} // namespace carom
