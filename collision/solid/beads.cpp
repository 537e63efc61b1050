#include "collision/solid/beads.h"

#include <algorithm>

namespace carom::solids {
namespace {

constexpr std::size_t most_beads = 1500;
constexpr double least_spacing = 0.25; ///< In radii.

/// The ball that fits the surface's tightest curve at a point, if that is convex.
std::optional<Beads::Bead> bead_under(const SurfacePoint& at) {
    const Mat3& k = at.curvature;
    const double sum = k[0][0] + k[1][1] + k[2][2], squares = dot(k[0], k[0]) + dot(k[1], k[1]) + dot(k[2], k[2]);
    const double tightest = 0.5 * (sum + std::sqrt(std::max(2 * squares - sum * sum, 0.0)));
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
    return beads.size() <= most_beads && is_inside(implicit, *own);
}

void link(Beads& string) {
    FeatureHulls hulls;
    for (std::uint32_t i = 0; i < string.beads.size(); ++i) {
        Beads::Bead& bead = string.beads[i];
        hulls.add({FeatureId::tip, i}, {&bead.centre, 1}, bead.radius + string.pad, {}, 0);
        for (std::uint32_t j = 0; j < string.beads.size(); ++j)
            if (j != i && length(string.beads[j].centre - bead.centre) < 2.5 * least_spacing * bead.radius)
                bead.neighbours.push_back(j);
    }
    string.tree = build_sphere_tree(std::move(hulls));
}

} // namespace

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
    link(string);
    return string;
}

} // namespace carom::solids
