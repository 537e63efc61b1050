#pragma once

#include "collision/kinematics/mechanism.h"
#include "scenes/assembly/assembly_document.h"
#include "scenes/document/scene.h"

namespace carom::inline scenes {

/// How an assembly is to enter the sandbox.
struct Drop {
    std::vector<int> parts;    ///< Those that go.
    std::vector<Pose> poses;   ///< For each of the assembly's parts, from where it was modelled.
    std::vector<Vec3> colours; ///< Likewise.
    /// Without one, or if it has no joints, each part is a body of its own and falls.
    std::shared_ptr<const kinematics::Mechanism> mechanism;
};

struct DroppedScene {
    Scene scene;
    std::size_t filled = 0; ///< Parts whose small holes were closed, to give them a mass.
    std::size_t open = 0;   ///< Parts that have none, and stayed behind.
};

/// m, across the assembled parts. Files rarely state a unit, and the sandbox's tools suit things of this size.
inline constexpr double dropped_size = 2;

/// A scene with a floor, a body for each link, the joints between them, and a motor on the input. The frame stands
/// still. Throws Error if no part is a solid.
DroppedScene sandbox_scene(const AssemblyDocument& document, const Drop& drop, Progress& progress);

} // namespace carom::inline scenes
