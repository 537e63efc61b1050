#include "render/gl/screen.h"

#include "render/gl/switches.h"

namespace carom::inline render {

void bind_screen() {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDisable(GL_SCISSOR_TEST);
}

void clear_area(const PixelRect& area, Rgba colour) {
    const auto share = [](std::uint8_t channel) { return static_cast<float>(channel) / 255; };
    const GlClipping clipping(area);
    glClearColor(share(colour.r), share(colour.g), share(colour.b), 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

} // namespace carom::inline render
