#pragma once

#include "collision/mesh/part.h"

namespace carom::inline scenes {

/// A 30:1 worm reducer of 16 parts, in millimetres. The wheel turns about the z axis and the worm lies above it.
std::vector<Part> make_worm_gearbox();

} // namespace carom::inline scenes
