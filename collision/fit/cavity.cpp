#include "collision/fit/cavity.h"

#include "collision/base/disjoint_sets.h"
#include "collision/base/parallel.h"
#include "collision/base/random.h"
#include "collision/fit/point_set.h"
#include "collision/mesh/signed_surface.h"

#include <algorithm>

namespace carom::inline fit {
namespace {

double area_of(const TriangleMesh& mesh, std::size_t triangle) {
    return 0.5 * length(area_normal(mesh.corners(triangle)));
}

/// How far it is from a point of the surface to the next surface in `direction`.
std::optional<double> free_path(const TriangleTree& tree, const Vec3& point, const Vec3& direction, double skip) {
    const auto hit = tree.cast_ray({point + skip * direction, direction});
    return hit ? std::optional{hit->distance + skip} : std::nullopt;
}

double median_of(std::vector<double>& values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

DisjointSets pieces_of(const TriangleMesh& mesh) {
    DisjointSets pieces(mesh.vertices.size());
    for (const auto& [a, b, c] : mesh.triangles) {
        pieces.join(a, b);
        pieces.join(a, c);
    }
    return pieces;
}

/// Moves the triangles of the largest connected piece to the front, and returns where the others start.
auto partition_by_largest_piece(TriangleMesh& mesh) {
    DisjointSets pieces = pieces_of(mesh);
    std::vector<double> areas(mesh.vertices.size());
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
        areas[pieces.find(mesh.triangles[triangle][0])] += area_of(mesh, triangle);
    const auto largest = static_cast<std::uint32_t>(std::ranges::max_element(areas) - areas.begin());
    return std::stable_partition(mesh.triangles.begin(), mesh.triangles.end(),
                                 [&](const auto& triangle) { return pieces.find(triangle[0]) == largest; });
}

/// Whether much of the surface looks out across a gap that is far wider than the material behind it.
bool is_thin_wall(const TriangleMesh& solid, const TriangleTree& tree, double skip) {
    constexpr std::size_t rays = 1000;
    std::vector<double> gaps, thicknesses;
    for (const auto& [point, triangle] : surface_samples(solid, rays)) {
        const Vec3 normal = unit_or_zero(area_normal(solid.corners(triangle)));
        if (const auto gap = free_path(tree, point, normal, skip))
            gaps.push_back(*gap);
        thicknesses.push_back(free_path(tree, point, -normal, skip).value_or(infinity));
    }
    return gaps.size() > rays / 10 && median_of(gaps) > 2 * median_of(thicknesses);
}

/// Whether a fair part of the sky over a triangle is hidden by the rest of the mesh.
bool is_sheltered(const TriangleTree& tree, std::uint32_t triangle, double skip) {
    constexpr int rays = 24, enough = 6;
    const Triangle t = tree.corners(triangle);
    const Vec3 normal = unit_or_zero(area_normal(t)), u = perpendicular(normal), v = cross(normal, u);
    int hits = 0;
    for (int k = 0; k < rays && hits < enough; ++k) {
        const double rise = 0.15 + 0.85 * (k + 0.5) / rays, turn = 2.399963 * k; // The golden angle.
        const Vec3 direction = rise * normal + std::sqrt(1 - rise * rise) * (std::cos(turn) * u + std::sin(turn) * v);
        hits += free_path(tree, (t[0] + t[1] + t[2]) / 3.0, direction, skip).has_value();
    }
    return hits == enough;
}

} // namespace

double surface_area(const TriangleMesh& mesh) {
    double area = 0;
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle)
        area += area_of(mesh, triangle);
    return area;
}

std::vector<std::pair<Vec3, std::uint32_t>> surface_samples(const TriangleMesh& mesh, std::size_t count) {
    const double density = static_cast<double>(count) / surface_area(mesh);
    std::vector<std::pair<Vec3, std::uint32_t>> samples;
    Random random;
    double owed = 0.5;
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const Triangle t = mesh.corners(triangle);
        for (owed += density * area_of(mesh, triangle); owed >= 1; --owed) {
            const double reach = std::sqrt(random.uniform());
            samples.emplace_back(mix(t[0], mix(t[1], t[2], random.uniform()), reach), triangle);
        }
    }
    return samples;
}

std::optional<TriangleMesh> lining_of(const TriangleMesh& solid) {
    const TriangleTree tree(solid);
    const double skip = 1e-7 * length(tree.bounds().size());
    if (!is_thin_wall(solid, tree, skip))
        return std::nullopt;
    std::vector<char> sheltered(solid.triangles.size());
    parallel_for(sheltered.size(),
                 [&](std::size_t k) { sheltered[k] = is_sheltered(tree, static_cast<std::uint32_t>(k), skip); });
    TriangleMesh lining{solid.vertices, {}}, rest{solid.vertices, {}};
    for (std::size_t triangle = 0; triangle < sheltered.size(); ++triangle)
        (sheltered[triangle] ? lining : rest).triangles.push_back(solid.triangles[triangle]);

    // Nooks on the outside are sheltered too, but small. The top of a rib in a tray is not, but is cut off from the
    // outside.
    const auto nooks = partition_by_largest_piece(lining);
    rest.triangles.insert(rest.triangles.end(), nooks, lining.triangles.end());
    lining.triangles.erase(nooks, lining.triangles.end());
    const auto islands = partition_by_largest_piece(rest);
    lining.triangles.insert(lining.triangles.end(), islands, rest.triangles.end());
    lining.triangles.erase(partition_by_largest_piece(lining), lining.triangles.end());
    return lining.triangles.empty() ? std::nullopt : std::optional{std::move(lining)};
}

double face_away_from_cavity(TriangleMesh& mesh) {
    const TriangleTree tree(mesh);
    const double size = length(tree.bounds().size());
    const auto samples = surface_samples(mesh, 2000);
    DisjointSets pieces = pieces_of(mesh);

    // Rays decide. Where none meets anything, as in a shallow dish, the side that faces the centre is the inner one.
    std::vector<double> votes(mesh.vertices.size()), widths;
    const Vec3 centre = spread_of(mesh.vertices).centre;
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const Triangle t = mesh.corners(triangle);
        votes[pieces.find(mesh.triangles[triangle][0])] += dot(area_normal(t), t[0] - centre) / (size * size * size);
    }
    Random random;
    for (const auto& [point, triangle] : samples) {
        const Vec3 normal = unit_or_zero(area_normal(mesh.corners(triangle)));
        const Vec3 direction = normalize(normal + 0.5 * random.direction());
        // The start skips the roughness of a noisy scan.
        const auto ahead = free_path(tree, point, direction, 2e-3 * size);
        const auto behind = free_path(tree, point, -direction, 2e-3 * size);
        votes[pieces.find(mesh.triangles[triangle][0])] += behind.has_value() - ahead.has_value();
        if (ahead.has_value() != behind.has_value())
            widths.push_back(ahead ? *ahead : *behind);
    }
    for (auto& triangle : mesh.triangles)
        if (votes[pieces.find(triangle[0])] < 0)
            std::swap(triangle[1], triangle[2]);
    return widths.size() > samples.size() / 10 ? median_of(widths) : 0.5 * size;
}

} // namespace carom::inline fit
