#pragma once

#include "render/view/camera.h"
#include "render/view/draw_list.h"
#include "scenes/simulation/frame.h"

namespace carom::inline app {

/// The radius of a spring's coils, as a share of its rest length.
inline constexpr double coil_share = 0.06;

/// Draws a joint in the likeness of its kind: a rod, a rope that sags when slack, a coil, a pin, a rail.
/// `length` is a rope's or a spring's own.
void add_joint(DrawList& list, JointKind kind, const JointView& ends, std::optional<double> length,
               const Camera& camera, std::optional<Rgba> colour = {});

void add_joints(DrawList& list, const Frame& frame, const Camera& camera);

} // namespace carom::inline app
