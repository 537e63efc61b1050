#pragma once

#include "render/picture/pixel_block.h"

namespace carom::inline render {

/// The `part` of `source` with each pixel blurred along the edge that it lies on, and never across it. The outermost
/// pixels of `source` stay as they are. Software OpenGL takes three times as long to do this with smooth_edges.frag.
PixelBlock smooth_edges(const PixelBlock& source, const PixelRect& part);

} // namespace carom::inline render
