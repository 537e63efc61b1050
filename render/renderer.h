#pragma once

#include "render/picture/picture.h"
#include "render/picture/pixel_rect.h"
#include "render/view/camera.h"
#include "render/view/draw_list.h"

namespace carom::inline render {

enum class DrawQuality {
    automatic, ///< `fast` with software OpenGL, and `fine` on a graphics card.
    fast,      ///< Filtered edges and small shadow maps.
    fine       ///< Several samples for each pixel, and smoother shadows.
};

/// Draws lists with the OpenGL context that was current when it was made, which must outlive it.
class Renderer {
public:
    /// The longest side of a picture, in pixels.
    static constexpr int max_picture_side = 8192;

    Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// Draws into `area` of the bound framebuffer, which needs no depth buffer and stays bound.
    void draw(const DrawList& list, const Camera& camera, const PixelRect& area,
              DrawQuality quality = DrawQuality::automatic);
    /// Draws into memory. Give the camera's viewport the same shape; a smaller one makes lines thicker.
    Picture picture(const DrawList& list, const Camera& camera, int width, int height,
                    DrawQuality quality = DrawQuality::fine);

private:
    struct Passes;
    std::unique_ptr<Passes> passes_;
};

} // namespace carom::inline render
