#include "collision/interference/fastenings.h"

#include "collision/interference/bore_profile.h"
#include "collision/interference/directions.h"
#include "collision/interference/swept_part.h"
#include "collision/interference/thread_sizes.h"

#include <algorithm>

namespace carom::inline interference {
namespace {

// Radial depths, as shares of the shaft's radius.
/// No screw is driven into a hole that leaves more than this.
constexpr double deepest_thread = 0.28;
/// Metal fits are under 1%, but rubber bushes and inserts in plastic are not.
constexpr double deepest_press = 0.125;
/// A plain ring that is deeper is taken for a thread. M20 x 1.5 is 7.5%.
constexpr double shallowest_thread = 0.05;

constexpr std::size_t profile_rays = BoreProfile::rays;
/// A cover may be modelled in one piece with its screws.
constexpr std::size_t most_rings = 32;

double median(std::vector<double> values) {
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    return values[values.size() / 2];
}

/// Fills the dips that are up to twice `reach` entries wide: a morphological closing.
std::vector<double> closed(const std::vector<double>& values, std::size_t reach) {
    const auto filtered = [&](const std::vector<double>& in, auto pick) {
        std::vector<double> out = in;
        for (std::size_t k = 0; k < in.size(); ++k)
            for (std::size_t near = k - std::min(k, reach); near < std::min(k + reach + 1, in.size()); ++near)
                out[k] = pick(out[k], in[near]);
        return out;
    };
    return filtered(filtered(values, std::ranges::max), std::ranges::min);
}

/// The sections of one bore, by what the shaft does in them.
struct SectionCounts {
    int engaged = 0;
    int guided = 0; ///< The shaft nearly fills the bore.
    int loose = 0;

    /// A shoulder that has sunk into the mouth of a bore overlaps it in a ring too, but in a short one, beside a
    /// journal.
    bool is_fit(const BoreProfile& profile, double depth) const {
        const double least = guided > engaged     ? std::max(4 * depth, profile.radius)
                             : guided + loose > 0 ? 2 * depth
                                                  : 0;
        return engaged > 0 && engaged * profile.spacing >= least;
    }
};

/// The space between two cylinders, which holds a thread or a round press fit.
struct Ring {
    Ray axis;
    double inner = infinity, outer = 0;
    double depth = 0;
    double crest = 0; ///< The shaft's radius.
    bool ridged = false;
    bool core_clears = false; ///< Only the shaft's ridges reach into the wall.

    bool is_plausible(FasteningKind kind, std::optional<double> pitch) const {
        const double height =
            pitch ? thread_height(*pitch) : std::min(standard_thread_height(2 * crest), deepest_thread * crest);
        return depth <= deepest_press * outer ||
               (kind == FasteningKind::thread && (depth <= 1.03 * height || (ridged && core_clears)));
    }
    bool is_thread() const { return ridged || depth > shallowest_thread * outer; }
    /// A stepped shaft may be pressed into two bores, but what overlaps next to a fit or round a thread is a clash.
    bool excludes(const Ring& other) const {
        const bool adjoins = inner < other.outer + other.depth && other.inner < outer + depth;
        return length(cross(axis.direction, other.axis.origin - axis.origin)) < inner &&
               (adjoins || is_thread() || other.is_thread());
    }
    /// The shaft, turned down until it clears the hole. What is wider than the ring, such as a head, stays.
    PreparedPart cut_from(const PreparedPart& shaft) const {
        std::vector<Vec3> vertices = shaft.mesh->vertices;
        for (Vec3& vertex : vertices) {
            const Vec3 out = vertex - axis.at(dot(vertex - axis.origin, axis.direction));
            if (const double radius = length(out); radius > inner && radius <= outer)
                vertex -= out * (1 - inner / radius);
        }
        return shaft.reshaped(std::move(vertices));
    }
};

/// Grooves up to `groove` wide count as filled, since threads are often modelled as a stack of rings.
std::optional<Ring> find_ring(const BoreProfile& profile, double groove) {
    std::vector<double> shafts, walls, engaged_shafts, engaged_holes;
    for (const BoreProfile::Section& section : profile.sections) {
        shafts.push_back(std::ranges::max(section.shaft));
        walls.push_back(-std::ranges::min(section.hole));
    }
    const auto reach = static_cast<std::size_t>(groove / (2 * profile.spacing));
    shafts = closed(shafts, reach);
    walls = closed(walls, reach);
    for (std::size_t k = 0; k < shafts.size(); ++k) {
        if (shafts[k] > -walls[k]) {
            engaged_shafts.push_back(shafts[k]);
            engaged_holes.push_back(-walls[k]);
        }
    }
    if (engaged_shafts.empty())
        return std::nullopt;
    const double shaft = median(engaged_shafts), hole = median(engaged_holes);

    Ring ring{.axis = profile.axis, .depth = shaft - hole, .crest = shaft, .ridged = profile.ridged};
    SectionCounts counts;
    BoreProfile::Section extremes;
    extremes.hole.fill(infinity);
    double core = infinity;
    for (std::size_t k = 0; k < shafts.size(); ++k) {
        if (std::abs(walls[k] + hole) > 0.25 * ring.depth)
            continue;
        if (std::abs(shafts[k] - shaft) > 0.25 * ring.depth) {
            ++(shafts[k] > 0.9 * hole ? counts.guided : counts.loose);
            continue;
        }
        ++counts.engaged;
        const BoreProfile::Section& section = profile.sections[k];
        for (std::size_t ray = 0; ray < profile_rays; ++ray) {
            extremes.hole.at(ray) = std::min(extremes.hole.at(ray), section.hole.at(ray));
            extremes.shaft.at(ray) = std::max(extremes.shaft.at(ray), section.shaft.at(ray));
            core = std::min(core, section.shaft.at(ray) > 0 ? section.shaft.at(ray) : infinity);
        }
    }
    // A keyway or a flat may interrupt the ring. A shaft that is off centre makes it shallow on one whole side.
    std::size_t deep_rays = 0;
    for (std::size_t ray = 0; ray < profile_rays; ++ray)
        deep_rays += extremes.shaft.at(ray) - extremes.hole.at(ray) > 0.6 * ring.depth ? 1 : 0;
    if (3 * deep_rays < 2 * profile_rays || !counts.is_fit(profile, ring.depth))
        return std::nullopt;
    ring.core_clears = core < hole + 0.25 * ring.depth;
    const double missed = (ring.ridged ? 0.2 : 0.05) * ring.depth; // The rays can miss the very crests.
    ring.inner = std::ranges::min(extremes.hole) - missed;
    ring.outer = std::ranges::max(extremes.shaft) + missed + 1e-3 * shaft;
    return ring;
}

/// How many rays show a grip of about `depth` on opposite walls, for most of the length over which the shaft fills the
/// hole; zero if there is no such grip. This is a press fit of any section: a taper, a square peg or a key.
std::size_t gripping_rays(const BoreProfile& profile, double depth) {
    SectionCounts counts;
    std::array<bool, profile_rays> grips{};
    for (const BoreProfile::Section& section : profile.sections) {
        const auto depth_at = [&](std::size_t ray) {
            return section.shaft.at(ray % profile_rays) - section.hole.at(ray % profile_rays);
        };
        std::size_t deepest = 0;
        for (std::size_t ray = 0; ray < profile_rays; ++ray) {
            deepest = depth_at(ray) > depth_at(deepest) ? ray : deepest;
            grips.at(ray) = grips.at(ray) || depth_at(ray) > 0.25 * depth;
        }
        const std::size_t opposite = deepest + profile_rays / 2;
        if (std::max({depth_at(opposite - 1), depth_at(opposite), depth_at(opposite + 1)}) > 0.25 * depth)
            ++counts.engaged;
        else
            ++(depth_at(deepest) > -0.1 * profile.radius ? counts.guided : counts.loose);
    }
    const bool fits = depth <= deepest_press * profile.radius && counts.is_fit(profile, depth);
    return fits ? static_cast<std::size_t>(std::ranges::count(grips, true)) : 0;
}

std::array<bool, 2> ways_out(const PreparedPart& first, const PreparedPart& second, const Vec3& axis,
                             double tolerance) {
    const SweptPart a{first, frame_along(axis), tolerance}, b{second, frame_along(axis), tolerance};
    return {!collides(a, b, collision_depth(a, b)), !collides(b, a, collision_depth(a, b))};
}

/// Takes the engaged material away from a pair, along one axis, to see what is left.
class Disengagement {
public:
    Disengagement(const FasteningQuery& query, const Vec3& axis) : query_(query), axis_(axis) {}

    std::optional<Engagement> by_rings() && {
        std::optional<DeepestPoint> place = query_.overlap ? query_.overlap : find_interlock(part(0), part(1), axis_);
        while (place && rings_.size() < most_rings && (cut_ring(0, *place) || cut_ring(1, *place)))
            place = overlap();
        if (rings_.empty())
            return std::nullopt;
        const Ring& ring = rings_[0];
        const bool threaded = !query_.overlap || ring.is_thread();
        return result(threaded ? FasteningKind::thread : FasteningKind::press, ring.depth, ring.outer, true, place);
    }

    std::optional<Engagement> by_walls() && {
        const double depth = query_.overlap->depth;
        for (const std::size_t inner : {0, 1}) {
            const std::optional<BoreProfile> profile =
                measure_bore(part(inner), part(1 - inner), axis_, *query_.overlap);
            if (const std::size_t grips = profile ? gripping_rays(*profile, depth) : 0; grips > 0) {
                cut_.at(inner) = part(inner).inset([&](std::size_t, const Vec3& normal) {
                    return std::abs(dot(normal, axis_)) < BoreProfile::steepest_wall ? 1.1 * depth : 0;
                });
                return result(FasteningKind::press, depth, profile->radius, 4 * grips >= 3 * profile_rays, overlap());
            }
        }
        return std::nullopt;
    }

    Engagement by_radii(std::span<const std::pair<std::size_t, TightBore>> fits) && {
        for (const auto& [inner, fit] : fits)
            if (same_line(fit.bore->axis.direction, axis_))
                cut_.at(inner) = Ring{fit.bore->axis, fit.bore->radius - 2 * fit.bore->sagitta() - fit.place.depth,
                                      fit.shaft->radius + fit.place.depth}
                                     .cut_from(part(inner));
        const TightBore& first = fits[0].second;
        const auto other =
            std::ranges::find(query_.tight, nullptr, [](const auto& entry) { return entry.second.shaft; });
        return result(FasteningKind::press, first.place.depth, first.shaft->radius, true,
                      other != query_.tight.end() ? other->second.place
                                                  : find_overlap(part(0), part(1), query_.least_overlap));
    }

private:
    const PreparedPart& part(std::size_t k) const {
        return cut_.at(k) ? *cut_.at(k) : k == 0 ? query_.first : query_.second;
    }

    std::optional<DeepestPoint> overlap() const {
        return query_.overlap ? find_overlap(part(0), part(1), query_.least_overlap) : std::nullopt;
    }

    bool cut_ring(std::size_t inner, const DeepestPoint& place) {
        const std::optional<BoreProfile> profile = measure_bore(part(inner), part(1 - inner), axis_, place);
        // Unless it is called a thread, a ridge that lies clear in a groove is a collar or a circlip.
        const double groove = query_.overlap || query_.declared == FasteningKind::thread ? 4 * place.depth : 0;
        const std::optional<Ring> ring = profile ? find_ring(*profile, groove) : std::nullopt;
        // Where nothing overlaps, a ring that is far shallower than the groove is wide is only the faceting.
        if (!ring || (!query_.overlap && ring->depth < 0.1 * place.depth) ||
            !ring->is_plausible(query_.declared.value_or(FasteningKind::thread), query_.pitch) ||
            std::ranges::any_of(rings_, [&](const Ring& other) { return other.excludes(*ring); }))
            return false;
        cut_.at(inner) = ring->cut_from(part(inner));
        rings_.push_back(*ring);
        return true;
    }

    Engagement result(FasteningKind kind, double depth, double radius, bool all_round,
                      const std::optional<DeepestPoint>& unexplained) const {
        // A small screw's head must still stop it in an assembly of large parts.
        const double tolerance = std::min(query_.tolerance, std::max(depth, shallowest_thread * radius));
        return {kind,        axis_,
                depth,       all_round,
                unexplained, unexplained ? std::array{false, false} : ways_out(part(0), part(1), axis_, tolerance)};
    }

    const FasteningQuery& query_;
    Vec3 axis_;
    std::array<std::optional<PreparedPart>, 2> cut_;
    std::vector<Ring> rings_;
};

} // namespace

std::optional<Engagement> find_engagement(const FasteningQuery& query) {
    std::optional<Engagement> best;
    const auto settles = [&](const std::optional<Engagement>& found) {
        const bool opens = found && found->opens();
        if (opens || (found && (!best || (best->unexplained && !found->unexplained))))
            best = found;
        return opens;
    };
    // A fit that is no deeper than the facets are coarse shows only in the radii.
    std::vector<std::pair<std::size_t, TightBore>> fits = query.tight;
    std::erase_if(fits, [](const auto& entry) {
        const TightBore& fit = entry.second;
        return fit.shaft == nullptr || fit.shaft->radius - fit.bore->radius >
                                           std::min(shallowest_thread * fit.shaft->radius, 4 * fit.bore->sagitta());
    });
    if (!fits.empty() && settles(Disengagement{query, tidied_line(fits[0].second.bore->axis.direction)}.by_radii(fits)))
        return best;
    for (const Vec3& axis : query.axes)
        if (settles(Disengagement{query, axis}.by_rings()))
            return best;
    if (!query.overlap || (best && best->kind == FasteningKind::thread && query.declared != FasteningKind::press))
        return best;
    for (const Vec3& axis : query.axes)
        if (settles(Disengagement{query, axis}.by_walls()))
            return best;
    return best;
}

Vec3 find_free_axis(const FasteningQuery& query) {
    for (const Vec3& axis : query.axes)
        if (ways_out(query.first, query.second, axis, query.tolerance) != std::array{false, false})
            return axis;
    return query.axes.empty() ? Vec3{0, 0, 1} : query.axes[0];
}

} // namespace carom::inline interference
