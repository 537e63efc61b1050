#include "collision/solid/beads.h"

#include <algorithm>

namespace carom::solids {
namespace {

constexpr std::size_t most_beads = 1500;
constexpr double least_spacing = 0.25; ///< In radii.
constexpr double exactness = 1e-6;     ///< The share of its radius by which a tube may be off the surface.

/// The ball that fits the surface's tightest curve at a point, if that is convex.
std::optional<Beads::Bead> bead_under(const SurfacePoint& at) {
    const double tightest = at.principal_curvatures().most;
    if (!(tightest > 0))
        return std::nullopt;
    return Beads::Bead{at.position - at.normal / tightest, 1 / tightest};
}

bool is_inside(const Implicit& implicit, const Beads::Bead& bead) {
    for (int code = 0; code < 27; ++code)
        if (const Vec3 way{glm::ivec3{code % 3, code / 3 % 3, code / 9} - 1};
            code != 13 && !implicit.inside(bead.centre + 0.995 * bead.radius * normalize(way)))
            return false;
    return true;
}

/// Makes sure of a bead near the one under a point. False if there is none that fits the solid.
bool cover(const Implicit& implicit, const SurfacePoint& at, std::vector<Beads::Bead>& beads) {
    const auto own = bead_under(at);
    if (!own)
        return false;
    const double near = least_spacing * own->radius;
    if (std::any_of(beads.rbegin(), beads.rend(), [&](const Beads::Bead& bead) {
            return length_squared(bead.centre - own->centre) < near * near &&
                   std::abs(bead.radius - own->radius) < 0.2 * near;
        }))
        return true;
    beads.push_back(*own);
    // In a tube the bead touches the far side too, which places it far better than a curvature does.
    const auto foot = implicit.project(at.position, at.normal, 1e-4 * own->radius);
    const auto far =
        foot ? implicit.project(foot->position - 2 * own->radius * foot->normal, -foot->normal, 1e-4 * own->radius)
             : foot;
    if (far)
        beads.back() = {0.5 * (foot->position + far->position), 0.5 * length(far->position - foot->position)};
    return beads.size() <= most_beads && is_inside(implicit, *own);
}

void link(std::vector<Beads::Bead>& beads) {
    for (Beads::Bead& bead : beads)
        for (std::uint32_t other = 0; other < beads.size(); ++other)
            if (&beads[other] != &bead && length(beads[other].centre - bead.centre) < 2.5 * least_spacing * bead.radius)
                bead.neighbours.push_back(other);
}

bool follows_surface(const Implicit& implicit, const Tube& tube) {
    for (int station = -3; station <= 3; ++station) {
        const Arc at = tube.arc.advanced(station / 3.0 * Tube::extent * tube.radius);
        const Vec3 u = perpendicular(at.tangent), v = cross(at.tangent, u);
        for (int k = 0; k < 3; ++k) {
            const double angle = 2 * pi * (k / 3.0 + station / 7.0);
            const Vec3 outward = std::cos(angle) * u + std::sin(angle) * v;
            if (!implicit.inside(at.position + (1 - exactness) * tube.radius * outward) ||
                implicit.inside(at.position + (1 + exactness) * tube.radius * outward))
                return false;
        }
    }
    return true;
}

std::optional<Arc> arc_at(const Implicit& implicit, const std::vector<Beads::Bead>& beads, const Beads::Bead& bead) {
    const auto way_to = [&](std::uint32_t other) { return normalize(beads[other].centre - bead.centre); };
    for (const std::uint32_t other : bead.neighbours)
        if (const std::uint32_t first = bead.neighbours[0]; dot(way_to(first), way_to(other)) < 0) {
            const Arc arc = Arc::through(beads[first].centre, bead.centre, beads[other].centre);
            return follows_surface(implicit, {arc, bead.radius}) ? std::optional{arc} : std::nullopt;
        }
    return std::nullopt;
}

std::vector<Beads::Bead> beads_round(const Beads::Hoop& hoop, double radius) {
    std::vector<Beads::Bead> beads(static_cast<std::size_t>(std::ceil(pi * hoop.radius / (least_spacing * radius))));
    for (std::size_t k = 0; k < beads.size(); ++k) {
        const double angle = 2 * pi * static_cast<double>(k) / static_cast<double>(beads.size());
        const Vec3 outward = hoop.axes * Vec3{std::cos(angle), std::sin(angle), 0},
                   centre = hoop.centre + hoop.radius * outward;
        beads[k] = {centre, radius, {}, Arc{centre, cross(hoop.axes[2], outward), -outward / hoop.radius}};
    }
    link(beads);
    return beads;
}

SphereTree tree_of(const Beads& string) {
    FeatureHulls hulls;
    for (std::uint32_t i = 0; i < string.beads.size(); ++i)
        hulls.add({FeatureId::tip, i}, {&string.beads[i].centre, 1}, string.beads[i].radius + string.pad, {}, 0);
    return build_sphere_tree(std::move(hulls));
}

} // namespace

Beads ring_beads(const convex::Convex& hull) {
    const Mat3 axes = mat3_cast(hull.pose.orientation);
    Beads string{.pad = 0.05 * hull.rounding,
                 .hoop = Beads::Hoop{hull.pose.position, {axes[2], axes[0], axes[1]}, hull.frustum.radii[0]}};
    string.beads = beads_round(*string.hoop, hull.rounding);
    string.tree = tree_of(string);
    return string;
}

std::optional<Beads> find_beads(const Implicit& implicit, const Features& features, double tolerance) {
    if (!features.creases.empty() || !features.tips.empty() || features.sheets.size() != features.faces.size())
        return std::nullopt;
    Beads string;
    for (const Face& face : features.faces) {
        // Down the length of each triangle, which on a straight wire is many beads long.
        const SurfacePoint& anchor = features.sheets[face.sheet].anchor;
        if (!cover(implicit, anchor, string.beads))
            return std::nullopt;
        const double step = least_spacing * bead_under(anchor)->radius;
        for (const Vec3& corner : face.corners) {
            const double span = length(corner - anchor.position);
            for (double way = step; way < span; way += step) {
                const auto at =
                    implicit.project(glm::mix(anchor.position, corner, way / span), anchor.normal, 3 * tolerance);
                if (!at || !cover(implicit, *at, string.beads))
                    return std::nullopt;
            }
        }
    }
    // Midway between beads d radii apart, the surface is d^2 / 8 radii above them; a taper adds its step in radius.
    const auto [thinnest, thickest] = std::ranges::minmax(string.beads, {}, &Beads::Bead::radius);
    string.pad = 0.05 * thickest.radius + std::min(thickest.radius - thinnest.radius, 0.05 * thickest.radius);
    link(string.beads);
    for (Beads::Bead& bead : string.beads)
        bead.arc = arc_at(implicit, string.beads, bead);
    string.tree = tree_of(string);
    return string;
}

} // namespace carom::solids
