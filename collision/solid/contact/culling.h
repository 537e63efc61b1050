#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

/// Which children of a node are worth visiting.
struct Verdict {
    unsigned chosen = 0; ///< A bit for each.
    Lanes gaps{};        ///< Lower bounds on the distances.
};

namespace lanes {

inline Lanes greater(Lanes a, Lanes b) {
    return a > b ? a : b;
}

inline Lanes lesser(Lanes a, Lanes b) {
    return a < b ? a : b;
}

inline Lanes magnitude(Lanes a) {
    return __builtin_bit_cast(Lanes, __builtin_bit_cast(LaneBits, a) & 0x7FFFFFFF);
}

/// Of the part above zero.
inline Lanes root(Lanes a) {
    a = greater(a, Lanes{});
#ifdef __SSE__
    return __builtin_ia32_sqrtps(a);
#else
    return Lanes{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
#endif
}

inline unsigned bits(LaneBits mask) {
#ifdef __SSE__
    return static_cast<unsigned>(__builtin_ia32_movmskps(__builtin_bit_cast(Lanes, mask)));
#else
    return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

inline Lanes dot(const LaneVector& a, const glm::vec3& b) {
    return a[0] * b.x + a[1] * b.y + a[2] * b.z;
}

inline Lanes dot(const LaneVector& a, const LaneVector& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline LaneVector minus(const LaneVector& a, const glm::vec3& b) {
    return {a[0] - b.x, a[1] - b.y, a[2] - b.z};
}

/// Along the axes of each child of a node.
inline LaneVector along_axes(const SphereNode& node, const glm::vec3& v) {
    return {dot(node.axes[0], v), dot(node.axes[1], v), dot(node.axes[2], v)};
}

inline LaneVector along_axes(const SphereNode& node, const LaneVector& v) {
    return {dot(node.axes[0], v), dot(node.axes[1], v), dot(node.axes[2], v)};
}

inline LaneVector magnitude(const LaneVector& v) {
    return {magnitude(v[0]), magnitude(v[1]), magnitude(v[2])};
}

/// Of the parts above zero.
inline Lanes length_squared(Lanes x, Lanes y, Lanes z) {
    const LaneVector above{greater(x, Lanes{}), greater(y, Lanes{}), greater(z, Lanes{})};
    return dot(above, above);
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

    Bound operator()(const Bound& bound) const {
        Bound carried = bound;
        carried.centre = shift + scale * (rotation * bound.centre);
        carried.axes[0] = rotation * bound.axes[0];
        carried.axes[1] = rotation * bound.axes[1];
        carried.axes[2] = cross(carried.axes[0], carried.axes[1]);
        carried.half *= scale;
        carried.radius *= scale;
        return carried;
    }
    glm::vec3 back(const glm::vec3& point) const { return (point - shift) * rotation / scale; }
};

/// A query in single precision, in the units of one tree.
struct Range {
    float margin, depth, lean;
    float rounding; ///< Covers the error of positions in the tree.
};

/// A bound and the children of a node, as each sees the other along its own axes.
struct BoxPairs {
    std::array<LaneVector, 3> cosines; ///< Each of the bound's axes, along the children's.
    std::array<LaneVector, 3> sizes;   ///< Their magnitudes.
    LaneVector offset;                 ///< From the bound's centre to the children's.
    /// Where the other's centre is, and how far the two extend together.
    LaneVector from_bound, reach_of_bound, from_node, reach_of_node;

    [[gnu::always_inline]] BoxPairs(const Bound& a, const SphereNode& node, float rounding) {
        using namespace lanes;
        offset = minus(node.centre, a.centre);
#pragma GCC unroll 3
        for (std::size_t i = 0; i < 3; ++i) {
            const auto axis = static_cast<int>(i);
            cosines[i] = along_axes(node, a.axes[axis]);
            sizes[i] = magnitude(cosines[i]);
            from_bound[i] = dot(offset, a.axes[axis]);
            reach_of_bound[i] = dot(sizes[i], node.half) + (a.half[axis] + rounding);
        }
#pragma GCC unroll 3
        for (std::size_t j = 0; j < 3; ++j) {
            from_node[j] = -dot(offset, node.axes[j]);
            reach_of_node[j] = dot(column(sizes, j), a.half) + node.half[j] + rounding;
        }
    }

    static LaneVector column(const std::array<LaneVector, 3>& rows, std::size_t j) {
        return {rows[0][j], rows[1][j], rows[2][j]};
    }
    static Lanes gap_squared(const LaneVector& from, const LaneVector& reach) {
        using namespace lanes;
        return length_squared(magnitude(from[0]) - reach[0], magnitude(from[1]) - reach[1],
                              magnitude(from[2]) - reach[2]);
    }
    Lanes gaps_squared() const {
        return lanes::greater(gap_squared(from_bound, reach_of_bound), gap_squared(from_node, reach_of_node));
    }
};

/// The children that may have faces which cross those of a bound, once the faces of the one or the other are moved
/// inwards by the range's depth.
[[gnu::always_inline]] inline Verdict cull_crossings(const Bound& a, const SphereNode& node, const Range& range,
                                                     bool node_is_inset) {
    using namespace lanes;
    const BoxPairs boxes(a, node, range.rounding);
    LaneBits chosen = (node.forms & (FeatureHull::flat_face | FeatureHull::sheet)) != 0;
    const auto meet = [&](Lanes from, Lanes reach, auto shift, auto spread) {
        chosen &= magnitude(from + range.depth * shift) <= reach + range.depth * spread;
    };
#pragma GCC unroll 3
    for (std::size_t k = 0; k < 3; ++k) {
        const auto axis = static_cast<int>(k);
        if (node_is_inset) {
            meet(boxes.from_node[k], boxes.reach_of_node[k], node.normal[k], node.spread[k]);
            meet(boxes.from_bound[k], boxes.reach_of_bound[k], -dot(boxes.cosines[k], node.normal),
                 dot(boxes.sizes[k], node.spread));
        } else {
            meet(boxes.from_bound[k], boxes.reach_of_bound[k], a.normal[axis], a.spread[axis]);
            meet(boxes.from_node[k], boxes.reach_of_node[k], -dot(BoxPairs::column(boxes.cosines, k), a.normal),
                 dot(BoxPairs::column(boxes.sizes, k), a.spread));
        }
    }
    return {bits(chosen)};
}

/// The forms that can make a contact with any of these.
inline int partners_of(std::uint32_t forms) {
    constexpr int curved = FeatureHull::sheet | FeatureHull::other_wire;
    return (forms & curved) != 0 ? ~0 : curved | static_cast<int>(forms & FeatureHull::straight_crease);
}

/// A contact needs two points within range of each other, with opposite normals that lie along the line between them.
[[gnu::always_inline]] inline Verdict cull(const Bound& a, const SphereNode& node, const Range& range) {
    using namespace lanes;
    constexpr float past_edge = 0.3F; // A face goes on past a concave edge by this share of the depth, at least.
    const BoxPairs boxes(a, node, range.rounding);
    const Lanes square = boxes.gaps_squared();
    const float far = range.margin > range.depth ? range.margin : range.depth;
    LaneBits chosen = (square <= far * far) & ((node.forms & partners_of(a.forms)) != 0);
    if (bits(chosen) == 0)
        return {};

    const Lanes distance = root(dot(boxes.offset, boxes.offset)), radii = a.radius + range.rounding + node.radius;
    const Lanes above = lesser(distance + radii, range.margin + Lanes{}),
                below = lesser(distance + radii, range.depth + Lanes{});
    const auto looks_at = [&](Lanes from, Lanes reach, auto normal, auto spread) {
        const auto least = normal - spread, most = normal + spread;
        return (from - reach <= greater(above * (most + range.lean), below * (past_edge - least))) &
               (from + reach >= lesser(above * (least - range.lean), below * (-past_edge - most)));
    };
#pragma GCC unroll 3
    for (std::size_t k = 0; k < 3; ++k) {
        const auto axis = static_cast<int>(k);
        chosen &= looks_at(boxes.from_bound[k], boxes.reach_of_bound[k], a.normal[axis], a.spread[axis]) &
                  looks_at(boxes.from_node[k], boxes.reach_of_node[k], node.normal[k], node.spread[k]);
        chosen &= magnitude(dot(boxes.cosines[k], node.normal) + a.normal[axis]) <=
                  dot(boxes.sizes[k], node.spread) + (a.spread[axis] + range.lean);
        chosen &= magnitude(dot(BoxPairs::column(boxes.cosines, k), a.normal) + node.normal[k]) <=
                  dot(BoxPairs::column(boxes.sizes, k), a.spread) + node.spread[k] + range.lean;
    }
    const Lanes apart = 0.999999F * distance - radii;
    return {bits(chosen), square > 0 ? greater(0.999999F * root(square), apart) : apart};
}

/// The children with a normal within `lean` of a direction.
inline unsigned facing(const SphereNode& node, const LaneVector& direction, float lean) {
    using namespace lanes;
    return bits((magnitude(direction[0] - node.normal[0]) <= node.spread[0] + lean) &
                (magnitude(direction[1] - node.normal[1]) <= node.spread[1] + lean) &
                (magnitude(direction[2] - node.normal[2]) <= node.spread[2] + lean) & (node.forms != 0));
}

/// The same for a point, which faces every way.
inline Verdict cull(const glm::vec3& point, const SphereNode& node, const Range& range) {
    using namespace lanes;
    const LaneVector offset = minus(node.centre, point), back = along_axes(node, offset);
    const Lanes distance = root(dot(offset, offset)), rounding = range.rounding + 1e-6F * distance;
    const LaneVector reach{node.half[0] + rounding, node.half[1] + rounding, node.half[2] + rounding};
    const Lanes gaps = greater(distance - node.radius - rounding, root(BoxPairs::gap_squared(back, reach)));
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
