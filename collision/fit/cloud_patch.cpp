#include "collision/fit/cloud_patch.h"

#include "collision/fit/normal_equations.h"

#include <glm/ext/vector_double2.hpp>

#include <algorithm>

namespace carom::inline fit {
namespace {

using Neighbours = std::vector<PointTree::Neighbour>;
using Flat = glm::dvec2;

constexpr std::size_t fewest_neighbours = 16, most_neighbours = 512;
constexpr double wide_enough = 0.12; ///< The second variance over the first: below it, the points form a line.
constexpr double flat_enough = 0.04; ///< The third variance over the second.
constexpr std::uint32_t nobody = ~std::uint32_t{0};

struct Quadric {
    double height = 0; ///< Above the point itself.
    double scatter = 0;
};

Quadric fit_quadric(std::span<const Vec3> points, const Neighbours& near, const Vec3& origin, const Mat3& axes) {
    const double radius = std::sqrt(near.back().distance_squared);
    const auto local = [&](const PointTree::Neighbour& n) { return (points[n.index] - origin) * axes / radius; };
    const auto terms = [](const Vec3& p) { return Vector6{1, p.x, p.y, p.x * p.x, p.x * p.y, p.y * p.y}; };
    NormalEquations equations;
    for (const auto& neighbour : near) {
        const Vec3 p = local(neighbour);
        equations.add(terms(p), p.z);
    }
    const Vector6 weights = equations.solve(1e-6);
    double sum = 0;
    for (const auto& neighbour : near) {
        const Vec3 p = local(neighbour);
        const double error = dot(terms(p), weights) - p.z;
        sum += error * error;
    }
    return {weights[0] * radius, radius * std::sqrt(sum / std::max(static_cast<double>(near.size()) - 6, 1.0))};
}

/// A convex polygon round the origin.
class VoronoiCell {
public:
    explicit VoronoiCell(double half)
        : corners_{{{-half, -half}, nobody}, {{half, -half}, nobody}, {{half, half}, nobody}, {{-half, half}, nobody}} {
    }

    /// Cuts away what is nearer to `site` than to the origin.
    void cut(const Flat& site, std::uint32_t owner) {
        const auto excess = [&](const Corner& corner) { return dot(corner.at, site) - 0.5 * dot(site, site); };
        if (std::none_of(corners_.begin(), corners_.end(), [&](const Corner& c) { return excess(c) > 0; }))
            return;
        kept_.clear();
        for (std::size_t k = 0; k < corners_.size(); ++k) {
            const Corner &from = corners_[k], &to = corners_[(k + 1) % corners_.size()];
            const double a = excess(from), b = excess(to);
            if (a <= 0)
                kept_.push_back(from);
            if ((a <= 0) != (b <= 0))
                kept_.push_back({mix(from.at, to.at, a / (a - b)), a <= 0 ? owner : from.next_owner});
        }
        corners_.swap(kept_);
    }

    /// Each corner is the circumcentre of a Delaunay triangle. Those beyond `reach` leave the umbrella open.
    Umbrella umbrella(double reach) const {
        Umbrella result{{}, true};
        std::uint32_t previous = corners_.back().next_owner;
        for (const Corner& corner : corners_) {
            if (previous != nobody && corner.next_owner != nobody && length(corner.at) < reach)
                result.far_edges.push_back({previous, corner.next_owner});
            else
                result.closed = false;
            previous = corner.next_owner;
        }
        return result;
    }

private:
    struct Corner {
        Flat at;
        std::uint32_t next_owner; ///< The neighbour across the side that starts here.
    };
    std::vector<Corner> corners_, kept_;
};

/// Breaks the ties among the cocircular points of a regular grid, and alike in every tangent plane.
Vec3 nudge(std::uint32_t index) {
    return fract(Vec3{0.8191725134, 0.6710436067, 0.5497004779} * static_cast<double>(index * index % 65521U)) - 0.5;
}

} // namespace

CloudPatch fit_patch(std::span<const Vec3> points, const PointTree& tree, std::size_t index) {
    CloudPatch patch;
    Neighbours best;
    std::vector<Vec3> gathered;
    double least_thickness = infinity;
    for (std::size_t count = fewest_neighbours; count <= most_neighbours; count *= 2) {
        Neighbours near = tree.nearest(points[index], count);
        gathered.clear();
        for (const auto& neighbour : near)
            gathered.push_back(points[neighbour.index]);
        const PointSpread spread = spread_of(gathered);
        if (spread.variances[1] <= wide_enough * spread.variances[0])
            continue;
        // Noise thins out as the neighbourhood grows. A crease does not, and is best seen from close by.
        const double thickness = spread.variances[2] / spread.variances[1];
        if (thickness > 0.8 * least_thickness && least_thickness < 0.35)
            break;
        if (thickness < least_thickness) {
            least_thickness = thickness;
            patch.axes = spread.axes;
            best = std::move(near);
        }
        if (thickness < flat_enough)
            break;
    }
    if (!best.empty()) {
        patch.neighbours = best.size();
        patch.radius = std::sqrt(best.back().distance_squared);
        patch.scatter = fit_quadric(points, best, points[index], patch.axes).scatter;
    }
    return patch;
}

bool is_stray(std::span<const Vec3> points, std::span<const CloudPatch> patches, const PointTree& tree,
              std::size_t index) {
    int doubts = 0;
    for (const auto& [square, other] : tree.nearest(points[index], 8))
        if (const CloudPatch& patch = patches[other]; other != index && patch.neighbours > 0)
            doubts += std::abs(dot(points[index] - points[other], patch.axes[2])) > 0.7 * patch.radius ? 1 : -1;
    return doubts > 0;
}

Vec3 smoothed_point(std::span<const Vec3> points, const PointTree& tree, std::size_t index, const CloudPatch& patch) {
    const Neighbours near = tree.nearest(points[index], patch.neighbours + 2 * fewest_neighbours);
    return points[index] + patch.axes[2] * fit_quadric(points, near, points[index], patch.axes).height;
}

Umbrella umbrella_of(std::span<const Vec3> points, std::span<const CloudPatch> patches, const PointTree& tree,
                     std::size_t index) {
    const CloudPatch& patch = patches[index];
    Umbrella smallest;
    // An open umbrella may only mean that the scan is sparser on one side, so look farther before believing it.
    for (std::size_t count = patch.neighbours; count <= 2 * most_neighbours; count *= 4) {
        const Neighbours near = tree.nearest(points[index], count);
        const double radius = std::sqrt(near.back().distance_squared),
                     jitter = 1e-3 * std::sqrt(near[1].distance_squared);
        VoronoiCell cell(radius);
        for (const auto& [square, other] : near) {
            const Vec3 shake = jitter * (nudge(other) - nudge(static_cast<std::uint32_t>(index)));
            const Vec3 local = (points[other] - points[index] + shake) * patch.axes;
            const bool across_gap = local.z * local.z > 0.8 * square;
            if (other != index && patches[other].neighbours > 0 && !across_gap)
                cell.cut({local.x, local.y}, other);
        }
        Umbrella umbrella = cell.umbrella((count == patch.neighbours ? 0.7 : 0.4) * radius);
        if (umbrella.closed)
            return umbrella;
        if (count == patch.neighbours)
            smallest = std::move(umbrella);
        if (radius > 3.5 * patch.radius)
            break;
    }
    return smallest;
}

} // namespace carom::inline fit
