#include "collision/interference/surface_error.h"

#include "collision/base/disjoint_sets.h"
#include "collision/mesh/edge_table.h"
#include "collision/mesh/rounding.h"
#include "collision/mesh/signed_surface.h"

#include <algorithm>
#include <numeric>

namespace carom::inline interference {
namespace {

constexpr double degree = pi / 180;
constexpr double flat_bend = 0.05 * degree;
/// Facets that meet at up to this angle can stand for a curve, and facets of equal width at up to the second.
constexpr double gentle_bend = 31 * degree, coarsest_bend = 46 * degree;
/// So many edges make a curve or a groove, and so many long numbers show how a file was rounded.
constexpr std::size_t fewest_edges = 12, fewest_numbers = 8;
/// The searches resolve no smaller share of the distance from the origin.
constexpr double least_rounding = 1e-9;

double ranked(std::vector<double>& values, std::size_t rank) {
    std::nth_element(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(rank), values.end());
    return values[rank];
}

/// An edge at which two triangles meet at a slight angle.
struct Fold {
    std::array<std::uint32_t, 2> triangles, ends;
    Vec3 direction;
    double bend;
};

/// Judges how far facets lie from the curves that they stand for. A facet is a set of triangles in one plane.
class FacetErrors {
public:
    FacetErrors(const TriangleMesh& mesh, DisjointSets& facets)
        : mesh_(mesh), facets_(facets), starts_(mesh.triangles.size() + 2), members_(mesh.triangles.size()),
          errors_(mesh.triangles.size()) {
        for (std::uint32_t triangle = 0; triangle < members_.size(); ++triangle)
            ++starts_[facets.find(triangle) + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t triangle = 0; triangle < members_.size(); ++triangle)
            members_[starts_[facets.find(triangle) + 1]++] = triangle;
    }

    // A fold is surely part of a curve if its facets are alike, and the surface goes on bending beyond them. Any other
    // may be a real crease, or border on a flat face, and is judged by the sure ones. In a hollow, a facet stands out
    // of the material, so it is given the benefit of the doubt. Elsewhere it is not, which keeps a flat face between
    // rounded edges exact.
    void add(std::span<const Fold> folds, bool hollow) {
        bending_.assign(mesh_.vertices.size(), Mat3{0});
        for (const auto& [triangles, ends, d, bend] : folds)
            for (const std::uint32_t end : ends)
                bending_[end] += bend * Mat3{d * d.x, d * d.y, d * d.z};

        std::vector<double> sure;
        std::vector<Facet> facets(members_.size());
        for (const Fold& fold : folds) {
            const std::array sides{side_of(fold, 0), side_of(fold, 1)};
            const double both = sides[0].width + sides[1].width, narrow = std::min(sides[0].width, sides[1].width);
            const bool is_sure = sides[0].bends_again && sides[1].bends_again && fold.bend < gentle_bend
                                     ? both < 4 * narrow
                                     : (sides[0].bends_again || sides[1].bends_again) && both < 2.25 * narrow;
            for (const Side& side : sides) {
                // Two chords meet at their mean width over the radius, and one of width w lies w^2 / 8 r from its arc.
                const auto sagitta = static_cast<float>(side.width * side.width * fold.bend / (4 * both));
                Facet& facet = facets[side.facet];
                if (float& known = is_sure ? facet.sure : facet.doubtful; is_sure || fold.bend < gentle_bend)
                    known = std::max(known, sagitta);
                if (is_sure)
                    sure.push_back(sagitta);
                facet.beside_flat = facet.beside_flat || both > 4 * side.width;
                facet.fold = facet.fold != nullptr ? facet.fold : &fold;
                facet.doubly_curved = facet.doubly_curved || std::abs(dot(facet.fold->direction, fold.direction)) < 0.7;
            }
        }
        const auto usual = static_cast<float>(sure.empty() ? 0 : ranked(sure, 9 * (sure.size() - 1) / 10));
        for (std::uint32_t index = 0; index < facets.size(); ++index) {
            const Facet& facet = facets[index];
            float error = std::max(facet.sure, std::min(facet.doubtful, usual));
            if (!hollow)
                error = facet.beside_flat ? 0 : facet.doubtful < 2 * usual ? error : facet.sure;
            // Where the vertices of two rims alternate, each fold shows only half of the turn.
            const bool twice = hollow && (facet.doubly_curved || starts_[index + 1] - starts_[index] == 1);
            errors_[index] += (twice ? 2.5F : 1.5F) * error;
        }
    }

    std::vector<float> of_triangles() {
        for (std::uint32_t triangle = 0; triangle < errors_.size(); ++triangle)
            errors_[triangle] = errors_[facets_.find(triangle)];
        return errors_;
    }

private:
    struct Facet {
        float sure = 0, doubtful = 0; ///< Its greatest sagitta by each kind of fold.
        bool beside_flat = false, doubly_curved = false;
        const Fold* fold = nullptr; ///< Its first.
    };
    struct Side {
        std::uint32_t facet;
        double width = 0;         ///< Square to the fold.
        bool bends_again = false; ///< Its far side has a fold that runs the same way.
    };

    Side side_of(const Fold& fold, std::size_t k) const {
        constexpr std::uint32_t most_triangles = 32;
        Side side{facets_.find(fold.triangles.at(k))};
        const std::uint32_t first = starts_[side.facet], count = starts_[side.facet + 1] - first;
        double widest = 0, bends_at = 0; // Squares of distances.
        for (std::uint32_t member = 0; member < count; member += count / most_triangles + 1) {
            for (const std::uint32_t vertex : mesh_.triangles[members_[first + member]]) {
                const double square =
                    length_squared(cross(mesh_.vertices[vertex] - mesh_.vertices[fold.ends[0]], fold.direction));
                widest = std::max(widest, square);
                if (square > 2 * bends_at && dot(fold.direction, bending_[vertex] * fold.direction) > 0.3 * fold.bend)
                    bends_at = square;
            }
        }
        side.width = std::sqrt(widest);
        side.bends_again = bends_at > 0.2 * widest;
        return side;
    }

    const TriangleMesh& mesh_;
    DisjointSets& facets_;
    std::vector<std::uint32_t> starts_, members_; ///< The triangles of each facet.
    std::vector<float> errors_;                   ///< Of each facet, at its first triangle.
    std::vector<Mat3> bending_;                   ///< At each vertex, the bends of its folds by their direction.
};

/// Where a curve is cut into uneven triangles, their folds say little of it. The normals at their corners say more.
class CornerNormals {
public:
    explicit CornerNormals(const TriangleMesh& mesh)
        : mesh_(mesh), starts_(mesh.vertices.size() + 2), around_(3 * mesh.triangles.size()) {
        for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
            normals_.push_back(unit_or_zero(area_normal(mesh.corners(index))));
            for (const std::uint32_t vertex : mesh.triangles[index])
                ++starts_[vertex + 2];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t index = 0; index < mesh.triangles.size(); ++index)
            for (const std::uint32_t vertex : mesh.triangles[index])
                around_[starts_[vertex + 1]++] = index;
    }

    /// How far a hollow curve that turns as those normals do would lie behind the triangle. Zero for one that shares
    /// its plane with a neighbour, as those of flat faces and of even strips do.
    double hollowness(std::size_t triangle) const {
        std::array<Vec3, 3> at_corners{};
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t vertex = mesh_.triangles[triangle][k];
            for (const std::uint32_t other :
                 std::span{around_}.subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex])) {
                const double cosine = dot(normals_[triangle], normals_[other]);
                if (other != triangle && cosine > 1 - flat_bend * flat_bend / 2)
                    return 0;
                at_corners.at(k) += cosine > std::cos(coarsest_bend) ? normals_[other] : Vec3{0};
            }
        }
        const Triangle t = mesh_.corners(triangle);
        double most = 0;
        for (std::size_t k = 0; k < 3; ++k)
            most = std::max(most, dot(unit_or_zero(at_corners.at(k)) - unit_or_zero(at_corners.at((k + 1) % 3)),
                                      t[(k + 1) % 3] - t[k]) /
                                      8);
        return most;
    }

private:
    const TriangleMesh& mesh_;
    std::vector<Vec3> normals_;
    std::vector<std::uint32_t> starts_, around_; ///< The triangles at each vertex.
};

/// The place value of a number's last digit, if it has no more than six.
std::optional<double> last_place(double value) {
    const double first = std::pow(10.0, std::floor(std::log10(value)));
    for (double place = first; place > 5e-6 * first; place /= 10)
        if (std::abs(std::remainder(value, place)) <= 1.2e-7 * value)
            return place;
    return std::nullopt;
}

/// The step to which a text file rounded its numbers, or zero. Only slanted facets tell: elsewhere, short numbers are
/// the designer's own.
double decimal_step(const TriangleMesh& mesh) {
    std::vector<std::pair<double, double>> numbers;
    double step = infinity;
    bool six_digits = false;
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
        const Triangle t = mesh.corners(index);
        if (const Vec3 size = bounds_of(t).size(); size.x * size.y * size.z == 0)
            continue;
        for (int k = 0; k < 9; ++k) {
            const double value = std::abs(t.at(k / 3)[k % 3]);
            if (value == 0)
                continue;
            const std::optional<double> place = last_place(value);
            if (!place)
                return 0;
            numbers.emplace_back(value, *place);
            step = std::min(step, *place);
            six_digits = six_digits || value >= 1e5 * *place;
        }
    }
    std::sort(numbers.begin(), numbers.end());
    numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
    if (six_digits)
        step = std::max(step, std::pow(10.0, std::floor(std::log10(numbers.back().first)) - 5));
    const auto full_length = static_cast<std::size_t>(
        std::ranges::count_if(numbers, [&](const auto& number) { return number.second < 2 * step; }));
    const bool rounded = full_length >= std::max(fewest_numbers, numbers.size() / 2) && (six_digits || step < 0.02) &&
                         step < 2e-3 * length(mesh.bounds().size());
    return rounded ? step : 0;
}

} // namespace

SurfaceError surface_error(const Part& part) {
    const TriangleMesh& mesh = part.mesh;
    if (mesh.triangles.empty())
        return {};
    std::vector<std::pair<Vec3, double>> planes; // The unit normal, and twice the area.
    planes.reserve(mesh.triangles.size());
    for (std::size_t index = 0; index < mesh.triangles.size(); ++index) {
        const Vec3 normal = area_normal(mesh.corners(index));
        planes.emplace_back(unit_or_zero(normal), length(normal));
    }
    DisjointSets facets{mesh.triangles.size()};
    std::vector<Fold> valleys, ridges;
    std::vector<double> sagittas, radii;
    const auto measure = [&](const EdgeUse& one, const EdgeUse& other) {
        const auto& [normal, area] = planes[one.triangle];
        const auto& [other_normal, other_area] = planes[other.triangle];
        const double square =
            length_squared(one.rising == other.rising ? normal + other_normal : normal - other_normal);
        if (area == 0 || other_area == 0)
            return;
        if (square < flat_bend * flat_bend)
            return facets.join(one.triangle, other.triangle);
        const Vec3 &start = mesh.vertices[one.low], edge = mesh.vertices[one.high] - start;
        const double bend = std::sqrt(square) * (1 + square / 24), run = length(edge); // From the chord to the angle.
        if (bend > 0.5 * degree && bend < gentle_bend)
            sagittas.push_back(std::min(area, other_area) / run * bend / 8);
        const bool hollow = dot(normal, mesh.vertices[other.apex] - start) > 0;
        if (hollow)
            radii.push_back((area + other_area) / (2 * run * bend));
        if (bend < (hollow ? coarsest_bend : gentle_bend))
            (hollow ? valleys : ridges)
                .push_back({{one.triangle, other.triangle}, {one.low, one.high}, edge / run, bend});
    };
    EdgeTable{mesh}.for_each([&](std::span<const EdgeUse> uses) {
        // Where two shells touch along an edge, each triangle goes on into one that runs the other way.
        for (std::size_t second = 1; second < std::min<std::size_t>(uses.size(), 4); ++second)
            for (std::size_t first = 0; first < second; ++first)
                if (uses.size() == 2 || uses[first].rising != uses[second].rising)
                    measure(uses[first], uses[second]);
    });
    FacetErrors errors{mesh, facets};
    errors.add(valleys, true);
    const std::vector<float> in_hollows = errors.of_triangles();
    errors.add(ridges, false);
    const double reach = farthest_corner(mesh.bounds());
    return {.facets = errors.of_triangles(),
            .hollow = {in_hollows.begin(), in_hollows.end()},
            .sagitta = sagittas.size() < fewest_edges ? 0 : ranked(sagittas, 9 * (sagittas.size() - 1) / 10),
            .rounding = std::max(
                {part.rounding.value_or(single_arithmetic * reach), least_rounding * reach, decimal_step(mesh) / 2}),
            .groove_radius = radii.size() < fewest_edges ? infinity : ranked(radii, fewest_edges - 1)};
}

PreparedPart eroded(const PreparedPart& part, const SurfaceError& error) {
    // Erosion leaves some of a thin wall. Only a coarse facet can go through one.
    const double coarse = 2e-4 * length(part.tree.bounds().size());
    const CornerNormals corners{*part.mesh};
    return part.inset([&](std::size_t index, const Vec3& normal) {
        // The facets of a convex curve lie within the material already.
        double depth = error.hollow[index] ? error.facets[index] : 0;
        depth = std::max(depth, std::min(3 * corners.hollowness(index), 8 * error.sagitta));
        if (depth > coarse) {
            const Triangle t = part.mesh->corners(index);
            constexpr double share = 0.75;
            if (const auto hit =
                    part.tree.cast_ray({(t[0] + t[1] + t[2]) / 3.0 - 0.01 * depth * normal, -normal}, depth / share))
                depth = share * hit->distance;
        }
        return depth + error.rounding;
    });
}

} // namespace carom::inline interference
