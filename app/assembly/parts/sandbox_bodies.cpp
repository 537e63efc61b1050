#include "app/assembly/parts/sandbox_bodies.h"

#include "app/assembly/core/bench.h"
#include "collision/mesh/builders.h"
#include "collision/solid/solid.h"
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

/// The bodies that have a mass, and what became of the open meshes.
struct Dropped {
    std::vector<SceneBody> bodies;
    std::size_t filled = 0, open = 0;

    void add(SceneBody body) {
        const ShapePtr shape = make_shape(body.shape), whole = with_holes_filled(shape);
        filled += whole != shape ? 1 : 0;
        if (whole->volume_properties().volume > 0)
            bodies.push_back(std::move(body));
        else
            ++open;
    }

    void send(Shell& shell) const {
        shell.send_to_sandbox(bodies);
        shell.messages.info(fmt::format("Added {}, scaled to {} m across. Space lets them fall.",
                                        counted(bodies.size(), "part"), sandbox_size));
        if (filled > 0)
            shell.messages.warning(
                fmt::format("Small holes in {} were filled, to give a mass.", counted(filled, "part")));
        if (open > 0)
            shell.messages.warning(fmt::format("{} stayed behind: an open mesh has no mass.", counted(open, "part")));
    }
};

} // namespace

void drop_into_sandbox(Shell& shell, const AssemblyState& state) {
    std::vector<int> parts;
    for (int part = 0; part < state.part_count(); ++part)
        if (state.is_shown(part) && !state.loaded->document.parts[part].mesh.triangles.empty())
            parts.push_back(part);
    const Quat turn = from_rotation_vector({state.up.z > 0.5 ? -pi / 2 : 0, 0, 0});
    shell.jobs.start("Making bodies of the parts",
                     [&shell, loaded = state.loaded, poses = state.poses(), whole = state.bounds_of(parts), parts,
                      turn](Progress& progress) -> Jobs::Finish {
                         Dropped dropped;
                         for (std::size_t k = 0; k < parts.size(); ++k) {
                             progress.report(static_cast<double>(k) / static_cast<double>(parts.size()));
                             dropped.add(body_of(*loaded, parts[k], poses[parts[k]], whole, turn));
                         }
                         if (dropped.bodies.empty())
                             throw Error(
                                 "None of the parts that are shown is a closed solid, so there is nothing to drop.");
                         return [&shell, dropped] { dropped.send(shell); };
                     });
}

} // namespace carom::inline assembly
