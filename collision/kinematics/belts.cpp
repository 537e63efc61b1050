#include "collision/kinematics/belts.h"

#include "collision/base/disjoint_sets.h"
#include "collision/kinematics/teeth.h"
#include "collision/mesh/topology.h"

#include <algorithm>
#include <bitset>
#include <map>

namespace carom::kinematics {
namespace {

constexpr int sectors = 72;
constexpr double sector_angle = 2 * pi / sectors;
/// A rod's eye goes all round its pin, and a belt does not.
constexpr double least_belt_wrap = 20 * pi / 180, most_belt_wrap = 320 * pi / 180;
/// As shares of the radius: the gap across which a belt still lies on a wheel, and how thick it may be on a smooth one
/// and on a toothed one. A slotted link is thicker.
constexpr double widest_lift = 0.06, thickest_belt = 0.36, thickest_chain = 0.65;
constexpr std::size_t fewest_chain_parts = 16;

using Edge = std::array<Vec3, 2>;

/// A band's edges as they lie round an axis.
struct Surround {
    std::array<std::vector<Vec3>, sectors> near; ///< Points on them, in each sector.
    std::bitset<sectors> covered;                ///< At any distance.
};

/// Nothing if the band has a web or a hub of its own there.
std::optional<Surround> surround_of(std::span<const Edge> edges, const Ray& axis, double radius) {
    const Vec3 across = perpendicular(axis.direction), up = cross(axis.direction, across);
    const auto flat = [&](const Vec3& p) { return Vec3{dot(p - axis.origin, across), dot(p - axis.origin, up), 0}; };
    const auto sector = [](const Vec3& p) {
        return static_cast<int>((std::atan2(p.y, p.x) + pi) / sector_angle) % sectors;
    };
    Surround found;
    for (const auto& [start, end] : edges) {
        const Vec3 from = flat(start), to = flat(end), run = to - from;
        const double run_length = length(run);
        const double middle = run_length > 0 ? std::clamp(-dot(from, run) / (run_length * run_length), 0.0, 1.0) : 0;
        const double nearest = length(from + middle * run);
        if (nearest < 0.15 * radius)
            return std::nullopt;
        const bool onwards = cross(from, to).z >= 0;
        const int first = sector(onwards ? from : to),
                  count = (sector(onwards ? to : from) - first + sectors) % sectors;
        for (int k = 0; k <= count && count <= sectors / 2; ++k)
            found.covered[(first + k) % sectors] = true;
        if (nearest > 2 * radius)
            continue;
        const double reach = run_length > 0 ? 2 * radius / run_length : 1;
        const double low = std::max(middle - reach, 0.0), high = std::min(middle + reach, 1.0);
        const int steps = 1 + static_cast<int>(std::min((high - low) * distance(start, end) * 20 / radius, 100.0));
        for (int k = 0; k <= steps; ++k) {
            const double share = std::lerp(low, high, static_cast<double>(k) / steps);
            found.near[sector(from + share * run)].push_back(mix(start, end, share));
        }
    }
    return found;
}

/// Where a band lies on a wheel's rim.
struct Seat {
    std::bitset<sectors> touched;
    std::vector<double> heights;
    double gap = infinity;
};

Seat seat_of(Surround& surround, const PartForm& wheel, const Ray& axis) {
    constexpr std::size_t tries = 16;
    const double outermost = (1 + widest_lift) * wheel.radius_about(axis);
    const auto [low, high] = wheel.span_along(axis);
    const double margin = 1e-3 * (high - low);
    Seat seat;
    for (int sector = 0; sector < sectors; ++sector) {
        std::ranges::sort(surround.near[sector], {}, [&](const Vec3& p) { return distance_from(axis, p); });
        std::vector<Vec3> points;
        for (const Vec3& point : surround.near[sector])
            if (const double height = dot(point - axis.origin, axis.direction);
                height > low - margin && height < high + margin && distance_from(axis, point) < outermost)
                points.push_back(point);
        for (std::size_t k = 0; k < points.size(); k += points.size() / tries + 1) {
            const double radius = distance_from(axis, points[k]);
            const auto foot = wheel.surface.nearest(points[k], 0.3 * radius);
            if (!foot || foot->distance > widest_lift * radius ||
                (foot->distance > -margin && std::abs(dot(foot->normal, axis.direction)) > 0.985))
                continue;
            seat.touched[sector] = true;
            seat.heights.push_back(dot(points[k] - axis.origin, axis.direction));
            seat.gap = std::min(seat.gap, foot->distance);
        }
    }
    return seat;
}

/// The first sector and the count of them, of the shortest arc that holds all that are touched.
std::pair<int, int> arc_of(const std::bitset<sectors>& touched) {
    std::pair<int, int> arc{0, sectors};
    for (int first = 0; first < sectors; ++first) {
        int count = sectors;
        while (touched[first] && !touched[(first + count - 1) % sectors])
            --count;
        arc = count < arc.second ? std::pair{first, count} : arc;
    }
    return arc;
}

struct Wrap {
    Pulley pulley;
    double rim = 0; ///< The wheel's own radius there.
    bool inside = false;
    double thickness = 0; ///< Of the band.
    double gap = 0;
};

std::optional<Wrap> wrap_of(std::span<const Edge> edges, int part, const PartForm& wheel, const Ray& axis) {
    std::optional<Surround> surround = surround_of(edges, axis, wheel.radius_about(axis));
    if (!surround)
        return std::nullopt;
    const Seat seat = seat_of(*surround, wheel, axis);
    const auto [first, count] = arc_of(seat.touched);
    if (count * sector_angle < least_belt_wrap || count * sector_angle > most_belt_wrap)
        return std::nullopt;
    const auto [low, high] = std::ranges::minmax(seat.heights);
    std::optional<Rim> rim; // A double chain has no teeth along its middle.
    for (const double share : {0.5, 0.2, 0.8})
        if (const auto next = rim_of(wheel, axis, std::lerp(low, high, share), Side::outer);
            next && (!rim || next->teeth > rim->teeth))
            rim = next;
    std::vector<double> radii;
    for (int k = 3 * count / 8; k <= 5 * count / 8; ++k)
        for (const Vec3& point : surround->near[(first + k) % sectors])
            radii.push_back(distance_from(axis, point));
    if (!rim || (rim->teeth == 0 && !rim->is_round()) || radii.empty())
        return std::nullopt;
    std::ranges::sort(radii);
    // Another strand may pass further out.
    const auto last = std::ranges::adjacent_find(radii, [](double a, double b) { return b > 1.3 * a; });
    const double inner = radii[0], outer = last == radii.end() ? radii.back() : *last, thickness = outer - inner;
    const double middle = (inner + outer) / 2;
    if (thickness > (rim->teeth > 0 ? thickest_chain : thickest_belt) * middle ||
        seat.gap > 0.01 * middle + 0.35 * thickness)
        return std::nullopt;
    // The pitch line of a chain or a V-belt is its middle. That of any other belt is the middle of what is above the
    // rim.
    const bool on_rim = rim->most < middle + 0.2 * thickness && rim->most > inner;
    return Wrap{{part,
                 {axis.at((low + high) / 2), axis.direction},
                 on_rim ? (rim->most + outer) / 2 : middle,
                 rim->teeth,
                 count * sector_angle},
                rim->most,
                surround->covered.count() >= sectors - 6,
                thickness,
                seat.gap};
}

/// The shares of the way from one wheel's axis to another's at which the band crosses between them.
std::vector<double> crossings(std::span<const Edge> edges, const Ray& one, const Ray& other) {
    const Vec3 side = cross(one.direction, other.origin - one.origin), along = cross(side, one.direction);
    std::vector<double> shares;
    for (const auto& [start, end] : edges)
        if (const double a = dot(start - one.origin, side), b = dot(end - one.origin, side); (a > 0) != (b > 0))
            if (const double share = dot(mix(start, end, a / (a - b)) - one.origin, along) / length_squared(along);
                share > 0 && share < 1)
                shares.push_back(share);
    return shares;
}

/// Gives each wheel its way of turning. Returns false if the band is no belt after all.
bool thread_belt(Belt& belt, std::span<const Edge> edges, std::vector<Wrap>& wraps) {
    const Ray first = wraps[0].pulley.axis;
    if (!std::ranges::all_of(wraps,
                             [&](const Wrap& w) { return parallel(w.pulley.axis.direction, first.direction); })) {
        belt.is_clear = false;
        return std::ranges::count_if(wraps, [](const Wrap& wrap) { return wrap.pulley.wrap > 0.7 * pi; }) >= 2;
    }
    for (Wrap& wrap : wraps) {
        wrap.pulley.axis.direction = first.direction;
        wrap.pulley.radius *= wrap.inside ? 1 : -1;
        // Wheels that mesh lie in a casing, as those of a pump do.
        if (&wrap != wraps.data() && distance_from(first, wrap.pulley.axis.origin) < wraps[0].rim + wrap.rim)
            return false;
    }
    if (!wraps[1].inside)
        return false;
    // Only an idler outside the loop can take a strand across it, unless the belt is crossed.
    for (std::size_t k = 1; k < wraps.size() && wraps.back().inside; ++k) {
        const std::vector<double> shares = crossings(edges, first, wraps[k].pulley.axis);
        if (shares.empty())
            continue;
        const double expected = wraps[0].rim / (wraps[0].rim + wraps[k].rim);
        belt.is_clear = wraps.size() == 2;
        wraps[k].pulley.radius *= -1;
        return !belt.is_clear || std::ranges::all_of(shares, [&](double s) { return std::abs(s - expected) < 0.2; });
    }
    return true;
}

/// A gasket or a cover may go closely round two collars. It is too flat to bend that way, or it stands clear of them
/// and lies on something else.
bool is_seal(std::span<const PartForm> forms, int part, std::span<const Wrap> wraps) {
    const PartForm& band = forms[part];
    const Ray& axis = wraps[0].pulley.axis;
    const auto [low, high] = band.span_along(axis);
    const double width = high - low;
    if (std::ranges::all_of(wraps, [&](const Wrap& w) { return w.pulley.teeth == 0 && w.thickness > 2 * width; }))
        return true;
    if (std::ranges::any_of(wraps, [](const Wrap& w) { return w.gap < 0.1 * w.thickness; }))
        return false;
    int on_sides = 0, seated = 0;
    for (const PartForm::Sample& sample : band.samples) {
        if (!parallel(sample.normal, axis.direction))
            continue;
        ++on_sides;
        const auto seats = [&](const PartForm& form) {
            return &form != &band && form.area > 0 && form.surface.nearest(sample.point, 0.01 * wraps[0].thickness);
        };
        seated += std::ranges::any_of(forms, seats) ? 1 : 0;
    }
    return seated > 0.4 * on_sides;
}

std::optional<Belt> as_belt(std::span<const PartForm> forms, std::span<const std::optional<Ray>> axes,
                            const std::vector<int>& parts) {
    std::vector<Edge> edges;
    Aabb box;
    for (const int part : parts) {
        const TriangleMesh& mesh = forms[part].surface.mesh();
        box.include(forms[part].surface.tree().bounds());
        for (const auto& triangle : mesh.triangles)
            for (std::size_t k = 0; k < 3; ++k)
                if (triangle[k] < triangle[(k + 1) % 3])
                    edges.push_back({mesh.vertices[triangle[k]], mesh.vertices[triangle[(k + 1) % 3]]});
    }
    std::vector<Wrap> found, wraps;
    for (int part = 0; part < std::ssize(forms); ++part)
        if (axes[part] && !std::ranges::binary_search(parts, part) &&
            box.grown(0.02 * length(box.size())).overlaps(forms[part].surface.tree().bounds()))
            if (const std::optional<Wrap> wrap = wrap_of(edges, part, forms[part], *axes[part]))
                found.push_back(*wrap);
    std::ranges::stable_sort(found, std::greater{}, [](const Wrap& w) {
        return std::tuple{w.inside, w.pulley.teeth, w.pulley.wrap};
    });
    for (const Wrap& wrap : found) // A wheel may come in several parts.
        if (std::ranges::none_of(wraps,
                                 [&](const Wrap& w) { return coaxial(w.pulley.axis, wrap.pulley.axis, 0.1 * w.rim); }))
            wraps.push_back(wrap);
    Belt belt{parts};
    if (wraps.size() < 2 || !thread_belt(belt, edges, wraps) || (parts.size() == 1 && is_seal(forms, parts[0], wraps)))
        return std::nullopt;
    const Pulley& largest = wraps[0].pulley;
    const auto toothed = std::ranges::count_if(wraps, [](const Wrap& wrap) { return wrap.pulley.teeth > 0; });
    for (const Wrap& wrap : wraps) {
        Pulley& pulley = belt.pulleys.emplace_back(wrap.pulley);
        if (pulley.teeth > 0 && largest.teeth > 0)
            pulley.radius = std::copysign(largest.radius * pulley.teeth / largest.teeth, pulley.radius);
        pulley.idler = !wrap.inside || (pulley.teeth == 0 && toothed >= 2);
    }
    for (std::size_t k = 0; k < edges.size(); k += edges.size() / 20000 + 1) {
        const int steps = 1 + static_cast<int>(300 * distance(edges[k][0], edges[k][1]) / length(box.size()));
        for (int step = 0; step < steps; ++step)
            belt.marks.push_back(mix(edges[k][0], edges[k][1], (step + 0.5) / steps));
    }
    return belt;
}

/// Sets of many parts of a few kinds that all hang together, with any odd ones among them, such as a joining link.
std::vector<std::vector<int>> possible_chains(std::span<const PartForm> forms) {
    std::vector<int> repeated;
    for (const std::vector<int>& kind : equal_parts(forms, fewest_chain_parts / 2))
        repeated.insert(repeated.end(), kind.begin(), kind.end());
    const auto touch = [&](int a, int b) {
        const double margin = 0.15 * std::min(forms[a].size(), forms[b].size());
        return forms[a].surface.tree().bounds().grown(margin).overlaps(forms[b].surface.tree().bounds());
    };
    DisjointSets sets(forms.size());
    for (const int a : repeated)
        for (const int b : repeated)
            if (a < b && touch(a, b))
                sets.join(a, b);
    std::map<std::uint32_t, std::vector<int>> groups;
    for (const int part : repeated)
        groups[sets.find(part)].push_back(part);
    std::vector<std::vector<int>> chains;
    for (const auto& entry : groups) {
        const std::vector<int>& links = entry.second;
        if (links.size() < fewest_chain_parts)
            continue;
        const double largest = forms[std::ranges::max(links, {}, [&](int part) { return forms[part].area; })].area;
        std::vector<int>& chain = chains.emplace_back();
        for (int part = 0; part < std::ssize(forms); ++part)
            if (forms[part].area > 0 && forms[part].area < 1.5 * largest &&
                std::ranges::count_if(links, [&](int link) { return touch(part, link); }) >= 2)
                chain.push_back(part);
    }
    return chains;
}

bool may_be_belt(const PartForm& form) {
    const Vec3& size = form.extent;
    return form.area > 0 && !form.outside && form.thickness < 0.1 * std::max({size.x, size.y, size.z}) &&
           signed_volume(form.surface.mesh()) < 0.55 * size.x * size.y * size.z;
}

} // namespace

std::vector<Belt> find_belts(std::span<const PartForm> forms) {
    std::vector<std::optional<Ray>> axes;
    std::vector<std::vector<int>> bands = possible_chains(forms);
    for (int part = 0; part < std::ssize(forms); ++part) {
        axes.push_back(forms[part].area > 0 ? forms[part].wheel_axis() : std::nullopt);
        if (may_be_belt(forms[part]))
            bands.push_back({part});
    }
    std::vector<Belt> belts;
    for (const std::vector<int>& band : bands)
        if (std::optional<Belt> belt = as_belt(forms, axes, band))
            belts.push_back(std::move(*belt));
    return belts;
}

} // namespace carom::kinematics
