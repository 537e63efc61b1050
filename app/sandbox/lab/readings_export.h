#pragma once

#include "app/sandbox/lab/plotted.h"

namespace carom::inline sandbox {

/// What samples must hold for the scene's own plots, measures and meters.
std::vector<std::string> formulas_to_sample(const Frame& frame);

/// A row for each sample. The columns are the curves of `shown`, and then those of the scene's plots, its measures
/// with their theory, and its meters; none comes twice.
std::string readings_as_csv(const Sandbox& sandbox, std::vector<PlotSource> shown);

/// The content of a PNG file if `path` ends so, and otherwise of an SVG file. Call it within an ImGui frame.
std::string plots_as_image(const std::string& path, std::span<const ui::Plot> plots,
                           std::span<const ui::PlotView> views, double scale);

} // namespace carom::inline sandbox
