#include "collision/kinematics/pairings.h"

#include "collision/base/parallel.h"

#include <algorithm>

namespace carom::kinematics {
namespace {

/// As shares of the radius: a screw's clearance hole, and a thread that was drawn at its full diameter.
constexpr double loosest_fit = 0.14, tightest_fit = -0.25;
/// As shares of the smaller part's size and surface.
constexpr double most_play = 0.02, least_seat = 0.002;

void add_round_fit(Pairings& found, int inner, const Barrel& shaft, int outer, const Barrel& bore) {
    const double gap = bore.radius - shaft.radius, error = 2 * (shaft.error + bore.error) + 2e-5 * shaft.radius;
    if (gap > loosest_fit * shaft.radius || gap < tightest_fit * shaft.radius)
        return;
    const double one = dot(bore.axis.origin - shaft.axis.origin, shaft.axis.direction),
                 other = dot(bore.axis.at(bore.length) - shaft.axis.origin, shaft.axis.direction);
    const double before = std::min(one, other), after = shaft.length - std::max(one, other);
    const double low = std::max(before, 0.0), high = shaft.length - std::max(after, 0.0);
    const Vec3 middle = shaft.axis.at((low + high) / 2);
    // A pin that lies against one side of a wide hole is being pushed by it, and does not turn in it.
    if (high - low < 0.02 * shaft.radius ||
        distance_from(bore.axis, middle) > 0.3 * std::abs(gap) + 2 * error + 0.005 * shaft.radius)
        return;
    const bool roomy =
        gap > error ? std::max(before, after) > 3 * shaft.radius : std::min(before, after) > shaft.radius;
    // The crests of a modelled thread overlap too. A long one that goes right through its nut drives it by contact.
    if (gap < -error && std::max(shaft.wrap, bore.wrap) < 1.8 * pi && roomy)
        return;
    found.round.push_back({inner,
                           outer,
                           {middle, shaft.axis.direction},
                           shaft.radius,
                           high - low,
                           gap > error || gap < -error - 5e-4 * shaft.radius ? gap : 0,
                           roomy});
}

/// With `ring`, the first is all but a washer, which may lie off centre by a screw's play. `reach` is in radii.
void add_line_up(Pairings& found, int first, const Barrel& a, int second, const Barrel& b, bool ring, double reach) {
    const auto [narrow, wide] = std::minmax(a.radius, b.radius);
    const Vec3 middle = a.axis.at(a.length / 2), other = b.axis.at(b.length / 2);
    const double apart = std::abs(dot(other - middle, a.axis.direction)) - (a.length + b.length) / 2;
    if (wide < 1.5 * narrow && distance_from(a.axis, other) < (ring ? 0.25 : 0.03) * narrow && apart > -0.05 * narrow &&
        apart < reach * narrow)
        found.round.push_back({.inner = first,
                               .outer = second,
                               .axis = {middle, a.axis.direction},
                               .radius = narrow,
                               .length = a.length + b.length,
                               .line_up = true});
}

/// The area that two triangles share as seen along the first one's normal, and its first moment.
std::pair<double, Vec3> common_area(const Triangle& a, const Vec3& normal, const Triangle& b) {
    std::vector<Vec3> polygon(b.begin(), b.end()), kept;
    for (std::size_t edge = 0; edge < 3 && !polygon.empty(); ++edge) {
        const Vec3 inwards = cross(normal, a[(edge + 1) % 3] - a[edge]);
        kept.clear();
        for (std::size_t k = 0; k < polygon.size(); ++k) {
            const Vec3 &from = polygon[k], &to = polygon[(k + 1) % polygon.size()];
            const double start = dot(from - a[edge], inwards), end = dot(to - a[edge], inwards);
            if (start >= 0)
                kept.push_back(from);
            if ((start < 0) != (end < 0))
                kept.push_back(mix(from, to, start / (start - end)));
        }
        polygon.swap(kept);
    }
    std::pair<double, Vec3> sum{0, Vec3{0}};
    for (std::size_t k = 2; k < polygon.size(); ++k) {
        const double area = length(area_normal({polygon[0], polygon[k - 1], polygon[k]})) / 2;
        sum.first += area;
        sum.second += area / 3 * (polygon[0] + polygon[k - 1] + polygon[k]);
    }
    return sum;
}

std::pair<double, Vec3> common_area(const PartForm& a, const Flat& one, const PartForm& b, const Flat& other,
                                    double play) {
    std::pair<double, Vec3> sum{0, Vec3{0}};
    for (const std::uint32_t i : one.triangles) {
        const Triangle first = a.surface.mesh().corners(i);
        const Aabb box = bounds_of(first).grown(play);
        if (!box.overlaps(other.box))
            continue;
        for (const std::uint32_t j : other.triangles)
            if (const Triangle second = b.surface.mesh().corners(j); box.overlaps(bounds_of(second))) {
                const auto [area, moment] = common_area(first, one.normal, second);
                sum = {sum.first + area, sum.second + moment};
            }
    }
    return sum;
}

void add_flat_fits(Pairings& found, int first, const PartForm& a, int second, const PartForm& b) {
    const double smaller = std::min(a.area, b.area), play = most_play * std::min(a.size(), b.size());
    const double touch = 0.02 * play + 20 * (a.error.rounding + b.error.rounding);
    for (const Flat& one : a.flats) {
        if (one.area < least_seat * smaller)
            break;
        const Aabb box = one.box.grown(play);
        if (!box.overlaps(b.surface.tree().bounds()))
            continue;
        for (const Flat& other : b.flats) {
            if (other.area < least_seat * smaller)
                break;
            if (dot(one.normal, other.normal) > -0.99999 || !box.overlaps(other.box))
                continue;
            const double gap = one.area > other.area ? dot(other.point - one.point, one.normal)
                                                     : dot(one.point - other.point, other.normal);
            if (std::abs(gap) > play)
                continue;
            if (const auto [area, moment] = common_area(a, one, b, other, play); area >= least_seat * smaller)
                found.flat.push_back({first, second, one.normal, moment / area, area / smaller, gap < touch});
        }
    }
}

bool is_ring_hole(const PartForm& form, const Barrel& hole) {
    return form.outside && coaxial(form.outside->axis, hole.axis, 0.01 * hole.radius);
}

/// Shells that overlap leave faces buried in a part, which may seem to grip something larger than all of it.
bool surrounds(const PartForm& form, const Barrel& bore, const Barrel& shaft) {
    return bore.radius > 0.98 * shaft.radius || bore.radius < (1 + tightest_fit) * shaft.radius ||
           form.radius_about(bore.axis) > shaft.radius;
}

Pairings pairings_of(int first, const PartForm& a, int second, const PartForm& b) {
    Pairings found;
    add_flat_fits(found, first, a, second, b);
    // Between parts that lie on each other, a countersink or a counterbore may keep two screw holes apart.
    const auto reach_of = [&](const Barrel& hole) {
        const auto seats = [&](const FlatFit& fit) {
            return fit.touching && parallel(fit.normal, hole.axis.direction);
        };
        const double aside = std::min(distance_from(hole.axis, a.centre), distance_from(hole.axis, b.centre));
        return aside > 2 * hole.radius && std::ranges::any_of(found.flat, seats) ? 4 : 1;
    };
    for (const Barrel& one : a.barrels)
        for (const Barrel& other : b.barrels) {
            if (!parallel(one.axis.direction, other.axis.direction))
                continue;
            if (one.hollow && other.hollow && is_ring_hole(b, other))
                add_line_up(found, second, other, first, one, true, 1);
            else if (one.hollow && other.hollow)
                add_line_up(found, first, one, second, other, is_ring_hole(a, one), reach_of(one));
            else if (other.hollow && surrounds(b, other, one))
                add_round_fit(found, first, one, second, other);
            else if (one.hollow && surrounds(a, one, other))
                add_round_fit(found, second, other, first, one);
        }
    return found;
}

/// Holes with a shaft in them say no more than that shaft's own fits.
void drop_filled_holes(std::vector<RoundFit>& fits, std::size_t part_count) {
    std::vector<std::vector<RoundFit>> filled(part_count);
    for (const RoundFit& fit : fits)
        if (!fit.line_up)
            filled[fit.outer].push_back(fit);
    std::erase_if(fits, [&](const RoundFit& holes) {
        const auto fills = [&](const RoundFit& fit) {
            return holes.on(fit.axis) && fit.radius < 1.6 * holes.radius && fit.radius > 0.6 * holes.radius;
        };
        return holes.line_up &&
               (std::ranges::any_of(filled[holes.inner], fills) || std::ranges::any_of(filled[holes.outer], fills));
    });
}

} // namespace

Pairings find_pairings(std::span<const PartForm> forms) {
    Pairings all;
    for (int a = 0; a < std::ssize(forms); ++a)
        for (int b = a + 1; b < std::ssize(forms) && forms[a].area > 0; ++b)
            if (forms[b].area > 0 && forms[a]
                                         .surface.tree()
                                         .bounds()
                                         .grown(0.3 * std::min(forms[a].size(), forms[b].size()))
                                         .overlaps(forms[b].surface.tree().bounds()))
                all.near.emplace_back(a, b);
    std::vector<Pairings> found(all.near.size());
    parallel_for(found.size(), [&](std::size_t k) {
        const auto [a, b] = all.near[k];
        found[k] = pairings_of(a, forms[a], b, forms[b]);
    });
    for (const Pairings& some : found) {
        all.round.insert(all.round.end(), some.round.begin(), some.round.end());
        all.flat.insert(all.flat.end(), some.flat.begin(), some.flat.end());
    }
    drop_filled_holes(all.round, forms.size());
    return all;
}

} // namespace carom::kinematics
