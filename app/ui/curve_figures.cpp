#include "app/ui/plot.h"

#include <algorithm>
#include <cmath>

namespace carom::ui {
namespace {

/// The stretch between two values of x, with points put on its ends.
std::vector<Vec2> stretch_of(std::span<const Vec2> points, double from, double to) {
    std::vector<Vec2> stretch;
    for (std::size_t k = 0; k < points.size(); ++k) {
        const Vec2 a = points[k > 0 ? k - 1 : 0], b = points[k];
        for (const double edge : {a.x < b.x ? from : to, a.x < b.x ? to : from})
            if ((a.x - edge) * (b.x - edge) < 0 && std::isfinite(a.y + b.y))
                stretch.push_back(mix(a, b, (edge - a.x) / (b.x - a.x)));
        if (b.x >= from && b.x <= to && std::isfinite(b.y))
            stretch.push_back(b);
    }
    return stretch;
}

double slope_of(std::span<const Vec2> points) {
    Vec2 mean{0}, sums{0};
    for (const Vec2& point : points)
        mean += point / static_cast<double>(points.size());
    for (const Vec2& point : points)
        sums += (point.x - mean.x) * (point - mean);
    return sums.y / sums.x;
}

} // namespace

CurveFigures figures_of(std::span<const Vec2> points, double from, double to) {
    const double none = std::nan("");
    const std::vector<Vec2> stretch = stretch_of(points, from, to);
    if (stretch.size() < 2)
        return {none, none, none};
    const auto [least, greatest] = std::ranges::minmax(stretch, {}, [](const Vec2& point) { return point.y; });
    const double middle = (least.y + greatest.y) / 2;
    const bool level = greatest.y - least.y <= 1e-9 * std::max(1.0, std::abs(middle));
    double area = 0;
    std::vector<double> rises;
    for (std::size_t k = 1; k < stretch.size(); ++k) {
        const Vec2 a = stretch[k - 1], b = stretch[k];
        area += (b.x - a.x) * (a.y + b.y) / 2;
        if (a.y < middle && b.y >= middle && !level)
            rises.push_back(a.x + (b.x - a.x) * (middle - a.y) / (b.y - a.y));
    }
    return {slope_of(stretch), area,
            rises.size() < 2 ? none : (rises.back() - rises.front()) / static_cast<double>(rises.size() - 1)};
}

} // namespace carom::ui
