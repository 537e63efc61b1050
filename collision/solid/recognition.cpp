#include "collision/solid/recognition.h"

#include <carom/error.h>

#include <glm/matrix.hpp>

#include <algorithm>

namespace carom::solids {
namespace {

using convex::Convex;

constexpr double likeness = 1e-6;   ///< The share of its size by which a solid may differ from its form.
constexpr double negligible = 1e-9; ///< A share of the size, or an angle, that is taken for rounding error.

Vec3 without_noise(const Vec3& v, double noise) {
    return glm::mix(v, Vec3{0}, lessThan(abs(v), Vec3{noise}));
}

/// The line that all the normals meet, if the surface is a turned one (Pottmann and Randrup 1998). A turn about it,
/// with the velocity `direction` x p + `drift`, moves no point along its normal.
Ray axis_of_turning(const FittedMesh& surface, const Vec3& centre) {
    struct Normal {
        Vec3 direction, moment;
        double miss = 0;
    };
    std::vector<Normal> normals;
    for (std::size_t k = 0; k < surface.normals.size(); ++k)
        for (const Vec3& side : std::span{surface.normals[k].sides}.first(surface.normals[k].count))
            normals.push_back({side, cross(surface.mesh.vertices[k] - centre, side)});
    Ray axis;
    // The few normals that were found badly, beside an edge, are dropped from round to round.
    for (int round = 0; round < 4 && !normals.empty(); ++round) {
        Mat3 moments{0}, mixed{0}, directions{0};
        for (const Normal& normal : normals) {
            moments += outerProduct(normal.moment, normal.moment);
            mixed += outerProduct(normal.direction, normal.moment);
            directions += outerProduct(normal.direction, normal.direction);
        }
        const Mat3 drift_of = -inverse(directions) * mixed;
        const auto [values, axes] = principal_axes(moments + transpose(mixed) * drift_of);
        const int least = values.y <= values.x && values.y <= values.z ? 1 : (values.x <= values.z ? 0 : 2);
        const Vec3 direction = mat3_cast(axes)[least], drift = drift_of * direction;
        axis = {centre + cross(direction, drift), direction};
        double squares = 0;
        for (Normal& normal : normals)
            squares += normal.miss = std::pow(dot(direction, normal.moment) + dot(drift, normal.direction), 2);
        const double most = 9 * squares / static_cast<double>(normals.size());
        std::erase_if(normals, [&](const Normal& normal) { return normal.miss > most; });
    }
    return axis;
}

/// Measures a formula's solid along lines, and compares it with forms.
class Gauge {
public:
    Gauge(const Implicit& implicit, const TriangleMesh& surface)
        : size(length(surface.bounds().size()) / 2), implicit_(implicit), surface_(surface) {}

    /// How far it is from a point inside to the surface, where that is within `range`.
    double distance(const Vec3& from, const Vec3& direction, double range) const {
        double inside = 0;
        for (int halving = 0; halving < 56; ++halving)
            if (range /= 2; implicit_.inside(from + (inside + range) * direction))
                inside += range;
        return inside;
    }
    double distance(const Vec3& from, const Vec3& direction) const { return distance(from, direction, 3 * size); }

    /// Whether the formula changes sign on the form's surface beside every vertex.
    template <class DepthOf>
    bool matches(const DepthOf& depth_of) const {
        const double slack = likeness * size;
        return std::ranges::all_of(surface_.vertices, [&](const Vec3& vertex) {
            const Convex::Depth depth = depth_of(vertex);
            const Vec3 foot = vertex - depth.distance * depth.outward, below = foot - slack * depth.outward;
            return std::abs(depth.distance) < 1e-3 * size && !implicit_.inside(foot + slack * depth.outward) &&
                   (implicit_.inside(below) || depth_of(below).distance > -0.9 * slack);
        });
    }
    bool matches(const Convex& convex, const VolumeProperties& volume) const {
        return std::abs(convex.volume_properties().volume / volume.volume - 1) < 0.01 &&
               matches([&](const Vec3& point) { return convex.depth(point); });
    }

    Pose pose_on(const Vec3& centre, const Vec3& axis) const {
        return {without_noise(centre, negligible * size), normalize(Quat{1 + axis.y, axis.z, 0, -axis.x})};
    }

    const double size;

private:
    const Implicit& implicit_;
    const TriangleMesh& surface_;
};

std::optional<Form> filled_form(const Gauge& gauge, const Ray& axis, const VolumeProperties& volume) {
    const Vec3 &up = axis.direction, aside = perpendicular(up);
    const double above = gauge.distance(axis.origin, up), below = gauge.distance(axis.origin, -up);
    const double half = (above + below) / 2, slack = likeness * gauge.size;
    const Vec3 centre = axis.at((above - below) / 2);
    const double lower = gauge.distance(centre - half / 2 * up, aside), middle = gauge.distance(centre, aside),
                 upper = gauge.distance(centre + half / 2 * up, aside);
    const double taper = std::abs(upper - lower) < slack ? 0 : upper - lower;
    const auto radius = [&](double exact) { return exact < slack ? 0 : exact; };

    const Pose pose = gauge.pose_on(centre, up);
    const Convex frustum{.frustum = {half, {radius(middle - taper), radius(middle + taper)}}, .pose = pose};
    const Convex capsule{.frustum = {radius(half - middle)}, .rounding = middle, .pose = pose};
    for (const Convex& candidate : {frustum, capsule})
        if (gauge.matches(candidate, volume))
            return Form{candidate};
    return std::nullopt;
}

std::optional<Form> ring_form(const Gauge& gauge, const Ray& axis, const TriangleMesh& surface) {
    const Vec3 &up = axis.direction, aside = perpendicular(up);
    double nearest = infinity, farthest = 0;
    for (const Vec3& vertex : surface.vertices) {
        const double out = length(cross(vertex - axis.origin, up));
        nearest = std::min(nearest, out);
        farthest = std::max(farthest, out);
    }
    const double guess = (nearest + farthest) / 2;
    const Vec3 within = axis.origin + guess * aside;
    const double rise = (gauge.distance(within, up) - gauge.distance(within, -up)) / 2;
    const double outer = gauge.distance(within + rise * up, aside),
                 inner = gauge.distance(within + rise * up, -aside, guess);
    const double major = guess + (outer - inner) / 2, minor = (outer + inner) / 2;
    const Vec3 centre = axis.at(rise);
    const bool matches = gauge.matches([&](const Vec3& point) {
        const Vec3 offset = point - centre - major * normalize(cross(cross(up, point - centre), up));
        return Convex::Depth{length(offset) - minor, normalize(offset)};
    });
    if (!matches)
        return std::nullopt;
    return Form{{.frustum = {0, {major, major}}, .rounding = minor, .pose = gauge.pose_on(centre, up)}, true};
}

std::optional<Convex> hull_round(std::span<const Vec3> points) {
    try {
        return Convex{std::make_shared<const convex::Polytope>(points)};
    } catch (const Error&) {
        return std::nullopt; // It is too thin to be a hull.
    }
}

} // namespace

std::optional<Form> turned_form(const Implicit& implicit, const FittedMesh& surface, const VolumeProperties& volume) {
    Ray axis = axis_of_turning(surface, volume.centre);
    if (!is_finite(axis.origin) || !is_finite(axis.direction))
        return std::nullopt;
    axis.direction = normalize(without_noise(std::copysign(1.0, axis.direction.y) * axis.direction, negligible));
    const Gauge gauge(implicit, surface.mesh);
    return implicit.inside(axis.origin) ? filled_form(gauge, axis, volume) : ring_form(gauge, axis, surface.mesh);
}

std::optional<Form> faceted_form(const Implicit& implicit, const TriangleMesh& surface, std::span<const Vec3> corners,
                                 const VolumeProperties& volume) {
    const auto hull = hull_round(corners);
    return hull && Gauge(implicit, surface).matches(*hull, volume) ? std::optional{Form{*hull}} : std::nullopt;
}

std::optional<Form> faceted_form(const TriangleMesh& mesh, const VolumeProperties& volume) {
    const auto hull = hull_round(mesh.vertices);
    return hull && std::abs(hull->polytope->volume.volume / volume.volume - 1) < 10 * likeness
               ? std::optional{Form{*hull}}
               : std::nullopt;
}

} // namespace carom::solids
