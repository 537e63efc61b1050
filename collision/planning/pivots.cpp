#include "collision/planning/pivots.h"

#include "collision/base/random.h"
#include "collision/fit/normal_equations.h"
#include "collision/mesh/signed_surface.h"

#include <algorithm>
#include <bitset>

// A surface turns into itself if its normals are all square to the velocity of that turn (Pottmann and Randrup), which
// gives a rough axis. Facets tilt the normals by as much as a thread does, so the rise and the exact axis come from
// finite turns instead: the points must land on the surface again.

namespace carom::planning {
namespace {

using SurfacePoints = std::vector<SurfacePoint>;

constexpr std::size_t most_mating_points = 600, least_mating_points = 12;
/// The sine of the angle by which a facet of a coarse bore may lean.
constexpr double facet_lean = 0.15;

SurfacePoints mating_points(const Placed& owner, const Placed& mate, double reach, Effort& effort) {
    const Pose seen = mate.pose.to_local(owner.pose);
    SurfacePoints near;
    // A small screw meets little of a large housing, which then needs many more points.
    for (std::size_t count = 3000; count <= 48000 && near.size() < most_mating_points / 4; count *= 4) {
        near.clear();
        for (const SurfacePoint& at : owner.piece.scatter(count))
            if (near.size() < most_mating_points && mate.piece.tree().nearest(seen.to_world(at.point), reach))
                near.push_back(at);
        effort.spend(0.3 * static_cast<double>(count));
        if (owner.piece.radius < 2 * mate.piece.radius)
            break;
    }
    return near;
}

/// How far the normal is from square to the pivot's velocity, as a sine.
double lean(const Pivot& pivot, const SurfacePoint& at) {
    return dot(at.normal, unit_or_zero(cross(pivot.axis, at.point - pivot.through) + pivot.rise * pivot.axis));
}

/// The least squares of n . (w x p + v) with |w| = 1. Without `guess` the points count alike.
Pivot fitted_to_normals(std::span<const SurfacePoint> points, const std::optional<Pivot>& guess) {
    Vec3 centre{0};
    for (const SurfacePoint& at : points)
        centre += at.point / static_cast<double>(points.size());
    const auto outer = [](const Vec3& a, const Vec3& b) { return Mat3{a * b.x, a * b.y, a * b.z}; };
    Mat3 moments{0}, mixed{0}, normals{1e-9};
    for (const SurfacePoint& at : points) {
        const double miss = guess ? lean(*guess, at) / facet_lean : 0;
        const double weight = 1 / ((1 + miss * miss) * (1 + miss * miss));
        const Vec3 moment = cross(at.point - centre, at.normal);
        moments += outer(weight * moment, moment);
        mixed += outer(weight * at.normal, moment);
        // A plain bore fits any rise: the ridge chooses none.
        normals += outer(weight * at.normal, at.normal) + Mat3{1e-3 * weight};
    }
    const Mat3 best_velocity = -inverse(normals) * mixed;
    const PrincipalAxes principal = principal_axes(moments + transpose(mixed) * best_velocity);
    const Vec3& values = principal.values;
    const int least = values.x <= std::min(values.y, values.z) ? 0 : values.y <= values.z ? 1 : 2;
    const Vec3 axis = mat3_cast(principal.axes)[least], velocity = best_velocity * axis;
    return {axis, centre + cross(axis, velocity), dot(axis, velocity)};
}

/// The points that agree with the pivot and wrap round it, or none if they face too few ways to be a curved surface.
SurfacePoints supporters(const Pivot& pivot, const SurfacePoints& points) {
    constexpr std::size_t sectors = 36, least_sectors = 5;
    const Vec3 x = perpendicular(pivot.axis), y = cross(pivot.axis, x);
    std::bitset<sectors + 1> faced;
    SurfacePoints agreeing;
    for (const SurfacePoint& at : points) {
        if (std::abs(lean(pivot, at)) > facet_lean || std::abs(dot(at.normal, pivot.axis)) > 0.97)
            continue;
        agreeing.push_back(at);
        faced.set(static_cast<std::size_t>((std::atan2(dot(at.normal, y), dot(at.normal, x)) / pi + 1) * sectors / 2));
    }
    return faced.count() >= least_sectors && agreeing.size() >= least_mating_points ? agreeing : SurfacePoints{};
}

/// Tries fits to a few points each, near together or anywhere, and keeps the one with the most support.
std::optional<Pivot> rough_pivot(const SurfacePoints& points) {
    constexpr int trials = 24, reweightings = 5;
    constexpr std::size_t few = 10;
    Random random;
    std::optional<Pivot> best;
    std::size_t most = points.size() / 12;
    for (int trial = 0; trial < trials; ++trial) {
        SurfacePoints chosen = points;
        const Vec3 seed = points[random.bits() % points.size()].point;
        if (trial % 2 == 1)
            std::ranges::stable_sort(chosen, {},
                                     [&](const SurfacePoint& at) { return length_squared(at.point - seed); });
        for (std::size_t k = 0; k < few; ++k)
            std::swap(chosen[k], chosen[random.bits() % (chosen.size() / (trial % 2 == 1 ? 4 : 1))]);
        Pivot pivot = fitted_to_normals(std::span{chosen}.first(trial == 0 ? chosen.size() : few), std::nullopt);
        for (int pass = 0; pass < reweightings; ++pass)
            pivot = fitted_to_normals(points, pivot);
        if (const std::size_t count = supporters(pivot, points).size(); count > most) {
            best = pivot;
            most = count;
        }
    }
    return best;
}

SurfacePoint turned(const Pivot& pivot, const SurfacePoint& at, double angle) {
    const Quat rotation = from_rotation_vector(angle * pivot.axis);
    return {pivot.through + rotation * (at.point - pivot.through) + angle * pivot.rise * pivot.axis,
            rotation * at.normal};
}

/// Gauss-Newton on how far the points land from the surface, when turned by angles up to `widest`. Returns the share
/// of them that land within the tolerance.
double align(const Piece& piece, const SurfacePoints& points, double widest, bool threaded, double tolerance,
             Pivot& pivot) {
    struct Landing {
        Vector6 slopes;
        double miss;
    };
    const Vec3 x = perpendicular(pivot.axis), y = cross(pivot.axis, x);
    const auto changed = [&](const Vector6& by) {
        return Pivot{normalize(pivot.axis + (by[0] * x + by[1] * y) / pivot.radius),
                     pivot.through + by[2] * x + by[3] * y, pivot.rise + by[4], pivot.radius};
    };
    Random random;
    std::vector<Landing> landings;
    std::vector<double> misses;
    for (const SurfacePoint& at : points) {
        const double angle = random.uniform(0.3, 1) * (random.below(2) == 0 ? widest : -widest);
        const SurfacePoint landed = turned(pivot, at, angle);
        const auto foot = piece.tree().nearest(landed.point, 0.1 * pivot.radius + tolerance);
        const Vec3 normal = foot ? piece.normal(foot->triangle) : Vec3{0};
        if (dot(normal, landed.normal) < 0.9)
            continue;
        Landing& landing = landings.emplace_back(Landing{{}, dot(foot->point - landed.point, normal)});
        for (std::size_t k = 0; k < (threaded ? 5 : 4); ++k) {
            Vector6 nudge{};
            nudge[k] = 1e-6 * pivot.radius;
            landing.slopes[k] = dot(turned(changed(nudge), at, angle).point - landed.point, normal) / nudge[k];
        }
        misses.push_back(std::abs(landing.miss));
    }
    if (misses.size() < least_mating_points / 2)
        return 0;
    std::ranges::sort(misses);
    const double scale = std::max(2.5 * misses[misses.size() / 2], 0.02 * tolerance);
    NormalEquations equations;
    for (Landing& landing : landings) {
        const double weight = 1 / (1 + landing.miss * landing.miss / (scale * scale));
        for (double& slope : landing.slopes)
            slope *= weight;
        equations.add(landing.slopes, weight * landing.miss);
    }
    pivot = changed(equations.solve(1e-4));
    return static_cast<double>(std::ranges::lower_bound(misses, tolerance) - misses.begin()) /
           static_cast<double>(points.size());
}

/// Turns each point a little without rising, and looks along the axis for the surface that it left. On a flank that
/// is off by the rise. Returns the points that agree on one, and sets it.
SurfacePoints flank_points(const Piece& piece, const SurfacePoints& points, double tolerance, Pivot& pivot) {
    constexpr double angle = 0.6;
    pivot.rise = 0;
    const auto step_to_surface = [&](const SurfacePoint& at) {
        double least = infinity;
        const double far = 2 * piece.radius;
        piece.tree().for_each_hit({at.point - far * pivot.axis, pivot.axis}, [&](const TriangleTree::Hit& hit, int) {
            if (std::abs(hit.distance - far) < std::abs(least) && dot(piece.normal(hit.triangle), at.normal) > 0.9)
                least = hit.distance - far;
        });
        return least;
    };
    std::vector<std::pair<double, std::size_t>> rises;
    for (std::size_t k = 0; k < points.size(); ++k) {
        if (std::abs(dot(points[k].normal, pivot.axis)) < 0.2)
            continue;
        const double ahead = step_to_surface(turned(pivot, points[k], angle));
        const double behind = step_to_surface(turned(pivot, points[k], -angle));
        if (const double rise = (ahead - behind) / (2 * angle);
            std::isfinite(rise) && 2 * pi * std::abs(rise) > 2 * tolerance)
            rises.emplace_back(rise, k);
    }
    std::ranges::sort(rises);
    std::span<const std::pair<double, std::size_t>> best;
    for (auto low = rises.begin(), high = low; low != rises.end(); ++low) {
        while (high != rises.end() && high->first <= low->first + 0.3 * std::abs(low->first))
            ++high;
        if (high - low > std::ssize(best))
            best = {low, high};
    }
    SurfacePoints flanks;
    if (best.size() < least_mating_points)
        return flanks;
    pivot.rise = best[best.size() / 2].first;
    for (const auto& [rise, index] : best)
        flanks.push_back(points[index]);
    return flanks;
}

/// Puts `through` level with the points, and takes their radius.
void centre_on(const SurfacePoints& points, Pivot& pivot) {
    double height = 0, radius = 0;
    for (const SurfacePoint& at : points) {
        height += dot(at.point - pivot.through, pivot.axis);
        radius += length(across(at.point - pivot.through, pivot.axis));
    }
    pivot.through += height / static_cast<double>(points.size()) * pivot.axis;
    pivot.radius = radius / static_cast<double>(points.size());
}

/// Flat faces and straight edges give an axis more exactly than curved facets do.
Pivot squared_up(const Piece& piece, Pivot pivot) {
    for (const CandidateAxis& candidate : piece.axes)
        if (candidate.weight > 0.02 && length(cross(candidate.direction, pivot.axis)) < 1e-3) {
            pivot.axis = dot(candidate.direction, pivot.axis) > 0 ? candidate.direction : -candidate.direction;
            break;
        }
    return pivot;
}

std::optional<Pivot> thread_about(const Piece& piece, const SurfacePoints& points, double tolerance, Pivot pivot) {
    const SurfacePoints flanks = flank_points(piece, points, tolerance, pivot);
    if (flanks.empty())
        return std::nullopt;
    centre_on(flanks, pivot);
    for (const double widest : {0.6, 0.6, 1.5, 1.5, 4.0, 4.0, 12.0, 12.0, 30.0, 80.0, 200.0}) {
        Pivot wider = pivot;
        // A short thread has nowhere to land after a long turn.
        if (align(piece, flanks, widest, true, tolerance, wider) > 0.25 || widest < 1)
            pivot = wider;
    }
    if (Pivot tried = pivot;
        align(piece, flanks, 0.8, true, tolerance, tried) < 0.5 || 2 * pi * std::abs(pivot.rise) < 2 * tolerance)
        return std::nullopt;
    return squared_up(piece, pivot);
}

std::optional<Pivot> bearing_about(const Piece& piece, const SurfacePoints& points, double tolerance, Pivot pivot) {
    pivot.rise = 0;
    double landed = 0;
    for (const double widest : {0.5, 1.0, 2.5, 2.5, 1.0})
        landed = align(piece, points, widest, false, tolerance, pivot);
    return landed > 0.4 ? std::optional{squared_up(piece, pivot)} : std::nullopt;
}

} // namespace

bool Pivot::same_as(const Pivot& other, double reach, double error) const {
    return length(cross(axis, other.axis)) * reach < error && length(across(other.through - through, axis)) < error &&
           std::abs(rise - other.rise) <= 0.002 * std::abs(rise);
}

std::vector<Pivot> find_pivots(const Placed& owner, const Placed& mate, double tolerance, Effort& effort) {
    const double size = std::min(owner.piece.radius, mate.piece.radius);
    SurfacePoints points = mating_points(owner, mate, 0.05 * size + 3 * tolerance, effort);
    std::vector<Pivot> pivots;
    for (int round = 0; round < 2 && points.size() >= least_mating_points; ++round) {
        std::optional<Pivot> rough = rough_pivot(points);
        effort.spend(8 * static_cast<double>(points.size()));
        if (!rough)
            break;
        const SurfacePoints support = supporters(*rough, points);
        centre_on(support, *rough);
        const std::optional<Pivot> bearing = bearing_about(owner.piece, support, tolerance, *rough);
        if (const auto thread = thread_about(owner.piece, points, tolerance, *rough))
            pivots.insert(pivots.begin(), *thread);
        if (bearing)
            pivots.push_back(*bearing);
        effort.spend(20 * static_cast<double>(points.size()));
        std::erase_if(points, [&](const SurfacePoint& at) { return std::abs(lean(*rough, at)) < facet_lean; });
    }
    return pivots;
}

} // namespace carom::planning
