#pragma once

#include "render/view/camera.h"
#include "render/view/draw_list.h"

namespace carom::inline render {

/// The planes other than the ground, as panes of glass round `stage`: triangles and the lines of their edges.
DrawList walls_of(const std::vector<DrawPlane>& planes, Aabb stage, const Camera& camera);

Rgba outline_colour(Outline outline);

} // namespace carom::inline render
