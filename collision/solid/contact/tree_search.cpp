#include "collision/solid/contact/tree_search.h"

#include "collision/solid/contact/collector.h"
#include "collision/solid/contact/hulls.h"
#include "collision/solid/contact/tree_pair.h"

#include <algorithm>

namespace carom::solids {
namespace {

/// The heights of a triangle's corners over a plane, if it has some on each side.
std::optional<Vec3> straddling(const Triangle& t, const Vec3& point, const Vec3& normal, double noise) {
    const Vec3 heights{dot(t[0] - point, normal), dot(t[1] - point, normal), dot(t[2] - point, normal)};
    const double least = std::min(std::min(heights.x, heights.y), heights.z),
                 most = std::max(std::max(heights.x, heights.y), heights.z);
    return std::min(-least, most) > noise ? std::optional{heights} : std::nullopt;
}

bool is_slight(const Triangle& t, const Vec3& heights) {
    const double behind = std::min({heights.x, heights.y, heights.z});
    return behind * behind < 1e-5 * (length_squared(t[1] - t[0]) + length_squared(t[2] - t[0]));
}

/// The ends of the segment in which that plane cuts it, in order along `line`.
std::array<Vec3, 2> section(const Triangle& t, const Vec3& heights, const Vec3& line) {
    const std::array h{heights.x, heights.y, heights.z};
    const std::size_t lone = (h[0] > 0) == (h[1] > 0) ? 2 : ((h[0] > 0) == (h[2] > 0) ? 1 : 0);
    const auto towards = [&](std::size_t k) { return glm::mix(t[lone], t[k], h[lone] / (h[lone] - h[k])); };
    const Vec3 first = towards((lone + 1) % 3), second = towards((lone + 2) % 3);
    return dot(second - first, line) >= 0 ? std::array{first, second} : std::array{second, first};
}

/// The middle of the segment in which two triangles cross, once the first is moved in by `inset`.
std::optional<Crossing> crossing_of(const PlacedModel& a, const PlacedModel& b, const LeafPair& faces, double inset) {
    const Face &first = a.model.features.faces[faces[0].index], &second = b.model.features.faces[faces[1].index];
    const Vec3 normal = a.frame.direction(first.normal);
    const double noise = 1e-3 * inset;
    const auto of_second = straddling(second.corners, a.frame.point(first.corners[0]) - inset * normal, normal, noise);
    if (!of_second)
        return std::nullopt;
    Triangle corners = a.corners(first);
    for (Vec3& corner : corners)
        corner -= inset * normal;
    const auto of_first = straddling(corners, second.corners[0], second.normal, noise);
    if (!of_first)
        return std::nullopt;
    const Vec3 line = cross(normal, second.normal);
    const auto p = section(corners, *of_first, line), q = section(second.corners, *of_second, line);
    const Vec3 &from = dot(p[0] - q[0], line) > 0 ? p[0] : q[0], &to = dot(p[1] - q[1], line) < 0 ? p[1] : q[1];
    return dot(to - from, line) >= 0
               ? std::optional(Crossing{0.5 * (from + to),
                                        {normal, second.normal},
                                        is_slight(corners, *of_first) || is_slight(second.corners, *of_second)})
               : std::nullopt;
}

/// Descends one tree. judge(node, range) gives a verdict, and add(id) tries a feature.
template <class Judge, class Add>
void search_tree(const PlacedModel& body, const SphereNode& node, const ContactCollector& collector, double magnitude,
                 const Judge& judge, const Add& add) {
    const Verdict verdict = judge(node, Range::of(body, collector.query(), magnitude));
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
    ContactCollector collector(query, nearest_only);
    TreePair trees(a, b, query);
    if (!nearest_only) {
        for (const auto& [on_a, on_b] : trees.leaves())
            collector.add(a, on_a, b, on_b);
        return std::move(collector.found);
    }
    trees.descend([&](FeatureId on_a, FeatureId on_b) {
        const std::size_t known = collector.found.size();
        collector.add(a, on_a, b, on_b);
        if (collector.found.size() == known)
            return;
        trees.narrow(collector.query());
        // A contact whose plane parts the models is the nearest.
        if (const ContactPoint& contact = collector.found.back();
            !trees.has_focus() && contact.separation > -3e-5 * query.size && parts_hulls(a, b, contact))
            trees.focus(contact.normal);
    });
    return std::move(collector.found);
}

std::vector<Crossing> search_crossings(const PlacedModel& a, const PlacedModel& b) {
    constexpr std::size_t enough = 64; // Of the slight and of the rest. Crossings only show that an overlap is deep.
    std::vector<Crossing> crossings;
    std::size_t slight = 0;
    for (const LeafPair& faces : TreePair(a, b, {.size = 1}, true).leaves()) {
        if (const auto crossing = crossing_of(a, b, faces, 0); crossing && (!crossing->slight || slight < enough)) {
            crossings.push_back(*crossing);
            slight += crossing->slight ? 1 : 0;
        }
        if (crossings.size() == slight + enough)
            break;
    }
    return crossings;
}

bool crosses_deeper(const PlacedModel& a, const PlacedModel& b, double inset) {
    return std::ranges::any_of(TreePair(a, b, {.depth = inset, .size = 1}, true).leaves(),
                               [&](const LeafPair& faces) { return crossing_of(a, b, faces, inset).has_value(); });
}

std::vector<ContactPoint> search_point(const Vec3& point, const PlacedModel& body, const Query& query,
                                       bool nearest_only) {
    ContactCollector collector(query, nearest_only);
    const glm::vec3 from_origin{point - body.model.tree.origin};
    search_tree(
        body, body.model.tree.nodes.front(), collector, 2 * body.reach(),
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
        body, body.model.tree.nodes.front(), collector, 2 * body.reach() + std::abs(height),
        [&](const SphereNode& node, const Range& range) {
            return cull(glm::vec3{normal}, static_cast<float>(height), node, range);
        },
        [&](FeatureId id) { collector.add(body, id, beneath, normal); });
    return std::move(collector.found);
}

} // namespace carom::solids
