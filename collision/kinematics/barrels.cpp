#include "collision/kinematics/barrels.h"

#include "collision/interference/round_faces.h"

#include <glm/matrix.hpp>

#include <algorithm>

namespace carom::kinematics {
namespace {

constexpr double widest_facet = 50 * pi / 180; ///< A hexagon is no cylinder.
constexpr double least_bend = 0.5 * pi / 180, least_wrap = 150 * pi / 180;
constexpr double most_tilt = 0.06; ///< The sine by which a wall's facets may lean along its axis.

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

/// The direction that its normals have least of.
Vec3 direction_of(const SignedSurface& surface, const Wall& wall) {
    Mat3 spread{0};
    for (const std::uint32_t triangle : wall.triangles) {
        const Vec3 normal = area_normal(surface.mesh().corners(triangle));
        spread += outerProduct(normal, unit_or_zero(normal));
    }
    const PrincipalAxes axes = principal_axes(spread / (spread[0][0] + spread[1][1] + spread[2][2]));
    const Vec3& values = axes.values;
    return mat3_cast(axes.axes)[values.x < values.y && values.x < values.z ? 0 : values.y < values.z ? 1 : 2];
}

std::optional<Barrel> as_barrel(const SignedSurface& surface, const Wall& wall) {
    double area = 0;
    std::vector<Vec3> points;
    for (const std::uint32_t triangle : wall.triangles) {
        const Triangle t = surface.mesh().corners(triangle);
        area += length(area_normal(t)) / 2;
        points.insert(points.end(), t.begin(), t.end());
    }
    const Vec3 direction = direction_of(surface, wall);
    std::optional<Barrel> barrel = outer_circle(direction, points);
    if (!barrel)
        return std::nullopt;
    const double sagitta = barrel->radius * (1 - std::cos(0.75 * quantile(wall.bends, 0.9)));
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
    barrel->wrap = area / (barrel->radius * barrel->length);
    return barrel->wrap > least_wrap ? barrel : std::nullopt;
}

class WallFinder {
public:
    explicit WallFinder(const SignedSurface& surface)
        : surface_(surface), marks_(surface.mesh().triangles.size()), tried_(marks_.size()) {
        for (std::uint32_t triangle = 0; triangle < marks_.size(); ++triangle)
            normals_.push_back(surface.face_normal(triangle));
    }

    /// The wall that bends at this edge, if it goes well round and has not been met before.
    std::optional<Wall> from(std::uint32_t seed, std::size_t edge) {
        const std::uint32_t other = surface_.neighbour(seed, edge);
        if (other == TriangleTree::no_triangle || other < seed || tried_[seed][edge])
            return std::nullopt;
        if (const double cosine = dot(normals_[seed], normals_[other]); cosine < sharp_ || cosine > flat_)
            return std::nullopt;
        // An edge may run aslant across its wall, so the direction is found again from all that it led to.
        Vec3 direction = normalize(cross(normals_[seed], normals_[other]));
        Wall wall = grown(seed, direction);
        for (int round = 0; round < 3 && wall.bends.size() > 1; ++round)
            if (const Vec3 better = direction_of(surface_, wall); length(cross(better, direction)) > 0.005)
                wall = grown(seed, direction = better);
            else
                break;
        const auto turned = [&](std::uint32_t triangle) { return dot(normals_[triangle], normals_[seed]) < 0.3; };
        return wall.bends.size() > 3 && std::ranges::any_of(wall.triangles, turned) ? std::optional{wall}
                                                                                    : std::nullopt;
    }

private:
    Wall grown(std::uint32_t seed, const Vec3& direction) {
        constexpr int most_in_one_plane = 6; // It is not followed far into a flat face.
        Wall wall{{seed}};
        std::vector<int> runs{0};
        marks_[seed] = ++mark_;
        for (std::size_t next = 0; next < wall.triangles.size(); ++next)
            for (std::size_t edge = 0; edge < 3; ++edge) {
                const std::uint32_t at = wall.triangles[next], to = surface_.neighbour(at, edge);
                if (to == TriangleTree::no_triangle || std::abs(dot(normals_[to], direction)) > most_tilt)
                    continue;
                const double cosine = dot(normals_[at], normals_[to]);
                tried_[at][edge] = tried_[at][edge] || wall.bends.size() > 3;
                if (marks_[to] == mark_ || cosine < sharp_ || (cosine > flat_ && runs[next] == most_in_one_plane))
                    continue;
                marks_[to] = mark_;
                wall.triangles.push_back(to);
                runs.push_back(cosine > flat_ ? runs[next] + 1 : 0);
                if (cosine <= flat_)
                    wall.bends.push_back(std::acos(cosine));
            }
        return wall;
    }

    const SignedSurface& surface_;
    std::vector<Vec3> normals_;
    std::vector<std::uint32_t> marks_;
    std::vector<std::array<bool, 3>> tried_;
    std::uint32_t mark_ = 0;
    double sharp_ = std::cos(widest_facet), flat_ = std::cos(least_bend);
};

} // namespace

// A wall that is one cylinder is found however rough its vertices are. One that runs on into flats or other curves
// must have them exactly on the cylinder, or there is no telling where that ends.
Barrels::Barrels(const SignedSurface& surface, double rounding) : curved(surface.mesh().triangles.size()) {
    WallFinder walls{surface};
    for (std::uint32_t seed = 0; seed < curved.size(); ++seed)
        for (std::size_t edge = 0; edge < 3 && !curved[seed]; ++edge) {
            const std::optional<Wall> wall = walls.from(seed, edge);
            if (std::optional<Barrel> barrel = wall ? as_barrel(surface, *wall) : std::nullopt) {
                barrel->error += rounding;
                found.push_back(*barrel);
                for (const std::uint32_t triangle : wall->triangles)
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
            found.push_back({{face.axis.at(face.low), face.axis.direction},
                             face.radius,
                             length,
                             face.error,
                             face.hollow,
                             area / (face.radius * length)});
    }
}

} // namespace carom::kinematics
