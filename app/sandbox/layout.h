#pragma once

#include "app/sandbox/core/sandbox.h"

namespace carom::inline sandbox {

/// Where the sandbox's panels go. The side panel and the drawer can be resized by their inner edges.
class Layout {
public:
    /// Draws the panels round the edges of `area` and returns what is left for the view.
    Rect draw_panels(Sandbox& sandbox, Rect area);

private:
    void draw_side_panel(Sandbox& sandbox, Rect& area);
    void draw_handout_panel(Sandbox& sandbox, Rect& area, bool folded);

    double side_width_ = 300;
    std::optional<double> drawer_height_; ///< If the user has dragged it.
    std::optional<bool> handout_folded_;  ///< If the user has said.
    int scene_ = 0;
};

/// The present tool's options, over the view's corner.
void draw_tool_card(Sandbox& sandbox);

} // namespace carom::inline sandbox
