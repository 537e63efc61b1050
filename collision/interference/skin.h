#pragma once

#include "collision/interference/prepared_part.h"

namespace carom::inline interference {

/// The rotation that takes the unit vector `direction` to +z.
Mat3 frame_along(const Vec3& direction);

/// The side of a part that faces one way, in coordinates where it faces down. All that lies above it is its shadow:
/// the volume that the part sweeps as it moves up. Two skins that face each other have the same x and y and opposite z.
///
/// Its tree is the part's TriangleTree, pruned and refitted. For 100,000 triangles that takes a fifth of the time of
/// building a new one, which every direction would need.
struct Skin {
    /// Depth first: a node's first child follows it, and a second child is the first one's `next`.
    struct Node {
        Aabb box;
        std::uint32_t next = 0;  ///< The first node that is not below this one.
        std::uint32_t first = 0; ///< The facets below it.
        std::uint32_t end = 0;
    };
    struct Facet {
        std::array<std::uint32_t, 3> vertices; ///< Anticlockwise from above.
        std::uint32_t triangle;                ///< In the part's mesh.
    };

    std::vector<Vec3> vertices;
    std::vector<Facet> facets;
    std::vector<Node> nodes;
    /// Sums over the edges that leave a vertex, less those that reach it, so that all but the rim's cancel: of the
    /// hash of the vertex at the other end, of its index, and of the square of that.
    struct EdgeSums {
        std::uint32_t hashes = 0;
        std::int32_t indices = 0;
        std::int64_t squares = 0;
    };
    std::vector<EdgeSums> unmatched_edges;

    Skin() = default;
    /// `frame` is a rotation, or one followed by a mirror in z. With `every_triangle`, hidden sides and walls are kept.
    Skin(const PreparedPart& part, const Mat3& frame, double tolerance, bool every_triangle = false);

    Aabb bounds() const { return nodes.empty() ? Aabb{} : nodes[0].box; }
    /// False if facets surround the vertex, as seen from above.
    bool on_rim(std::uint32_t vertex) const { return unmatched_edges[vertex].hashes != 0; }
    /// False if this edge of a facet has another facet on its far side. It may be true even so where rims meet.
    bool may_be_rim(std::uint32_t from, std::uint32_t to) const;
    bool is_leaf(std::uint32_t node) const { return nodes[node].next == node + 1; }
    Triangle corners(std::uint32_t facet) const {
        const auto& [a, b, c] = facets[facet].vertices;
        return {vertices[a], vertices[b], vertices[c]};
    }

    /// Calls found(facet, corners) for the facets whose bounds overlap `box`, until it returns true.
    template <class Found>
    bool any_in(const Aabb& box, Found&& found) const {
        for (std::uint32_t index = 0; index < nodes.size();) {
            const Node& node = nodes[index];
            if (!node.box.overlaps(box)) {
                index = node.next;
            } else if (node.next == ++index) {
                for (std::uint32_t facet = node.first; facet < node.end; ++facet)
                    if (const Triangle t = corners(facet); bounds_of(t).overlaps(box) && found(facet, t))
                        return true;
            }
        }
        return false;
    }
};

/// Takes a skin's coordinates to those of the skin that faces it.
struct Mirror {
    Vec3 offset{0}; ///< Added afterwards.

    Vec3 operator()(const Vec3& p) const { return Vec3{p.x, p.y, -p.z} + offset; }
    Triangle operator()(const Triangle& t) const { return {(*this)(t[0]), (*this)(t[1]), (*this)(t[2])}; }
    Aabb operator()(const Aabb& box) const {
        return {(*this)(Vec3{box.min.x, box.min.y, box.max.z}), (*this)(Vec3{box.max.x, box.max.y, box.min.z})};
    }
};

} // namespace carom::inline interference
