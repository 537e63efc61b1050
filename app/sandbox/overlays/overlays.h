#pragma once

#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

inline constexpr const char* exact_overlay = "Exact formulas";

void add_overlays(Sandbox& sandbox);

/// The 3D picture: the scene with its outlines, the tool's part and the overlays.
DrawList sandbox_picture(Sandbox& sandbox);

/// What is drawn flat on top of it. Labels keep off `more` too.
void draw_flat_overlays(Sandbox& sandbox, const Hook& more = {});

} // namespace carom::inline sandbox
