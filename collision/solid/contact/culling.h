#pragma once

#include "collision/solid/contact/placed_model.h"

namespace carom::solids {

/// Which children of a node are worth visiting, as a bit for each.
struct Verdict {
    unsigned facing = 0;      ///< May hold a contact.
    unsigned overlapping = 0; ///< May cross the other surface.
    Lanes gaps{};             ///< Lower bounds on the distances.
};

namespace lanes {

using Mask [[gnu::vector_size(16)]] = int;

inline Lanes greater(Lanes a, Lanes b) {
    return a > b ? a : b;
}

inline Lanes lesser(Lanes a, Lanes b) {
    return a < b ? a : b;
}

inline Lanes magnitude(Lanes a) {
    return greater(a, -a);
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

inline unsigned bits(Mask mask) {
#ifdef __SSE__
    return static_cast<unsigned>(__builtin_ia32_movmskps(__builtin_bit_cast(Lanes, mask)));
#else
    return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

inline Lanes dot(const std::array<Lanes, 3>& a, const glm::vec3& b) {
    return a[0] * b.x + a[1] * b.y + a[2] * b.z;
}

inline Lanes dot(const std::array<Lanes, 3>& a, const std::array<Lanes, 3>& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline std::array<Lanes, 3> minus(const std::array<Lanes, 3>& a, const glm::vec3& b) {
    return {a[0] - b.x, a[1] - b.y, a[2] - b.z};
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
        return {shift + scale * (rotation * bound.centre),
                rotation * bound.axis,
                scale * bound.radius,
                scale * bound.half_height,
                bound.spread,
                bound.id};
    }
    glm::vec3 back(const glm::vec3& point) const { return (point - shift) * rotation / scale; }
};

/// A query in single precision, in the units of one tree.
struct Range {
    float margin, depth, lean;
    float rounding; ///< Covers the error of positions in the tree.
};

/// A contact needs two points within range of each other, with opposite normals that lie along the line between them.
inline Verdict cull(const Bound& a, const SphereNode& node, const Range& range) {
    using namespace lanes;
    const auto offset = minus(node.centre, a.centre);
    const Lanes square = dot(offset, offset), distance = root(square);
    const Lanes rounding = range.rounding + 1e-6F * distance, radii = a.radius + node.radius + rounding;
    const Lanes cosine = dot(node.axis, a.axis), sine = root(1.000001F - cosine * cosine);

    // Along each one's axis: where the other's centre is, and how far the two extend together.
    const Lanes ahead_of_a = dot(offset, a.axis), ahead_of_b = -dot(offset, node.axis);
    const Lanes extent_a =
        a.half_height + rounding + lesser(node.radius, node.half_height * magnitude(cosine) + node.radius * sine);
    const Lanes extent_b =
        node.half_height + rounding + lesser(a.radius + Lanes{}, a.half_height * magnitude(cosine) + a.radius * sine);
    const Lanes gaps =
        greater(distance - radii, greater(magnitude(ahead_of_a) - extent_a, magnitude(ahead_of_b) - extent_b));

    const float far = range.margin > range.depth ? range.margin : range.depth;
    const Lanes span = lesser(distance + radii, far + Lanes{});
    const auto looks_at = [&](Lanes ahead, Lanes extent, Lanes spread) {
        const Lanes aside = radii + span * spread;
        return (spread > 1.4F) | ((ahead - extent <= range.margin) & (ahead + extent >= -range.depth) &
                                  (square * 0.999998F - ahead * ahead <= aside * aside));
    };
    const Lanes spreads = a.spread + node.spread + range.lean;
    const Mask facing = (gaps <= far) & (1.999998F + 2 * cosine <= spreads * spreads) &
                        looks_at(ahead_of_a, extent_a, a.spread + range.lean + Lanes{}) &
                        looks_at(ahead_of_b, extent_b, node.spread + range.lean);
    const unsigned present = (1U << node.count) - 1;
    return {bits(facing) & present, bits(gaps <= 0) & present, gaps};
}

/// The same for a point, which faces every way.
inline Verdict cull(const glm::vec3& point, const SphereNode& node, const Range& range) {
    using namespace lanes;
    const auto offset = minus(node.centre, point);
    const Lanes square = dot(offset, offset), distance = root(square), ahead = -dot(offset, node.axis);
    const Lanes rounding = range.rounding + 1e-6F * distance, radius = node.radius + rounding;
    const Lanes aside = root(square * 0.999998F - ahead * ahead) - radius;
    const Lanes above = greater(magnitude(ahead) - node.half_height - rounding, Lanes{}), off = greater(aside, Lanes{});
    const Lanes gaps = greater(distance - radius, root(above * above + off * off)), spread = node.spread + range.lean;
    const Mask looks = (spread > 1.4F) | ((ahead + node.half_height + rounding >= 0) &
                                          (aside <= lesser(distance + radius, range.margin + Lanes{}) * spread));
    return {bits((gaps <= range.margin) & looks) & ((1U << node.count) - 1), 0, gaps};
}

/// The same for the half space below `height` along `normal`.
inline Verdict cull(const glm::vec3& normal, float height, const SphereNode& node, const Range& range) {
    using namespace lanes;
    const Lanes cosine = dot(node.axis, normal), spread = node.spread + range.lean;
    const Lanes extent = node.half_height * magnitude(cosine) + node.radius * root(1.000001F - cosine * cosine);
    const Lanes gaps = dot(node.centre, normal) - height - lesser(node.radius, extent) - range.rounding;
    return {bits((gaps <= range.margin) & (1.999998F + 2 * cosine <= spread * spread)) & ((1U << node.count) - 1), 0,
            gaps};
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
