#pragma once

#include "scenes/control/drive.h"

namespace carom::inline scenes {

/// Carries out the bindings that act on a change: those of tracks. Returns the calls that those of script functions
/// ask for, each a name and an amount.
std::vector<std::pair<std::string, double>> trigger_bindings(LiveScene& live);

/// Carries out the bindings that act all the time. Those that say how a body moves are added to `demands`.
void apply_bindings(LiveScene& live, double duration, Demands& demands);

/// Lets the rumble die away, and raises it for the last step's impacts on bodies that ask for it or are bound.
void feel_impacts(LiveScene& live, double duration);

} // namespace carom::inline scenes
