#pragma once

#include "render/picture/pixel_rect.h"

#include <cstdint>
#include <vector>

namespace carom::inline render {

/// A rectangle of a framebuffer, row by row from the bottom. Opacity is each pixel's last byte; red and blue may be in
/// either order.
struct PixelBlock {
    PixelRect area;
    std::vector<std::uint32_t> pixels;

    explicit PixelBlock(const PixelRect& rect)
        : area(rect), pixels(static_cast<std::size_t>(rect.width) * rect.height) {}

    /// Of a pixel of the framebuffer.
    std::size_t index(int x, int y) const { return static_cast<std::size_t>(y - area.y) * area.width + (x - area.x); }
};

template <class Pixel>
void reverse_rows(std::vector<Pixel>& pixels, std::ptrdiff_t width) {
    for (auto low = pixels.begin(), high = pixels.end(); high - low > width; low += width, high -= width)
        std::swap_ranges(low, low + width, high - width);
}

} // namespace carom::inline render
