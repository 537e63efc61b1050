#include "collision/solid/sphere_tree.h"

#include "collision/mesh/signed_surface.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace carom::solids {
namespace {

/// Axes and cuts are chosen from this many features at most.
constexpr std::size_t most_samples = 24;

template <class Visit>
void for_samples(std::span<const FeatureHull> hulls, const Visit& visit) {
    const std::size_t count = std::min(hulls.size(), most_samples);
    for (std::size_t k = 0; k < count; ++k)
        visit(hulls[(2 * k + 1) * hulls.size() / (2 * count)]);
}

/// What a box costs a search. Its edges count a little, as whatever comes near a line meets it.
double exposure(const Aabb& box) {
    const Vec3 size = box.size();
    return half_area(box) + 0.01 * length_squared(size);
}

/// With `last` as the last axis, and the first as near to `first` as may be.
Mat3 axes_from(const Vec3& last, const Vec3& first) {
    const Vec3 aside = first - dot(first, last) * last;
    const Vec3 across = length_squared(aside) > 1e-8 * length_squared(first) ? normalize(aside) : perpendicular(last);
    return {across, cross(last, across), last};
}

/// Tries the way that the features face, the way that the longest runs, and the way that they lie together.
Mat3 choose_axes(const FeatureHulls& all, std::span<const FeatureHull> hulls) {
    thread_local std::vector<Vec3> points;
    points.clear();
    Vec3 facing{0}, grain{0};
    for_samples(hulls, [&](const FeatureHull& hull) {
        facing += dot(hull.axis, facing) < -0.5 * length(facing) ? -hull.axis : hull.axis;
        const std::span<const Vec3> own = all.points_of(hull);
        for (std::size_t k = 0; k < own.size(); ++k)
            if (const Vec3 edge = own[k] - own[k == 0 ? own.size() - 1 : k - 1];
                length_squared(edge) > length_squared(grain))
                grain = edge;
        points.insert(points.end(), own.begin(), own.end());
    });
    facing = normalize(facing);
    if (hulls.size() == 1)
        return axes_from(facing, grain);

    const auto farthest = [&](const Vec3& from, const Vec3& ignored) {
        return *std::ranges::max_element(points, {}, [&](const Vec3& point) {
            return length_squared(point - from - dot(point - from, ignored) * ignored);
        });
    };
    const Vec3 end = farthest(points[0], Vec3{0}), span = unit_or_zero(farthest(end, Vec3{0}) - end);
    Mat3 best{1};
    double least = infinity;
    const auto consider = [&](const Mat3& axes, double weight) {
        Aabb box;
        for (const Vec3& point : points)
            box.include(point * axes);
        if (weight * exposure(box) < least) {
            least = weight * exposure(box);
            best = axes;
        }
    };
    // The normals' box is tightest about their own direction.
    consider(axes_from(facing, grain), 1);
    consider(axes_from(facing, span), 1);
    if (grain = unit_or_zero(grain); grain != Vec3{0}) {
        const Vec3 edge = farthest(end, grain);
        consider(axes_from(grain, farthest(edge, grain) - edge), 1.1);
    }
    consider(Mat3{1}, 1.1);
    return best;
}

Aabb box_of(const FeatureHulls& all, const FeatureHull& hull, const Mat3& axes, const Vec3& origin) {
    Aabb box;
    for (const Vec3& point : all.points_of(hull))
        box.include((point - origin) * axes);
    return box.grown(hull.pad);
}

/// Along some axes, of all a feature's normals.
Aabb normals_of(const FeatureHulls& all, const FeatureHull& hull, const Mat3& axes) {
    if (hull.bulge == infinity)
        return {Vec3{-1}, Vec3{1}};
    Aabb box;
    for (const Vec3& normal : all.normals_of(hull))
        box.include(normal * axes);
    return {glm::max(glm::min(box.min, hull.bulge * box.min) - hull.slack, -1.0),
            glm::min(glm::max(box.max, hull.bulge * box.max) + hull.slack, 1.0)};
}

class TreeBuilder {
public:
    explicit TreeBuilder(FeatureHulls all) : all_(std::move(all)) {
        Aabb box;
        for (const Vec3& point : all_.points)
            box.include(point);
        tree.origin = box.centre();
        tree.nodes.emplace_back();
        const Bound root = build(all_.hulls);
        tree.nodes.front().add(root);
        tree.root_count = 1;
    }

    SphereTree tree;

private:
    /// What features may be parted by: where they lie along each axis, how they face along it, and their length.
    static constexpr int keys = 7;

    static double key_of(const FeatureHull& hull, const Mat3& axes, int key) {
        return key < 3 ? dot(hull.middle, axes[key]) : key < 6 ? dot(hull.axis, axes[key - 3]) : hull.length;
    }

    struct Sample {
        const FeatureHull* hull;
        Aabb box;
        Vec3 normal;
    };
    struct Cut {
        int key = 0;
        double level = 0, cost = infinity;
    };

    /// Places are cut in the middle of the features, and anything else in the middle of its range.
    static Cut cut_by(std::span<const Sample> samples, const Mat3& axes, int key) {
        std::array<double, most_samples> values{}, ordered{};
        for (std::size_t k = 0; k < samples.size(); ++k)
            values[k] = ordered[k] = key_of(*samples[k].hull, axes, key);
        const auto range = std::span{ordered}.first(samples.size());
        const auto [least, most] = std::ranges::minmax(range);
        if (key >= 3 && most - least < (key < 6 ? 0.5 : 0.7 * most))
            return {};
        const auto median = range.begin() + static_cast<std::ptrdiff_t>(range.size() / 2);
        std::ranges::nth_element(range, median);
        Cut cut{key, key < 3 ? *median : 0.5 * (least + most), 0};
        std::array<Aabb, 2> boxes, normals;
        std::array<double, 2> counts{};
        for (std::size_t k = 0; k < samples.size(); ++k) {
            const std::size_t side = values[k] < cut.level ? 0 : 1;
            boxes[side].include(samples[k].box);
            normals[side].include(samples[k].normal);
            ++counts[side];
        }
        if (counts[0] == 0 || counts[1] == 0)
            return {};
        for (std::size_t side = 0; side < 2; ++side)
            cut.cost += counts[side] * exposure(boxes[side]) * (1 + 0.6 * length(normals[side].size()));
        return cut;
    }

    /// Reorders the features into two groups, and returns the size of the first.
    std::size_t halve(std::span<FeatureHull> hulls, const Mat3& axes) {
        samples_.clear();
        for_samples(hulls, [&](const FeatureHull& hull) {
            samples_.push_back({&hull, box_of(all_, hull, axes, tree.origin), hull.axis * axes});
        });
        Cut best;
        for (int key = 0; key < keys; ++key)
            if (const Cut cut = cut_by(samples_, axes, key); cut.cost < best.cost)
                best = cut;
        const auto key = [&](const FeatureHull& hull) { return key_of(hull, axes, best.key); };
        if (best.key >= 3) {
            const auto below = [&](const FeatureHull& hull) { return key(hull) < best.level; };
            return static_cast<std::size_t>(std::partition(hulls.begin(), hulls.end(), below) - hulls.begin());
        }
        // Whole nodes of four leave fewer lanes idle.
        const std::size_t half = hulls.size() > 4 && hulls.size() <= 32 ? (hulls.size() + 4) / 8 * 4 : hulls.size() / 2;
        std::ranges::nth_element(hulls, hulls.begin() + static_cast<std::ptrdiff_t>(half), {}, key);
        return half;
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
        } else if (!std::has_single_bit(bound.forms) && (bound.forms & FeatureHull::sheet) == 0) {
            // A mesh's faces, creases and tips each get a tree, as most pairs of those cannot touch.
            std::ranges::stable_sort(hulls, {}, &FeatureHull::form);
            for (auto first = hulls.begin(); first != hulls.end();) {
                const auto last = std::ranges::upper_bound(hulls, first->form, {}, &FeatureHull::form);
                node.add(build({std::exchange(first, last), last}));
            }
        } else {
            const Mat3 axes{bound.axes};
            const std::size_t middle = halve(hulls, axes);
            for (const auto half : {hulls.first(middle), hulls.subspan(middle)}) {
                const std::size_t cut = half.size() <= 2 ? 1 : half.size() <= 4 ? half.size() : halve(half, axes);
                node.add(build(half.first(cut)));
                if (cut < half.size())
                    node.add(build(half.subspan(cut)));
            }
        }
        tree.nodes[bound.id.index] = node;
        return bound;
    }

    FeatureHulls all_;
    std::vector<Sample> samples_;
};

} // namespace

void SphereNode::add(const Bound& bound) {
    const auto set = [&](LaneVector& lanes, const glm::vec3& value) {
        for (int k = 0; k < 3; ++k)
            lanes[static_cast<std::size_t>(k)][count] = value[k];
    };
    set(centre, bound.centre);
    for (int k = 0; k < 3; ++k)
        set(axes[static_cast<std::size_t>(k)], bound.axes[k]);
    set(half, bound.half);
    set(normal, bound.normal);
    set(spread, bound.spread);
    radius[count] = bound.radius;
    bend[count] = bound.bend;
    // Slender bounds that lie side by side are all as long.
    const glm::vec3& h = bound.half;
    girth[count] =
        bound.id.kind == FeatureId::node ? h.x * h.y + h.y * h.z + h.z * h.x + 0.05F * bound.radius * bound.radius : -1;
    forms[count] = static_cast<int>(bound.forms);
    ids[count++] = bound.id;
}

Bound fit_bound(const FeatureHulls& all, std::span<const FeatureHull> hulls, const Vec3& origin) {
    const Mat3 axes = choose_axes(all, hulls);
    Aabb box, normals;
    std::uint32_t forms = 0;
    double bend = infinity;
    for (const FeatureHull& hull : hulls) {
        box.include(box_of(all, hull, axes, origin));
        normals.include(normals_of(all, hull, axes));
        forms |= hull.form;
        bend = std::min(bend, hull.bend);
    }
    const Vec3 centre = axes * box.centre();
    double radius = 0;
    for (const FeatureHull& hull : hulls) {
        double square = 0;
        for (const Vec3& point : all.points_of(hull))
            square = std::max(square, length_squared(point - origin - centre));
        radius = std::max(radius, std::sqrt(square) + hull.pad);
    }
    constexpr double rounding = 1e-5; // Of a normal, in single precision and in the exact tests.
    return {centre,
            axes,
            0.5 * box.size(),
            normals.centre(),
            0.5 * normals.size() + rounding,
            static_cast<float>(radius),
            static_cast<float>(bend),
            forms,
            hulls.front().id};
}

SphereTree build_sphere_tree(FeatureHulls hulls) {
    return std::move(TreeBuilder(std::move(hulls)).tree);
}

} // namespace carom::solids
