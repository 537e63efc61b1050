#include "collision/solid/contact/wires.h"

#include <algorithm>

namespace carom::solids {
namespace {

struct Approach {
    double s = 0, t = 0; ///< The parameters on the two wires.
    double lean = 0;
};

bool is_on(const Wire& wire, double t) {
    return std::abs(t - 0.5) <= (wire.is_curved() ? 0.501 : 0.500001);
}

/// Slides `t` to the foot of `point`. About the centre of an arc every place is as good, and it stays.
bool find_foot(const Wire& wire, const Vec3& point, Approach& approach) {
    for (int iteration = 0; iteration < 8 && !wire.is_point(); ++iteration) {
        const Crease::Point at = wire.at(approach.t);
        const Vec3 offset = at.position - point;
        const double square = length_squared(at.first), slope = dot(offset, at.first);
        const double bend = square + dot(offset, at.second);
        if (bend < 0.1 * square && !(std::abs(slope) < bend * (1 - 1e-9) && std::abs(slope) > 1e-9 * square)) {
            approach.lean = std::abs(slope) / std::sqrt(square * length_squared(offset));
            return bend > -0.1 * square && is_on(wire, approach.t);
        }
        approach.t -= slope / bend;
        if (!wire.is_curved() || std::abs(slope) < 1e-7 * bend || std::abs(approach.t - 0.5) > 1.5)
            break;
    }
    return is_on(wire, approach.t);
}

/// Newton's method on the squared distance of two creases. False if they run too nearly side by side for it.
bool find_crossing(const Wire& a, const Wire& b, Approach& approach) {
    for (int iteration = 0; iteration < 8; ++iteration) {
        const Crease::Point p = a.at(approach.s), q = b.at(approach.t);
        const Vec3 offset = q.position - p.position;
        const double aa = length_squared(p.first) - dot(offset, p.second), ab = dot(p.first, q.first);
        const double bb = length_squared(q.first) + dot(offset, q.second), determinant = aa * bb - ab * ab;
        if (aa <= 0 || determinant <= 1e-10 * aa * bb)
            return false;
        const double pull_a = dot(offset, p.first), pull_b = -dot(offset, q.first);
        const double ds = (bb * pull_a + ab * pull_b) / determinant, dt = (ab * pull_a + aa * pull_b) / determinant;
        approach.s += ds;
        approach.t += dt;
        if (std::abs(ds) + std::abs(dt) < 1e-7)
            return true;
        if (std::abs(approach.s - 0.5) > 2 || std::abs(approach.t - 0.5) > 2)
            break;
    }
    return false;
}

std::optional<ContactPoint> crossing_contact(const Wire& a, const Wire& b, const Approach& approach,
                                             const Query& query) {
    // When a peg's shoulder lies on a plate, the rim of the hole meets the peg's edge just where that ends. So an edge
    // is taken to go on into its solid, as a face is.
    const double reach = std::min(query.depth, 0.1 * query.size);
    const bool past_a = !is_on(a, approach.s), past_b = !is_on(b, approach.t);
    if ((past_a && !a.may_go_on(approach.s, reach)) || (past_b && !b.may_go_on(approach.t, reach)))
        return std::nullopt;
    const Crease::Point p = a.at(approach.s), q = b.at(approach.t);
    const Vec3 across = cross(normalize(p.first), normalize(q.first)), offset = q.position - p.position;
    const double sine = length(across);
    const Vec3 axis = sine > 1e-4 ? across / sine : normalize(offset);
    std::optional<ContactPoint> best;
    for (const Vec3& normal : {axis, -axis}) {
        const double separation = dot(offset, normal);
        if (!(separation <= query.margin && separation >= -query.depth))
            continue;
        // The normal of nearly parallel creases swings wildly, so they may hardly lean at all.
        const double lean = std::max(a.lean(approach.s, normal).angle, b.lean(approach.t, -normal).angle);
        if (lean <= query.lean * sine && (!best || lean < best->lean))
            best = ContactPoint{p.position, normal, separation, lean, past_a || past_b};
    }
    if (best &&
        ((past_a && !a.is_buried(approach.s, best->normal)) || (past_b && !b.is_buried(approach.t, -best->normal))))
        return std::nullopt;
    return best;
}

/// Where two lines are nearest, unless they are too nearly parallel.
std::optional<Approach> straight_crossing(const Crease::Point& p, const Crease::Point& q) {
    const Vec3 offset = q.position - p.position;
    const double aa = length_squared(p.first), ab = dot(p.first, q.first), bb = length_squared(q.first);
    const double determinant = aa * bb - ab * ab, pull_a = dot(offset, p.first), pull_b = -dot(offset, q.first);
    if (determinant <= 1e-10 * aa * bb)
        return std::nullopt;
    return Approach{(bb * pull_a + ab * pull_b) / determinant, (ab * pull_a + aa * pull_b) / determinant};
}

/// The contact of the point of `a` at the approach on `b`, which has no normal but the line between them.
std::optional<ContactPoint> point_contact(const Wire& a, const Wire& b, Approach approach, const Query& query) {
    const Crease::Point p = a.at(approach.s);
    if (!find_foot(b, p.position, approach))
        return std::nullopt;
    const Vec3 offset = b.at(approach.t).position - p.position;
    const double distance = length(offset);
    if (distance > query.margin || distance < 1e-12 * query.size)
        return std::nullopt;
    const Vec3 normal = offset / distance;
    if (!a.is_point())
        approach.lean += std::abs(dot(normal, normalize(p.first)));
    if (approach.lean > query.lean || a.lean(approach.s, normal).angle > 0 || b.lean(approach.t, -normal).angle > 0)
        return std::nullopt;
    return ContactPoint{p.position, normal, distance, approach.lean};
}

} // namespace

Wire::Wire(const PlacedModel& body, FeatureId id) : body_(&body) {
    if (id.kind == FeatureId::crease) {
        crease_ = &body.model.features.creases[id.index];
    } else {
        tip_ = &body.model.features.tips[id.index];
        point_ = body.frame.point(tip_->position);
    }
}

Wire::Lean Wire::lean(double t, const Vec3& direction) const {
    if (!body_)
        return {};
    const Vec3 own = body_->frame.own_direction(direction);
    const auto wings = crease_ ? crease_->wings(t) : std::array<Vec3, 3>{};
    if (dot(own, crease_ ? wings[2] : tip_->outward) < 0)
        return {2, direction};
    const std::span<const Vec3> spokes =
        crease_ ? std::span{wings}.first(2) : std::span{body_->model.features.spokes}.subspan(tip_->first, tip_->count);
    const Vec3& worst = *std::ranges::max_element(spokes, {}, [&](const Vec3& spoke) { return dot(spoke, own); });
    const double slack = 2e-6 + (tip_ ? tip_->slack : crease_->slack);
    return {std::max(dot(worst, own) - slack, 0.0), body_->frame.direction(worst)};
}

bool Wire::may_go_on(double t, double reach) const {
    return crease_->meets_concave_edge[t > 0.5 ? 1 : 0] && overrun(t) < reach;
}

bool Wire::is_buried(double t, const Vec3& outward) const {
    return body_->contains(at(t).position - (0.1 * overrun(t) + 1e-6 * body_->reach()) * outward);
}

std::optional<ContactPoint> contact_between(const Wire& a, const Wire& b, const Query& query) {
    if (a.is_point())
        return point_contact(a, b, {0.5, 0.5}, query);
    if (b.is_point()) {
        const auto contact = point_contact(b, a, {0.5, 0.5}, query);
        return contact ? std::optional(contact->reversed()) : std::nullopt;
    }
    if (!a.is_curved() && !b.is_curved())
        if (const auto approach = straight_crossing(a.at(0), b.at(0)))
            return crossing_contact(a, b, *approach, query);
    const Vec3 a0 = a.at(0).position, a1 = a.at(1).position, b0 = b.at(0).position, b1 = b.at(1).position;
    const ClosestPair chords = closest_between_segments(a0, a1, b0, b1);
    const Approach start{closest_on_segment(a0, a1, chords.first), closest_on_segment(b0, b1, chords.second)};
    if (Approach approach = start; find_crossing(a, b, approach))
        return crossing_contact(a, b, approach, query);
    return point_contact(a, b, {a.is_curved() ? 0.5 : start.s, start.t}, query);
}

} // namespace carom::solids
