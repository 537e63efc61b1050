#pragma once

#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

void add_overlays(Sandbox& sandbox);

/// The 3D picture: the scene with its outlines, the tool's part and the overlays.
DrawList sandbox_picture(Sandbox& sandbox);

/// What is drawn flat on top of it.
void draw_flat_overlays(Sandbox& sandbox);

} // namespace carom::inline sandbox
