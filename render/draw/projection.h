#pragma once

#include "render/picture/picture.h"
#include "render/picture/pixel_rect.h"
#include "render/view/camera.h"
#include "render/view/draw_list.h"

#include <glm/mat4x4.hpp>

namespace carom::inline render {

/// A projection onto a grid of pixels. Like all that reaches the shaders, it takes points relative to the camera's
/// eye, so that floats are precise enough wherever the scene is.
struct Projection {
    int width = 1, height = 1;
    bool orthographic = false;
    Mat3 axes{1};      ///< Right, up and backwards.
    Vec3 centre{0};    ///< A point on the line of sight, at depth zero.
    double pixel = 1;  ///< The length of a pixel: everywhere if orthographic, and otherwise at unit depth.
    double near = 0.1; ///< The depths that are drawn. A perspective view has no far end.
    double far = 1;

    PixelRect whole() const { return {0, 0, width, height}; }
    Vec3 forward() const { return -axes[2]; }
    /// A point in the view's own axes.
    Vec3 seen(const Vec3& point) const { return (point - centre) * axes; }
    double pixel_at(double depth) const { return orthographic ? pixel : pixel * std::max(depth, near); }
    /// Pixels from the bottom left corner, and the depth from -1 to 1, of a point given in the view's own axes.
    Vec3 to_screen(const Vec3& seen_point) const;
    glm::dmat4 to_clip() const;
    /// A plane's depth is linear over the screen: it is the dot product of this and (x, y, 1), all from -1 to 1.
    Vec3 depth_of_plane(const Vec3& point, const Vec3& normal) const;
    /// Whether any of a sphere may be in the picture.
    bool may_show(const Vec3& point, double radius) const;
    /// The pixels that a box may cover, with a margin.
    PixelRect cover(const Aabb& box, int margin) const;
};

Projection camera_projection(const Camera& camera, int width, int height);

/// A colour as shaders take it.
inline glm::vec4 to_floats(Rgba colour) {
    return glm::vec4(colour.r, colour.g, colour.b, colour.a) / 255.0F;
}

} // namespace carom::inline render
