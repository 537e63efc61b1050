#pragma once

// What the joint tool makes of a drag, where that is more than two anchors.

#include "scenes/document/command.h"
#include "scenes/simulation/frame.h"

namespace carom::inline sandbox {

/// A pulley's two points, level with each other and `height` above the higher anchor.
std::array<Vec3, 2> wheels_above(const Vec3& a, const Vec3& b, double height);

/// Gears the hinges or sliders of two bodies as if their rims rolled on each other. Throws Error if one has neither.
SceneJoint gear_between(const Frame& frame, const std::string& first, const std::string& second);

/// Links on ball joints in place of a rope, whose anchors are at `a` and `b`. They weigh half as much as `load`.
AddBodies chain_along(const SceneJoint& rope, const Vec3& a, const Vec3& b, int links, double load);

} // namespace carom::inline sandbox
