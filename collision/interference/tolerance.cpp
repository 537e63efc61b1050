#include "collision/interference/tolerance.h"

#include "collision/base/parallel.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

/// The next of 1, 2, 5, 10, 20...
double rounded_up(double value) {
    const int exponent = static_cast<int>(std::floor(std::log10(value)));
    const double scale = std::pow(10.0, std::abs(exponent));
    for (const double digit : {1, 2, 5, 10})
        if (const double round = exponent < 0 ? digit / scale : digit * scale;
            round >= value * (1 - 1e-9) || digit == 10)
            return round;
    return value;
}

} // namespace

std::vector<SurfaceError> surface_errors(std::span<const Part> parts) {
    std::vector<SurfaceError> errors(parts.size());
    parallel_for(parts.size(), [&](std::size_t part) { errors[part] = surface_error(parts[part]); });
    return errors;
}

double default_tolerance(std::span<const Part> parts, std::span<const SurfaceError> errors, double thread_depth) {
    std::vector<double> diagonals;
    double narrowest = infinity;
    Aabb whole;
    for (const Part& part : parts) {
        const Aabb box = part.mesh.bounds();
        if (box.empty() || box.min == box.max)
            continue;
        // The middle dimension is the diameter of a pin, and the width rather than the thickness of a shim.
        std::array sides{box.size().x, box.size().y, box.size().z};
        std::sort(sides.begin(), sides.end());
        narrowest = std::min(narrowest, sides[1]);
        diagonals.push_back(length(box.size()));
        whole.include(box);
    }
    if (diagonals.empty())
        return 1;
    std::ranges::sort(diagonals);
    double tolerance = std::min({5e-4 * diagonals[(diagonals.size() - 1) / 2], 0.02 * narrowest, thread_depth / 8});
    for (const SurfaceError& error : errors)
        tolerance = std::max({tolerance, std::min(1.5 * error.sagitta, 2e-3 * length(whole.size())), error.rounding});
    return rounded_up(tolerance);
}

} // namespace carom::inline interference
