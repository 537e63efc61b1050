#include "collision/kinematics/barrels.h"

#include "collision/interference/round_faces.h"

#include <glm/matrix.hpp>

#include <algorithm>

namespace carom::kinematics {
namespace {

constexpr double widest_facet = 50 * pi / 180; ///< A hexagon is no cylinder.
constexpr double least_bend = 0.5 * pi / 180, least_wrap = 150 * pi / 180;
constexpr double most_tilt = 0.04; ///< The sine by which a wall's facets may lean along its axis.

/// Triangles that all run along one direction, and meet at no sharp edge.
struct Wall {
    std::vector<std::uint32_t> triangles;
    std::vector<double> bends;
};

double quantile(std::vector<double> values, double share) {
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, middle);
    return *middle;
}

/// Exporters split facets, which leaves vertices on chords. So the circle is fitted again to the outermost.
std::optional<Barrel> outer_circle(const Vec3& direction, std::vector<Vec3> points) {
    const Vec3 across = perpendicular(direction), up = cross(direction, across), start = points[0];
    const std::vector<Vec3> all = points;
    Barrel barrel{.axis = {start, direction}};
    const auto excess = [&](const Vec3& p) { return length(cross(p - barrel.axis.origin, direction)) - barrel.radius; };
    for (int round = 0; round < 5; ++round) {
        Mat3 products{0};
        Vec3 sums{0};
        for (const Vec3& point : points) {
            const Vec3 row{dot(point - start, across), dot(point - start, up), 1};
            products += outerProduct(row, row);
            sums += (row.x * row.x + row.y * row.y) * row;
        }
        const Vec3 solution = inverse(products) * sums;
        barrel.axis.origin = start + (solution.x * across + solution.y * up) / 2.0;
        barrel.radius = std::sqrt(solution.z + (solution.x * solution.x + solution.y * solution.y) / 4);
        if (!std::isnormal(barrel.radius))
            return std::nullopt;
        barrel.error =
            std::abs(excess(std::ranges::max(points, {}, [&](const Vec3& p) { return std::abs(excess(p)); })));
        const double outermost = excess(std::ranges::max(all, {}, excess));
        points.clear();
        std::ranges::copy_if(all, std::back_inserter(points), [&](const Vec3& p) {
            return excess(p) > -0.5 * std::abs(outermost) - 1e-6 * barrel.radius;
        });
    }
    return barrel;
}

std::optional<Barrel> as_barrel(const SignedSurface& surface, const Wall& wall) {
    Mat3 spread{0};
    double area = 0;
    std::vector<Vec3> points;
    for (const std::uint32_t triangle : wall.triangles) {
        const Triangle t = surface.mesh().corners(triangle);
        const Vec3 normal = surface.face_normal(triangle);
        area += length(area_normal(t)) / 2;
        spread += length(area_normal(t)) * outerProduct(normal, normal);
        points.insert(points.end(), t.begin(), t.end());
    }
    const PrincipalAxes axes = principal_axes(spread / area);
    const Vec3& values = axes.values;
    const Vec3 direction = mat3_cast(axes.axes)[values.x < values.y && values.x < values.z ? 0
                                                : values.y < values.z                      ? 1
                                                                                           : 2];
    std::optional<Barrel> barrel = outer_circle(direction, points);
    if (!barrel)
        return std::nullopt;
    const double sagitta = barrel->radius * (1 - std::cos(0.75 * quantile(wall.bends, 0.7)));
    double low = infinity, high = -infinity, outwards = 0;
    for (const std::uint32_t triangle : wall.triangles) {
        const Triangle t = surface.mesh().corners(triangle);
        for (const Vec3& point : {t[0], t[1], t[2], (t[0] + t[1] + t[2]) / 3.0}) {
            const Vec3 offset = point - barrel->axis.origin;
            if (std::abs(length(cross(offset, direction)) - barrel->radius) > sagitta + 0.002 * barrel->radius)
                return std::nullopt;
            low = std::min(low, dot(offset, direction));
            high = std::max(high, dot(offset, direction));
            outwards += dot(offset, area_normal(t));
        }
    }
    barrel->axis.origin = barrel->axis.at(low);
    barrel->length = high - low;
    barrel->hollow = outwards < 0;
    return area > least_wrap * barrel->radius * barrel->length ? barrel : std::nullopt;
}

/// Marks its triangles with `mark`.
Wall wall_from(const SignedSurface& surface, std::span<const Vec3> normals, std::uint32_t seed, const Vec3& direction,
               std::vector<std::uint32_t>& marks, std::uint32_t mark) {
    Wall wall{{seed}};
    marks[seed] = mark;
    for (std::size_t next = 0; next < wall.triangles.size(); ++next)
        for (std::size_t edge = 0; edge < 3; ++edge) {
            const std::uint32_t from = wall.triangles[next], to = surface.neighbour(from, edge);
            if (to == TriangleTree::no_triangle || marks[to] == mark ||
                std::abs(dot(normals[to], direction)) > most_tilt)
                continue;
            if (const double bend = std::acos(std::min(dot(normals[from], normals[to]), 1.0)); bend < widest_facet) {
                marks[to] = mark;
                wall.triangles.push_back(to);
                if (bend > least_bend)
                    wall.bends.push_back(bend);
            }
        }
    return wall;
}

} // namespace

// A wall that is one cylinder is found however rough its vertices are. One that runs on into flats or other curves
// must have them exactly on the cylinder, or there is no telling where that ends.
Barrels::Barrels(const SignedSurface& surface, double rounding) : curved(surface.mesh().triangles.size()) {
    std::vector<Vec3> normals;
    for (std::uint32_t triangle = 0; triangle < curved.size(); ++triangle)
        normals.push_back(surface.face_normal(triangle));
    std::vector<std::uint32_t> marks(curved.size());
    std::uint32_t mark = 0;
    for (std::uint32_t seed = 0; seed < curved.size(); ++seed)
        for (std::size_t edge = 0; edge < 3 && !curved[seed]; ++edge) {
            const std::uint32_t other = surface.neighbour(seed, edge);
            if (other == TriangleTree::no_triangle || curved[other] || (marks[seed] > 0 && marks[seed] == marks[other]))
                continue;
            const double cosine = dot(normals[seed], normals[other]);
            if (cosine < std::cos(widest_facet) || cosine > std::cos(least_bend))
                continue;
            const Wall wall =
                wall_from(surface, normals, seed, normalize(cross(normals[seed], normals[other])), marks, ++mark);
            const bool wraps =
                wall.bends.size() > 3 && std::ranges::any_of(wall.triangles, [&](std::uint32_t triangle) {
                    return dot(normals[triangle], normals[seed]) < 0.3;
                });
            if (std::optional<Barrel> barrel = wraps ? as_barrel(surface, wall) : std::nullopt) {
                barrel->error += rounding;
                found.push_back(*barrel);
                for (const std::uint32_t triangle : wall.triangles)
                    curved[triangle] = true;
            }
        }
    for (const RoundFace& face : RoundFaces{surface.mesh(), rounding}.faces) {
        if (face.step > widest_facet || curved[face.triangles[0]])
            continue;
        double area = 0;
        for (const std::uint32_t triangle : face.triangles) {
            curved[triangle] = true;
            area += length(area_normal(surface.mesh().corners(triangle))) / 2;
        }
        if (const double length = face.high - face.low; area > least_wrap * face.radius * length)
            found.push_back(
                {{face.axis.at(face.low), face.axis.direction}, face.radius, length, face.error, face.hollow});
    }
}

} // namespace carom::kinematics
