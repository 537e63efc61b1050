#pragma once

#include "render/picture/colour.h"

namespace carom {

/// Draws into, and reads from, the whole of the window's own framebuffer from now on.
void bind_screen();

/// Binds it and fills it with one colour.
void clear_screen(Rgba colour);

} // namespace carom
