#pragma once

#include "collision/mesh/triangle_mesh.h"

#include <span>

namespace carom::inline fit {

/// An oriented box.
struct Obb {
    Vec3 centre{0};
    Mat3 axes{1}; ///< Columns of unit length.
    Vec3 half_size{0};

    Obb placed(const Vec3& position, const Mat3& rotation) const {
        return {position + rotation * centre, rotation * axes, half_size};
    }
    /// How far it reaches from its centre along a unit direction.
    double extent_along(const Vec3& direction) const { return dot(abs(direction * axes), half_size); }
    /// The distance from `point` to its farthest corner.
    double farthest_from(const Vec3& point) const { return length(abs((point - centre) * axes) + half_size); }
};

/// No more than the distance between two boxes, judged along their six face normals. Negative if none parts them.
double gap_between(const Obb& a, const Obb& b);

/// A binary tree of oriented boxes over a mesh (Gottschalk, Lin and Manocha). Each box takes its axes from the
/// covariance of its points, and is halved along the longest.
///
/// It is no TriangleTree because a check also needs each box's own vertices, level and bounding sphere, and the window
/// draws the boxes. With axis-aligned ones, a check of 10,000 vertices that is clear of the wall takes longer: 9 us
/// against 3. One that pokes out takes about the same.
class ObbTree {
public:
    struct Range {
        std::uint32_t first = 0, count = 0;
    };
    struct Node {
        Obb box;
        double radius = 0;       ///< Of a sphere about the box's centre that holds the triangles.
        std::uint32_t child = 0; ///< The children are nodes child and child + 1; zero for a leaf.
        int level = 0;           ///< The root's is zero.
        Range triangles;
        Range vertices; ///< Each vertex belongs to one leaf, and to the nodes above that.

        bool is_leaf() const { return child == 0; }
    };

    ObbTree() = default;
    /// The mesh has at least one triangle. Lone points may be given as triangles with three equal corners.
    explicit ObbTree(const TriangleMesh& mesh);

    /// The root comes first.
    std::span<const Node> nodes() const { return nodes_; }
    int levels() const { return levels_; }
    std::span<const std::uint32_t> triangles_of(const Node& node) const {
        return std::span{triangles_}.subspan(node.triangles.first, node.triangles.count);
    }
    std::span<const std::uint32_t> vertices_of(const Node& node) const {
        return std::span{vertices_}.subspan(node.vertices.first, node.vertices.count);
    }

private:
    struct Builder;

    std::vector<Node> nodes_;
    std::vector<std::uint32_t> triangles_, vertices_;
    int levels_ = 0;
};

} // namespace carom::inline fit
