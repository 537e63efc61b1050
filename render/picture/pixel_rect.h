#pragma once

#include <algorithm>

namespace carom::inline render {

/// A rectangle of a framebuffer in real pixels, from its bottom left corner, as OpenGL counts them.
struct PixelRect {
    int x = 0, y = 0, width = 0, height = 0;

    bool empty() const { return width <= 0 || height <= 0; }
    int right() const { return x + width; }
    int top() const { return y + height; }

    PixelRect grown(int margin) const { return {x - margin, y - margin, width + 2 * margin, height + 2 * margin}; }
    PixelRect within(const PixelRect& other) const {
        const int left = std::max(x, other.x), bottom = std::max(y, other.y);
        return {left, bottom, std::max(0, std::min(right(), other.right()) - left),
                std::max(0, std::min(top(), other.top()) - bottom)};
    }
    void include(const PixelRect& other) {
        if (empty() || other.empty()) {
            *this = empty() ? other : *this;
            return;
        }
        const int left = std::min(x, other.x), bottom = std::min(y, other.y);
        *this = {left, bottom, std::max(right(), other.right()) - left, std::max(top(), other.top()) - bottom};
    }

    bool operator==(const PixelRect&) const = default;
};

} // namespace carom::inline render
