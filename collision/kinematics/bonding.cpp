#include "collision/kinematics/bonding.h"

#include "collision/disassembly/subassemblies.h"
#include "collision/kinematics/races.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace carom::kinematics {
namespace {

/// How far from a shaft's axis a key's faces lie, and a head's, in radii.
constexpr double key_reach = 1.7;

using Relation = Clusters::Relation;

bool is_seated(const Relation& relation, const Vec3& direction) {
    return std::ranges::any_of(relation.flat,
                               [&](const FlatFit& fit) { return fit.touching && !square_to(fit.normal, direction); });
}

bool is_key_of(const RoundFit& fit, const FlatFit& flat) {
    return square_to(flat.normal, fit.axis.direction) && distance_from(fit.axis, flat.point) < key_reach * fit.radius;
}

const char* reason_by_fits(const Relation& relation) {
    std::vector<RoundFit> fits;
    std::ranges::copy_if(relation.round, std::back_inserter(fits), [](const RoundFit& fit) { return !fit.line_up; });
    const RoundFit& first = fits.empty() ? relation.round[0] : fits[0];
    const Vec3 along = first.axis.direction;
    if (!share_an_axis(fits)) {
        const auto guides = [&](const RoundFit& fit) {
            return parallel(fit.axis.direction, along) && fit.gap >= 0 && (fit.roomy || fit.rolling);
        };
        return std::ranges::all_of(fits, guides) && !is_seated(relation, along) ? nullptr : "pinned or screwed";
    }
    if (!share_an_axis(relation.round) && !relation.flat.empty())
        return "screw holes line up";
    if (!fits.empty() && std::ranges::any_of(relation.flat, [&](const FlatFit& f) { return is_key_of(first, f); }))
        return "keyed";
    return nullptr;
}

const char* reason_by_flats(Clusters& clusters, std::pair<int, int> pair, const Relation& relation) {
    if (const std::optional<Vec3> direction = guided_direction(relation.flat)) {
        for (const int cluster : {pair.first, pair.second})
            for (const RoundFit& fit : clusters.fits_of[cluster])
                if (parallel(fit.axis.direction, *direction) &&
                    std::ranges::any_of(relation.flat, [&](const FlatFit& flat) { return is_key_of(fit, flat); }))
                    return "keyed";
        return nullptr;
    }
    for (const FlatFit& one : relation.flat)
        for (const FlatFit& other : relation.flat)
            if (const Vec3 free = cross(one.normal, other.normal);
                length(free) > 0.3 && std::min(one.share, other.share) > 0.012 && is_seated(relation, normalize(free)))
                return "held on all sides";
    return nullptr;
}

/// Pairs whose shapes leave them no way to move.
bool bond_held(Clusters& clusters, bool pressed_too) {
    clusters.take_stock();
    bool changed = false;
    for (const auto& [pair, relation] : clusters.relations) {
        const bool fitted = std::ranges::any_of(relation.round, [](const RoundFit& fit) { return !fit.line_up; });
        const char* reason = relation.round.empty() ? nullptr : reason_by_fits(relation);
        if (reason == nullptr && !fitted)
            reason = reason_by_flats(clusters, pair, relation);
        if (pressed_too &&
            std::ranges::any_of(relation.round, [](const RoundFit& f) { return f.gap < 0 && !f.rolling; }))
            reason = "pressed or screwed";
        if (reason != nullptr)
            changed |= relation.round.empty() ? clusters.join(relation.flat[0].first, relation.flat[0].second, reason)
                                              : clusters.join(relation.round[0].inner, relation.round[0].outer, reason);
    }
    return changed;
}

/// A ring whose hole lines up with another part's sits on a pin of that part, which was not drawn.
void supply_pins(Clusters& clusters) {
    for (RoundFit& fit : clusters.pairings.round) {
        const auto is_ring = [&](int part) { return clusters.forms[part].roundness(fit.axis, fit.radius).round; };
        const auto is_centred = [&](int part) {
            return distance_from(fit.axis, clusters.forms[part].centre) < 0.1 * fit.radius;
        };
        if (fit.line_up && is_centred(fit.inner) && is_ring(fit.inner))
            std::swap(fit.inner, fit.outer);
        fit.line_up = fit.line_up && !(is_centred(fit.outer) && is_ring(fit.outer));
    }
}

bool has_off_axis_holes(const Clusters& clusters, int cluster, const RoundFit& fit) {
    return std::ranges::any_of(clusters.relations, [&](const auto& entry) {
        return (entry.first.first == cluster || entry.first.second == cluster) &&
               !std::ranges::all_of(entry.second.round, [&](const RoundFit& other) { return other.on(fit.axis); });
    });
}

/// A ring between a shaft and a bore stays with the tighter of them, and lets the other turn.
void bond_bearings(Clusters& clusters) {
    clusters.take_stock();
    std::vector<RoundFit> seats, races;
    for (const auto& [cluster, fits] : clusters.fits_of) {
        if (cluster == clusters.frame() || !share_an_axis(fits) || std::ranges::any_of(fits, &RoundFit::rolling))
            continue;
        const RoundFit *bore = nullptr, *seat = nullptr;
        for (const RoundFit& fit : fits) {
            const RoundFit*& side = clusters.of(fit.outer) == cluster ? bore : seat;
            side = side == nullptr || fit.gap < side->gap ? &fit : side;
        }
        if (bore == nullptr || seat == nullptr || bore->radius >= seat->radius ||
            distance(bore->axis.origin, seat->axis.origin) > (bore->length + seat->length) / 2 ||
            has_off_axis_holes(clusters, cluster, *seat))
            continue;
        const double share = seat->radius / clusters.radius_about(cluster, seat->axis);
        if (share < 0.97 && (share < 0.6 || !clusters.roundness(cluster).round))
            continue;
        const bool inside_turns = bore->gap >= std::min(seat->gap, 0.0) && (bore->gap > 0 || seat->gap <= 0);
        seats.push_back(inside_turns || seat->gap < 0 ? *seat : *bore);
        races.push_back(inside_turns || seat->gap < 0 ? *bore : *seat);
    }
    for (RoundFit& fit : clusters.pairings.round)
        for (const RoundFit& race : races)
            fit.rolling |= fit.inner == race.inner && fit.outer == race.outer && !fit.line_up;
    for (const RoundFit& seat : seats)
        if (std::ranges::none_of(races,
                                 [&](const RoundFit& r) { return r.inner == seat.inner && r.outer == seat.outer; }))
            clusters.join(seat.inner, seat.outer, "a bearing in its seat");
}

bool is_rolling(Clusters& clusters, int first, int second) {
    const Relation* relation = clusters.relation(clusters.of(first), clusters.of(second));
    return relation != nullptr && std::ranges::any_of(relation->round, &RoundFit::rolling);
}

/// Whether it lies about the axis, and has no straight side.
bool is_disc_on(const PartForm& form, const Ray& axis) {
    const double radius = form.radius_about(axis);
    const auto is_side = [&](const Flat& flat) {
        if (!square_to(flat.normal, axis.direction))
            return false;
        const Vec3 along = cross(axis.direction, flat.normal);
        double low = infinity, high = -infinity;
        for (const std::uint32_t triangle : flat.triangles)
            for (const Vec3& corner : form.surface.mesh().corners(triangle)) {
                low = std::min(low, dot(corner, along));
                high = std::max(high, dot(corner, along));
            }
        return high - low > 0.6 * radius;
    };
    return distance_from(axis, form.centre) < 0.4 * radius && std::ranges::none_of(form.flats, is_side);
}

/// Whether it bears something that is not on the axis: a shaft, a slider, or a block that stands on it.
bool bears_aside(Clusters& clusters, int cluster, const Ray& axis) {
    for (const auto& [pair, relation] : clusters.relations) {
        if (pair.first != cluster && pair.second != cluster)
            continue;
        const int other = pair.first + pair.second - cluster;
        const auto shares_axis = [&](const RoundFit& fit) { return fit.on(axis); };
        const auto runs_in_it = [&](const RoundFit& fit) {
            return !fit.line_up && clusters.of(fit.outer) == cluster && (fit.gap > 0 || fit.rolling);
        };
        const auto stands_on_it = [&](const FlatFit& flat) {
            return flat.touching && flat.share > 0.03 && parallel(flat.normal, axis.direction);
        };
        if (std::ranges::none_of(clusters.fits_of[other], shares_axis) &&
            (std::ranges::any_of(relation.round, runs_in_it) || holds_between(relation.flat) ||
             (relation.round.empty() && std::ranges::any_of(relation.flat, stands_on_it))))
            return true;
    }
    return false;
}

bool lies_against(const Relation& relation) {
    return relation.round.empty() && std::ranges::any_of(relation.flat, &FlatFit::touching);
}

/// A cam or a crank disc may be larger than its base. It is fast on its shaft and bears nothing, while the base bears
/// something else or stands on it. Returns that base, if the cluster is such a disc.
std::optional<int> base_of_disc(Clusters& clusters, int cluster) {
    // Its shaft is nearer to its middle than its crank pin is.
    std::vector<RoundFit> fits = clusters.fits_of[cluster];
    std::ranges::stable_sort(
        fits, {}, [&](const RoundFit& fit) { return distance_from(fit.axis, clusters.main_part(cluster).centre); });
    for (const RoundFit& fit : fits) {
        if (!fit.on(fits[0].axis))
            break;
        const int shaft = clusters.of(fit.inner);
        if ((shaft != cluster && (fit.gap > 0 || fit.rolling)) || !is_disc_on(clusters.main_part(cluster), fit.axis) ||
            bears_aside(clusters, cluster, fit.axis))
            continue;
        for (const RoundFit& bore : clusters.fits_of[shaft]) {
            const int base = clusters.of(bore.outer);
            const auto is_foot = [&](const auto& entry) {
                const auto [first, second] = entry.first;
                return (first == base || second == base) && first != cluster && second != cluster &&
                       lies_against(entry.second) && square_to(entry.second.flat[0].normal, fit.axis.direction);
            };
            if (base == cluster || base == shaft || !bore.on(fit.axis) || bore.gap < 0)
                continue;
            // A crank on a round table bears something too, but stays within its rim.
            const bool reaches_out = clusters.radius_about(base, fit.axis) > clusters.radius_about(cluster, fit.axis);
            if ((reaches_out && bears_aside(clusters, base, fit.axis)) ||
                std::ranges::any_of(clusters.relations, is_foot))
                return base;
        }
    }
    return std::nullopt;
}

/// The bulkiest cluster that is no wheel.
void choose_frame(Clusters& clusters) {
    clusters.take_stock();
    std::vector<std::pair<double, int>> bulks;
    for (const auto& [cluster, parts] : clusters.members) {
        if (parts.empty())
            continue;
        const PartForm& main = clusters.main_part(cluster);
        double bulk = 1;
        for (int k = 0; k < 3; ++k) {
            double low = infinity, high = -infinity;
            for (const int part : parts) {
                const auto [from, to] = clusters.forms[part].span_along({main.centre, main.axes[k]});
                low = std::min(low, from);
                high = std::max(high, to);
            }
            bulk *= high - low;
        }
        bulks.emplace_back(-bulk, cluster);
    }
    std::ranges::sort(bulks);
    std::optional<int> base; // Of a disc that was passed over. The frame is then that, or what it lies against.
    for (const auto& entry : bulks) {
        const int cluster = entry.second;
        if (base && cluster != *base)
            if (const Relation* beside = clusters.relation(cluster, *base); beside == nullptr || !lies_against(*beside))
                continue;
        const bool alone = std::ranges::none_of(clusters.relations, [&](const auto& other) {
            return other.first.first == cluster || other.first.second == cluster;
        });
        const bool one_axis = clusters.has_one_axis(cluster);
        const auto is_shaft = [&](const RoundFit& fit) { return clusters.of(fit.inner) == cluster; };
        const bool wheel = (alone && (bulks.size() <= 3 || !clusters.forms[cluster].own_axes().empty())) ||
                           ((one_axis || clusters.fits_of[cluster].empty()) && clusters.toothed_axis(cluster)) ||
                           (one_axis && clusters.roundness(cluster).round &&
                            (clusters.fits_of[cluster].size() == 1) != is_shaft(clusters.fits_of[cluster][0]));
        // A lead screw or a worm is not round, and may be longer than all that holds it.
        const bool screw = one_axis && !clusters.roundness(cluster).round &&
                           std::ranges::all_of(clusters.fits_of[cluster], [&](const RoundFit& fit) {
                               return is_shaft(fit) && clusters.radius_about(cluster, fit.axis) < 3 * fit.radius;
                           });
        if (wheel || screw)
            continue;
        if (const std::optional<int> found = base ? std::nullopt : base_of_disc(clusters, cluster))
            base = found;
        else if (cluster == clusters.frame() || clusters.join(cluster, -1, nullptr))
            return;
    }
}

/// Whether it is the slider of a guide, and not the walls: those face each other, and a slider's sides face away.
bool slides_in_channel(Clusters& clusters, int cluster) {
    for (const auto& [pair, relation] : clusters.relations)
        for (const FlatFit& one : relation.flat)
            for (const FlatFit& other : relation.flat)
                if ((pair.first == cluster || pair.second == cluster) && dot(one.normal, other.normal) < -0.9 &&
                    (dot(one.point - other.point, one.normal) > 0) == (pair.first == cluster))
                    return true;
    return false;
}

/// A bearing block or a guide that stands on the frame, with no screws drawn.
bool bond_standing(Clusters& clusters) {
    clusters.take_stock();
    bool changed = false;
    const int frame = clusters.frame();
    std::set<int> guides;
    for (const auto& [pair, relation] : clusters.relations)
        if (holds_between(relation.flat) && guided_direction(relation.flat))
            guides.insert({pair.first, pair.second});
    for (const auto& [cluster, parts] : clusters.members) {
        const Relation* relation = clusters.relation(cluster, frame);
        if (relation == nullptr || !relation->round.empty() || holds_between(relation->flat))
            continue;
        const std::vector<RoundFit>& fits = clusters.fits_of[cluster];
        for (const FlatFit& flat : relation->flat)
            if (flat.touching && flat.share > 0.03 &&
                (fits.empty() ? guides.contains(cluster) && !slides_in_channel(clusters, cluster)
                              : square_to(flat.normal, fits[0].axis.direction) && !guides.contains(cluster)))
                changed |= clusters.join(flat.first, flat.second, "stands on it");
    }
    return changed;
}

/// Whether a cluster is no more than a wheel on the axis, and no lid of the frame.
bool is_wheel(Clusters& clusters, int cluster) {
    const Relation* beside = clusters.relation(cluster, clusters.frame());
    return cluster != clusters.frame() && clusters.has_one_axis(cluster) &&
           (beside == nullptr || std::ranges::none_of(beside->flat, &FlatFit::touching) ||
            clusters.toothed_axis(cluster));
}

/// How a pin, a washer or a plain shaft turns changes nothing, so it goes with its tightest neighbour.
bool bond_round(Clusters& clusters) {
    clusters.take_stock();
    std::vector<Bond> chosen;
    for (const auto& [key, fits] : clusters.fits_of) {
        const int cluster = key;
        if (cluster == clusters.frame() || !clusters.has_one_axis(cluster) || clusters.is_plunger(cluster))
            continue;
        const auto rank = [&](const RoundFit& fit) {
            const int other = clusters.across(fit, cluster);
            return std::tuple{fit.rolling || clusters.is_declared(cluster, other),
                              std::round(1e3 * fit.gap / fit.radius), !is_wheel(clusters, other), fit.roomy,
                              other == clusters.frame()};
        };
        const RoundFit fit = std::ranges::min(fits, {}, rank);
        const PartForm::Roundness form = clusters.roundness(cluster);
        const bool only_one = std::ranges::all_of(fits, [&](const RoundFit& other) {
            return clusters.across(other, cluster) == clusters.across(fit, cluster);
        });
        const bool inside = clusters.of(fit.inner) == cluster;
        const bool lone_shaft = only_one && inside && fit.gap > 0 && fit.gap < 0.06 * fit.radius && !form.headed;
        const bool sunk = only_one && inside && fit.gap == 0 && fits.size() == 1 && !fit.roomy &&
                          fit.radius > 0.97 * clusters.radius_about(cluster, fit.axis) && fit.length < fit.radius;
        // A square block with a wide bore has the outline of a nut. If it lies on the frame, it stays there either way.
        const Relation* beside = clusters.relation(cluster, clusters.frame());
        if (form.headed && !inside && fit.gap >= 0 && (fit.gap > 0 || fit.length < 0.5 * fit.radius) &&
            beside != nullptr)
            if (const auto seat = std::ranges::find_if(beside->flat, &FlatFit::touching); seat != beside->flat.end()) {
                chosen.push_back({seat->first, seat->second, "lies on it"});
                continue;
            }
        if (!fit.rolling && ((form.round && !lone_shaft) || sunk))
            chosen.push_back({fit.inner, fit.outer, form.round ? "round, and sits on it" : "sunk in it with no play"});
    }
    bool changed = false;
    for (const Bond& bond : chosen)
        changed |= clusters.join(bond.first, bond.second, bond.reason);
    return changed;
}

/// A wheel that has no play on a shaft which turns is taken to be fast on it.
bool bond_wheels(Clusters& clusters) {
    clusters.take_stock();
    for (const RoundFit& fit : clusters.pairings.round) {
        const int shaft = clusters.of(fit.inner), wheel = clusters.of(fit.outer);
        if (fit.line_up || fit.rolling || fit.gap > 0 || shaft == wheel || shaft == clusters.frame())
            continue;
        const auto carries = [&](const RoundFit& other) {
            return other.on(fit.axis) && clusters.across(other, shaft) != wheel;
        };
        if (std::ranges::any_of(clusters.fits_of[shaft], carries) && is_wheel(clusters, wheel) &&
            std::ranges::all_of(clusters.fits_of[wheel],
                                [&](const RoundFit& f) { return clusters.across(f, wheel) == shaft; }) &&
            clusters.join(fit.inner, fit.outer, "tight on its shaft"))
            return true;
    }
    return false;
}

} // namespace

void bond_further(Clusters& clusters) {
    for (bool changed = true; changed;)
        changed = bond_held(clusters, true) || bond_standing(clusters) || bond_round(clusters) || bond_wheels(clusters);
}

void bond_parts(Clusters& clusters, std::span<const Part> parts, const AssemblyOptions& options) {
    if (options.base)
        clusters.join(*options.base, -1, nullptr);
    for (const Mate& mate : options.joints)
        if (mate.kind == MateKind::fixed)
            clusters.join(mate.first, mate.second, "declared", true);
    for (const std::vector<int>& group : with_units_grouped(parts, options).groups)
        for (const int part : group)
            if (clusters.forms[part].area > 0)
                clusters.join(part, *std::ranges::find_if(group, [&](int p) { return clusters.forms[p].area > 0; }),
                              "grouped", true);
    supply_pins(clusters);
    find_races(clusters);
    for (bool changed = true; changed;)
        changed = bond_held(clusters, false);
    bond_bearings(clusters);
    clusters.take_stock();
    std::vector<Fastening> fastenings = options.fastenings;
    std::erase_if(fastenings, [&](const Fastening& pair) {
        return pair.kind == FasteningKind::press && is_rolling(clusters, pair.first, pair.second);
    });
    for (const Fastening& pair : fastenings)
        clusters.join(pair.first, pair.second, pair.kind == FasteningKind::press ? "pressed" : "screwed");
    for (bool changed = true; changed;)
        changed = bond_held(clusters, true);
    if (!options.base)
        choose_frame(clusters);
    bond_further(clusters);
}

} // namespace carom::kinematics
