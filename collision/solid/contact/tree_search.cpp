#include "collision/solid/contact/tree_search.h"

#include "collision/solid/contact/collector.h"
#include "collision/solid/contact/culling.h"
#include "collision/solid/contact/hulls.h"

#include <algorithm>

namespace carom::solids {
namespace {

Range range_in(const PlacedModel& body, const Query& query, double magnitude) {
    const auto narrowed = [&](double value) { return static_cast<float>(std::min(value / body.frame.scale, 1e18)); };
    return {narrowed(query.margin), narrowed(query.depth), static_cast<float>(query.lean), narrowed(1e-6 * magnitude)};
}

SphereNode root_node(const SphereTree& tree) {
    SphereNode node;
    node.add(tree.roots.front());
    return node;
}

/// The heights of a triangle's corners over a plane, if it has some on each side.
std::optional<Vec3> straddling(const Triangle& t, const Vec3& point, const Vec3& normal, double noise) {
    const Vec3 heights{dot(t[0] - point, normal), dot(t[1] - point, normal), dot(t[2] - point, normal)};
    const auto [least, most] = std::minmax({heights.x, heights.y, heights.z});
    return least < -noise && most > noise ? std::optional{heights} : std::nullopt;
}

/// The ends of the segment in which that plane cuts it, in order along `line`.
std::array<Vec3, 2> section(const Triangle& t, const Vec3& heights, const Vec3& line) {
    const std::array h{heights.x, heights.y, heights.z};
    const std::size_t lone = (h[0] > 0) == (h[1] > 0) ? 2 : ((h[0] > 0) == (h[2] > 0) ? 1 : 0);
    const auto towards = [&](std::size_t k) { return glm::mix(t[lone], t[k], h[lone] / (h[lone] - h[k])); };
    const Vec3 first = towards((lone + 1) % 3), second = towards((lone + 2) % 3);
    return dot(second - first, line) >= 0 ? std::array{first, second} : std::array{second, first};
}

/// How large a bound is, for choosing which of two to open. Slender ones that lie side by side are all as long.
float girth(const glm::vec3& half, float radius) {
    return half.x * half.y + half.y * half.z + half.z * half.x + 0.05F * radius * radius;
}

/// Descends two trees together. A `Search` has judge(side, bound, node), which gives the verdict on a node of that
/// side's tree, wants(side, node, k, gap), which may think again about a child, and meet(on_a, on_b) for two leaves.
template <class Search>
class PairDescent {
public:
    PairDescent(const PlacedModel& a, const PlacedModel& b, Search& search)
        : search_(search), trees_{&a.model.tree, &b.model.tree}, carriers_{Carrier(b.frame, b.model.tree, a.frame,
                                                                                   a.model.tree),
                                                                           Carrier(a.frame, a.model.tree, b.frame,
                                                                                   b.model.tree)} {}

    void run() {
        const SphereNode top = root_node(*trees_[1]);
        for (const Bound& root : trees_[0]->roots)
            visit_children(1, carriers_[1](root), top);
    }

private:
    /// Tests a bound of one tree against a node of the tree `side`, into whose frame it has been carried.
    void visit_children(std::size_t side, const Bound& bound, const SphereNode& node) {
        const Verdict verdict = search_.judge(side, bound, node);
        const bool is_leaf = bound.id.kind != FeatureId::node;
        nearest_first(verdict.chosen, verdict.gaps, [&](unsigned k) {
            if (!search_.wants(side, node, k, verdict.gaps[k]))
                return;
            const FeatureId id = node.ids[k];
            if (id.kind == FeatureId::node && (is_leaf || girth({node.half[0][k], node.half[1][k], node.half[2][k]},
                                                                node.radius[k]) >= girth(bound.half, bound.radius)))
                visit_children(side, bound, trees_[side]->nodes[id.index]);
            else if (!is_leaf)
                visit_children(1 - side, carriers_[1 - side](node.child(k)), trees_[1 - side]->nodes[bound.id.index]);
            else
                search_.meet(side == 0 ? id : bound.id, side == 0 ? bound.id : id);
        });
    }

    Search& search_;
    std::array<const SphereTree*, 2> trees_;
    std::array<Carrier, 2> carriers_; ///< Into each tree.
};

std::array<Range, 2> ranges_in(const PlacedModel& a, const PlacedModel& b, const Query& query) {
    const double magnitude = 2 * (a.reach() + b.reach()) + length(b.centre() - a.centre());
    return {range_in(a, query, magnitude), range_in(b, query, magnitude)};
}

class ContactSearch {
public:
    ContactSearch(const PlacedModel& a, const PlacedModel& b, const Query& query, bool nearest_only)
        : collector(query, nearest_only), a_(a), b_(b), nearest_only_(nearest_only), ranges_(ranges_in(a, b, query)) {}

    Verdict judge(std::size_t side, const Bound& bound, const SphereNode& node) const {
        return cull(bound, node, ranges_[side]);
    }
    bool wants(std::size_t side, const SphereNode& node, unsigned k, float gap) const {
        return gap <= std::max(ranges_[side].margin, ranges_[side].depth) &&
               (!focus_ ||
                (facing(node, lanes::along_axes(node, (*focus_)[side]), 2 * ranges_[side].lean) >> k & 1U) != 0);
    }
    void meet(FeatureId on_a, FeatureId on_b) {
        const std::size_t known = collector.found.size();
        collector.add(a_, on_a, b_, on_b);
        if (collector.found.size() == known)
            return;
        if (nearest_only_)
            ranges_ = ranges_in(a_, b_, collector.query());
        if (!focus_)
            find_focus(collector.found.back());
    }

    ContactCollector collector;

private:
    /// A contact whose plane parts the models is the nearest. Convex ones have no others but those that face its way.
    void find_focus(const ContactPoint& contact) {
        if ((nearest_only_ || (a_.model.convex && b_.model.convex)) &&
            contact.separation > -3e-5 * collector.query().size && parts_hulls(a_, b_, contact))
            focus_ = {a_.frame.own_direction(contact.normal), -contact.normal};
    }

    const PlacedModel &a_, &b_;
    bool nearest_only_;
    std::array<Range, 2> ranges_;
    std::optional<std::array<glm::vec3, 2>> focus_; ///< In each tree.
};

class CrossingSearch {
public:
    CrossingSearch(const PlacedModel& a, const PlacedModel& b, double inset, std::size_t enough)
        : a_(a), b_(b), inset_(inset), enough_(enough), ranges_(ranges_in(a, b, {.depth = inset})) {}

    Verdict judge(std::size_t side, const Bound& bound, const SphereNode& node) const {
        return (bound.forms & (FeatureHull::flat_face | FeatureHull::sheet)) != 0
                   ? cull_crossings(bound, node, ranges_[side], side == 0)
                   : Verdict{};
    }
    bool wants(std::size_t, const SphereNode&, unsigned, float) const { return crossings.size() < enough_; }
    void meet(FeatureId on_a, FeatureId on_b) {
        const Face &first = a_.model.features.faces[on_a.index], &second = b_.model.features.faces[on_b.index];
        const Vec3 normal = a_.frame.direction(first.normal);
        const double noise = 1e-3 * inset_;
        const auto of_second =
            straddling(second.corners, a_.frame.point(first.corners[0]) - inset_ * normal, normal, noise);
        if (!of_second)
            return;
        Triangle corners = a_.corners(first);
        for (Vec3& corner : corners)
            corner -= inset_ * normal;
        const auto of_first = straddling(corners, second.corners[0], second.normal, noise);
        if (!of_first)
            return;
        const Vec3 line = cross(normal, second.normal);
        const auto p = section(corners, *of_first, line), q = section(second.corners, *of_second, line);
        const Vec3 &from = dot(p[0] - q[0], line) > 0 ? p[0] : q[0], &to = dot(p[1] - q[1], line) < 0 ? p[1] : q[1];
        if (dot(to - from, line) >= 0)
            crossings.push_back({0.5 * (from + to), {normal, second.normal}});
    }

    std::vector<Crossing> crossings;

private:
    const PlacedModel &a_, &b_;
    double inset_;
    std::size_t enough_;
    std::array<Range, 2> ranges_;
};

/// Descends one tree. judge(node, range) gives a verdict, and add(id) tries a feature.
template <class Judge, class Add>
void search_tree(const PlacedModel& body, const SphereNode& node, const ContactCollector& collector, double magnitude,
                 const Judge& judge, const Add& add) {
    const Verdict verdict = judge(node, range_in(body, collector.query(), magnitude));
    nearest_first(verdict.chosen, verdict.gaps, [&](unsigned k) {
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
    ContactSearch search(a, b, query, nearest_only);
    PairDescent(a, b, search).run();
    return std::move(search.collector.found);
}

std::vector<Crossing> search_crossings(const PlacedModel& a, const PlacedModel& b) {
    constexpr std::size_t enough = 64; // Crossings only show that an overlap is deep.
    CrossingSearch search(a, b, 0, enough);
    PairDescent(a, b, search).run();
    return std::move(search.crossings);
}

bool crosses_deeper(const PlacedModel& a, const PlacedModel& b, double inset) {
    CrossingSearch search(a, b, inset, 1);
    PairDescent(a, b, search).run();
    return !search.crossings.empty();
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
