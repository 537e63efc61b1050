#pragma once

// From the samples of a run to curves.

#include "app/sandbox/core/sandbox.h"
#include "app/ui/plot.h"

namespace carom::inline sandbox {

struct CurveSource {
    std::string name, formula, unit;
    ImU32 colour = 0;
    bool dashed = false;
    /// If samples hold the value anyway, so that the formula need not be worked out.
    std::function<double(const Sample&)> read;
};

struct PlotSource {
    std::string x = "t";
    std::vector<CurveSource> curves;
};

double value_in(const Sample& sample, const CurveSource& curve);
/// "ball.kinetic_energy" is "ball kinetic energy". A calculation stays as it was typed.
std::string caption_of_formula(const std::string& formula);

/// The plots that need no setting up.
std::vector<std::string> quick_plot_names();
/// One of those, for these bodies if it is about bodies.
PlotSource quick_plot(std::size_t which, const Frame& frame, std::span<const std::string> bodies);
/// A measure's curve comes with that of its theory.
PlotSource source_of(const ScenePlot& plot, const Frame& frame);
/// Those that are saved with the scene.
std::vector<PlotSource> own_plots(const Frame& frame);

/// Adds those that samples must hold for it.
void note_formulas(const PlotSource& source, std::vector<std::string>& formulas);

/// Between two times, with the earlier runs.
ui::Plot plot_of(const PlotSource& source, const Sandbox& sandbox, double from, double to);

} // namespace carom::inline sandbox
