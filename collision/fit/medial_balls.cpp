#include "collision/fit/medial_balls.h"

#include "collision/base/parallel.h"
#include "collision/base/random.h"
#include "collision/fit/cavity.h"
#include "collision/fit/delaunay.h"
#include "collision/fit/point_set.h"

#include <algorithm>

namespace carom::inline fit {
namespace {

/// How near to a sample, in spacings, a larger ball must come to make the sample's own unnecessary. Inner balls only
/// save time, while outer ones measure depth.
constexpr double inner_tolerance = 0.1, outer_tolerance = 0.02;
/// Half the edge of the box that bounds the outer poles, in diagonals of the shell.
constexpr double far_box = 3;
constexpr double crease_cosine = 0.87;

/// A Voronoi vertex as seen from one of its samples.
struct Pole {
    Vec3 sample{0};
    Vec3 centre{0};
    double radius = 0;
};

void add_creases(const SignedSurface& surface, double spacing, std::vector<Vec3>& points) {
    for (std::uint32_t triangle = 0; triangle < surface.mesh().triangles.size(); ++triangle)
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t other = surface.neighbour(triangle, k);
            const Triangle t = surface.mesh().corners(triangle);
            const int steps = static_cast<int>(std::min(distance(t[k], t[(k + 1) % 3]) / spacing, 1e4));
            if (other < triangle && steps > 1 &&
                dot(surface.face_normal(triangle), surface.face_normal(other)) < crease_cosine)
                for (int step = 0; step <= steps; ++step)
                    points.push_back(mix(t[k], t[(k + 1) % 3], static_cast<double>(step) / steps));
        }
}

/// Creases first, then the scan's own vertices, then points on whatever faces they leave bare.
std::vector<Vec3> even_samples(const SignedSurface& surface, std::size_t sample_count, double spacing) {
    std::vector<Vec3> points;
    add_creases(surface, spacing, points);
    const std::size_t creases = points.size();
    for (std::uint32_t vertex = 0; vertex < surface.mesh().vertices.size(); ++vertex)
        if (surface.vertex_normal(vertex) != Vec3{0})
            points.push_back(surface.mesh().vertices[vertex]);
    // Thinning a regular scan in order would leave rows and rings, whose triangulation can be quadratic in size.
    Random random;
    for (std::size_t k = creases; k < points.size(); ++k)
        std::swap(points[k], points[k + random.bits() % (points.size() - k)]);
    for (const auto& [point, triangle] : surface_samples(surface.mesh(), 3 * sample_count))
        points.push_back(point);
    return thinned(points, 0.75 * spacing);
}

std::vector<Vec3> far_box_sites() {
    constexpr int half = 7;
    std::vector<Vec3> sites;
    for (int x = -half; x <= half; ++x)
        for (int y = -half; y <= half; ++y)
            for (int z = -half; z <= half; ++z)
                if (std::max({std::abs(x), std::abs(y), std::abs(z)}) == half)
                    sites.push_back(Vec3(x, y, z) * (far_box / half));
    return sites;
}

struct Poles {
    std::vector<Pole> inner, outer;
    std::vector<Pole> fanned; ///< Further outer ones, for the wedge outside a crease, where no one direction serves.
};

Poles find_poles(const SignedSurface& surface, std::span<const Vec3> samples, double spacing) {
    const Vec3 centre = surface.tree().bounds().centre();
    const double size = length(surface.tree().bounds().size());
    std::vector<Vec3> sites, normals;
    for (const Vec3& sample : samples) {
        sites.push_back((sample - centre) / size);
        normals.push_back(surface.nearest(sample, spacing).value_or(SignedSurface::Foot{}).normal);
    }
    for (const Vec3& site : far_box_sites())
        sites.push_back(site);

    Poles poles{std::vector<Pole>(samples.size()), std::vector<Pole>(samples.size()), {}};
    for (const VoronoiVertex& vertex : voronoi_vertices(sites)) {
        if (length(vertex.point) > 2 * far_box)
            continue;
        const Vec3 point = centre + size * vertex.point;
        const auto far_sites = std::ranges::count_if(vertex.sites, [&](auto site) { return site >= samples.size(); });
        for (const std::uint32_t site : vertex.sites) {
            if (site >= samples.size())
                continue;
            const Pole pole{samples[site], point, distance(point, samples[site])};
            const double height = dot(point - pole.sample, normals[site]);
            Pole& best = height > 0 ? poles.outer[site] : poles.inner[site];
            if (std::abs(height) > std::abs(dot(best.centre - best.sample, normals[site])))
                best = pole;
            if (far_sites >= 2 && height > 0)
                poles.fanned.push_back(pole);
        }
    }
    return poles;
}

/// Appends to `kept`, largest first, the poles whose samples no ball there serves yet. To serve, a ball must come
/// within `tolerance`, from a direction whose cosine with the pole's own is at least `alignment`.
void keep_needed(std::vector<Pole> poles, double tolerance, double alignment, std::vector<Pole>& kept) {
    std::ranges::stable_sort(poles, std::greater{}, &Pole::radius);
    for (const Pole& pole : poles) {
        const auto serves = [&](const Pole& ball) {
            const double reach = ball.radius + tolerance;
            return length_squared(ball.centre - pole.sample) <= reach * reach &&
                   dot(ball.centre - pole.sample, pole.centre - pole.sample) >= alignment * reach * pole.radius;
        };
        if (pole.radius > tolerance && std::ranges::none_of(kept, serves))
            kept.push_back(pole);
    }
}

/// Lets an inner ball bulge through the nearest opening, and shrinks it clear of the others.
void confine(MedialBall& ball, const ShellOpenings& openings) {
    double nearest = ball.radius;
    for (std::size_t k = 0; k < openings.list.size(); ++k) {
        const double gap = openings.list[k].distance(ball.centre);
        ball.radius = std::min(ball.radius, std::max(gap, nearest));
        if (gap < nearest) {
            nearest = gap;
            ball.opening = static_cast<int>(k);
        }
    }
}

/// `side` is 1 for outer balls and -1 for inner ones. A pole that proves to be on neither is dropped.
std::vector<MedialBall> balls_at(std::span<const Pole> poles, double side, const SignedSurface& surface,
                                 const ShellOpenings& openings, Progress& progress) {
    std::vector<MedialBall> balls(poles.size());
    parallel_for(poles.size(), [&](std::size_t k) {
        progress.report(std::max(progress.fraction(), static_cast<double>(k) / static_cast<double>(poles.size())));
        const auto foot = surface.nearest(poles[k].centre, 1.001 * poles[k].radius);
        if (!foot || side * foot->distance <= 0)
            return;
        const bool on_rim = openings.at(surface, *foot) != ShellOpenings::none;
        if (dot(foot->gradient, foot->normal) < (on_rim ? 0.9 : 0.3))
            return;
        balls[k] = {poles[k].centre, std::abs(foot->distance), {foot->point}};
        if (side < 0)
            confine(balls[k], openings);
    });
    std::erase_if(balls, [](const MedialBall& ball) { return ball.radius <= 0; });
    std::ranges::stable_sort(balls, std::greater{}, &MedialBall::radius);
    return balls;
}

void add_touches(MedialBall& ball, std::span<const Vec3> samples, const MedialBalls& scale) {
    const double reach = ball.radius + 3 * scale.tolerance, patch = scale.patch_squared(ball.radius);
    for (const Vec3& sample : samples)
        if (length_squared(sample - ball.centre) < reach * reach &&
            std::ranges::none_of(ball.tangent_points,
                                 [&](const Vec3& touch) { return length_squared(touch - sample) < patch; }))
            ball.tangent_points.push_back(sample);
}

} // namespace

MedialBalls find_medial_balls(const SignedSurface& surface, const ShellOpenings& openings, std::size_t sample_count,
                              Progress& progress) {
    progress.begin("Finding the Voronoi poles");
    MedialBalls balls;
    balls.spacing = std::sqrt(surface_area(surface.mesh()) / static_cast<double>(sample_count));
    balls.tolerance = outer_tolerance * balls.spacing;
    const std::vector<Vec3> samples = even_samples(surface, sample_count, balls.spacing);
    Poles poles = find_poles(surface, samples, balls.spacing);

    progress.begin("Fitting the inner balls");
    std::vector<Pole> inner, outer;
    keep_needed(std::move(poles.inner), inner_tolerance * balls.spacing, 0, inner);
    balls.inner = balls_at(inner, -1, surface, openings, progress);

    progress.begin("Fitting the outer balls");
    keep_needed(std::move(poles.outer), balls.tolerance, 0, outer);
    keep_needed(std::move(poles.fanned), 5 * balls.tolerance, 0.99, outer);
    balls.outer = balls_at(outer, 1, surface, openings, progress);
    parallel_for(balls.outer.size(), [&](std::size_t k) { add_touches(balls.outer[k], samples, balls); });
    return balls;
}

} // namespace carom::inline fit
