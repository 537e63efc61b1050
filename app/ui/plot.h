#pragma once

#include "app/ui/geometry.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace carom::ui {

struct Curve {
    std::string name, unit;
    ImU32 colour = 0;
    std::vector<Vec2> points; ///< One for each of the plot's times. NaN leaves a gap.
    bool dashed = false;
    std::vector<std::vector<Vec2>> earlier; ///< The same in earlier runs.
};

/// Quantities against time, or against one another.
struct Plot {
    std::string x_name = "time", x_unit = "s";
    std::vector<double> times; ///< s, rising.
    std::vector<Curve> curves;
    /// Against time: the stretch to show.
    std::optional<std::pair<double, double>> span;
};

/// What the user has done to a plot.
struct PlotView {
    std::optional<Rect> zoom;                       ///< In the plot's own values.
    std::optional<std::pair<double, double>> range; ///< Of x, to analyse.
};

/// Of a curve over a range of x. NaN where there are too few points.
struct CurveFigures {
    double slope = 0; ///< By least squares.
    double area = 0;
    double period = 0; ///< Between the times that it rises through the middle of its values.
};
CurveFigures figures_of(std::span<const Vec2> points, double from, double to);

/// Draws a plot of this size, with a mark at the time `now` and a legend that reads off the values there, or under
/// the pointer. The wheel zooms, the middle button pans and the right one picks a range to analyse.
/// Returns the time under the pointer while the left button is down.
std::optional<double> draw_plot(const Plot& plot, PlotView& view, const Vec2& size, double now);

// For print: the same, dark on white, one under another.
inline constexpr Vec2 printed_plot_size{720, 360};
void print_plots(ImDrawList& list, const Vec2& corner, std::span<const Plot> plots, std::span<const PlotView> views);
std::string plots_as_svg(std::span<const Plot> plots, std::span<const PlotView> views);

/// The nearest of 1, 2 and 5 times a power of ten.
double round_number(double value);

} // namespace carom::ui
