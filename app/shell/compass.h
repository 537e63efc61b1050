#pragma once

#include "app/ui/geometry.h"
#include "render/view/camera.h"

namespace carom::inline app {

struct CompassInput {
    std::optional<ViewSide> side; ///< The end of an axis was clicked.
    Vec2 drag{0};
};

/// Draws the world's axes as the camera sees them, in the top right corner of `view`.
CompassInput compass(const Camera& camera, const Rect& view);

} // namespace carom::inline app
