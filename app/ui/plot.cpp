#include "app/ui/plot.h"

#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::ui {
namespace {

/// Maps values onto one side of the plot.
struct Axis {
    double low = 0, high = 1;  ///< Values,
    double start = 0, end = 1; ///< and their places.

    double place(double value) const { return start + (end - start) * (value - low) / (high - low); }
    double value(double at) const { return low + (high - low) * (at - start) / (end - start); }

    template <class Visit>
    void ticks(double spacing, const Visit& visit) const {
        const double step = round_number((high - low) * spacing / std::max(std::abs(end - start), spacing));
        const int digits = std::clamp(static_cast<int>(std::log10(std::max(-low, high) / step)) + 2, 3, 9);
        for (double count = std::ceil(low / step); count * step <= high; ++count)
            visit(std::round(place(count * step)), quantity(count * step, {}, digits));
    }
};

/// Leaves a margin, and never magnifies rounding errors into a shape.
Axis value_axis(const Plot& plot, const Rect& box) {
    double low = infinity, high = -infinity;
    for (const Curve& curve : plot.curves) {
        for (const double value : curve.values) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    if (!std::isfinite(high - low))
        low = high = 0;
    const double margin = std::max({0.08 * (high - low), 1e-3 * std::max(-low, high), 1e-9});
    return {low - margin, high + margin, box.max.y, box.min.y};
}

/// Each column of points keeps its least and greatest value, so that a long run costs little and loses no peak.
void draw_curve(ImDrawList& list, const Plot& plot, const Curve& curve, const Axis& x, const Axis& y) {
    for (std::size_t first = 0, last = 0; first < plot.times.size(); first = last) {
        const double column = std::floor(x.place(plot.times[first]));
        while (last < plot.times.size() && x.place(plot.times[last]) < column + 1)
            ++last;
        const double* values = curve.values.data();
        const auto [least, greatest] = std::minmax_element(values + first, values + last);
        for (const double* value : {std::min(least, greatest), std::max(least, greatest)})
            list.PathLineToMergeDuplicate(to_imgui({x.place(plot.times[value - values]), y.place(*value)}));
    }
    list.PathStroke(curve.colour, ImDrawFlags_None, 1.8F);
}

void draw_legend(ImDrawList& list, const Plot& plot, std::size_t sample, const Rect& strip) {
    Vec2 pen{strip.min.x, strip.centre().y};
    for (const Curve& curve : plot.curves) {
        const std::string reading = curve.name + "  " + quantity(curve.values[sample], plot.unit);
        list.AddCircleFilled(to_imgui(pen + Vec2{4, 0}), 4, curve.colour);
        draw_text(list, pen + Vec2{13, 0}, {0, 0.5}, reading, colour::text, Font::small);
        // The width is fixed so that the legend stands still while its figures change.
        pen.x += text_size(curve.name + plot.unit, Font::small).x + 84;
    }
}

} // namespace

double round_number(double value) {
    const double exponent = std::floor(std::log10(value)), leading = value / std::pow(10, exponent);
    const double digit = leading < 1.4 ? 1 : leading < 3.2 ? 2 : leading < 7 ? 5 : 10;
    return exponent < 0 ? digit / std::pow(10, -exponent) : digit * std::pow(10, exponent);
}

std::optional<double> draw_plot(const Plot& plot, double from, double to, double now) {
    const Area area("Plot", room());
    ImDrawList& list = area.list;
    Rect box = area.rect;
    const Rect margin = box.take_left(56), legend = box.take_top(20), footer = box.take_bottom(17);
    if (box.size().x < 20 || box.size().y < 20)
        return std::nullopt;
    const Axis x{from, to, box.min.x, box.max.x}, y = value_axis(plot, box);
    fill(list, box, colour::bar, 4);
    draw_text(list, {margin.max.x - 6, legend.centre().y}, {1, 0.5}, plot.unit, colour::muted, Font::small);
    draw_text(list, footer.max, {1, 1}, "time, s", colour::muted, Font::small);
    y.ticks(28, [&](double at, const std::string& text) {
        fill(list, {{box.min.x, at}, {box.max.x, at + 1}}, text == "0" ? colour::hovered : colour::raised, 0);
        draw_text(list, {margin.max.x - 6, at}, {1, 0.5}, text, colour::muted, Font::small);
    });
    x.ticks(80, [&](double at, const std::string& text) {
        fill(list, {{at, box.min.y}, {at + 1, box.max.y}}, colour::raised, 0);
        if (at < box.max.x - 60)
            draw_text(list, {at, footer.max.y}, {0.5, 1}, text, colour::muted, Font::small);
    });
    if (plot.times.empty())
        return std::nullopt;

    const double pointed = std::clamp(x.value(ImGui::GetIO().MousePos.x), plot.times.front(), plot.times.back());
    const auto after = std::upper_bound(plot.times.begin() + 1, plot.times.end(), area.hovered ? pointed : now);
    const auto sample = static_cast<std::size_t>(after - plot.times.begin() - 1);
    const double marked = std::round(x.place(plot.times[sample]));
    list.PushClipRect(to_imgui(box.min), to_imgui(box.max), true);
    fill(list, {{marked, box.min.y}, {marked + 1, box.max.y}}, with_alpha(colour::text, 0.35), 0);
    for (const Curve& curve : plot.curves) {
        draw_curve(list, plot, curve, x, y);
        list.AddCircleFilled(to_imgui({marked, y.place(curve.values[sample])}), 3, curve.colour);
    }
    list.PopClipRect();
    draw_legend(list, plot, sample, legend);
    if (area.hovered)
        draw_text(list, {legend.max.x, legend.centre().y}, {1, 0.5}, fmt::format("at {:.3f} s", plot.times[sample]),
                  colour::muted, Font::small);
    return area.active ? std::optional(pointed) : std::nullopt;
}

} // namespace carom::ui
