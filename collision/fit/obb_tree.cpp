#include "collision/fit/obb_tree.h"

#include "collision/fit/point_set.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace carom::inline fit {
namespace {

constexpr std::uint32_t leaf_triangles = 24;

Obb box_round(std::span<const Vec3> points) {
    const PointSpread spread = spread_of(points);
    Aabb local;
    for (const Vec3& point : points)
        local.include((point - spread.centre) * spread.axes);
    return {spread.centre + spread.axes * local.centre(), spread.axes, 0.5 * local.size()};
}

} // namespace

double gap_between(const Obb& a, const Obb& b) {
    const Vec3 offset = b.centre - a.centre;
    double gap = -infinity;
    for (int k = 0; k < 3; ++k)
        gap = std::max({gap, std::abs(dot(offset, a.axes[k])) - a.half_size[k] - b.extent_along(a.axes[k]),
                        std::abs(dot(offset, b.axes[k])) - b.half_size[k] - a.extent_along(b.axes[k])});
    return gap;
}

struct ObbTree::Builder {
    const TriangleMesh& mesh;
    ObbTree& tree;
    std::vector<std::uint32_t> last_node = std::vector(mesh.vertices.size(), ~0U); ///< That gathered each vertex.
    std::vector<bool> owned = std::vector<bool>(mesh.vertices.size());
    std::vector<Vec3> points;

    void enclose(std::uint32_t index) {
        Node& node = tree.nodes_[index];
        points.clear();
        for (const std::uint32_t triangle : tree.triangles_of(node))
            for (const std::uint32_t vertex : mesh.triangles[triangle])
                if (std::exchange(last_node[vertex], index) != index)
                    points.push_back(mesh.vertices[vertex]);
        node.box = box_round(points);
        for (const Vec3& point : points)
            node.radius = std::max(node.radius, distance(point, node.box.centre));
        tree.levels_ = std::max(tree.levels_, node.level + 1);
    }

    void claim_vertices(const Node& leaf) {
        for (const std::uint32_t triangle : tree.triangles_of(leaf))
            for (const std::uint32_t vertex : mesh.triangles[triangle])
                if (!owned[vertex]) {
                    owned[vertex] = true;
                    tree.vertices_.push_back(vertex);
                }
    }

    void halve(std::uint32_t index) {
        const Node node = tree.nodes_[index];
        const auto [first, count] = node.triangles;
        const auto place = [&](std::uint32_t triangle) {
            const auto [a, b, c] = mesh.corners(triangle);
            return dot(a + b + c, node.box.axes[0]);
        };
        const auto begin = tree.triangles_.begin() + first;
        std::nth_element(begin, begin + count / 2, begin + count, [&](auto a, auto b) { return place(a) < place(b); });
        const auto child = tree.nodes_[index].child = static_cast<std::uint32_t>(tree.nodes_.size());
        tree.nodes_.push_back({.level = node.level + 1, .triangles = {first, count / 2}});
        tree.nodes_.push_back({.level = node.level + 1, .triangles = {first + count / 2, count - count / 2}});
        grow(child);
        grow(child + 1);
    }

    void grow(std::uint32_t index) {
        enclose(index);
        const auto first = static_cast<std::uint32_t>(tree.vertices_.size());
        if (tree.nodes_[index].triangles.count <= leaf_triangles)
            claim_vertices(tree.nodes_[index]);
        else
            halve(index);
        tree.nodes_[index].vertices = {first, static_cast<std::uint32_t>(tree.vertices_.size()) - first};
    }
};

ObbTree::ObbTree(const TriangleMesh& mesh) : triangles_(mesh.triangles.size()) {
    std::iota(triangles_.begin(), triangles_.end(), 0U);
    nodes_.push_back({.triangles = {0, static_cast<std::uint32_t>(triangles_.size())}});
    Builder{.mesh = mesh, .tree = *this}.grow(0);
}

} // namespace carom::inline fit
