#pragma once

#include "render/picture/colour.h"

#include <string>
#include <vector>

namespace carom::inline render {

/// Pixels in memory, row by row from the top.
struct Picture {
    int width = 0, height = 0;
    std::vector<Rgba> pixels;

    Rgba at(int x, int y) const { return pixels[static_cast<std::size_t>(y) * width + x]; }
};

/// The bytes of a PNG file of the picture, without opacity.
std::string encode_png(const Picture& picture);

/// Reads the bottom left `width` by `height` pixels of the bound OpenGL framebuffer, as opaque.
Picture read_framebuffer(int width, int height);

} // namespace carom::inline render
