#pragma once

#include "app/ui/geometry.h"

#include <string>
#include <vector>

namespace carom::ui {

/// Where a named thing was drawn, so that whatever drives the window can find it.
struct Mark {
    std::string name;
    Rect rect;
    bool visible = true; ///< False when it is scrolled out of its panel.
    Rect panel;          ///< The visible part of the panel that holds it.
};

/// Names the last ImGui item. The widgets of widgets.h and fields.h do so themselves.
void mark(std::string_view name);
/// Names something drawn by hand, such as a handle in the 3D view.
void mark(std::string_view name, const Rect& rect);

/// Those of the frame drawn last.
std::vector<Mark>& marks();

} // namespace carom::ui
