#pragma once

#include "render/draw/shading.h"
#include "render/picture/lettering.h"

namespace carom::inline render {

/// Draws text in the scene. Each text is a texture, kept for as long as each frame asks for it.
class TextPainter {
public:
    /// Opacity must be turned on.
    void draw(Shading& shading, const std::vector<DrawText>& texts, const Vec3& eye);

private:
    struct Sheet {
        GlTexture texture;
        Pixel size{0}; ///< In heights of a line.
        bool used = false;
    };

    Sheet& sheet_for(const std::string& text);

    std::optional<Lettering> lettering_; ///< Most scenes have no text, so the font is read late.
    std::map<std::string, Sheet> sheets_;
};

} // namespace carom::inline render
