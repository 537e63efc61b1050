#include "collision/base/parallel.h"
#include "collision/interference/analysis.h"
#include "collision/mesh/triangle.h"

#include <algorithm>

namespace carom {
namespace {

/// Facets that meet at an angle between these stand for a curved surface, rather than a flat one or a real edge.
constexpr double least_bend = 0.5 * pi / 180, greatest_bend = 31 * pi / 180;

double quantile(std::vector<double>& values, double share) {
    const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

/// How far the facets lie from the curved surfaces that they stand for: a chord of width w that turns by an angle a
/// from the next lies w a / 8 below its arc.
double facet_error(const TriangleMesh& mesh) {
    std::vector<std::pair<std::uint64_t, std::uint32_t>> edges;
    edges.reserve(3 * mesh.triangles.size());
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        for (std::size_t k = 0; k < 3; ++k) {
            const auto [low, high] = std::minmax(mesh.triangles[triangle][k], mesh.triangles[triangle][(k + 1) % 3]);
            edges.emplace_back(std::uint64_t{low} << 32U | high, triangle);
        }
    }
    std::sort(edges.begin(), edges.end());

    std::vector<double> errors;
    for (std::size_t k = 1; k < edges.size(); ++k) {
        const std::uint64_t key = edges[k].first;
        if (key != edges[k - 1].first)
            continue;
        const Vec3 a = area_normal(mesh.corners(edges[k - 1].second)), b = area_normal(mesh.corners(edges[k].second));
        const double bend = std::atan2(length(cross(a, b)), std::abs(dot(a, b)));
        const double edge = distance(mesh.vertices[key >> 32U], mesh.vertices[key & 0xffffffffU]);
        if (bend > least_bend && bend < greatest_bend)
            errors.push_back(std::min(length(a), length(b)) / edge * bend / 8);
    }
    constexpr std::size_t fewest_for_a_curve = 12;
    return errors.size() < fewest_for_a_curve ? 0 : quantile(errors, 0.9);
}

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

double default_tolerance(std::span<const Part> parts) {
    std::vector<double> errors(parts.size()), diagonals;
    parallel_for(parts.size(), [&](std::size_t part) { errors[part] = facet_error(parts[part].mesh); });

    double narrowest = infinity, farthest = 0;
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
        farthest = std::max({farthest, length(box.min), length(box.max)});
        whole.include(box);
    }
    if (diagonals.empty())
        return 1;
    const double by_size = std::min(5e-4 * quantile(diagonals, 0.5), 0.02 * narrowest);
    const double by_facets = std::min(1.5 * quantile(errors, 1), 2e-3 * length(whole.size()));
    const double by_rounding = 5e-7 * farthest; // Part files hold single precision.
    return rounded_up(std::max({by_size, by_facets, by_rounding}));
}

} // namespace carom
