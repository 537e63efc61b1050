#pragma once

#include "render/gl/render_target.h"
#include "render/picture/colour.h"

#include <imgui.h>

#include <array>

namespace carom::inline app {

/// A picture among the interface's shapes, which hides all that was drawn before it.
struct Inset {
    RenderTarget pixels;
    PixelRect place; ///< Where it belongs in the window.

    /// What it covers, which differs from its place until the picture has been drawn at that size.
    PixelRect area() const { return {place.x, place.y, pixels.width(), pixels.height()}; }
    /// It is read when the frame is painted.
    void add_to(ImDrawList& list);
};

/// Paints ImGui's frames on the screen. The panels hardly change from one to the next, and are slow to paint
/// in software, so their picture is kept and only what differs is painted again. LastShot, which does so for
/// the 3D picture, gives the measured gains.
class ScreenPainter {
public:
    void paint(const ImDrawData& frame, int width, int height, Rgba background);
    /// Call when the font changes.
    void forget() { whole_ = {}; }

private:
    struct Triangle {
        std::array<ImDrawVert, 3> corners;
        PixelRect cover;
        bool pictured; ///< It shows a texture other than the font, whose content may have changed.

        bool looks_like(const Triangle& other) const;
    };
    using Layer = std::vector<Triangle>;

    Layer outside_insets(const ImDrawData& frame, const ImDrawList& list) const;
    static PixelRect changes(const Layer& before, const Layer& now);

    RenderTarget panels_; ///< Right but for the insets' areas.
    PixelRect whole_;
    std::vector<PixelRect> insets_;
    std::vector<Layer> layers_; ///< One for each of the frame's lists.
};

} // namespace carom::inline app
