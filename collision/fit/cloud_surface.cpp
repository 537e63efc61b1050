#include "collision/fit/cloud_surface.h"

#include "collision/base/parallel.h"
#include "collision/fit/cloud_patch.h"
#include "collision/mesh/triangle.h"

#include <algorithm>
#include <queue>

namespace carom::inline fit {
namespace {

/// A larger cloud is thinned, densest parts first.
constexpr std::size_t most_points = 200'000;
/// Scatter above this share of a neighbourhood's radius is noise rather than shape.
constexpr double noisy_share = 0.008;

template <class Task>
void for_each_point(std::size_t count, Progress& progress, Task task) {
    parallel_ranges(count, 512, [&](std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index)
            task(index);
        progress.report(std::max(progress.fraction(), static_cast<double>(begin) / static_cast<double>(count)));
    });
}

std::vector<Vec3> manageable(std::span<const Vec3> cloud) {
    const double size = std::sqrt(spread_of(cloud).variances[0]);
    if (!(size > 0))
        return {};
    std::vector<Vec3> points = thinned(cloud, 1e-4 * size);
    for (double spacing = 2e-3 * size; points.size() > most_points; spacing *= 1.3)
        points = thinned(points, spacing);
    return points;
}

/// Returns how many there were.
std::size_t drop_strays(std::vector<Vec3>& points, std::vector<CloudPatch>& patches, const PointTree& tree,
                        Progress& progress) {
    std::vector<char> strays(points.size());
    for_each_point(points.size(), progress, [&](std::size_t k) { strays[k] = is_stray(points, patches, tree, k); });
    std::size_t kept = 0;
    for (std::size_t k = 0; k < strays.size(); ++k)
        if (!strays[k]) {
            points[kept] = points[k];
            patches[kept++] = patches[k];
        }
    points.resize(kept);
    patches.resize(kept);
    return strays.size() - kept;
}

/// The typical scatter of a noisy scan, or zero for a clean one.
double noise_of(std::span<const CloudPatch> patches) {
    std::vector<std::pair<double, double>> shares;
    for (const CloudPatch& patch : patches)
        if (patch.neighbours > 0)
            shares.emplace_back(patch.scatter / patch.radius, patch.scatter);
    if (shares.empty())
        return 0;
    const auto median = shares.begin() + std::ssize(shares) / 2;
    std::nth_element(shares.begin(), median, shares.end());
    return median->first > noisy_share ? median->second : 0;
}

/// Makes neighbouring normals agree, spreading along the flattest edges first (Hoppe et al.).
void orient_normals(std::span<CloudPatch> patches, std::span<const Umbrella> umbrellas) {
    std::vector<std::vector<std::uint32_t>> links(patches.size());
    for (std::uint32_t index = 0; index < patches.size(); ++index)
        for (const auto& edge : umbrellas[index].far_edges) {
            links[index].push_back(edge[0]);
            links[edge[0]].push_back(index);
        }
    // Each point follows the sum of the opinions of its settled neighbours, so that one bad normal misleads nobody.
    std::vector<double> opinions(patches.size());
    std::vector<bool> settled(patches.size());
    std::priority_queue<std::pair<double, std::uint32_t>> waiting;
    for (std::uint32_t seed = 0; seed < patches.size(); ++seed)
        for (waiting.emplace(0, seed); !waiting.empty();) {
            const std::uint32_t index = waiting.top().second;
            waiting.pop();
            if (settled[index])
                continue;
            settled[index] = true;
            Vec3& normal = patches[index].axes[2];
            if (opinions[index] < 0)
                normal = -normal;
            for (const std::uint32_t other : links[index])
                if (!settled[other]) {
                    const double agreement = dot(normal, patches[other].axes[2]);
                    opinions[other] += agreement * agreement * agreement;
                    waiting.emplace(std::abs(agreement), other);
                }
        }
}

void add_triangles(TriangleMesh& mesh, std::span<const CloudPatch> patches, std::span<const Umbrella> umbrellas) {
    for (std::uint32_t index = 0; index < umbrellas.size(); ++index)
        for (const auto& [a, b] : umbrellas[index].far_edges) {
            std::array triangle{index, a, b};
            std::sort(triangle.begin(), triangle.end());
            mesh.triangles.push_back(triangle);
        }
    std::sort(mesh.triangles.begin(), mesh.triangles.end());
    mesh.triangles.erase(std::unique(mesh.triangles.begin(), mesh.triangles.end()), mesh.triangles.end());
    const auto facing = [&](const std::array<std::uint32_t, 3>& t) {
        const Vec3 normal = area_normal({mesh.vertices[t[0]], mesh.vertices[t[1]], mesh.vertices[t[2]]});
        const Vec3 wanted = patches[t[0]].axes[2] + patches[t[1]].axes[2] + patches[t[2]].axes[2];
        return dot(normal, wanted) / (length(normal) * length(wanted));
    };
    // A sliver that stands on edge covers nothing, and would mistake which side is which.
    std::erase_if(mesh.triangles, [&](const auto& triangle) { return !(std::abs(facing(triangle)) > 0.3); });
    for (auto& triangle : mesh.triangles)
        if (facing(triangle) < 0)
            std::swap(triangle[1], triangle[2]);
}

} // namespace

CloudSurface surface_of_cloud(std::span<const Vec3> cloud, Progress& progress) {
    CloudSurface surface;
    std::vector<Vec3>& points = surface.mesh.vertices = manageable(cloud);
    PointTree tree(points);
    std::vector<CloudPatch> patches(points.size());
    progress.begin("Finding the scan's normals");
    for_each_point(points.size(), progress, [&](std::size_t k) { patches[k] = fit_patch(points, tree, k); });
    surface.strays = drop_strays(points, patches, tree, progress);
    if (surface.strays > 0)
        tree = PointTree(points);

    surface.noise = noise_of(patches);
    if (surface.noise > 0) {
        progress.begin("Smoothing the scan");
        std::vector<Vec3> smoothed = points;
        for_each_point(points.size(), progress, [&](std::size_t k) {
            if (patches[k].neighbours > 0)
                smoothed[k] = smoothed_point(points, tree, k, patches[k]);
        });
        points = std::move(smoothed);
        tree = PointTree(points);
    }

    progress.begin("Joining the scan's points");
    std::vector<Umbrella> umbrellas(points.size());
    for_each_point(points.size(), progress, [&](std::size_t k) {
        if (patches[k].neighbours > 0)
            umbrellas[k] = umbrella_of(points, patches, tree, k);
    });
    orient_normals(patches, umbrellas);
    add_triangles(surface.mesh, patches, umbrellas);
    for (const Umbrella& umbrella : umbrellas)
        surface.on_border.push_back(!umbrella.closed);
    return surface;
}

} // namespace carom::inline fit
