#include "scenes/assembly/loose_surfaces.h"

#include "collision/mesh/builders.h"
#include "collision/mesh/triangle_tree.h"

#include <algorithm>

namespace carom::inline scenes {
namespace {

/// The share of a surface's triangles, of a sample, that have their middle on a solid's surface, and whether any has a
/// corner on it.
std::pair<double, bool> lying_on(const TriangleMesh& surface, const TriangleTree& solid, double gap) {
    constexpr std::size_t most_samples = 400;
    double samples = 0, on = 0;
    bool touches = false;
    for (std::size_t k = 0; k < surface.triangles.size(); k += surface.triangles.size() / most_samples + 1) {
        const Triangle t = surface.corners(k);
        ++samples;
        on += solid.nearest((t[0] + t[1] + t[2]) / 3.0, gap) ? 1 : 0;
        touches = touches ||
                  std::ranges::any_of(t, [&](const Vec3& corner) { return solid.nearest(corner, gap).has_value(); });
    }
    return {on / samples, touches || on > 0};
}

} // namespace

std::vector<bool> absorb_loose_surfaces(LoadedParts& loaded, const std::set<std::string>& kept) {
    std::vector<Part>& parts = loaded.parts;
    std::vector<Aabb> boxes;
    for (const Part& part : parts)
        boxes.push_back(part.mesh.bounds());
    std::vector<std::optional<TriangleTree>> trees(parts.size());
    std::vector<std::vector<TriangleMesh>> additions(parts.size());
    std::vector<bool> taken(parts.size());
    for (std::size_t surface = 0; surface < parts.size(); ++surface) {
        const PartSource& origin = loaded.sources[surface];
        const auto is_kept = [&](const std::string& name) { return kept.contains(name); };
        if (origin.closed || !origin.in_millimetres || parts[surface].mesh.triangles.empty() ||
            is_kept(parts[surface].name) || std::ranges::any_of(parts[surface].aliases, is_kept))
            continue;
        // A solid with a flaw in its mesh is no surface.
        const bool is_sheet =
            origin.defects.open_edges * origin.defects.open_edges > parts[surface].mesh.triangles.size();
        for (std::size_t solid = 0; solid < parts.size() && !taken[surface]; ++solid) {
            const PartSource& host = loaded.sources[solid];
            const double gap = 1e-3 * length(boxes[solid].size());
            if (!host.closed || host.file != origin.file || host.product != origin.product ||
                parts[solid].branches != parts[surface].branches || !boxes[solid].grown(gap).overlaps(boxes[surface]))
                continue;
            const auto [share, touches] = lying_on(
                parts[surface].mesh, trees[solid] ? *trees[solid] : trees[solid].emplace(parts[solid].mesh), gap);
            taken[surface] = share == 1 || (touches && is_sheet && origin.product > 0);
            if (taken[surface] && share < 1)
                additions[solid].push_back(parts[surface].mesh);
        }
    }
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (taken[part])
            parts[part].mesh = {};
        if (!additions[part].empty()) {
            additions[part].push_back(std::move(parts[part].mesh));
            parts[part].mesh = build::joined(additions[part]);
        }
    }
    return taken;
}

} // namespace carom::inline scenes
