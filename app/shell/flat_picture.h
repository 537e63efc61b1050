#pragma once

#include "app/ui/geometry.h"
#include "render/picture/picture.h"

#include <functional>

namespace carom::inline app {

/// Paints on `picture` whatever `draw` adds to `list`. The picture shows the rectangle `area` of the window.
void paint_over(Picture& picture, const Rect& area, ImDrawList& list, const std::function<void()>& draw);

} // namespace carom::inline app
