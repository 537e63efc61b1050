#pragma once

#include "app/ui/geometry.h"

#include <optional>
#include <string>
#include <vector>

namespace carom::ui {

struct Curve {
    std::string name;
    ImU32 colour = 0;
    std::vector<double> values; ///< One for each of the plot's times.
};

/// Quantities of one unit against time.
struct Plot {
    std::string unit;
    std::vector<double> times; ///< s, rising.
    std::vector<Curve> curves;
};

/// Fills the room that is left in the panel with axes, the curves between two times, a mark at `now` and a legend
/// that reads off the values there, or under the pointer. Returns the time under the pointer while it is pressed.
std::optional<double> draw_plot(const Plot& plot, double from, double to, double now);

/// The nearest of 1, 2 and 5 times a power of ten.
double round_number(double value);

} // namespace carom::ui
