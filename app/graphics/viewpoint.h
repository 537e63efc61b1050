#pragma once

#include "render/view/camera.h"

#include <array>
#include <string_view>

namespace carom::inline app {

/// In the order of ViewSide.
inline constexpr std::array<std::string_view, 7> view_names{"front", "back",   "right", "left",
                                                            "top",   "bottom", "corner"};

/// How the user wants a picture to differ from the view that its subject opens with.
struct Viewpoint {
    std::optional<ViewSide> side;
    std::optional<Vec3> eye, target;
    std::optional<double> field_of_view; ///< Degrees.
    double zoom = 1;
    bool orthographic = false;
};

/// Throws Error.
void check_viewpoint(const Viewpoint& viewpoint);

/// `camera` as the viewpoint changes it. `bounds` is what a side frames.
Camera camera_for(const Viewpoint& viewpoint, Camera camera, const Aabb& bounds);

/// Larger pictures get thicker lines, and so look the same.
Pixel picture_viewport(int width, int height);

} // namespace carom::inline app
