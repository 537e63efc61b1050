#include "app/assembly/parts/sandbox_bodies.h"

#include "collision/kinematics/followers.h"
#include "scenes/io/text.h"
#include "scenes/machine/machine_scene.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline assembly {
namespace {

void announce_drop(Shell& shell, std::size_t parts, const DroppedScene& dropped) {
    const std::size_t joints = dropped.scene.joints.size();
    shell.messages.info(fmt::format("{}{}, scaled to {} m across. Space {}.", counted(parts - dropped.open, "part"),
                                    joints > 0 ? " and " + counted(joints, "joint") : "", dropped_size,
                                    joints > 0 ? "starts the motor" : "lets them fall"));
    if (dropped.filled > 0)
        shell.messages.warning(
            fmt::format("Small holes in {} were filled, to give a mass.", counted(dropped.filled, "part")));
    if (dropped.open > 0)
        shell.messages.warning(
            fmt::format("{} stayed behind: an open mesh has no mass.", counted(dropped.open, "part")));
}

/// Gives the drop the assembly's joints, and its teeth in mesh unless it is `posed` by running it already.
void add_drop_joints(Drop& drop, const AssemblyDocument& document, bool posed, Progress& progress) {
    drop.mechanism = std::make_shared<const kinematics::Mechanism>(
        kinematics::find_mechanism(document.parts, document.options, progress));
    if (drop.mechanism->can_run() && kinematics::may_have_followers(*drop.mechanism))
        kinematics::run_with_followers(drop.mechanism, document.options, std::nullopt, progress);
    if (posed || !drop.mechanism->can_run())
        return;
    const kinematics::Drive drive{drop.mechanism, document.options};
    for (std::size_t part = 0; part < drop.poses.size(); ++part)
        drop.poses[part] = drive.poses()[std::max(drop.mechanism->link_of[part], 0)];
}

} // namespace

void drop_into_sandbox(Shell& shell, const AssemblyState& state) {
    Drop drop{.poses = state.poses()};
    for (int part = 0; part < state.part_count(); ++part) {
        const Rgba colour = state.loaded->colours[part];
        drop.colours.push_back(Vec3(colour.r, colour.g, colour.b) / 255.0);
        if (state.is_shown(part) && !state.loaded->document.parts[part].mesh.triangles.empty())
            drop.parts.push_back(part);
    }
    const bool moved = std::ranges::any_of(drop.poses, [](const Pose& pose) { return pose != Pose{}; });
    shell.jobs.start("Making bodies of the parts", [&shell, loaded = state.loaded, options = state.options, drop, moved,
                                                    apart =
                                                        moved && state.running.empty()](Progress& progress) mutable {
        AssemblyDocument document = loaded->document;
        document.options = options;
        if (!apart)
            add_drop_joints(drop, document, moved, progress);
        return [&shell, parts = drop.parts.size(), dropped = sandbox_scene(document, drop, progress)] {
            shell.send_to_sandbox(dropped.scene, [&shell, parts, dropped] { announce_drop(shell, parts, dropped); });
        };
    });
}

} // namespace carom::inline assembly
