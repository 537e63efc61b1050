#include "collision/planning/locks.h"

#include "collision/base/disjoint_sets.h"
#include "collision/mesh/edge_table.h"
#include "collision/mesh/signed_surface.h"

#include <glm/ext/vector_int3.hpp>

#include <algorithm>
#include <map>
#include <queue>
#include <unordered_set>

namespace carom::planning {
namespace {

constexpr std::size_t most_flooded_cells = 30000, most_loops = 24, most_loop_points = 2000;
/// No designed edge runs this way.
const Vec3 odd_direction = normalize(Vec3{0.3119, 0.5737, 0.7573});

bool is_sealed_in(const Piece& host, const Vec3& point) {
    if (!host.closed || host.shape.shells.size() < 2 || host.holds(point))
        return false;
    DisjointSets shells(host.mesh.vertices.size());
    for (const auto& [a, b, c] : host.mesh.triangles) {
        shells.join(a, b);
        shells.join(a, c);
    }
    std::map<std::uint32_t, int> windings;
    host.tree().for_each_hit({point, odd_direction}, [&](const TriangleTree::Hit& hit, int way) {
        windings[shells.find(host.mesh.triangles[hit.triangle][0])] += way;
    });
    return std::ranges::any_of(windings, [](const auto& shell) { return shell.second != 0; });
}

/// Whether the ball may have room with its centre somewhere on a square, which reaches `u` and `v` from its middle.
bool may_pass(const Piece& host, const Vec3& middle, const Vec3& u, const Vec3& v, double radius, Effort& effort) {
    effort.spend(1);
    const auto nearest = host.tree().nearest(middle, radius);
    const double reach = length(u + v);
    if (nearest && nearest->distance + reach < radius)
        return false;
    if (!nearest || reach < 0.01 * radius)
        return true;
    return std::ranges::any_of(std::array{u + v, u - v, v - u, -u - v}, [&](const Vec3& corner) {
        return may_pass(host, middle + corner / 2.0, u / 2.0, v / 2.0, radius, effort);
    });
}

/// Floods every cell that the ball's centre could enter through a side, the outermost first. Nothing if there are too
/// many.
std::optional<bool> is_caged_in(const Piece& host, const Vec3& centre, double radius, double cell, Effort& effort) {
    const auto number = [](const glm::ivec3& at) { return (std::int64_t{at.x} * 100003 + at.y) * 100003 + at.z; };
    std::vector<glm::ivec3> cells{glm::ivec3{0}};
    std::unordered_set<std::int64_t> seen{0};
    std::priority_queue<std::pair<double, std::size_t>> waiting;
    for (waiting.emplace(0, 0); !waiting.empty();) {
        const glm::ivec3 at = cells[waiting.top().second];
        waiting.pop();
        if (!host.tree().bounds().contains(centre + cell * Vec3{at}))
            return false;
        if (seen.size() > most_flooded_cells || effort.exhausted())
            return std::nullopt;
        for (int side = 0; side < 6; ++side) {
            glm::ivec3 next = at;
            next[side / 2] += side % 2 == 0 ? 1 : -1;
            const Vec3 point = centre + cell * Vec3{next};
            const Mat3 half{cell / 2};
            if (!seen.contains(number(next)) &&
                may_pass(host, centre + cell / 2 * Vec3{at + next}, half[(side / 2 + 1) % 3], half[(side / 2 + 2) % 3],
                         radius, effort)) {
                seen.insert(number(next));
                waiting.emplace(length_squared(point), cells.size());
                cells.push_back(next);
            }
        }
    }
    return true;
}

bool is_trapped_in(const Placed& guest, const Placed& host, double give, Effort& effort) {
    const Vec3 centre = host.pose.to_local(guest.pose.to_world(guest.piece.core));
    const double radius = guest.piece.core_depth - give;
    if (guest.piece.core_depth > 0 && is_sealed_in(host.piece, centre))
        return true;
    if (radius <= 0 || host.piece.tree().nearest(centre, radius))
        return false;
    // A coarse cell can hold all of a short neck, so an escape is tried again with finer ones.
    for (const double cell : {radius / 2, radius / 6})
        if (const std::optional<bool> caged = is_caged_in(host.piece, centre, radius, cell, effort); caged != false)
            return caged.has_value();
    return false;
}

using Loop = std::vector<Vec3>;

/// A tree of the mesh's edges, grown breadth first so that the loops it closes are short.
std::vector<std::uint32_t> parents_in_tree(const TriangleMesh& mesh) {
    constexpr std::uint32_t unreached = ~0U;
    std::vector<std::vector<std::uint32_t>> neighbours(mesh.vertices.size());
    for (const auto& corners : mesh.triangles)
        for (std::size_t k = 0; k < 3; ++k)
            neighbours[corners[k]].push_back(corners[(k + 1) % 3]);
    std::vector<std::uint32_t> parents(mesh.vertices.size(), unreached), order;
    for (std::uint32_t root = 0; root < parents.size(); ++root) {
        if (parents[root] != unreached)
            continue;
        order.assign(1, parents[root] = root);
        for (std::size_t next = 0; next < order.size(); ++next)
            for (const std::uint32_t other : neighbours[order[next]])
                if (parents[other] == unreached) {
                    parents[other] = order[next];
                    order.push_back(other);
                }
    }
    return parents;
}

/// Loops of edges round the handles of a closed surface, sunk a little into it. Each is closed by an edge that is
/// neither in a tree of the edges nor crossed by a tree of the triangles (Eppstein's tree and cotree).
std::vector<Loop> handle_loops(const Placed& placed, double depth) {
    const TriangleMesh& mesh = placed.piece.mesh;
    std::vector normals(mesh.vertices.size(), Vec3{0});
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
        for (const std::uint32_t vertex : mesh.triangles[triangle])
            normals[vertex] += placed.piece.normal(triangle);
    const std::vector<std::uint32_t> parents = parents_in_tree(mesh);
    const auto to_root = [&](std::uint32_t vertex) {
        std::vector<std::uint32_t> way{vertex};
        while (parents[way.back()] != way.back())
            way.push_back(parents[way.back()]);
        return way;
    };
    std::vector<Loop> loops;
    DisjointSets faces(mesh.triangles.size());
    EdgeTable{mesh}.for_each([&](std::span<const EdgeUse> uses) {
        const EdgeUse& edge = uses[0];
        if (uses.size() != 2 || parents[edge.low] == edge.high || parents[edge.high] == edge.low)
            return;
        if (faces.find(edge.triangle) != faces.find(uses[1].triangle))
            return faces.join(edge.triangle, uses[1].triangle);
        if (loops.size() == most_loops)
            return;
        std::vector<std::uint32_t> up = to_root(edge.low), down = to_root(edge.high);
        while (up.size() > 1 && down.size() > 1 && up[up.size() - 2] == down[down.size() - 2]) {
            up.pop_back();
            down.pop_back();
        }
        up.insert(up.end(), down.rbegin() + 1, down.rend());
        Loop& loop = loops.emplace_back();
        for (const std::uint32_t vertex : up)
            loop.push_back(placed.pose.to_world(mesh.vertices[vertex] - depth * unit_or_zero(normals[vertex])));
    });
    return loops;
}

bool stays_outside(const Loop& loop, const Placed& other) {
    for (std::size_t k = 0; k < loop.size(); ++k) {
        const Vec3 from = other.pose.to_local(loop[k]), to = other.pose.to_local(loop[(k + 1) % loop.size()]);
        if (from != to && other.piece.tree().cast_ray({from, normalize(to - from)}, glm::distance(from, to)))
            return false;
    }
    return !other.piece.holds(other.pose.to_local(loop[0]));
}

/// Counts, with their signs, the places where one loop passes over the other as seen from afar.
int linking_number(const Loop& a, const Loop& b) {
    int sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const Vec3 u = a[(i + 1) % a.size()] - a[i], side = cross(odd_direction, u);
        for (std::size_t j = 0; j < b.size(); ++j) {
            const Vec3 &from = b[j], &to = b[(j + 1) % b.size()];
            const double before = dot(from - a[i], side), after = dot(to - a[i], side);
            if ((before > 0) == (after > 0))
                continue;
            const Vec3 offset = mix(from, to, before / (before - after)) - a[i];
            const double share = dot(cross(odd_direction, offset), side) / length_squared(side);
            if (share >= 0 && share < 1 && dot(offset - share * u, odd_direction) > 0)
                sum += after > 0 ? 1 : -1;
        }
    }
    return sum;
}

bool are_linked(const Placed& a, const Placed& b, double give, Effort& effort) {
    if (!a.piece.closed || !b.piece.closed || std::min(a.piece.thickness, b.piece.thickness) < 4 * give)
        return false;
    const auto loops_of = [&](const Placed& own, const Placed& other) {
        std::vector<Loop> loops = handle_loops(own, 2 * give);
        std::erase_if(loops,
                      [&](const Loop& loop) { return loop.size() > most_loop_points || !stays_outside(loop, other); });
        effort.spend(0.5 * static_cast<double>(own.piece.mesh.triangles.size()));
        return loops;
    };
    const std::vector<Loop> first = loops_of(a, b), second = first.empty() ? first : loops_of(b, a);
    for (const Loop& one : first) {
        for (const Loop& other : second) {
            effort.spend(0.004 * static_cast<double>(one.size() * other.size()));
            if (linking_number(one, other) != 0)
                return true;
        }
    }
    return false;
}

} // namespace

bool are_locked(const Placed& a, const Placed& b, double give, Effort& effort) {
    return is_trapped_in(a, b, give, effort) || is_trapped_in(b, a, give, effort) || are_linked(a, b, give, effort);
}

} // namespace carom::planning
