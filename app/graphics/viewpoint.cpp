#include "app/graphics/viewpoint.h"

#include <carom/error.h>

#include <algorithm>

namespace carom::inline app {

void check_viewpoint(const Viewpoint& viewpoint) {
    if (!(viewpoint.zoom > 0) || std::isinf(viewpoint.zoom))
        throw Error{"--zoom must be positive"};
    if (!(std::abs(viewpoint.field_of_view.value_or(40) - 85) <= 84))
        throw Error{"--fov must be from 1 to 169 degrees"};
    if (viewpoint.side && viewpoint.eye)
        throw Error{"--view and --eye cannot be used together"};
}

Camera camera_for(const Viewpoint& viewpoint, Camera camera, const Aabb& bounds) {
    camera.orthographic |= viewpoint.orthographic;
    if (viewpoint.field_of_view)
        camera.field_of_view = *viewpoint.field_of_view * pi / 180;
    if (viewpoint.side) {
        camera.look_from(*viewpoint.side);
        camera.frame(bounds);
    }
    camera.target = viewpoint.target.value_or(camera.target);
    if (viewpoint.eye)
        camera.look_at(*viewpoint.eye, camera.target);
    camera.zoom(1 / viewpoint.zoom);
    return camera;
}

Pixel picture_viewport(int width, int height) {
    return Pixel{width, height} * std::min(1.0, 720.0 / height);
}

} // namespace carom::inline app
