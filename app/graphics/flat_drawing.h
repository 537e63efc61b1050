#pragma once

#include "render/view/camera.h"
#include "render/view/draw_list.h"
#include "scenes/simulation/frame.h"

namespace carom::inline app {

/// The side from which a flat world is seen.
std::optional<ViewSide> side_of(Flat flat);
/// Of a flat world's plane. Zero for any other world.
Vec3 normal_of(Flat flat);

/// m, between the numbered lines of the grid in a flat view.
double grid_spacing(const Camera& camera);
/// m, between its fine lines.
double grid_square(const Camera& camera);

/// Where the camera sees endless planes edge on, draws them in section instead, over an upright grid and the
/// marks of a flat world's fields.
void draw_planes_in_section(DrawList& list, const Frame& frame, const Camera& camera, bool grid);

/// The surface of each fluid or, seen edge on, its section.
void add_fluids(DrawList& list, const Frame& frame, const Camera& camera);

} // namespace carom::inline app
