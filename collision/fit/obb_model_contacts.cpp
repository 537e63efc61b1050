#include "collision/fit/obb_model.h"

#include <algorithm>

namespace carom::inline fit {
namespace {

using Node = ObbTree::Node;

/// The distance from a point in a model's frame, negative inside it, and the direction in which that grows.
std::optional<SignedSurface::Foot> distance_to(const ObbModel& model, const Vec3& point) {
    auto foot = model.surface().nearest(point);
    if (foot && !model.closed() && foot->distance < 0) {
        foot->distance = -foot->distance;
        foot->gradient = -foot->gradient;
    }
    return foot;
}

/// Finds the samples of one model that are within a margin of another, or inside it.
struct SampleSearch {
    const ObbModel& sampled;
    const ObbModel& target;
    Pose target_pose;
    Pose relative; ///< Of the sampled model, in the target's frame.
    double margin;
    double sense; ///< 1 if the target is the pair's first shape, and otherwise -1.
    std::vector<Contact>& out;

    void test(const Vec3& sample, double radius = 0) const {
        const Vec3 point = relative.to_world(sample);
        if (const auto foot = distance_to(target, point); foot && foot->distance - radius <= margin)
            out.push_back({target_pose.to_world(0.5 * (point - radius * foot->gradient + foot->point)),
                           target_pose.orientation * foot->gradient * sense, foot->distance - radius});
    }
    void visit(const Node& node) const {
        const Obb box = node.box.placed(relative.position, mat3_cast(relative.orientation));
        if (gap_between(box, target.tree().nodes()[0].box) > margin)
            return;
        if (const auto foot = distance_to(target, box.centre); !foot || foot->distance > node.radius + margin)
            return;
        if (node.is_leaf()) {
            for (const std::uint32_t vertex : sampled.tree().vertices_of(node))
                test(sampled.samples().vertices[vertex]);
        } else {
            visit(sampled.tree().nodes()[node.child]);
            visit(sampled.tree().nodes()[node.child + 1]);
        }
    }
};

/// Descends two trees together for the pair of triangles with the least separation, in the first model's frame.
struct TriangleSearch {
    const ObbModel& a;
    const ObbModel& b;
    Pose relative;
    double limit;
    Mat3 rotation = mat3_cast(relative.orientation);
    std::optional<Contact> best;

    void test(const Triangle& first, const Triangle& second) {
        if (!bounds_of(first).grown(std::max(limit, 0.0)).overlaps(bounds_of(second)))
            return;
        const auto move = triangle_penetration(first, second);
        if (move ? -length(*move) > limit : limit < 0)
            return;
        const ClosestPair pair = closest_between_triangles(first, second);
        const Vec3 direction = move ? *move : pair.second - pair.first;
        const double separation = move ? -length(*move) : length(direction);
        if (separation <= limit) {
            limit = separation;
            best = {0.5 * (pair.first + pair.second), unit_or_zero(separation != 0 ? direction : area_normal(first)),
                    separation};
        }
    }
    void visit(const Node& first, const Node& second) {
        if (gap_between(first.box, second.box.placed(relative.position, rotation)) > std::max(limit, 0.0))
            return;
        if (!first.is_leaf() && (second.is_leaf() || first.radius > second.radius)) {
            visit(a.tree().nodes()[first.child], second);
            visit(a.tree().nodes()[first.child + 1], second);
        } else if (!second.is_leaf()) {
            visit(first, b.tree().nodes()[second.child]);
            visit(first, b.tree().nodes()[second.child + 1]);
        } else {
            for (const std::uint32_t j : b.tree().triangles_of(second)) {
                Triangle moved = b.samples().corners(j);
                for (Vec3& corner : moved)
                    corner = relative.position + rotation * corner;
                for (const std::uint32_t i : a.tree().triangles_of(first))
                    test(a.samples().corners(i), moved);
            }
        }
    }
};

void sample_contacts(const PlacedModel& sampled, const PlacedModel& target, double margin, double sense,
                     std::vector<Contact>& out) {
    const ObbModel& model = sampled.model;
    const SampleSearch search{model, target.model, target.pose, target.pose.to_local(sampled.pose), margin, sense, out};
    search.visit(model.tree().nodes()[0]);
    // Two copies in one place have no sample inside each other, but the ball round the core is.
    if (model.closed())
        search.test(model.core(), model.core_radius());
}

} // namespace

std::vector<Contact> contacts_between(const PlacedModel& a, const PlacedModel& b, double margin) {
    std::vector<Contact> found;
    if (!a.model.bounds(a.pose).grown(margin).overlaps(b.model.bounds(b.pose)))
        return found;
    sample_contacts(b, a, margin, 1, found);
    sample_contacts(a, b, margin, -1, found);
    double least = margin;
    int sunken = 0;
    for (const Contact& contact : found) {
        least = std::min(least, contact.separation);
        sunken += contact.separation < -1e-9 * a.model.reach();
    }
    if (sunken >= 8)
        return found;
    // Few samples are inside, or none, so edges may cross deeper or pass closer than any of them.
    TriangleSearch search{.a = a.model, .b = b.model, .relative = a.pose.to_local(b.pose), .limit = least};
    search.visit(a.model.tree().nodes()[0], b.model.tree().nodes()[0]);
    if (const auto& best = search.best)
        found.push_back({a.pose.to_world(best->point), a.pose.orientation * best->normal, best->separation});
    return found;
}

} // namespace carom::inline fit
