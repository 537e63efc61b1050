#include "collision/solid/holes.h"

#include "collision/mesh/edge_table.h"
#include "collision/mesh/polygon.h"
#include "collision/mesh/triangle.h"

#include <algorithm>
#include <map>

namespace carom::solids {
namespace {

constexpr double most_hole_area = 0.15; ///< Of the surface.
/// A longer rim is covered by a fan, as cutting it into triangles takes a time that grows with its square.
constexpr std::size_t longest_polygon = 1000;

using Rim = std::vector<std::uint32_t>;

/// The rims, wound as their covers must be. None passes a vertex twice.
std::vector<Rim> rims_of(const TriangleMesh& mesh) {
    std::multimap<std::uint32_t, std::uint32_t> missing;
    EdgeTable{mesh}.for_each([&](std::span<const EdgeUse> uses) {
        auto excess = 2 * std::ranges::count_if(uses, [](EdgeUse use) { return use.rising; }) - std::ssize(uses);
        for (; excess > 0; --excess)
            missing.emplace(uses[0].high, uses[0].low);
        for (; excess < 0; ++excess)
            missing.emplace(uses[0].low, uses[0].high);
    });
    // As many of these edges leave a vertex as reach it, so a walk along them can only end where it began.
    std::vector<Rim> rims;
    std::vector<bool> on_path(mesh.vertices.size());
    for (Rim path; !missing.empty();) {
        const auto edge = path.empty() ? missing.begin() : missing.lower_bound(path.back());
        const auto [from, to] = *edge;
        missing.erase(edge);
        if (path.empty())
            path.push_back(from);
        on_path[from] = true;
        if (!on_path[to]) {
            path.push_back(to);
            continue;
        }
        const auto start = std::find(path.rbegin(), path.rend(), to).base() - 1;
        for (const std::uint32_t vertex : rims.emplace_back(start, path.end()))
            on_path[vertex] = false;
        path.erase(start == path.begin() ? start : start + 1, path.end());
    }
    return rims;
}

void add_fan(TriangleMesh& mesh, const Rim& rim) {
    Vec3 sum{0};
    for (std::size_t k = 0; k < rim.size(); ++k) {
        sum += mesh.vertices[rim[k]];
        mesh.triangles.push_back({rim[k], rim[(k + 1) % rim.size()], static_cast<std::uint32_t>(mesh.vertices.size())});
    }
    mesh.vertices.push_back(sum / static_cast<double>(rim.size()));
}

double surface_area(const TriangleMesh& mesh) {
    double twice = 0;
    for (std::size_t k = 0; k < mesh.triangles.size(); ++k)
        twice += length(area_normal(mesh.corners(k)));
    return 0.5 * twice;
}

} // namespace

std::size_t fill_small_holes(TriangleMesh& mesh) {
    const std::vector<Rim> rims = rims_of(mesh);
    TriangleMesh filled = mesh;
    for (const Rim& rim : rims)
        if (rim.size() <= longest_polygon)
            add_polygon(filled, rim);
        else
            add_fan(filled, rim);
    if (surface_area(filled) > (1 + most_hole_area) * surface_area(mesh))
        return 0;
    mesh = std::move(filled);
    return rims.size();
}

} // namespace carom::solids
