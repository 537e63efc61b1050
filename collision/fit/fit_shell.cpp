#include "collision/fit/fit_shell.h"

#include "collision/fit/cavity.h"
#include "collision/fit/cloud_surface.h"
#include "collision/fit/point_set.h"
#include "collision/mesh/topology.h"

#include <carom/error.h>

#include <fmt/core.h>

namespace carom::inline fit {
namespace {

/// Whether the way from the wall to `point` leads out through the opening, as it can in the flare of a funnel.
bool leaves_through(const Opening& opening, const Vec3& foot, const Vec3& point) {
    const double slack = 1e-9 * opening.radius;
    const double start = opening.height(foot) - opening.high, end = opening.height(point) - opening.high;
    return start <= slack && end > 2 * slack &&
           opening.distance_from_axis(mix(foot, point, start / (start - end))) <= opening.radius;
}

} // namespace

FitShell::FitShell(TriangleMesh scan, Progress& progress, std::size_t pole_samples) {
    const std::vector<bool> on_border = make_surface(scan, progress);
    if (!(surface_area(scan) > 0))
        throw Error("the shell has too few points, or they do not form a surface");
    if (const Vec3 variances = spread_of(scan.vertices).variances; variances[2] <= 1e-10 * variances[0])
        throw Error("the shell is flat, so it has no inside");
    progress.begin("Finding the cavity");
    const double width = face_away_from_cavity(scan);
    surface_ = SignedSurface(std::move(scan));
    openings_ = find_openings(surface_, width, on_border);
    if (openings_.holes > 0)
        notes_.push_back(fmt::format("Small holes in the shell count as wall; there are {}.", openings_.holes));
    balls_ = find_medial_balls(surface_, openings_, pole_samples, progress);
}

/// Returns what find_openings needs to know of a cloud's border.
std::vector<bool> FitShell::make_surface(TriangleMesh& scan, Progress& progress) {
    if (scan.triangles.empty()) {
        CloudSurface cloud = surface_of_cloud(scan.vertices, progress);
        if (cloud.noise > 0)
            notes_.push_back(fmt::format("The scan's noise, about {:.2g}, was smoothed away.", cloud.noise));
        if (cloud.strays > 0)
            notes_.push_back(fmt::format("Stray points of the scan were left out; there are {}.", cloud.strays));
        scan = std::move(cloud.mesh);
        return std::move(cloud.on_border);
    }
    progress.begin("Mending the shell");
    repair(scan);
    if (auto lining = is_closed(scan) ? lining_of(scan) : std::nullopt) {
        notes_.emplace_back("The shell is a solid wall round a hollow, so its inner face is used.");
        scan = std::move(*lining);
    }
    return {};
}

ShellDepth FitShell::exact_depth(const Vec3& point, std::uint32_t guess) const {
    const SignedSurface::Foot foot = surface_.nearest(point, infinity, guess).value_or(SignedSurface::Foot{});
    const Vec3 offset = point - foot.point;
    if (const int rim = openings_.at(surface_, foot); rim != ShellOpenings::none) {
        const Opening& opening = openings_.list[static_cast<std::size_t>(rim)];
        const Vec3 way_out =
            opening.is_level() ? opening.normal : unit_or_zero(offset - foot.normal * dot(offset, foot.normal));
        if (const double beyond = dot(offset, way_out); beyond > 1e-9 * opening.radius)
            return {beyond, -way_out, true, foot.triangle};
    }
    if (foot.distance <= 0)
        for (const Opening& opening : openings_.list)
            if (leaves_through(opening, foot.point, point))
                return {opening.height(point) - opening.high, -opening.normal, true, foot.triangle};
    return {foot.distance, -foot.gradient, false, foot.triangle};
}

} // namespace carom::inline fit
