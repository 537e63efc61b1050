#pragma once

#include "app/assembly/fit/fit_state.h"
#include "app/ui/geometry.h"

namespace carom::inline assembly {

/// The verdict, the components, and the settings of a fit check. Returns whether the user has asked for automatic
/// placement.
bool fit_panel(const Rect& rect, FitState& state);

} // namespace carom::inline assembly
