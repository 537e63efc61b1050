#include "scenes/parts/placement.h"

#include "collision/base/parallel.h"
#include "collision/mesh/rounding.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"

#include <fmt/core.h>
#include <glm/matrix.hpp>

#include <algorithm>

namespace carom::inline parts {
namespace {

void place(TriangleMesh& mesh, const AffineMap& placement) {
    for (Vec3& vertex : mesh.vertices)
        vertex = placement * vertex;
    if (determinant(placement.linear) < 0)
        for (auto& corners : mesh.triangles)
            std::swap(corners[1], corners[2]);
}

/// However many digits a file has, the part may have been made in single precision near the origin, and then moved.
double placed_rounding(const Part& part, const AffineMap& placement, const PartModel& model) {
    constexpr double near_in_sizes = 4, near_in_millimetres = 500;
    const Aabb box = part.mesh.bounds();
    const Mat3& linear = placement.linear;
    const double scale = std::max({length(linear[0]), length(linear[1]), length(linear[2])});
    const double near = std::max(near_in_sizes * length(box.size()), model.in_millimetres ? near_in_millimetres : 0);
    return std::max({scale * part.rounding.value_or(0), single_arithmetic * std::min(farthest_corner(box), near),
                     model.single_precision ? single_rounding * farthest_corner(box) : 0});
}

} // namespace

void PartCounts::add(const PartModel& model, const PartInput& input) {
    parts += model.instances.size();
    for (const PartInstance& instance : model.instances) {
        triangles += model.shapes[instance.shape].mesh.triangles.size();
        vertices += model.shapes[instance.shape].mesh.vertices.size();
    }
    input.check_limit(parts, part_limits::parts, "parts");
    input.check_limit(triangles, part_limits::triangles, "triangles");
    input.check_limit(vertices, part_limits::vertices, "vertices");
}

LoadedParts place_parts(PartModel model, const PartInput& input) {
    std::vector<PartSource> sources(model.shapes.size());
    parallel_for(sources.size(), [&](std::size_t i) {
        TriangleMesh& mesh = model.shapes[i].mesh;
        sources[i].in_millimetres = model.in_millimetres;
        sources[i].defects = repair(mesh);
        model.shapes[i].rounding = rounding_of(mesh, model.last_place);
        sources[i].closed = sources[i].defects.open_edges == 0 && is_closed(mesh);
    });
    std::vector<std::size_t> uses_left(sources.size());
    for (const PartInstance& instance : model.instances)
        ++uses_left[instance.shape];

    LoadedParts loaded;
    for (const std::string& warning : model.warnings)
        loaded.warnings.push_back(fmt::format("{}: {}", input.name, warning));
    for (const PartInstance& instance : model.instances) {
        Part& shape = model.shapes[instance.shape];
        Part part = --uses_left[instance.shape] == 0 ? std::move(shape) : Part{shape};
        part.name = instance.name.empty() ? part.name : instance.name;
        part.colour = instance.colour ? instance.colour : part.colour;
        if (part.mesh.vertices.empty() || determinant(instance.placement.linear) == 0) {
            if (!part.mesh.vertices.empty() || sources[instance.shape].defects.degenerate_triangles > 0)
                loaded.warnings.push_back(
                    fmt::format("{}: {} has no size and is left out", input.name, cited(part.name)));
            continue;
        }
        place(part.mesh, instance.placement);
        if (!std::all_of(part.mesh.vertices.begin(), part.mesh.vertices.end(), is_usable_point))
            input.fail(
                fmt::format("{} is not placed within {:g} of the origin", cited(part.name), part_limits::coordinate));
        part.rounding = placed_rounding(part, instance.placement, model);
        part.branches = instance.branches;
        loaded.parts.push_back(std::move(part));
        PartSource& source = loaded.sources.emplace_back(sources[instance.shape]);
        source.full_name = instance.full_name;
        source.instance = instance.path;
        source.product = instance.product;
    }
    if (loaded.parts.empty())
        input.fail("there are no triangles or points in it");
    return loaded;
}

} // namespace carom::inline parts
