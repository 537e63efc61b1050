#include "collision/interference/probe.h"

#include "collision/interference/crossing_walls.h"
#include "collision/interference/deep_point.h"
#include "collision/interference/directions.h"
#include "collision/interference/margins.h"
#include "collision/interference/rubbing.h"
#include "collision/interference/shared_material.h"
#include "collision/interference/swept_part.h"

#include <algorithm>
#include <mutex>
#include <tuple>

namespace carom::inline interference {
namespace {

/// Marks the facets of `skin` that interfere with the shadow of `caster`, which was made with `caster_frame`.
struct Marker {
    const Skin& skin;
    const Skin& caster;
    Mat3 caster_frame;
    std::vector<std::uint32_t>& triangles;
    TriangleMesh& region;

    void mark_collisions(double depth) const {
        const Shadow shadow{caster};
        for (std::uint32_t facet = 0; facet < skin.facets.size(); ++facet) {
            const ConvexPolygon polygon{Mirror{}(skin.corners(facet))};
            // Half the depth takes in the rim of the patch, and what the shadow only just fails to swallow.
            if (!find_deep_point(polygon, shadow, depth / 2))
                continue;
            triangles.push_back(skin.facets[facet].triangle);
            std::vector<ConvexPolygon> patches;
            shadow.cut(polygon, patches);
            const Vec3 size = polygon.bounds().size();
            if (std::max(size.x, size.y) < 4 * depth)
                patches = {polygon};
            for (const ConvexPolygon& patch : patches)
                patch.add_to(region, transpose(caster_frame));
        }
    }

    /// Corners are first drawn in by `inset`, which leaves out the faces that only border on the contact.
    void mark_contacts(double tolerance, double inset) const {
        const Mirror under_way{{0, 0, -margin::free_travel * tolerance}};
        for (std::uint32_t facet = 0; facet < skin.facets.size(); ++facet) {
            Triangle core = under_way(skin.corners(facet));
            const Vec3 centre = ConvexPolygon{core}.centre();
            for (Vec3& corner : core)
                corner = mix(corner, centre, inset / std::max(distance(corner, centre), inset + tolerance));
            if (near_shadow(core, caster, margin::rounding * tolerance)) {
                triangles.push_back(skin.facets[facet].triangle);
                ConvexPolygon{Mirror{}(skin.corners(facet))}.add_to(region, transpose(caster_frame));
            }
        }
    }
};

/// How far a part that is known to collide travels, from `shift`, before it meets the face that stops it.
///
/// Only faces that lie ahead count: a ball in a cage has the cage behind it too. So the shadows here are of finite
/// length, and the shortest that holds a deep point is found by bisection.
double travel_to_collision(const SweptPart& moving, const SweptPart& fixed, const Vec3& shift) {
    const double depth = collision_depth(moving, fixed), behind = margin::free_travel * depth;
    const auto gap_within = [&](double travel) -> std::optional<double> {
        const Vec3 ahead = shift + Vec3{0, 0, travel};
        const std::array sides{
            std::tuple{&moving.leading, Mirror{ahead}, Shadow{fixed.trailing, travel + behind}},
            std::tuple{&fixed.trailing, Mirror{Mirror{}(-ahead)}, Shadow{moving.leading, travel + behind}}};
        for (const auto& [skin, mirror, shadow] : sides)
            if (const std::optional<Vec3> point = find_deep_point(*skin, mirror, shadow, depth))
                return std::clamp(travel - (point->z - shadow.floor_below(*point)), 0.0, travel);
        // Thin walls have met if they would cross on the way back.
        if (walls_will_cross(fixed, moving, depth, -ahead) && !walls_will_cross(fixed, moving, depth, -shift))
            return std::max(travel - margin::slack * depth, 0.0);
        return std::nullopt;
    };
    double low = 0, high = fixed.box.max.z - moving.box.min.z - shift.z + 2 * depth;
    double gap = gap_within(high).value_or(0);
    while (gap > 0 && high - low > 0.1 * depth) {
        const double middle = (low + high) / 2;
        const std::optional<double> found = gap_within(middle);
        (found ? high : low) = middle;
        gap = std::min(gap, found.value_or(gap));
    }
    return gap;
}

} // namespace

struct AssemblyProbe::State {
    struct Slot {
        std::once_flag once;
        PreparedPart part;
    };
    struct Release {
        int moving, fixed;
        Vec3 direction;
    };

    std::span<const Part> parts;
    double tolerance = 0;
    std::vector<Overlap> overlaps;
    std::vector<Fastening> undeclared; ///< These hold, however shallow they are.
    std::vector<Release> releases;     ///< The ways in which fastenings come undone.
    std::vector<Slot> slots;

    const PreparedPart& prepared(int part) {
        Slot& slot = slots[part];
        std::call_once(slot.once, [&] { slot.part = PreparedPart{parts[part].mesh}; });
        return slot.part;
    }

    /// How far a fastening lets one part slide past the other from `shift`, if there is one along this line: all the
    /// way out, or back to its seat.
    std::optional<double> fastened_travel(int moving, int fixed, const Vec3& direction, const Vec3& shift) const {
        std::optional<double> travel;
        for (const Release& release : releases)
            if (release.moving == moving && release.fixed == fixed && same_line(release.direction, direction) &&
                std::hypot(shift.x, shift.y) < tolerance)
                travel = std::max(travel.value_or(0), dot(release.direction, direction) > 0 ? infinity : -shift.z);
        return travel;
    }

    double travel(const SweptPart& a, const SweptPart& b, int moving, int fixed, const Vec3& direction,
                  const Vec3& shift) const {
        if (const std::optional<double> allowed = fastened_travel(moving, fixed, direction, shift))
            return *allowed;
        const auto joins = [&](const Fastening& fastening) { return fastening.joins(moving, fixed); };
        if (length(shift) < tolerance && std::ranges::any_of(undeclared, joins))
            return 0;
        if (!collides(a, b, collision_depth(a, b), shift))
            return infinity;
        return overlap(moving, fixed) && length(shift) < tolerance ? 0 : travel_to_collision(a, b, shift);
    }

    bool overlap(int a, int b) const {
        return std::any_of(overlaps.begin(), overlaps.end(), [&](const Overlap& pair) {
            return pair.first == std::min(a, b) && pair.second == std::max(a, b);
        });
    }
};

AssemblyProbe::AssemblyProbe(std::span<const Part> parts, const AssemblyAnalysis& analysis)
    : state_(std::make_unique<State>()) {
    *state_ = {parts,
               analysis.tolerance,
               analysis.overlaps,
               analysis.suggested_fastenings,
               {},
               std::vector<State::Slot>(parts.size())};
    for (const Fastening& fastening : analysis.fastenings) {
        for (const InterferenceMatrix& matrix : analysis.matrices) {
            if (fastening.axis && same_line(matrix.direction, *fastening.axis) &&
                matrix.at(fastening.first, fastening.second) != Interference::collision) {
                state_->releases.push_back({fastening.first, fastening.second, matrix.direction});
                state_->releases.push_back({fastening.second, fastening.first, -matrix.direction});
            }
        }
    }
    for (const Overlap& overlap : analysis.overlaps)
        for (const InterferenceMatrix& matrix : analysis.matrices)
            if ((overlap.accepted || overlap.squeezed) &&
                matrix.at(overlap.first, overlap.second) != Interference::collision)
                state_->releases.insert(state_->releases.end(), {{overlap.first, overlap.second, matrix.direction},
                                                                 {overlap.second, overlap.first, -matrix.direction}});
}

AssemblyProbe::~AssemblyProbe() = default;

CellDetail AssemblyProbe::cell(int moving, int fixed, const Vec3& direction) const {
    if (moving == fixed)
        return {};
    const double tolerance = state_->tolerance;
    const Mat3 frame = frame_along(direction), mirror = mirrored(frame);
    const PreparedPart &moving_part = state_->prepared(moving), &fixed_part = state_->prepared(fixed);
    const SweptPart a{moving_part, frame, tolerance}, b{fixed_part, frame, tolerance};
    CellDetail detail{interference_of(a, b, tolerance)};
    if (detail.entry == Interference::free)
        return detail;

    const Skin whole_moving{moving_part, frame, tolerance, true}, whole_fixed{fixed_part, mirror, tolerance, true};
    for (const Marker& marker : {Marker{whole_moving, b.leading, mirror, detail.moving_triangles, detail.moving_region},
                                 Marker{whole_fixed, a.trailing, frame, detail.fixed_triangles, detail.fixed_region}}) {
        if (detail.entry == Interference::collision)
            marker.mark_collisions(collision_depth(a, b));
        if (detail.entry == Interference::collision && !walls_will_cross(a, b, collision_depth(a, b), Vec3{0}))
            continue;
        for (const double inset : {5 * tolerance, 0.0})
            if (marker.triangles.empty())
                marker.mark_contacts(tolerance, inset);
    }
    return detail;
}

TriangleMesh AssemblyProbe::overlap_region(const Overlap& overlap) const {
    return shared_surface(state_->prepared(overlap.first), state_->prepared(overlap.second),
                          {overlap.depth, overlap.point});
}

SlideLimit AssemblyProbe::slide_limit(std::span<const int> moving, std::span<const int> obstacles,
                                      const Vec3& direction, std::span<const Vec3> offsets) const {
    const Mat3 frame = frame_along(direction);
    const auto offset = [&](int part) { return offsets.empty() ? Vec3{0} : frame * offsets[part]; };
    std::vector<Aabb> boxes(state_->parts.size());
    for (const std::span<const int> side : {moving, obstacles})
        for (const int part : side)
            boxes[part] = transformed(state_->parts[part].mesh.bounds(), {offset(part), quat_cast(frame)});
    std::vector<std::optional<SweptPart>> cache(state_->parts.size());
    const auto swept = [&](int part) -> const SweptPart& {
        return cache[part] ? *cache[part] : cache[part].emplace(state_->prepared(part), frame, state_->tolerance);
    };

    SlideLimit limit;
    for (const int a : moving) {
        for (const int b : obstacles) {
            if (a == b || !may_interfere(boxes[a], boxes[b], state_->tolerance) ||
                boxes[b].min.z - boxes[a].max.z >= limit.distance)
                continue;
            const Vec3 shift = offset(a) - offset(b);
            const double travel = state_->travel(swept(a), swept(b), a, b, direction, shift);
            if (travel < limit.distance)
                limit = {travel, a, b};
        }
    }
    return limit;
}

} // namespace carom::inline interference
