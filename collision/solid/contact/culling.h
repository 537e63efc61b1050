#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

/// Which children of a node are worth visiting.
struct Verdict {
    unsigned chosen = 0; ///< A bit for each.
    Lanes gaps{};        ///< Lower bounds on the distances.
};

namespace lanes {

/// Along the axes of each child of a node.
template <class Vector>
LaneVector along_axes(const SphereNode& node, const Vector& v) {
    return {dot(node.axes[0], v), dot(node.axes[1], v), dot(node.axes[2], v)};
}

} // namespace lanes

/// Carries bounds from one tree into another.
struct Carrier {
    glm::mat3 rotation;
    glm::vec3 shift;
    float scale;

    Carrier(const Frame& from, const SphereTree& from_tree, const Frame& to, const SphereTree& to_tree)
        : rotation(transpose(to.rotation) * from.rotation),
          shift(to.own_point(from.point(from_tree.origin)) - to_tree.origin),
          scale(static_cast<float>(from.scale / to.scale)) {}

    glm::vec3 forth(const glm::vec3& point) const { return shift + scale * (rotation * point); }
    glm::vec3 back(const glm::vec3& point) const { return (point - shift) * rotation / scale; }
};

/// A query in single precision, in the units of one tree.
struct Range {
    float margin, depth, lean;
    float rounding; ///< Covers the error of positions in the tree.
    float steep;    ///< A separation that bends more than this is far from level.

    /// For a tree whose positions are up to `magnitude` from its origin.
    static Range of(const PlacedModel& body, const Query& query, double magnitude) {
        const double scale = body.frame.scale;
        const auto narrowed = [&](double value) { return static_cast<float>(std::min(value / scale, 1e18)); };
        return {narrowed(query.margin), narrowed(query.depth), static_cast<float>(query.lean),
                narrowed(1e-6 * magnitude), static_cast<float>(2 * level_bend * scale / query.size)};
    }
};

/// The children with a normal within `lean` of a direction.
inline unsigned facing(const SphereNode& node, const LaneVector& direction, float lean) {
    using namespace lanes;
    return bits((magnitude(direction[0] - node.normal[0]) <= node.spread[0] + lean) &
                (magnitude(direction[1] - node.normal[1]) <= node.spread[1] + lean) &
                (magnitude(direction[2] - node.normal[2]) <= node.spread[2] + lean) & (node.forms != 0));
}

/// The children that may hold a contact with a point, which faces every way.
inline Verdict cull(const glm::vec3& point, const SphereNode& node, const Range& range) {
    using namespace lanes;
    const LaneVector offset = minus(node.centre, point), back = along_axes(node, offset);
    const Lanes distance = root(dot(offset, offset)), rounding = range.rounding + 1e-6F * distance;
    const LaneVector reach{node.half[0] + rounding, node.half[1] + rounding, node.half[2] + rounding};
    const Lanes gaps = greater(distance - node.radius - rounding,
                               root(length_squared(magnitude(back[0]) - reach[0], magnitude(back[1]) - reach[1],
                                                   magnitude(back[2]) - reach[2])));
    const Lanes span = lesser(distance + node.radius + rounding, range.margin + Lanes{});
    LaneBits chosen = (gaps <= range.margin) & (node.forms != 0);
#pragma GCC unroll 3
    for (std::size_t k = 0; k < 3; ++k) {
        const Lanes least = node.normal[k] - node.spread[k] - range.lean,
                    most = node.normal[k] + node.spread[k] + range.lean;
        chosen &= (-back[k] - reach[k] <= greater(gaps * most, span * most)) &
                  (reach[k] - back[k] >= lesser(gaps * least, span * least));
    }
    return {bits(chosen), gaps};
}

/// The same for the half space below `height` along `normal`.
inline Verdict cull(const glm::vec3& normal, float height, const SphereNode& node, const Range& range) {
    using namespace lanes;
    const LaneVector down = along_axes(node, -normal);
    const Lanes extent = lesser(node.radius, dot(magnitude(down), node.half));
    const Lanes gaps = dot(node.centre, normal) - height - extent - range.rounding;
    return {bits(gaps <= range.margin) & facing(node, down, range.lean), gaps};
}

/// Calls visit(k) for each bit k of `chosen`, the least gap first.
template <class Visit>
void nearest_first(unsigned chosen, const Lanes& gaps, const Visit& visit) {
    while (chosen != 0) {
        auto best = static_cast<unsigned>(__builtin_ctz(chosen));
        for (unsigned rest = chosen & (chosen - 1); rest != 0; rest &= rest - 1) {
            const auto k = static_cast<unsigned>(__builtin_ctz(rest));
            best = gaps[k] < gaps[best] ? k : best;
        }
        chosen &= ~(1U << best);
        visit(best);
    }
}

} // namespace carom::solids
