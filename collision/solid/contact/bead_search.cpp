#include "collision/solid/contact/bead_search.h"

#include "collision/solid/contact/culling.h"
#include "collision/solid/contact/descent.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace carom::solids {
namespace {

/// A bound's sphere, which is all that beads need of it.
struct Orb {
    glm::vec3 centre;
    float radius;
    FeatureId id;

    static Orb of(const SphereNode& node, unsigned k) {
        return {{node.centre[0][k], node.centre[1][k], node.centre[2][k]}, node.radius[k], node.ids[k]};
    }
};

class BeadSearch {
public:
    struct Meeting {
        const Beads::Bead *on_a, *on_b;
        Vec3 direction; ///< From a to b.
        double gap;

        bool on_tubes() const { return on_a->arc && on_b->arc; }
    };

    BeadSearch(const PlacedModel& a, const PlacedModel& b, const Query& query, bool nearest_only)
        : margin(query.margin), pad(a.frame.scale * a.model.beads->pad + b.model.beads->pad), a_(a),
          first_(*a.model.beads), second_(*b.model.beads), carrier_(a.frame, first_.tree, b.frame, second_.tree),
          lean_(query.lean), nearest_only_(nearest_only) {
        if (!second_.hoop || !scan(*second_.hoop))
            visit(carried(Orb::of(first_.tree.nodes.front(), 0)), Orb::of(second_.tree.nodes.front(), 0));
    }

    double margin;
    const double pad;
    std::vector<Meeting> meetings;

private:
    /// A point's distance from a circle has a closed form, so the first string's beads need no tree to meet a ring.
    /// Returns false if one that matters is so near its axis that it faces the ring all round.
    bool scan(const Beads::Hoop& hoop) {
        const Frame& frame = a_.frame;
        const Mat3 turn = transpose(hoop.axes) * frame.rotation * frame.scale;
        const Vec3 shift = (frame.origin - hoop.centre) * hoop.axes;
        const std::size_t count = first_.beads.size();
        thread_local std::vector<double> gaps;
        gaps.resize(count);
        double least = infinity;
        for (std::size_t k = 0; k < count; ++k) {
            const Vec3 at = shift + turn * first_.beads[k].centre;
            const double aside = std::sqrt(at.x * at.x + at.y * at.y) - hoop.radius;
            gaps[k] =
                std::sqrt(aside * aside + at.z * at.z) - frame.scale * first_.beads[k].radius - second_.beads[0].radius;
            least = std::min(least, gaps[k]);
        }
        if (nearest_only_)
            margin = std::min(margin, std::max(least, 0.0) + 0.2 * pad);
        for (std::size_t k = 0; k < count; ++k) {
            const Beads::Bead& bead = first_.beads[k];
            const auto lower = [&](std::uint32_t other) {
                return gaps[other] < gaps[k] - 0.25 * lean_ * frame.scale * bead.radius;
            };
            if (gaps[k] - pad > std::max(margin, 0.0) || std::ranges::any_of(bead.neighbours, lower))
                continue;
            const Vec3 at = shift + turn * bead.centre;
            if (at.x * at.x + at.y * at.y < 0.04 * hoop.radius * hoop.radius) {
                meetings.clear();
                return false;
            }
            const double places = static_cast<double>(second_.beads.size()),
                         turns = 1 + std::atan2(at.y, at.x) / (2 * pi);
            const Beads::Bead& foot =
                second_.beads[static_cast<std::size_t>(std::round(turns * places)) % second_.beads.size()];
            meetings.push_back({&bead, &foot, normalize(foot.centre - frame.point(bead.centre)), gaps[k]});
        }
        return true;
    }

    Orb carried(const Orb& orb) const { return {carrier_.forth(orb.centre), carrier_.scale * orb.radius, orb.id}; }

    /// Both are in the second tree's frame.
    void visit(const Orb& a, const Orb& b) {
        const bool a_is_leaf = a.id.kind != FeatureId::node, b_is_leaf = b.id.kind != FeatureId::node;
        if (a_is_leaf && b_is_leaf)
            return meet(first_.beads[a.id.index], second_.beads[b.id.index]);
        const bool opens_b = !b_is_leaf && (a_is_leaf || b.radius >= a.radius);
        const SphereNode& node = opens_b ? second_.tree.nodes[b.id.index] : first_.tree.nodes[a.id.index];
        const auto offset = lanes::minus(node.centre, opens_b ? a.centre : carrier_.back(b.centre));
        const Lanes gaps =
            (opens_b ? 1 : carrier_.scale) * (0.99999F * lanes::root(lanes::dot(offset, offset)) - node.radius) -
            (opens_b ? a : b).radius;
        const unsigned near = lanes::bits(gaps <= static_cast<float>(std::clamp(margin, 0.0, 1e30)));
        nearest_first(near & ((1U << node.count) - 1), gaps, [&](unsigned k) {
            if (gaps[k] <= std::max(margin, 0.0))
                visit(opens_b ? a : carried(Orb::of(node, k)), opens_b ? Orb::of(node, k) : b);
        });
    }

    /// Whether the gap to `point` falls steeply from a bead to one of its neighbours.
    bool slopes(const Beads& string, const Beads::Bead& bead, const Vec3& point) const {
        const double gap = length(point - bead.centre) - bead.radius;
        return std::ranges::any_of(bead.neighbours, [&](std::uint32_t index) {
            const Beads::Bead& other = string.beads[index];
            const double limit = gap + other.radius - 0.25 * lean_ * bead.radius;
            return limit > 0 && length_squared(point - other.centre) < limit * limit;
        });
    }

    void meet(const Beads::Bead& a, const Beads::Bead& b) {
        const Vec3 centre = a_.frame.point(a.centre);
        const double distance = length(b.centre - centre), gap = distance - a_.frame.scale * a.radius - b.radius;
        if (nearest_only_)
            margin = std::min(margin, std::max(gap, 0.0) + 0.2 * pad);
        if (!slopes(second_, b, centre) && !slopes(first_, a, a_.frame.own_point(b.centre)))
            meetings.push_back({&a, &b, (b.centre - centre) / distance, gap});
    }

    const PlacedModel& a_;
    const Beads &first_, &second_;
    Carrier carrier_;
    double lean_;
    bool nearest_only_;
};

std::optional<Walker> start_on(const PlacedModel& body, const Beads::Bead& bead, const Vec3& direction) {
    const Vec3 own = body.frame.own_direction(direction);
    const auto anchor = body.model.implicit->project(bead.centre + bead.radius * own, own, 0.5 * bead.radius);
    return anchor ? std::optional(Walker(body, {*anchor, bead.radius, 0.5})) : std::nullopt;
}

Tube tube_of(const PlacedModel& body, const Beads::Bead& bead) {
    const Frame& frame = body.frame;
    return {
        {frame.point(bead.centre), frame.direction(bead.arc->tangent), frame.direction(bead.arc->bend) / frame.scale},
        frame.scale * bead.radius};
}

std::optional<Descent> polish(const PlacedModel& a, const PlacedModel& b, const BeadSearch::Meeting& meeting,
                              const Query& query) {
    if (meeting.on_tubes())
        return descend(tube_of(a, *meeting.on_a), tube_of(b, *meeting.on_b), query);
    auto source = start_on(a, *meeting.on_a, meeting.direction),
         target = start_on(b, *meeting.on_b, -meeting.direction);
    return source && target ? descend(*source, *target, query) : std::nullopt;
}

} // namespace

std::optional<std::vector<ContactPoint>> search_beads(const PlacedModel& a, const PlacedModel& b, Query query,
                                                      bool nearest_only) {
    BeadSearch search(a, b, query, nearest_only);
    auto& meetings = search.meetings;
    if (meetings.empty())
        return std::vector<ContactPoint>{};
    // Along a level valley the order goes by the beads, so that resting solids get the same points every time.
    const double least_gap = std::ranges::min(meetings, {}, &BeadSearch::Meeting::gap).gap;
    std::ranges::sort(meetings, {}, [&](const BeadSearch::Meeting& meeting) {
        return std::tuple{std::max(meeting.gap, least_gap + 0.2 * search.pad), meeting.on_a, meeting.gap};
    });
    const double wanted = std::exchange(query.margin, infinity);
    double least = infinity;
    std::vector<ContactPoint> contacts;
    std::size_t tried = 0; // The meetings before this have been moved up, and are those that were polished.
    for (const BeadSearch::Meeting meeting : meetings) {
        if (meeting.gap - search.pad > search.margin)
            continue;
        if (meeting.gap <
            (meeting.on_tubes() ? -0.9 : -0.6) * (a.frame.scale * meeting.on_a->radius + meeting.on_b->radius))
            return std::nullopt;
        const auto close = [](const Beads::Bead* p, const Beads::Bead* q) {
            return length_squared(p->centre - q->centre) < 0.8 * p->radius * p->radius;
        };
        // A descent may settle on a valley's floor short of its lowest point. On tubes it is cheap to try them all.
        if (!(nearest_only && meeting.on_tubes()) &&
            std::ranges::any_of(std::span{meetings}.first(tried), [&](const BeadSearch::Meeting& other) {
                return close(other.on_a, meeting.on_a) && close(other.on_b, meeting.on_b);
            }))
            continue;
        meetings[tried++] = meeting;
        const auto descent = polish(a, b, meeting, query);
        if (descent && descent->contact.separation <= wanted)
            contacts.push_back(descent->contact);
        if (descent)
            least = std::min(least, descent->contact.separation);
    }
    // The beads are inside, so the solids are at least as near as they are.
    if (tried > 0 && least > least_gap + 0.1 * search.pad)
        return std::nullopt;
    return contacts;
}

} // namespace carom::solids
