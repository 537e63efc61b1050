#include "collision/kinematics/clusters.h"

#include <algorithm>

namespace carom::kinematics {
namespace {

/// Of the smaller part's surface. Two teeth that happen to lie flat on each other share less.
constexpr double least_guide = 0.012;

/// Whether a part lies in line with a rod, and sweeps over its end as it turns about the axis.
bool sweeps_end(const PartForm& cam, const Ray& axis, const Ray& end, double margin) {
    if (const Aabb box = cam.surface.tree().bounds(); distance(box.centre(), end.origin) > 2 * length(box.size()))
        return false;
    const auto [low, high] = cam.span_along(axis);
    const double height = dot(end.origin - axis.origin, axis.direction);
    bool in_line = false;
    if (height > low - margin && height < high + margin &&
        distance_from(axis, end.origin) < cam.radius_about(axis) + margin)
        cam.surface.tree().for_each_hit({end.at(-margin), end.direction},
                                        [&](const TriangleTree::Hit&, int) { in_line = true; });
    return in_line;
}

/// Whether an end face rises and falls round the axis. A flat one lifts nothing that points at it.
bool has_ramp(const PartForm& form, const Ray& axis) {
    return std::ranges::any_of(form.samples, [&](const PartForm::Sample& sample) {
        return std::abs(dot(sample.normal, axis.direction)) > 0.3 &&
               std::abs(dot(sample.normal, unit_or_zero(cross(axis.direction, sample.point - axis.origin)))) > 0.002;
    });
}

} // namespace

Clusters::Clusters(std::span<const PartForm> part_forms, Pairings found, std::span<const Belt> belts,
                   std::span<const Mate> declared)
    : forms(part_forms), pairings(std::move(found)), declared_(declared), sets_(forms.size() + 1) {
    for (const Belt& belt : belts)
        for (const Pulley& pulley : belt.pulleys) {
            pulleys_.insert(pulley.part);
            toothed_[pulley.part] = pulley.axis;
        }
}

bool Clusters::is_declared(int cluster, int other) {
    return std::ranges::any_of(declared_, [&](const Mate& mate) {
        const int first = of(mate.first), second = of(mate.second);
        return mate.kind != MateKind::fixed &&
               ((first == cluster && second == other) || (first == other && second == cluster));
    });
}

bool Clusters::join(int first, int second, const char* reason, bool by_user) {
    const int one = of(first), other = of(second);
    if (one == other || is_declared(one, other))
        return false;
    sets_.join(one, other);
    if (reason != nullptr)
        bonds.push_back({first, second, reason, by_user});
    return true;
}

void Clusters::take_stock() {
    members = {{frame(), {}}};
    relations.clear();
    fits_of.clear();
    for (int part = 0; part < std::ssize(forms); ++part)
        if (forms[part].area > 0)
            members[of(part)].push_back(part);
    for (const RoundFit& fit : pairings.round) {
        const int inner = of(fit.inner), outer = of(fit.outer);
        if (inner == outer)
            continue;
        relations[std::minmax(inner, outer)].round.push_back(fit);
        if (!fit.line_up) {
            fits_of[inner].push_back(fit);
            fits_of[outer].push_back(fit);
        }
    }
    for (FlatFit fit : pairings.flat) {
        const int first = of(fit.first), second = of(fit.second);
        if (first > second) {
            std::swap(fit.first, fit.second);
            fit.normal = -fit.normal;
        }
        if (first != second)
            relations[std::minmax(first, second)].flat.push_back(fit);
    }
}

const Clusters::Relation* Clusters::relation(int cluster, int other) const {
    const auto found = relations.find(std::minmax(cluster, other));
    return found == relations.end() ? nullptr : &found->second;
}

const PartForm& Clusters::main_part(int cluster) const {
    return forms[std::ranges::max(members.at(cluster), {}, [&](int part) { return forms[part].area; })];
}

double Clusters::radius_about(int cluster, const Ray& axis) const {
    double radius = 0;
    for (const int part : members.at(cluster))
        radius = std::max(radius, forms[part].radius_about(axis));
    return radius;
}

bool Clusters::has_one_axis(int cluster) const {
    const auto found = fits_of.find(cluster);
    return found != fits_of.end() && !found->second.empty() && share_an_axis(found->second);
}

PartForm::Roundness Clusters::roundness(int cluster) {
    const RoundFit& fit = std::ranges::min(fits_of.at(cluster), {}, &RoundFit::radius);
    PartForm::Roundness whole{.round = true};
    for (const int part : members.at(cluster)) {
        if (const auto known = round_.find(part); known == round_.end() || !fit.on(known->second.first))
            round_[part] = {fit.axis, forms[part].roundness(fit.axis, fit.radius)};
        const PartForm::Roundness own = round_[part].second;
        if (!own.round || is_pulley(part))
            return {};
        whole.headed |= own.headed;
    }
    return whole;
}

std::optional<Ray> Clusters::toothed_axis(int cluster) {
    for (const int part : members.at(cluster)) {
        if (!toothed_.contains(part))
            toothed_[part] = forms[part].toothed_axis();
        // A housing may have a knurled plug, and is no gear for that.
        if (const auto& axis = toothed_[part];
            axis && 4 * forms[part].radius_about(*axis) > radius_about(cluster, *axis))
            return axis;
    }
    return std::nullopt;
}

bool Clusters::is_plunger(int cluster) {
    if (cluster == frame() || !has_one_axis(cluster))
        return false;
    const RoundFit bore = fits_of[cluster][0];
    const auto is_free = [&](const RoundFit& fit) { return of(fit.inner) == cluster && fit.gap > 0 && !fit.rolling; };
    if (!std::ranges::all_of(fits_of[cluster], is_free) || toothed_axis(cluster) || roundness(cluster).headed)
        return false;
    double low = infinity, high = -infinity;
    for (const int part : members[cluster]) {
        const auto [from, to] = forms[part].span_along(bore.axis);
        low = std::min(low, from);
        high = std::max(high, to);
    }
    // A crank's pin stands out beyond the end of its shaft.
    std::vector<Ray> ends{{bore.axis.at(low), -bore.axis.direction}, {bore.axis.at(high), bore.axis.direction}};
    std::erase_if(ends, [&](const Ray& end) {
        return std::ranges::none_of(members[cluster], [&](int part) {
            return forms[part].surface.nearest(end.origin, 1.1 * bore.radius).has_value();
        });
    });
    for (const auto& [cam, parts] : members) {
        if (cam == cluster || cam == frame() || !has_one_axis(cam) || fits_of[cam][0].on(bore.axis))
            continue;
        for (const int part : parts)
            for (const Ray& end : ends)
                if (const Ray& axis = fits_of[cam][0].axis;
                    sweeps_end(forms[part], axis, end, 0.2 * bore.radius) &&
                    (!parallel(axis.direction, end.direction) || has_ramp(forms[part], axis)) &&
                    !forms[part].toothed_axis() && !is_pulley(part) && !forms[part].roundness(axis, 0).round)
                    return true;
    }
    return false;
}

std::optional<Vec3> guided_direction(std::span<const FlatFit> flats) {
    std::optional<Vec3> direction;
    for (const FlatFit& one : flats)
        for (const FlatFit& other : flats)
            if (!direction && std::min(one.share, other.share) > least_guide &&
                length(cross(one.normal, other.normal)) > 0.3)
                direction = normalize(cross(one.normal, other.normal));
    const auto stops = [&](const FlatFit& fit) { return fit.touching && !square_to(fit.normal, *direction); };
    return direction && std::ranges::none_of(flats, stops) ? direction : std::nullopt;
}

bool holds_between(std::span<const FlatFit> flats) {
    for (const FlatFit& one : flats)
        for (const FlatFit& other : flats)
            if (std::min(one.share, other.share) > least_guide && dot(one.normal, other.normal) < -0.3)
                return true;
    return false;
}

bool share_an_axis(std::span<const RoundFit> fits) {
    return std::ranges::all_of(fits, [&](const RoundFit& fit) { return fit.on(fits[0].axis); });
}

} // namespace carom::kinematics
