#include "collision/mesh/topology.h"

#include "collision/base/disjoint_sets.h"
#include "collision/base/random.h"
#include "collision/mesh/edge_table.h"
#include "collision/mesh/orientation.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

namespace carom::inline meshes {
namespace {

constexpr std::uint32_t none = ~0U;

/// Cracks are closed up to the rounding of a coordinate written with six digits, but never past a small share of the
/// mesh, which may lie far from the origin.
constexpr double crack_share_of_coordinate = 2e-6;
constexpr double crack_share_of_size = 1e-4;

struct HashPoint {
    std::size_t operator()(const Vec3& point) const {
        std::uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis) // Adding zero turns -0 into +0.
            hash = Random{hash ^ std::bit_cast<std::uint64_t>(point[axis] + 0.0)}.bits();
        return hash;
    }
};

/// For each vertex, the first one at exactly its position.
std::vector<std::uint32_t> match_equal(const std::vector<Vec3>& vertices) {
    std::vector<std::uint32_t> slots(std::bit_ceil(vertices.size() * 3 / 2 + 1), none), match(vertices.size());
    for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
        std::size_t slot = HashPoint{}(vertices[vertex]) & (slots.size() - 1);
        while (slots[slot] != none && vertices[slots[slot]] != vertices[vertex])
            slot = (slot + 1) & (slots.size() - 1);
        if (slots[slot] == none)
            slots[slot] = vertex;
        match[vertex] = slots[slot];
    }
    return match;
}

/// For each of the `chosen` vertices, an earlier chosen one within `tolerance`; otherwise the vertex itself.
std::vector<std::uint32_t> match_near(const std::vector<Vec3>& vertices, const std::vector<bool>& chosen,
                                      double tolerance) {
    std::vector<std::uint32_t> match(vertices.size());
    std::iota(match.begin(), match.end(), 0);
    // With cells twice the tolerance across, a point's neighbours are in the eight cells round the nearest corner.
    std::unordered_multimap<Vec3, std::uint32_t, HashPoint> cells;
    for (std::uint32_t vertex = 0; vertex < vertices.size(); ++vertex) {
        if (!chosen[vertex])
            continue;
        const Vec3 scaled = vertices[vertex] / (2 * tolerance);
        for (int i = 0; i < 8; ++i) {
            const auto [begin, end] = cells.equal_range(floor(scaled - 0.5) + Vec3(i & 1, (i >> 1) & 1, i >> 2));
            for (auto entry = begin; entry != end; ++entry)
                if (distance(vertices[entry->second], vertices[vertex]) <= tolerance)
                    match[vertex] = std::min(match[vertex], entry->second);
        }
        if (match[vertex] == vertex)
            cells.emplace(floor(scaled), vertex);
    }
    return match;
}

/// Replaces each vertex by its match, and keeps only those in use.
void merge_vertices(TriangleMesh& mesh, const std::vector<std::uint32_t>& match) {
    std::vector<std::uint32_t> renumbered(match.size(), none);
    std::vector<Vec3> kept;
    for (auto& corners : mesh.triangles)
        for (std::uint32_t& corner : corners) {
            const std::uint32_t vertex = match[corner];
            if (renumbered[vertex] == none) {
                renumbered[vertex] = static_cast<std::uint32_t>(kept.size());
                kept.push_back(mesh.vertices[vertex]);
            }
            corner = renumbered[vertex];
        }
    mesh.vertices = std::move(kept);
}

std::size_t remove_degenerate(TriangleMesh& mesh) {
    const std::size_t removed =
        std::erase_if(mesh.triangles, [](const auto& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; });
    if (removed > 0)
        merge_vertices(mesh, match_equal(mesh.vertices));
    return removed;
}

/// Welds the rims of holes where they all but touch. Tells whether anything changed.
bool close_cracks(TriangleMesh& mesh, const EdgeTable& edges) {
    std::vector<bool> on_rim(mesh.vertices.size());
    edges.for_each([&](auto uses) {
        if (uses.size() % 2 != 0)
            on_rim[uses[0].low] = on_rim[uses[0].high] = true;
    });
    if (std::find(on_rim.begin(), on_rim.end(), true) == on_rim.end())
        return false;
    const Aabb box = mesh.bounds();
    const double tolerance = std::min(crack_share_of_coordinate * length(max(abs(box.min), abs(box.max))),
                                      crack_share_of_size * length(box.size()));
    if (tolerance == 0)
        return false;
    const std::size_t before = mesh.vertices.size();
    merge_vertices(mesh, match_near(mesh.vertices, on_rim, tolerance));
    return mesh.vertices.size() != before;
}

/// Removes later copies of triangles. Where two solids of one mesh share a face, each needs its copy to stay closed:
/// such a wall is told by its rim, where the remaining triangles pair up without it.
std::size_t remove_duplicates(TriangleMesh& mesh, const EdgeTable& edges) {
    const std::size_t count = mesh.triangles.size();
    std::vector<bool> is_copy(count), has_copy(count);
    edges.for_each([&](auto uses) {
        for (std::size_t i = 1; i < uses.size(); ++i)
            if (uses[i].apex == uses[i - 1].apex)
                is_copy[uses[i].triangle] = has_copy[uses[i - 1].triangle] = true;
    });
    if (std::find(is_copy.begin(), is_copy.end(), true) == is_copy.end())
        return 0;

    DisjointSets patches{count};
    std::vector<std::uint32_t> at_wall_rims, at_other_rims;
    edges.for_each([&](auto uses) {
        std::uint32_t doubled = none, originals = 0, singles = 0;
        for (const EdgeUse& use : uses) {
            if (!is_copy[use.triangle] && !has_copy[use.triangle]) {
                ++singles;
                continue;
            }
            originals += !is_copy[use.triangle];
            doubled = doubled == none ? use.triangle : doubled;
            patches.join(doubled, use.triangle);
        }
        if (originals % 2 != 0)
            (singles > 0 && singles % 2 == 0 && uses.size() % 2 == 0 ? at_wall_rims : at_other_rims).push_back(doubled);
    });
    std::vector<bool> is_wall(count);
    for (const std::uint32_t triangle : at_wall_rims)
        is_wall[patches.find(triangle)] = true;
    for (const std::uint32_t triangle : at_other_rims)
        is_wall[patches.find(triangle)] = false;

    std::size_t kept = 0;
    for (std::uint32_t triangle = 0; triangle < count; ++triangle)
        if (!is_copy[triangle] || is_wall[patches.find(triangle)])
            mesh.triangles[kept++] = mesh.triangles[triangle];
    mesh.triangles.resize(kept);
    return count - kept;
}

} // namespace

void weld(TriangleMesh& mesh, double tolerance) {
    if (mesh.triangles.empty())
        return;
    merge_vertices(mesh, match_equal(mesh.vertices));
    if (tolerance > 0)
        merge_vertices(mesh, match_near(mesh.vertices, std::vector<bool>(mesh.vertices.size(), true), tolerance));
}

bool is_closed(const TriangleMesh& mesh) {
    bool closed = !mesh.triangles.empty();
    EdgeTable{mesh}.for_each([&](auto uses) {
        const std::size_t rising = std::count_if(uses.begin(), uses.end(), [](EdgeUse use) { return use.rising; });
        closed = closed && (2 * rising == uses.size() || uses[0].low == uses[0].high);
    });
    return closed;
}

double signed_volume(const TriangleMesh& mesh) {
    // Measuring from the centre keeps the digits of a mesh far from the origin.
    const Vec3 centre = mesh.bounds().centre();
    double sum = 0;
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const auto [a, b, c] = mesh.corners(triangle);
        sum += dot(a - centre, cross(b - a, c - a));
    }
    return sum / 6;
}

MeshDefects repair(TriangleMesh& mesh) {
    MeshDefects defects;
    weld(mesh);
    defects.degenerate_triangles = remove_degenerate(mesh);
    EdgeTable edges{mesh};
    if (close_cracks(mesh, edges)) {
        defects.degenerate_triangles += remove_degenerate(mesh);
        edges = EdgeTable{mesh};
    }
    defects.duplicate_triangles = remove_duplicates(mesh, edges);
    if (defects.duplicate_triangles > 0)
        edges = EdgeTable{mesh};
    edges.for_each([&](auto uses) {
        defects.open_edges += uses.size() == 1;
        defects.non_manifold_edges += uses.size() > 2;
    });
    defects.flipped_triangles = orient_outwards(mesh, edges);
    return defects;
}

} // namespace carom::inline meshes
