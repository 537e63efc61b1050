#include "collision/mesh/triangle_tree.h"

#include <algorithm>

namespace carom::inline meshes {
namespace {

constexpr std::size_t leaf_size = 4;
constexpr std::size_t bin_count = 8;
/// From this depth on, nodes are halved, which keeps 2^32 triangles within TriangleTree::max_depth.
constexpr std::size_t halving_depth = 30;

struct Item {
    Aabb box;
    std::uint32_t triangle = 0;
};

/// Equal slices, along each axis, of the box that holds the items' centres.
struct Slices {
    Vec3 start, scale;

    explicit Slices(const Aabb& centres) : start(centres.min), scale(0) {
        for (int axis = 0; axis < 3; ++axis)
            if (const double width = centres.size()[axis]; width > 1e-300)
                scale[axis] = (bin_count - 1e-6) / width;
    }
    std::size_t of(const Item& item, int axis) const {
        const double centre = 0.5 * (item.box.min[axis] + item.box.max[axis]);
        return static_cast<unsigned>(static_cast<int>((centre - start[axis]) * scale[axis])) % bin_count;
    }
};

struct Cut {
    double cost = infinity;
    int axis = 0;
    std::size_t bin = 0; ///< The first bin of the second child.
};

/// The cut across `axis` with the least sum of area times count: the surface area heuristic.
Cut cheapest_cut(std::span<const Item> items, const Slices& slices, int axis) {
    std::array<Aabb, bin_count> boxes;
    std::array<std::size_t, bin_count> counts{};
    for (const Item& item : items) {
        const std::size_t bin = slices.of(item, axis);
        boxes[bin].include(item.box);
        ++counts[bin];
    }
    std::array<double, bin_count> area_from{};
    Aabb after, before;
    for (std::size_t bin = bin_count - 1; bin > 0; --bin) {
        after.include(boxes[bin]);
        area_from[bin] = half_area(after);
    }
    Cut best;
    for (std::size_t bin = 1, count = 0; bin < bin_count; ++bin) {
        before.include(boxes[bin - 1]);
        count += counts[bin - 1];
        const double cost =
            half_area(before) * static_cast<double>(count) + area_from[bin] * static_cast<double>(items.size() - count);
        if (count > 0 && count < items.size() && cost < best.cost)
            best = {cost, axis, bin};
    }
    return best;
}

/// Reorders the items into two children and returns the size of the first.
std::size_t split(std::span<Item> items, const Aabb& centres, bool halve) {
    if (!halve) {
        const Slices slices(centres);
        Cut best;
        for (int axis = 0; axis < 3; ++axis)
            if (const Cut cut = cheapest_cut(items, slices, axis); cut.cost < best.cost)
                best = cut;
        const auto in_first = [&](const Item& item) { return slices.of(item, best.axis) < best.bin; };
        if (best.cost < infinity)
            return static_cast<std::size_t>(std::partition(items.begin(), items.end(), in_first) - items.begin());
    }
    const Vec3 size = centres.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    std::nth_element(items.begin(), items.begin() + std::ssize(items) / 2, items.end(),
                     [axis](const Item& a, const Item& b) { return a.box.centre()[axis] < b.box.centre()[axis]; });
    return items.size() / 2;
}

/// Completes nodes[index], which starts as a leaf without a box.
void grow(std::vector<TriangleTree::Node>& nodes, std::size_t index, std::span<Item> all, std::size_t depth) {
    const std::uint32_t first = nodes[index].first, count = nodes[index].count;
    const std::span<Item> items = all.subspan(first, count);
    Aabb box, centres;
    for (const Item& item : items) {
        box.include(item.box);
        centres.include(item.box.centre());
    }
    nodes[index].box = box;
    if (count <= leaf_size)
        return;
    const bool halve = depth >= halving_depth || count <= 2 * leaf_size;
    const auto size = static_cast<std::uint32_t>(split(items, centres, halve));
    const auto child = static_cast<std::uint32_t>(nodes.size());
    nodes[index] = {box, child, 0};
    nodes.push_back({{}, first, size});
    nodes.push_back({{}, first + size, count - size});
    grow(nodes, child, all, depth + 1);
    grow(nodes, child + 1, all, depth + 1);
}

/// Visits the leaves in order of score(box), skipping those that score above `limit`, which visit() may lower.
template <class Score, class Visit>
void best_first(const TriangleTree& tree, const double& limit, Score score, Visit visit) {
    struct Waiting {
        std::uint32_t node;
        double score;
    };
    const auto nodes = tree.nodes();
    if (nodes.empty())
        return;
    std::array<Waiting, TriangleTree::max_depth> stack;
    stack[0] = {0, score(nodes[0].box)};
    for (std::size_t size = 1; size > 0;) {
        Waiting current = stack[--size];
        while (current.score <= limit) {
            const TriangleTree::Node& node = nodes[current.node];
            if (node.is_leaf()) {
                for (const std::uint32_t triangle : tree.triangles_of(node))
                    visit(triangle);
                break;
            }
            current = {node.first, score(nodes[node.first].box)};
            Waiting later{node.first + 1, score(nodes[node.first + 1].box)};
            if (later.score < current.score)
                std::swap(current, later);
            if (later.score <= limit)
                stack[size++] = later;
        }
    }
}

} // namespace

TriangleTree::TriangleTree(const TriangleMesh& mesh) : vertices_(mesh.vertices), triangles_(mesh.triangles) {
    const auto count = static_cast<std::uint32_t>(triangles_.size());
    if (count == 0)
        return;
    std::vector<Item> items(count);
    for (std::uint32_t triangle = 0; triangle < count; ++triangle)
        items[triangle] = {bounds_of(corners(triangle)), triangle};
    nodes_.reserve(count * std::size_t{2} / 3 + 1);
    nodes_.push_back({{}, 0, count});
    grow(nodes_, 0, items, 0);
    nodes_.shrink_to_fit();
    order_.reserve(count);
    for (const Item& item : items)
        order_.push_back(item.triangle);
}

TriangleTree::TriangleTree(const TriangleTree& other, const TriangleMesh& mesh)
    : vertices_(mesh.vertices), triangles_(mesh.triangles), nodes_(other.nodes_), order_(other.order_) {
    for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
        node->box = {};
        for (std::uint32_t k = 0; k < (node->is_leaf() ? node->count : 2); ++k)
            node->box.include(node->is_leaf() ? bounds_of(corners(order_[node->first + k]))
                                              : nodes_[node->first + k].box);
    }
}

std::optional<TriangleTree::Nearest> TriangleTree::nearest(const Vec3& point, double limit, std::uint32_t guess) const {
    if (limit < 0)
        return std::nullopt;
    double least = limit * limit;
    Nearest best{.triangle = no_triangle};
    const auto visit = [&](std::uint32_t triangle) {
        const Triangle t = corners(triangle);
        if (distance_squared(bounds_of(t), point) > least)
            return;
        const TrianglePoint closest = closest_on_triangle(t, point);
        if (const double square = length_squared(closest.point - point); square <= least) {
            least = square;
            best = {closest.point, 0, triangle, closest.feature};
        }
    };
    if (guess < triangles_.size())
        visit(guess);
    best_first(
        *this, least, [&](const Aabb& box) { return distance_squared(box, point); }, visit);
    if (best.triangle == no_triangle)
        return std::nullopt;
    best.distance = std::sqrt(least);
    return best;
}

std::optional<TriangleTree::Hit> TriangleTree::cast_ray(const Ray& ray, double limit) const {
    const Vec3 inverse = 1.0 / ray.direction;
    const auto entry = [&](const Aabb& box) { return entry_distance(ray.origin, inverse, box); };
    double least = std::min(limit, std::numeric_limits<double>::max());
    std::uint32_t first = no_triangle;
    best_first(*this, least, entry, [&](std::uint32_t triangle) {
        if (const auto distance = ray_triangle(ray, corners(triangle)); distance && *distance <= least) {
            least = *distance;
            first = triangle;
        }
    });
    return first == no_triangle ? std::nullopt : std::optional{Hit{least, first}};
}

} // namespace carom::inline meshes
