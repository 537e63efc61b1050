#pragma once

#include "app/graphics/gl_context.h"
#include "render/renderer.h"

#include <functional>

namespace carom {

inline constexpr Rgba red = rgb(0xe01010), green = rgb(0x10c010), blue = rgb(0x1010e0);

inline bool is_red(Rgba c) {
    return c.r > c.g + 50 && c.r > c.b + 50;
}
inline bool is_green(Rgba c) {
    return c.g > c.r + 50 && c.g > c.b + 50;
}
inline bool is_blue(Rgba c) {
    return c.b > c.r + 70 && c.b > c.g + 70;
}
inline int brightness(Rgba c) {
    return (c.r + c.g + c.b) / 3;
}

int count(const Picture& picture, const std::function<bool(Rgba)>& matches);
/// The pixels in which some channel differs by more than `tolerance`.
int count_differences(const Picture& a, const Picture& b, int tolerance);

/// A renderer, and a camera that stands at z = 6 and looks at the origin.
struct Studio {
    OffscreenContext context;
    Renderer renderer;
    Camera camera{.distance = 6, .viewport = {240, 180}};
    DrawList list{.grid = false};
    Picture picture;

    const Picture& draw(DrawQuality quality = DrawQuality::fast);
    /// The pixel of the last picture in which a point appears.
    Rgba at(const Vec3& point) const;
};

/// A closed cube, wound outwards.
std::shared_ptr<TriangleMesh> cube_mesh(double half);

} // namespace carom
