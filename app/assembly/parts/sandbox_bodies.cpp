#include "app/assembly/parts/sandbox_bodies.h"

#include "app/assembly/core/bench.h"
#include "collision/mesh/builders.h"
#include "scenes/document/scene_body.h"
#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>

namespace carom::inline assembly {
namespace {

// Part files rarely state a unit, and a true-to-size gearbox would be lost among the sandbox's things.
constexpr double sandbox_size = 2;  ///< m, across the assembled parts.
constexpr double drop_height = 0.5; ///< m.

/// `whole` is the box of all that is dropped, and `turn` stands it upright.
SceneBody body_of(const LoadedAssembly& loaded, int index, const Pose& pose, const Aabb& whole, const Quat& turn) {
    const Part& part = loaded.document.parts[index];
    const double scale = sandbox_size / length(loaded.bounds.size());
    const Vec3 centre = loaded.trees[index].bounds().centre();
    TriangleMesh mesh = build::moved(part.mesh, -centre);
    for (Vec3& vertex : mesh.vertices)
        vertex *= scale;
    const Rgba colour = loaded.colours[index];
    SceneBody body{
        .name = part.name, .shape = mesh_shape(std::move(mesh)), .colour = Vec3(colour.r, colour.g, colour.b) / 255.0};
    const double lift = drop_height + 0.5 * scale * std::abs((turn * whole.size()).y);
    body.state.position = turn * (scale * (pose.to_world(centre) - whole.centre())) + Vec3{0, lift, 0};
    body.state.orientation = turn * pose.orientation;
    return body;
}

} // namespace

void drop_into_sandbox(Shell& shell, const AssemblyState& state) {
    std::vector<int> parts;
    std::size_t open = 0;
    for (int part = 0; part < state.part_count(); ++part)
        if (state.is_shown(part) && state.loaded->document.origins[part].closed)
            parts.push_back(part);
        else
            open += state.is_shown(part);
    if (parts.empty())
        throw Error("None of the parts that are shown is a closed solid, so there is nothing to drop.");
    const Quat turn = from_rotation_vector({state.up.z > 0.5 ? -pi / 2 : 0, 0, 0});
    shell.jobs.start("Making bodies of the parts",
                     [&shell, loaded = state.loaded, poses = state.poses(), whole = state.bounds_of(parts), parts, open,
                      turn](Progress& progress) -> Jobs::Finish {
                         std::vector<SceneBody> bodies;
                         for (const int part : parts) {
                             progress.report(static_cast<double>(bodies.size()) / static_cast<double>(parts.size()));
                             bodies.push_back(body_of(*loaded, part, poses[part], whole, turn));
                         }
                         return [&shell, bodies, open] {
                             shell.send_to_sandbox(bodies);
                             shell.messages.info(fmt::format("Added {}, scaled to {} m across. Space lets them fall.",
                                                             counted(bodies.size(), "part"), sandbox_size));
                             if (open > 0)
                                 shell.messages.warning(
                                     fmt::format("{} stayed behind: an open mesh has no mass.", counted(open, "part")));
                         };
                     });
}

} // namespace carom::inline assembly
