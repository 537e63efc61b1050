#include "app/sandbox/lab/readings_export.h"

#include "app/sandbox/lab/choices.h"
#include "app/sandbox/lab/meter_faces.h"
#include "app/shell/flat_picture.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

std::vector<PlotSource> all_readings(const Frame& frame) {
    std::vector<PlotSource> all = own_plots(frame);
    std::vector<CurveSource>& curves = all.emplace_back().curves;
    for (const SceneMeasure& measure : frame.setup->measures) {
        curves.push_back(
            {spoken(measure.name), is_plain_name(measure.name) ? measure.name : measure.value, measure.unit});
        if (!measure.theory.empty())
            curves.push_back({"theory", measure.theory, measure.unit, 0, true});
    }
    all.push_back({.curves = meter_curves(frame)});
    return all;
}

std::string plots_as_png(std::span<const ui::Plot> plots, std::span<const ui::PlotView> views, double scale) {
    // Out of the window's sight.
    const Vec2 corner{0, ImGui::GetIO().DisplaySize.y + 100}, size = ui::printed_plot_size * Vec2{1, plots.size()};
    Picture picture{static_cast<int>(size.x * scale), static_cast<int>(size.y * scale)};
    picture.pixels.resize(static_cast<std::size_t>(picture.width) * static_cast<std::size_t>(picture.height),
                          rgb(0xffffff));
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    paint_over(picture, {corner, corner + size}, list, [&] { ui::print_plots(list, corner, plots, views); });
    return encode_png(picture);
}

} // namespace

std::vector<std::string> formulas_to_sample(const Frame& frame) {
    std::vector<std::string> formulas;
    for (const PlotSource& source : all_readings(frame))
        note_formulas(source, formulas);
    return formulas;
}

std::string readings_as_csv(const Sandbox& sandbox, std::vector<PlotSource> shown) {
    std::ranges::move(all_readings(sandbox.frame()), std::back_inserter(shown));
    std::string text = "time (s)";
    std::vector<CurveSource> columns;
    const auto add = [&](const CurveSource& curve) {
        if (std::ranges::any_of(columns, [&](const CurveSource& other) {
                return other.name == curve.name && other.formula == curve.formula && !curve.formula.empty();
            }))
            return;
        text += "," + csv_field(curve.unit.empty() ? curve.name : curve.name + " (" + curve.unit + ")");
        columns.push_back(curve);
    };
    for (PlotSource& source : shown) {
        if (source.x != "t")
            add({caption_of_formula(source.x), source.x, unit_of(source.x, scope_of(sandbox.frame()))});
        for (std::size_t k = 0; k < source.curves.size(); ++k) {
            if (k > 0 && source.curves[k].dashed && source.curves[k].name == "theory")
                source.curves[k].name = source.curves[k - 1].name + " theory";
            add(source.curves[k]);
        }
    }
    for (const Sample& sample : sandbox.trace().samples()) {
        text += "\n" + format_number(sample.time);
        for (const CurveSource& column : columns) {
            const double value = value_in(sample, column);
            text += "," + (std::isfinite(value) ? format_number(value) : "");
        }
    }
    return text + "\n";
}

std::string plots_as_image(const std::string& path, std::span<const ui::Plot> plots,
                           std::span<const ui::PlotView> views, double scale) {
    return lowercase_extension(path) == ".png" ? plots_as_png(plots, views, scale) : ui::plots_as_svg(plots, views);
}

} // namespace carom::inline sandbox
