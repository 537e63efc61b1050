#pragma once

#include "collision/mesh/triangle.h"
#include "collision/mesh/triangle_mesh.h"

#include <algorithm>
#include <span>

namespace carom::inline meshes {

/// The squared distance from a point to a box; zero inside it.
inline double distance_squared(const Aabb& box, const Vec3& point) {
    return length_squared(glm::max(glm::max(box.min - point, point - box.max), Vec3{0}));
}

inline double half_area(const Aabb& box) {
    const Vec3 size = box.size();
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// How far along a ray it enters a box; infinite if it misses. `inverse` is one over the ray's direction.
inline double entry_distance(const Vec3& origin, const Vec3& inverse, const Aabb& box) {
    constexpr double rounding = 1 + 1e-14; // Keeps a ray that grazes a box from missing it.
    double enter = 0, leave = infinity;
    for (int axis = 0; axis < 3; ++axis) {
        double low = (box.min[axis] - origin[axis]) * inverse[axis];
        double high = (box.max[axis] - origin[axis]) * inverse[axis];
        if (inverse[axis] < 0)
            std::swap(low, high);
        // A ray in the plane of a face gives NaN, which these orders of arguments ignore.
        enter = std::max(enter, low);
        leave = std::min(leave, high);
    }
    return enter <= leave * rounding ? enter / rounding : infinity;
}

/// A binary tree of axis-aligned boxes over a mesh's triangles. Any thread may query it.
///
/// It views the mesh's arrays without copying them: the mesh may be moved, but must outlive the tree unchanged.
class TriangleTree {
public:
    static constexpr std::uint32_t no_triangle = ~std::uint32_t{0};
    /// No path from the root is longer, so a stack of this size serves any depth-first traversal.
    static constexpr std::size_t max_depth = 64;

    struct Node {
        Aabb box;
        std::uint32_t first = 0; ///< A leaf's start in order(); otherwise the children are nodes first and first + 1.
        std::uint32_t count = 0; ///< A leaf's number of triangles; otherwise zero.

        bool is_leaf() const { return count > 0; }
    };
    struct Nearest {
        Vec3 point{0};
        double distance = 0;
        std::uint32_t triangle = 0;
        TriangleFeature feature;
    };
    struct Hit {
        double distance = 0;
        std::uint32_t triangle = 0;
    };

    TriangleTree() = default;
    explicit TriangleTree(const TriangleMesh& mesh);
    explicit TriangleTree(const TriangleMesh&&) = delete;
    /// Refits `other` to a mesh with the same triangles, whose vertices have moved a little.
    TriangleTree(const TriangleTree& other, const TriangleMesh& mesh);

    /// The root comes first and children follow their parents. Empty for a mesh without triangles.
    std::span<const Node> nodes() const { return nodes_; }
    /// Every triangle's index in the mesh, leaf by leaf. The triangles below any node are consecutive.
    std::span<const std::uint32_t> order() const { return order_; }
    std::span<const std::uint32_t> triangles_of(const Node& leaf) const {
        return order().subspan(leaf.first, leaf.count);
    }
    Triangle corners(std::uint32_t triangle) const {
        const auto& [a, b, c] = triangles_[triangle];
        return {vertices_[a], vertices_[b], vertices_[c]};
    }
    Aabb bounds() const { return nodes_.empty() ? Aabb{} : nodes_[0].box; }

    /// The nearest point of the surface, unless that is farther than `limit`. A `guess` near the answer, such as the
    /// triangle found for a neighbouring point, shortens the search and never changes the distance.
    std::optional<Nearest> nearest(const Vec3& point, double limit = infinity, std::uint32_t guess = no_triangle) const;

    /// The first triangle that the ray meets, from either side, within `limit`.
    std::optional<Hit> cast_ray(const Ray& ray, double limit = infinity) const;

    /// Calls visit(triangle) for the triangles of each leaf that is reached through boxes which pass enter(box).
    template <class Enter, class Visit>
    void traverse(Enter&& enter, Visit&& visit) const {
        std::array<std::uint32_t, max_depth> stack;
        stack[0] = 0;
        for (std::size_t size = nodes_.empty() ? 0 : 1; size > 0;) {
            const Node& node = nodes_[stack[--size]];
            if (!enter(node.box))
                continue;
            if (node.is_leaf()) {
                for (const std::uint32_t triangle : triangles_of(node))
                    visit(triangle);
            } else {
                stack[size++] = node.first + 1;
                stack[size++] = node.first;
            }
        }
    }

    /// Calls visit(hit, way) for every triangle that the ray meets, in no order. The way is 1 where the ray leaves the
    /// surface, and -1 where it enters.
    template <class Visit>
    void for_each_hit(const Ray& ray, Visit&& visit) const {
        const Vec3 inverse = 1.0 / ray.direction;
        traverse([&](const Aabb& box) { return entry_distance(ray.origin, inverse, box) < infinity; },
                 [&](std::uint32_t index) {
                     const Triangle triangle = corners(index);
                     if (const std::optional<double> distance = ray_triangle(ray, triangle))
                         visit(Hit{*distance, index}, dot(area_normal(triangle), ray.direction) > 0 ? 1 : -1);
                 });
    }

    /// Descends this tree and `other` together, through the pairs of boxes that pass enter(box, other_box), and calls
    /// found(triangle, other_triangle) with their corners until it returns true.
    template <class Enter, class Found>
    bool any_pair(const TriangleTree& other, Enter&& enter, Found&& found, std::uint32_t index = 0,
                  std::uint32_t other_index = 0) const {
        if (nodes_.empty() || other.nodes_.empty() || !enter(nodes_[index].box, other.nodes_[other_index].box))
            return false;
        const Node &a = nodes_[index], &b = other.nodes_[other_index];
        if (!a.is_leaf() && (b.is_leaf() || half_area(a.box) > half_area(b.box)))
            return any_pair(other, enter, found, a.first, other_index) ||
                   any_pair(other, enter, found, a.first + 1, other_index);
        if (!b.is_leaf())
            return any_pair(other, enter, found, index, b.first) || any_pair(other, enter, found, index, b.first + 1);
        for (const std::uint32_t j : other.triangles_of(b)) {
            const Triangle second = other.corners(j);
            if (const Aabb box = bounds_of(second); enter(a.box, box))
                for (const std::uint32_t i : triangles_of(a))
                    if (const Triangle first = corners(i); enter(bounds_of(first), box) && found(first, second))
                        return true;
        }
        return false;
    }

private:
    std::span<const Vec3> vertices_;
    std::span<const std::array<std::uint32_t, 3>> triangles_;
    std::vector<Node> nodes_;
    std::vector<std::uint32_t> order_;
};

} // namespace carom::inline meshes
