#pragma once

#include "render/picture/colour.h"
#include "render/picture/pixel_rect.h"

namespace carom::inline render {

/// Draws into, and reads from, the whole of the window's own framebuffer from now on.
void bind_screen();

/// Fills a rectangle of the bound framebuffer with one colour.
void clear_area(const PixelRect& area, Rgba colour);

} // namespace carom::inline render
