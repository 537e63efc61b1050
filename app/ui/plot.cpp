#include "app/ui/plot.h"

#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/state.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace carom::ui {
namespace {

constexpr double legend_row = 18, reading_width = 92, dash_length = 7;

/// What a plot is drawn with, on the screen or in a file.
class PlotPen {
public:
    virtual ~PlotPen() = default;
    virtual void box(const Rect& rect, ImU32 tint) = 0;
    virtual void line(std::span<const Vec2> points, ImU32 tint, double width) = 0;
    virtual void text(const Vec2& position, const Vec2& pivot, std::string_view content, ImU32 tint) = 0;
    /// Of the lines that follow.
    virtual void clip(const std::optional<Rect>& rect) = 0;
};

class ListPen final : public PlotPen {
public:
    explicit ListPen(ImDrawList& list) : list_(list) {}

    void box(const Rect& rect, ImU32 tint) override { fill(list_, rect, tint, 0); }
    void line(std::span<const Vec2> points, ImU32 tint, double width) override {
        for (const Vec2& point : points)
            list_.PathLineToMergeDuplicate(to_imgui(point));
        list_.PathStroke(tint, ImDrawFlags_None, static_cast<float>(width));
    }
    void text(const Vec2& position, const Vec2& pivot, std::string_view content, ImU32 tint) override {
        draw_text(list_, position, pivot, content, tint, Font::small);
    }
    void clip(const std::optional<Rect>& rect) override {
        rect ? list_.PushClipRect(to_imgui(rect->min), to_imgui(rect->max), true) : list_.PopClipRect();
    }

private:
    ImDrawList& list_;
};

class SvgPen final : public PlotPen {
public:
    void box(const Rect& rect, ImU32 tint) override {
        svg += fmt::format("<rect {} fill={}/>\n", place(rect), ink(tint));
    }
    void line(std::span<const Vec2> points, ImU32 tint, double width) override {
        svg += fmt::format(R"(<polyline fill="none" stroke-width="{}" stroke={} points=")", width, ink(tint));
        for (const Vec2& point : points)
            svg += fmt::format("{:.2f},{:.2f} ", point.x, point.y);
        svg += "\"/>\n";
    }
    void text(const Vec2& position, const Vec2& pivot, std::string_view content, ImU32 tint) override {
        svg += fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" fill={}>{}</text>)", position.x,
                           position.y + 11 - 14 * pivot.y,
                           pivot.x == 0   ? "start"
                           : pivot.x == 1 ? "end"
                                          : "middle",
                           ink(tint), html_escape(printable(content))) +
               '\n';
    }
    void clip(const std::optional<Rect>& rect) override {
        svg += !rect ? "</g>\n"
                     : fmt::format(R"svg(<clipPath id="c{0}"><rect {1}/></clipPath><g clip-path="url(#c{0})">)svg",
                                   svg.size(), place(*rect));
    }

    std::string svg;

private:
    static std::string place(const Rect& rect) {
        return fmt::format(R"(x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}")", rect.min.x, rect.min.y,
                           rect.size().x, rect.size().y);
    }
    static std::string ink(ImU32 tint) {
        const ImVec4 c = ImGui::ColorConvertU32ToFloat4(tint);
        return fmt::format(R"svg("rgb({:.0f},{:.0f},{:.0f})" opacity="{:.2f}")svg", 255 * c.x, 255 * c.y, 255 * c.z,
                           c.w);
    }
};

struct Inks {
    ImU32 ground, grid, zero, figures, text;
};
constexpr Inks screen_inks{colour::bar, colour::raised, colour::hovered, colour::muted, colour::text};
constexpr Inks print_inks{IM_COL32(247, 248, 250, 255), IM_COL32(222, 226, 232, 255), IM_COL32(150, 159, 175, 255),
                          IM_COL32(70, 76, 88, 255), IM_COL32(20, 22, 28, 255)};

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
            visit(std::round(place(count * step)), quantity(count * step, {}, digits, step / 2));
    }
};

/// Leaves a margin, and never magnifies rounding errors into a shape.
std::pair<double, double> limits_of(const Plot& plot, int axis) {
    double low = infinity, high = -infinity;
    const auto include = [&](std::span<const Vec2> points) {
        for (const Vec2& point : points)
            if (std::isfinite(point.x + point.y)) {
                low = std::min(low, point[axis]);
                high = std::max(high, point[axis]);
            }
    };
    for (const Curve& curve : plot.curves) {
        include(curve.points);
        std::ranges::for_each(curve.earlier, include);
    }
    if (!std::isfinite(high - low) || std::max(-low, high) < rounding_noise)
        return {-1, 1};
    const double size = std::max(-low, high);
    const double margin = std::max(0.08 * (high - low), (high - low < 1e-9 * size ? 0.1 : 1e-3) * size);
    return {low - margin, high + margin};
}

/// A plot laid out in a rectangle.
class Figure {
public:
    Figure(const Plot& plot, const PlotView& view, const Rect& rect, const Inks& inks)
        : box(rect), plot_(plot), view_(view), inks_(inks) {
        box.take_left(56);
        lay_out_legend();
        box.take_bottom(17);
        const auto [left, right] = plot.span ? *plot.span : limits_of(plot, 0);
        const auto [bottom, top] = limits_of(plot, 1);
        const Rect shown = view.zoom.value_or(Rect{{left, bottom}, {right, top}});
        x = {shown.min.x, shown.max.x, box.min.x, box.max.x};
        y = {shown.min.y, shown.max.y, box.max.y, box.min.y};
    }

    Vec2 place(const Vec2& point) const {
        return glm::clamp(Vec2{x.place(point.x), y.place(point.y)}, box.min - 1e5, box.max + 1e5);
    }
    Vec2 value(const Vec2& at) const { return {x.value(at.x), y.value(at.y)}; }

    /// The legend gives the values of `sample`, if there is one.
    void draw(PlotPen& pen, std::optional<std::size_t> sample) const {
        if (box.size().x < 20 || box.size().y < 20)
            return;
        draw_axes(pen);
        pen.clip(box);
        if (view_.range)
            pen.box({{place(Vec2{view_.range->first}).x, box.min.y}, {place(Vec2{view_.range->second}).x, box.max.y}},
                    with_alpha(colour::accent, 0.2));
        for (const Curve& curve : plot_.curves)
            for (const std::vector<Vec2>& run : curve.earlier)
                draw_curve(pen, run, with_alpha(ink_of(curve), 0.28), curve.dashed);
        for (const bool dashed : {false, true})
            for (const Curve& curve : plot_.curves)
                if (curve.dashed == dashed)
                    draw_curve(pen, curve.points, ink_of(curve), dashed);
        pen.clip({});
        for (const auto& [place, curve, figure] : legend_) {
            if (!figure.empty()) {
                pen.text(place, {0, 0.5}, figure, inks_.figures);
                continue;
            }
            pen.box({place - Vec2{0, 2}, place + Vec2{9, 2}}, ink_of(*curve));
            pen.text(place + Vec2{13, 0}, {0, 0.5}, name_of(*curve) + "  " + reading_of(*curve, sample), inks_.text);
        }
    }

    Rect box;
    Axis x, y;

private:
    ImU32 ink_of(const Curve& curve) const { return curve.colour == colour::text ? inks_.text : curve.colour; }
    std::string name_of(const Curve& curve) const {
        return elided(curve.name, std::max(40.0, std::min(0.7 * box.size().x,
                                                          box.size().x - reading_width - text_size(curve.unit).x)));
    }

    std::string reading_of(const Curve& curve, std::optional<std::size_t> sample) const {
        if (view_.range || (!sample && curve.unit.empty()))
            return "";
        return sample ? quantity(curve.points[*sample].y, curve.unit) : "(" + curve.unit + ")";
    }

    /// Its slope, area and period over the chosen range.
    std::vector<std::string> figures_for(const Curve& curve) const {
        if (!view_.range)
            return {};
        const CurveFigures figures = figures_of(curve.points, view_.range->first, view_.range->second);
        std::vector<std::string> texts{"slope " + quantity(figures.slope), "area " + quantity(figures.area)};
        if (plot_.span && std::isfinite(figures.period))
            texts.push_back("period " + quantity(figures.period, plot_.x_unit));
        for (const std::string& text : texts)
            mark(text, box);
        return texts;
    }

    /// A reading's width is fixed, so that the legend stands still while it changes. Half the height is the most.
    void lay_out_legend() {
        const double lowest = box.centre().y;
        Vec2 pen{box.min.x, box.take_top(legend_row).centre().y};
        const auto add = [&](const Curve& curve, const std::string& figure, double width) {
            const bool starts_row = pen.x + width > box.max.x || (view_.range && figure.empty());
            if (pen.x > box.min.x && starts_row) {
                if (box.min.y + legend_row > lowest)
                    return false;
                pen = {box.min.x, box.take_top(legend_row).centre().y};
            }
            legend_.push_back({pen, &curve, figure});
            pen.x += width;
            return true;
        };
        std::vector<std::reference_wrapper<const Curve>> curves(plot_.curves.begin(), plot_.curves.end());
        // Figures take room, and those of the theory can best be spared.
        std::stable_partition(curves.begin(), curves.end(),
                              [&](const Curve& curve) { return !view_.range || !curve.name.ends_with("theory"); });
        for (const Curve& curve : curves) {
            const double rest = view_.range ? 24 : text_size(curve.unit, Font::small).x + reading_width;
            if (!add(curve, "", text_size(name_of(curve), Font::small).x + rest))
                return;
            for (const std::string& figure : figures_for(curve))
                if (!add(curve, figure, text_size(figure, Font::small).x + 10))
                    return;
        }
    }

    void draw_axes(PlotPen& pen) const {
        const std::string caption =
            elided(plot_.x_name, box.size().x / 2) + (plot_.x_unit.empty() ? "" : ", " + plot_.x_unit);
        const double foot = box.max.y + 17, caption_start = box.max.x - text_size(caption, Font::small).x;
        pen.box(box, inks_.ground);
        pen.text({box.max.x, foot}, {1, 1}, caption, inks_.figures);
        y.ticks(28, [&](double at, const std::string& text) {
            pen.box({{box.min.x, at}, {box.max.x, at + 1}}, text == "0" ? inks_.zero : inks_.grid);
            pen.text({box.min.x - 6, at}, {1, 0.5}, text, inks_.figures);
        });
        x.ticks(80, [&](double at, const std::string& text) {
            pen.box({{at, box.min.y}, {at + 1, box.max.y}}, inks_.grid);
            if (at < caption_start - 24)
                pen.text({at, foot}, {0.5, 1}, text, inks_.figures);
        });
    }

    /// Against time, each column of points keeps its least and greatest value: a long run costs little, and loses no
    /// peak.
    void draw_curve(PlotPen& pen, std::span<const Vec2> points, ImU32 tint, bool dashed) const {
        std::vector<Vec2> path;
        const auto stroke = [&] {
            if (dashed)
                draw_dashes(pen, path, tint);
            else if (path.size() > 1)
                pen.line(path, tint, 1.8);
            path.clear();
        };
        for (std::size_t first = 0, last = 0; first < points.size(); first = last) {
            if (last = first + 1; !std::isfinite(points[first].x + points[first].y)) {
                stroke();
                continue;
            }
            const Vec2 cell = glm::floor(place(points[first]));
            const auto shares_cell = [&](const Vec2& point) {
                const Vec2 own = glm::floor(place(point));
                return std::isfinite(point.x + point.y) && own.x == cell.x && (plot_.span || own.y == cell.y);
            };
            while (last < points.size() && shares_cell(points[last]))
                ++last;
            const auto [least, greatest] = std::minmax_element(points.data() + first, points.data() + last,
                                                               [](const Vec2& a, const Vec2& b) { return a.y < b.y; });
            path.push_back(place(*std::min(least, greatest)));
            if (least != greatest)
                path.push_back(place(*std::max(least, greatest)));
        }
        stroke();
    }

    void draw_dashes(PlotPen& pen, std::span<const Vec2> path, ImU32 tint) const {
        double travelled = 0;
        for (std::size_t k = 1; k < path.size(); ++k) {
            const Vec2 a = path[k - 1], b = path[k];
            const double span = distance(a, b);
            for (double at = -std::fmod(travelled, 2 * dash_length); at < span && span < 4 * length(box.size());
                 at += 2 * dash_length)
                if (at + dash_length > 0)
                    pen.line(std::array{mix(a, b, std::max(at, 0.0) / span),
                                        mix(a, b, std::min(at + dash_length, span) / span)},
                             tint, 1.8);
            travelled += span;
        }
    }

    const Plot& plot_;
    const PlotView& view_;
    const Inks& inks_;
    /// A curve's name and reading, or one of its figures.
    struct LegendEntry {
        Vec2 place;
        const Curve* curve;
        std::string figure;
    };
    std::vector<LegendEntry> legend_;
};

void navigate(const Figure& figure, PlotView& view) {
    const ImGuiIO& io = ImGui::GetIO();
    const Vec2 pointer = from_imgui(io.MousePos), at = figure.value(pointer);
    Rect shown{{figure.x.low, figure.y.low}, {figure.x.high, figure.y.high}};
    if (const double factor = std::pow(0.8, io.MouseWheel); factor != 1) {
        const Rect zoomed{at + factor * (shown.min - at), at + factor * (shown.max - at)};
        const Vec2 least = 1e-7 * glm::abs(at) + 1e-15;
        if (all(greaterThan(zoomed.size(), least)) && all(lessThan(zoomed.size(), Vec2{1e100})))
            view.zoom = zoomed;
    }
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Middle)) {
        const Vec2 shift = figure.value(pointer - from_imgui(io.MouseDelta)) - at;
        view.zoom = {shown.min + shift, shown.max + shift};
    }
    const double pressed = figure.x.value(io.MouseClickedPos[ImGuiMouseButton_Right].x);
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Right))
        view.range = std::minmax(pressed, at.x);
    else if (ImGui::IsMouseClicked(ImGuiMouseButton_Right))
        view.range.reset();
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        view = {};
}

std::size_t sample_at_time(const Plot& plot, double time) {
    return static_cast<std::size_t>(std::upper_bound(plot.times.begin() + 1, plot.times.end(), time) -
                                    plot.times.begin() - 1);
}

std::size_t sample_near(const Plot& plot, const Figure& figure, const Vec2& pointer) {
    if (plot.span)
        return sample_at_time(plot, figure.x.value(pointer.x));
    std::pair<double, std::size_t> nearest{infinity, 0};
    for (const Curve& curve : plot.curves)
        for (std::size_t k = 0; k < curve.points.size(); ++k)
            if (std::isfinite(curve.points[k].x + curve.points[k].y))
                nearest = std::min(nearest, {distance(figure.place(curve.points[k]), pointer), k});
    return nearest.second;
}

void print_with(PlotPen& pen, const Vec2& corner, std::span<const Plot> plots, std::span<const PlotView> views) {
    for (std::size_t k = 0; k < plots.size(); ++k) {
        const Vec2 top = corner + Vec2{0, static_cast<double>(k) * printed_plot_size.y};
        pen.box({top, top + printed_plot_size}, IM_COL32_WHITE);
        Figure{plots[k], views[k], {top + 10.0, top + printed_plot_size - 10.0}, print_inks}.draw(pen, {});
    }
}

} // namespace

double round_number(double value) {
    const double exponent = std::floor(std::log10(value)), leading = value / std::pow(10, exponent);
    const double digit = leading < 1.4 ? 1 : leading < 3.2 ? 2 : leading < 7 ? 5 : 10;
    return exponent < 0 ? digit / std::pow(10, -exponent) : digit * std::pow(10, exponent);
}

std::optional<double> draw_plot(const Plot& plot, PlotView& view, const Vec2& size, double now) {
    const Area area("Plot", size);
    // A drag that began in the next plot is not for this one.
    const auto strays = [&](int button) {
        return ImGui::IsMouseDown(button) && !area.rect.contains(from_imgui(ImGui::GetIO().MouseClickedPos[button]));
    };
    if (area.hovered && !strays(ImGuiMouseButton_Right) && !strays(ImGuiMouseButton_Middle))
        navigate(Figure{plot, view, area.rect, screen_inks}, view);
    const Figure figure{plot, view, area.rect, screen_inks};
    const Rect& box = figure.box;
    ListPen pen{area.list};
    if (plot.times.empty() || plot.curves.empty() || box.size().x < 20 || box.size().y < 20) {
        figure.draw(pen, {});
        return std::nullopt;
    }

    const bool pointed = area.hovered || area.active;
    const std::size_t sample =
        pointed ? sample_near(plot, figure, from_imgui(ImGui::GetIO().MousePos)) : sample_at_time(plot, now);
    figure.draw(pen, sample);
    pen.clip(box);
    const double x = plot.curves[0].points[sample].x, marked = std::round(figure.place(Vec2{x}).x);
    if (plot.span)
        pen.box({{marked, box.min.y}, {marked + 1, box.max.y}}, with_alpha(colour::text, 0.35));
    for (const Curve& curve : plot.curves)
        if (const Vec2& point = curve.points[sample]; std::isfinite(point.x + point.y))
            area.list.AddCircleFilled(to_imgui(figure.place(point)), 3, curve.colour);
    if (pointed)
        pen.text(box.max - 4.0, {1, 1},
                 (plot.span ? "" : quantity(x, plot.x_unit) + " ") + fmt::format("at {:.3f} s", plot.times[sample]),
                 colour::text);
    pen.clip({});
    return area.active ? std::optional(plot.times[sample]) : std::nullopt;
}

void print_plots(ImDrawList& list, const Vec2& corner, std::span<const Plot> plots, std::span<const PlotView> views) {
    ListPen pen{list};
    print_with(pen, corner, plots, views);
}

std::string plots_as_svg(std::span<const Plot> plots, std::span<const PlotView> views) {
    SvgPen pen;
    print_with(pen, Vec2{0}, plots, views);
    return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" )"
                       R"(font-family="sans-serif" font-size="12">)"
                       "\n{2}</svg>\n",
                       printed_plot_size.x, printed_plot_size.y * static_cast<double>(plots.size()), pen.svg);
}

} // namespace carom::ui
