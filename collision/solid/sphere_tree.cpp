#include "collision/solid/sphere_tree.h"

#include "collision/mesh/signed_surface.h"

#include <algorithm>

namespace carom::solids {
namespace {

/// The direction that the features mostly face along, one way or the other.
Vec3 main_axis(std::span<const FeatureHull> hulls) {
    Vec3 axis = hulls[hulls.size() / 2].axis;
    for (int round = 0; round < 2; ++round) {
        Vec3 sum{0};
        for (const FeatureHull& hull : hulls)
            sum += dot(hull.axis, axis) * hull.axis;
        axis = normalize(sum);
    }
    return axis;
}

double spread_about(std::span<const FeatureHull> hulls, const Vec3& axis) {
    double spread = 0;
    for (const FeatureHull& hull : hulls)
        spread = std::max(spread, length(hull.axis - axis) + hull.spread);
    return std::min(spread, 2.0);
}

class TreeBuilder {
public:
    explicit TreeBuilder(FeatureHulls all) : all_(std::move(all)) {
        Aabb box;
        for (const Vec3& point : all_.points)
            box.include(point);
        tree.origin = box.centre();
        tree.roots = {build(all_.hulls)};
    }

    SphereTree tree;

private:
    /// Twice the middle of a feature, roughly.
    Vec3 place(const FeatureHull& hull) const {
        return all_.points[hull.first] + all_.points[hull.first + (hull.count == 2 ? 1 : 0)] +
               (hull.count == 3
                    ? (all_.points[hull.first + 1] + all_.points[hull.first + 2] - 2.0 * all_.points[hull.first]) *
                          (2.0 / 3)
                    : Vec3{0});
    }

    /// Reorders the features into two groups, and returns the size of the first.
    std::size_t halve(std::span<FeatureHull> hulls) const {
        Aabb box;
        for (const FeatureHull& hull : hulls)
            box.include(place(hull));
        const Vec3 size = box.size();
        const int longest = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        // Whole nodes of four leave fewer lanes idle.
        const std::size_t half = hulls.size() > 4 && hulls.size() <= 32 ? (hulls.size() + 4) / 8 * 4 : hulls.size() / 2;
        std::ranges::nth_element(hulls, hulls.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](const FeatureHull& hull) { return place(hull)[longest]; });
        return half;
    }

    /// Parts the two sides of a thin wall, which no cut through space does until the pieces are as small as it is thin.
    std::size_t part_sides(std::span<FeatureHull> hulls, const Bound& bound) const {
        if (bound.spread > 1.9F && bound.half_height < 0.4F * bound.radius) {
            const auto in_front = [&](const FeatureHull& hull) { return dot(hull.axis, Vec3{bound.axis}) > 0; };
            const auto front =
                static_cast<std::size_t>(std::partition(hulls.begin(), hulls.end(), in_front) - hulls.begin());
            if (4 * front > hulls.size() && 4 * front < 3 * hulls.size())
                return front;
        }
        return halve(hulls);
    }

    Bound build(std::span<FeatureHull> hulls) {
        Bound bound = fit_bound(all_, hulls, tree.origin);
        if (hulls.size() == 1)
            return bound;
        bound.id = {FeatureId::node, static_cast<std::uint32_t>(tree.nodes.size())};
        tree.nodes.emplace_back();
        SphereNode node;
        if (hulls.size() <= 4) {
            for (FeatureHull& hull : hulls)
                node.add(build({&hull, 1}));
        } else {
            const std::size_t middle = part_sides(hulls, bound);
            for (const auto half : {hulls.first(middle), hulls.subspan(middle)}) {
                const std::size_t cut = half.size() <= 2 ? 1 : half.size() <= 4 ? half.size() : halve(half);
                node.add(build(half.first(cut)));
                if (cut < half.size())
                    node.add(build(half.subspan(cut)));
            }
        }
        tree.nodes[bound.id.index] = node;
        return bound;
    }

    FeatureHulls all_;
};

} // namespace

void SphereNode::add(const Bound& bound) {
    for (int k = 0; k < 3; ++k) {
        centre[static_cast<std::size_t>(k)][count] = bound.centre[k];
        axis[static_cast<std::size_t>(k)][count] = bound.axis[k];
    }
    radius[count] = bound.radius;
    half_height[count] = bound.half_height;
    spread[count] = bound.spread;
    ids[count++] = bound.id;
}

Bound fit_bound(const FeatureHulls& all, std::span<const FeatureHull> hulls, const Vec3& origin) {
    Aabb normals;
    for (const FeatureHull& hull : hulls)
        normals.include(hull.axis);
    Vec3 axis = unit_or_zero(normals.centre());
    double spread = axis == Vec3{0} ? 2 : spread_about(hulls, axis);
    if (spread > 1.8) {
        axis = main_axis(hulls);
        spread = 2;
    }

    const Vec3 across = perpendicular(axis);
    const Mat3 frame{across, cross(axis, across), axis};
    Aabb box;
    for (const FeatureHull& hull : hulls)
        for (const Vec3& point : all.points_of(hull))
            box.include(Aabb{(point - origin) * frame - hull.pad, (point - origin) * frame + hull.pad});
    const Vec3 centre = frame * box.centre();
    double radius = 0;
    for (const FeatureHull& hull : hulls) {
        double square = 0;
        for (const Vec3& point : all.points_of(hull))
            square = std::max(square, length_squared(point - origin - centre));
        radius = std::max(radius, std::sqrt(square) + hull.pad);
    }
    return {centre,
            axis,
            static_cast<float>(radius),
            static_cast<float>(0.5 * box.size().z),
            static_cast<float>(spread),
            hulls.front().id};
}

SphereTree build_sphere_tree(FeatureHulls hulls) {
    return std::move(TreeBuilder(std::move(hulls)).tree);
}

} // namespace carom::solids
