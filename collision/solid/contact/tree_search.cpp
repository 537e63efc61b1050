#include "collision/solid/contact/tree_search.h"

#include "collision/solid/contact/collector.h"
#include "collision/solid/contact/culling.h"
#include "collision/solid/contact/hulls.h"

#include <algorithm>

namespace carom::solids {
namespace {

Range range_in(const PlacedModel& body, const Query& query, double magnitude) {
    const auto narrowed = [&](double value) { return static_cast<float>(std::min(value / body.frame.scale, 1e30)); };
    return {narrowed(query.margin), narrowed(query.depth), static_cast<float>(query.lean), narrowed(1e-6 * magnitude)};
}

SphereNode root_node(const SphereTree& tree) {
    SphereNode node;
    node.add(tree.roots.front());
    return node;
}

bool straddles(const Triangle& t, const Vec3& point, const Vec3& normal) {
    const double first = dot(t[0] - point, normal), second = dot(t[1] - point, normal),
                 third = dot(t[2] - point, normal);
    return std::min({first, second, third}) * std::max({first, second, third}) < 0;
}

/// Where an edge of `piercing` passes through `pierced`.
std::optional<Vec3> piercing_point(const Triangle& piercing, const Triangle& pierced, const Vec3& normal) {
    std::array<double, 3> heights{};
    for (std::size_t k = 0; k < 3; ++k)
        heights[k] = dot(piercing[k] - pierced[0], normal);
    for (std::size_t k = 0; k < 3; ++k) {
        const std::size_t next = (k + 1) % 3;
        if (heights[k] * heights[next] >= 0)
            continue;
        const Vec3 point = glm::mix(piercing[k], piercing[next], heights[k] / (heights[k] - heights[next]));
        const auto within = [&](std::size_t from, std::size_t to) {
            return dot(cross(pierced[to] - pierced[from], point - pierced[from]), normal) >= 0;
        };
        if (within(0, 1) && within(1, 2) && within(2, 0))
            return point;
    }
    return std::nullopt;
}

enum class Sought { contacts, nearest, crossings };

class PairSearch {
public:
    PairSearch(const PlacedModel& a, const PlacedModel& b, const Query& query, Sought sought)
        : collector(query, sought == Sought::nearest),
          sought_(sought), bodies_{&a, &b}, carriers_{Carrier(b.frame, b.model.tree, a.frame, a.model.tree),
                                                      Carrier(a.frame, a.model.tree, b.frame, b.model.tree)} {
        update_ranges();
        for (const Bound& root : a.model.tree.roots)
            visit_children<1>(root, carriers_[1](root), root_node(b.model.tree));
    }

    ContactCollector collector;
    std::vector<Crossing> crossings;

private:
    void update_ranges() {
        const double magnitude = bodies_[0]->reach() + bodies_[1]->reach();
        ranges_ = {range_in(*bodies_[0], collector.query(), magnitude),
                   range_in(*bodies_[1], collector.query(), magnitude)};
    }

    /// A contact whose plane parts the models is the nearest. Convex ones have no others but those that face its way.
    void find_focus(const ContactPoint& contact) {
        const PlacedModel &a = *bodies_[0], &b = *bodies_[1];
        if ((sought_ == Sought::nearest || (a.model.convex && b.model.convex)) &&
            contact.separation > -3e-5 * collector.query().size && parts_hulls(a, b, contact))
            focus_ = {a.frame.own_direction(contact.normal), -contact.normal};
    }

    unsigned facing_focus(const SphereNode& node, std::size_t side) const {
        if (!focus_)
            return ~0U;
        const Lanes spread = node.spread + 2 * ranges_[side].lean;
        return lanes::bits(1.999998F - 2 * lanes::dot(node.axis, (*focus_)[side]) <= spread * spread);
    }

    /// Tests a bound of one tree against a node of the tree `side`, into whose frame it has been `carried`.
    template <std::size_t side>
    void visit_children(const Bound& own, const Bound& carried, const SphereNode& node) {
        const Verdict verdict = cull(carried, node, ranges_[side]);
        // Crossings only show that an overlap is deep, and a few of them are enough for that.
        const bool has_area = own.id.kind == FeatureId::node || own.id.kind == FeatureId::face;
        const unsigned chosen = sought_ != Sought::crossings        ? verdict.facing & facing_focus(node, side)
                                : has_area && crossings.size() < 64 ? verdict.overlapping
                                                                    : 0;
        nearest_first(chosen, verdict.gaps, [&](unsigned k) {
            if (verdict.gaps[k] > std::max(ranges_[side].margin, ranges_[side].depth) ||
                (facing_focus(node, side) >> k & 1U) == 0)
                return;
            const FeatureId id = node.ids[k];
            if (id.kind == FeatureId::node && (own.id.kind != FeatureId::node || node.radius[k] >= carried.radius)) {
                visit_children<side>(own, carried, bodies_[side]->model.tree.nodes[id.index]);
            } else if (own.id.kind == FeatureId::node) {
                const Bound child = node.child(k);
                visit_children<1 - side>(child, carriers_[1 - side](child),
                                         bodies_[1 - side]->model.tree.nodes[own.id.index]);
            } else if (sought_ == Sought::crossings) {
                cross_leaves(side == 0 ? id : own.id, side == 0 ? own.id : id);
            } else {
                test_leaves(side == 0 ? id : own.id, side == 0 ? own.id : id);
            }
        });
    }

    void test_leaves(FeatureId on_a, FeatureId on_b) {
        const std::size_t known = collector.found.size();
        collector.add(*bodies_[0], on_a, *bodies_[1], on_b);
        if (collector.found.size() == known)
            return;
        update_ranges();
        if (!focus_)
            find_focus(collector.found.back());
    }

    void cross_leaves(FeatureId on_a, FeatureId on_b) {
        const PlacedModel &a = *bodies_[0], &b = *bodies_[1];
        if (on_a.kind != FeatureId::face || on_b.kind != FeatureId::face)
            return;
        const Face &first = a.model.features.faces[on_a.index], &second = b.model.features.faces[on_b.index];
        const Vec3 normal = a.frame.direction(first.normal);
        if (!straddles(first.corners, a.frame.own_point(second.corners[0]), a.frame.own_direction(second.normal)) ||
            !straddles(second.corners, a.frame.point(first.corners[0]), normal))
            return;
        const Triangle corners = a.corners(first);
        auto point = piercing_point(corners, second.corners, second.normal);
        if (!point)
            point = piercing_point(second.corners, corners, normal);
        if (point)
            crossings.push_back({*point, {normal, second.normal}});
    }

    Sought sought_;
    std::array<const PlacedModel*, 2> bodies_;
    std::array<Carrier, 2> carriers_; ///< Into each tree.
    std::array<Range, 2> ranges_{};
    std::optional<std::array<glm::vec3, 2>> focus_; ///< In each tree.
};

/// Descends one tree. judge(node, range) gives a verdict, and add(id) tries a feature.
template <class Judge, class Add>
void search_tree(const PlacedModel& body, const SphereNode& node, const ContactCollector& collector, double magnitude,
                 const Judge& judge, const Add& add) {
    const Verdict verdict = judge(node, range_in(body, collector.query(), magnitude));
    nearest_first(verdict.facing, verdict.gaps, [&](unsigned k) {
        if (verdict.gaps[k] > collector.query().margin)
            return;
        if (const FeatureId id = node.ids[k]; id.kind == FeatureId::node)
            search_tree(body, body.model.tree.nodes[id.index], collector, magnitude, judge, add);
        else
            add(id);
    });
}

} // namespace

std::vector<ContactPoint> search_pair(const PlacedModel& a, const PlacedModel& b, const Query& query,
                                      bool nearest_only) {
    return std::move(PairSearch(a, b, query, nearest_only ? Sought::nearest : Sought::contacts).collector.found);
}

std::vector<Crossing> search_crossings(const PlacedModel& a, const PlacedModel& b) {
    return std::move(PairSearch(a, b, {}, Sought::crossings).crossings);
}

std::vector<ContactPoint> search_point(const Vec3& point, const PlacedModel& body, const Query& query,
                                       bool nearest_only) {
    ContactCollector collector(query, nearest_only);
    const glm::vec3 from_origin{point - body.model.tree.origin};
    search_tree(
        body, root_node(body.model.tree), collector, 2 * body.reach(),
        [&](const SphereNode& node, const Range& range) { return cull(from_origin, node, range); },
        [&](FeatureId id) { collector.add(point, body, id); });
    return std::move(collector.found);
}

std::vector<ContactPoint> search_plane(const Vec3& point, const Vec3& normal, const PlacedModel& body,
                                       const Query& query, bool nearest_only) {
    ContactCollector collector(query, nearest_only);
    const double height = dot(point - body.model.tree.origin, normal);
    const Vec3 beneath = body.model.tree.origin + height * normal;
    search_tree(
        body, root_node(body.model.tree), collector, 2 * body.reach() + std::abs(height),
        [&](const SphereNode& node, const Range& range) {
            return cull(glm::vec3{normal}, static_cast<float>(height), node, range);
        },
        [&](FeatureId id) { collector.add(body, id, beneath, normal); });
    return std::move(collector.found);
}

} // namespace carom::solids
