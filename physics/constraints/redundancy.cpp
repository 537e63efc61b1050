// Whether rows depend on each other is a matter of geometry alone. So J J^T is factorised with the same mass for every
// body, and no ratio of masses can pass for a dependence.

#include "physics/constraints/redundancy.h"

#include "physics/state/lists.h"

namespace carom::physics {
namespace {

/// Calls visit(p, q) for each two entries of `ends`, in order, that have the same body.
template <class Visit>
void for_each_two(const std::vector<IndexPair>& ends, const Visit& visit) {
    for (std::size_t p = 0; p < ends.size(); ++p)
        for (std::size_t q = p + 1; q < ends.size() && ends[q].a == ends[p].a; ++q)
            visit(ends[p].b, ends[q].b);
}

} // namespace

/// Takes away each body that hangs on a single joint, with that joint, until only loops and what joins them are left.
void Redundancy::keep_loops(std::size_t bodies) {
    // For each body, how many joints it has, and the exclusive-or of their numbers, which names the last one.
    std::vector<IndexPair> joints(bodies);
    for (std::uint32_t node = 0; node < nodes_.size(); ++node)
        for (const std::uint32_t body : nodes_[node].bodies)
            if (body != no_index)
                joints[body] = {joints[body].a + 1, joints[body].b ^ node};
    for (std::uint32_t start = 0; start < bodies; ++start)
        for (std::uint32_t body = start; body != no_index && joints[body].a == 1;) {
            const std::uint32_t node = joints[body].b;
            joints[body].a = nodes_[node].count = 0;
            body = nodes_[node].bodies[nodes_[node].bodies[0] == body ? 1 : 0];
            if (body != no_index)
                joints[body] = {joints[body].a - 1, joints[body].b ^ node};
        }
    std::erase_if(nodes_, [](const Node& node) { return node.count == 0; });
}

void Redundancy::prepare(std::span<const RowBody> bodies, std::span<const Row> rows,
                         std::span<const std::size_t> starts) {
    nodes_.clear();
    if (starts.size() < 3)
        return;
    const auto movable = [&](std::uint32_t body) { return bodies[body].inverse_mass > 0 ? body : no_index; };
    for (std::size_t k = 0; k + 1 < starts.size(); ++k) {
        std::size_t last = starts[k];
        while (last < starts[k + 1] && rows[last].kind == Row::Kind::equality && !rows[last].second)
            ++last;
        if (last > starts[k])
            nodes_.push_back({starts[k],
                              static_cast<int>(last - starts[k]),
                              {movable(rows[starts[k]].a), movable(rows[starts[k]].b)}});
    }
    keep_loops(bodies.size());
    if (nodes_.empty())
        return;

    ends_.clear();
    for (std::uint32_t end = 0; end < 2 * nodes_.size(); ++end)
        if (const std::uint32_t body = nodes_[end / 2].bodies[end % 2]; body != no_index)
            ends_.push_back({body, end});
    std::ranges::sort(ends_);
    std::vector<IndexPair> edges;
    for_each_two(ends_, [&](std::uint32_t p, std::uint32_t q) { edges.push_back({p / 2, q / 2}); });
    matrix_.pattern.plan(static_cast<std::uint32_t>(nodes_.size()), edges);

    // A body that is held at its very centre takes the scale of the others.
    arms_.assign(bodies.size(), 0);
    double longest = 0;
    for (const auto [body, end] : ends_)
        for (const Row& row : rows.subspan(nodes_[end / 2].first, nodes_[end / 2].count))
            if (row.linear != Vec3{0}) {
                arms_[body] = std::max(arms_[body], length(end % 2 == 0 ? row.angular_a : row.angular_b));
                longest = std::max(longest, arms_[body]);
            }
    for (double& arm : arms_)
        arm = longest == 0 ? 1 : std::max(arm, 0.1 * longest);
}

/// Writes each node's rows with turning measured by the bodies' arms, and of unit length.
void Redundancy::scale_rows(std::span<const Row> rows) {
    for (Node& node : nodes_)
        for (int k = 0; k < node.count; ++k) {
            const Row& row = rows[node.first + k];
            std::array<Six, 2> sides{};
            for (int side = 0; side < 2; ++side)
                if (const std::uint32_t body = node.bodies[side]; body != no_index) {
                    const Vec3 turning = (side == 0 ? row.angular_a : row.angular_b) / arms_[body];
                    sides[side] = {row.linear.x, row.linear.y, row.linear.z, turning.x, turning.y, turning.z};
                }
            const double scale = 1 / std::sqrt(dot(sides[0], sides[0]) + dot(sides[1], sides[1]) + 1e-300);
            for (int side = 0; side < 2; ++side)
                add_scaled(node.sides[side][k] = {}, sides[side], side == 0 ? -scale : scale);
        }
}

int Redundancy::disable(std::span<Row> rows, double angle) {
    if (nodes_.empty())
        return 0;
    scale_rows(rows);
    matrix_.clear();
    const auto add = [&](BlockCholesky::Block& block, std::uint32_t down, std::uint32_t across) {
        for (int j = 0; j < nodes_[across / 2].count; ++j)
            for (int i = 0; i < nodes_[down / 2].count; ++i)
                block[j][i] += dot(nodes_[down / 2].sides[down % 2][i], nodes_[across / 2].sides[across % 2][j]);
    };
    const auto rank = [&](std::uint32_t end) { return matrix_.pattern.rank(end / 2); };
    for (const auto [body, end] : ends_)
        add(matrix_.diagonal(rank(end)), end, end);
    for_each_two(ends_, [&](std::uint32_t p, std::uint32_t q) {
        if (rank(p) < rank(q))
            std::swap(p, q);
        add(matrix_.below(matrix_.pattern.find(rank(p), rank(q))), p, q);
    });

    matrix_.find_dependent(angle * angle, dependent_);
    int count = 0;
    for (std::uint32_t node = 0; node < nodes_.size(); ++node)
        for (int k = 0; k < nodes_[node].count; ++k)
            if ((dependent_[rank(2 * node)] >> k & 1U) != 0) {
                rows[nodes_[node].first + k].disable();
                ++count;
            }
    return count;
}

bool Redundancy::near_singular(std::span<const Row> rows) {
    constexpr double near = 0.05; // rad
    std::vector<Row> copy(rows.begin(), rows.end());
    return disable(copy, near) > disable(copy);
}

} // namespace carom::physics
