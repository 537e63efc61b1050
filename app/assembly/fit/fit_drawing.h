#pragma once

#include "app/assembly/fit/fit_state.h"
#include "render/view/draw_list.h"

namespace carom::inline app {
class View;
}

namespace carom::inline assembly {

/// Its own, unless it has none or that could be taken for a fault's.
Rgba component_colour(const Part& component, std::size_t index);

/// Turns a fit check into a picture. It keeps the components' red patches from one check to the next.
class FitDrawing {
public:
    DrawList draw_list(const FitState& state);

private:
    std::vector<std::shared_ptr<const std::vector<Rgba>>> stains_; ///< Null for a component that is all inside.
    int revision_ = 0;
};

/// The depth at the deepest point, the pushes, and the key to the balls' colours.
void annotate(const FitState& state, const View& view);

} // namespace carom::inline assembly
