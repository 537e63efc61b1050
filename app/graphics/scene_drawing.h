#pragma once

#include "app/graphics/shape_drawing.h"
#include "render/view/camera.h"
#include "render/view/draw_list.h"
#include "scenes/simulation/frame.h"

namespace carom::inline app {

struct SceneStyle {
    /// One for each of the frame's bodies, or empty for none.
    std::span<const Outline> outlines;
    /// Whether formulas are ray-cast rather than drawn as their baked meshes.
    bool exact_formulas = false;
    bool joints = true;
    bool valid_area = true;
    bool grid = true;
};

/// What a frame looks like: its bodies, their labels, the joints and the valid area. The camera decides which walls
/// of a container are see-through.
DrawList draw_list_of(const Frame& frame, const Camera& camera, const SceneStyle& style = {});

/// The bounds of all bodies but planes.
Aabb body_bounds(const Frame& frame);

/// The scene's own camera if it has one, and otherwise a view from a corner that holds all the bodies.
Camera opening_camera(const Frame& frame, const Pixel& viewport);

} // namespace carom::inline app
