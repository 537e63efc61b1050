// Compiled once for each instruction set, all of which give the same bits.

#include "collision/shapes/box_lanes.h"

#include "collision/base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/shapes/box_lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "collision/shapes/box_gaps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace carom::boxes::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using simd::HWY_NAMESPACE::BoxGaps;

using Tag = hn::CappedTag<double, lanes>;
using V = hn::Vec<Tag>;
using Mask = hn::Mask<Tag>;
using V3 = simd::HWY_NAMESPACE::Triple<V>;
using Rows = simd::HWY_NAMESPACE::Matrix<V>;
constexpr int width = static_cast<int>(hn::MaxLanes(Tag{}));

HWY_INLINE V all(double value) {
    return hn::Set(Tag{}, value);
}
HWY_INLINE V load(const Numbers& from, int at) {
    return hn::Load(Tag{}, &from[at]);
}
HWY_INLINE V3 load(const Vectors& from, int at) {
    return {load(from.x, at), load(from.y, at), load(from.z, at)};
}
HWY_INLINE Rows load(const std::array<Vectors, 3>& from, int at) {
    return {load(from[0], at), load(from[1], at), load(from[2], at)};
}
HWY_INLINE void store(Numbers& to, int at, V v) {
    hn::Store(v, Tag{}, &to[at]);
}
HWY_INLINE void store(Vectors& to, int at, const V3& v) {
    store(to.x, at, v.x);
    store(to.y, at, v.y);
    store(to.z, at, v.z);
}
HWY_INLINE void store(std::array<Vectors, 3>& to, int at, const Rows& rows) {
    store(to[0], at, rows.x);
    store(to[1], at, rows.y);
    store(to[2], at, rows.z);
}

/// The first among the greatest of the values that it is shown.
struct Best {
    V value, index;

    HWY_INLINE Best against(const Best& later) const {
        return {hn::Max(later.value, value), hn::IfThenElse(later.value > value, later.index, index)};
    }
    HWY_INLINE static Best of(const V3& values, double first) {
        return Best{values.x, all(first)}.against({values.y, all(first + 1)}).against({values.z, all(first + 2)});
    }
    /// Among equals, y is the face that boxes usually lie on.
    HWY_INLINE static Best face(const V3& values) {
        return Best{values.y, all(1)}.against({values.x, all(0)}).against({values.z, all(2)});
    }
    HWY_INLINE void store_in(BestAxis& axis, int at) const {
        store(axis.separation, at, value);
        store(axis.index, at, index);
    }
};

/// Separations are compared by their signed squares, so that only the best needs a root.
HWY_INLINE V3 signed_squares(const V3& gaps, const V3& next, const V3& last) {
    const auto square = [](V gap, V p, V q) HWY_ATTR {
        const V sine_squared = p * p + q * q;
        return hn::IfThenElse(sine_squared < all(1e-10), all(-infinity), gap * hn::Abs(gap) / sine_squared);
    };
    return {square(gaps.x, next.x, last.x), square(gaps.y, next.y, last.y), square(gaps.z, next.z, last.z)};
}

void axes_of(Pairs& pairs, int count) {
    for (int at = 0; at < count; at += width) {
        const Rows a = Rows::rotation(load(pairs.a.turn, at), load(pairs.a.rest, at)).transposed(),
                   b = Rows::rotation(load(pairs.b.turn, at), load(pairs.b.rest, at)).transposed();
        store(pairs.axes_a, at, a);
        store(pairs.axes_b, at, b);
        const BoxGaps<V> gaps({b * a.x, b * a.y, b * a.z}, a * load(pairs.offset, at), load(pairs.a.half, at),
                              load(pairs.b.half, at));
        const auto least = [](const V3& v) HWY_ATTR { return hn::Min(v.x, hn::Min(v.y, v.z)); };
        store(pairs.size, at, hn::Min(least(gaps.half_a), least(gaps.half_b)));
        Best::face(gaps.past_faces_a()).store_in(pairs.face_a, at);
        Best::face(gaps.past_faces_b()).store_in(pairs.face_b, at);
        const Rows across = gaps.across_edges(), &cosines = gaps.cosines;
        Best edges = Best::of(signed_squares(across.x, cosines.y, cosines.z), 0)
                         .against(Best::of(signed_squares(across.y, cosines.z, cosines.x), 3))
                         .against(Best::of(signed_squares(across.z, cosines.x, cosines.y), 6));
        edges.value = hn::CopySign(hn::Sqrt(hn::Abs(edges.value)), edges.value);
        edges.store_in(pairs.edges, at);
    }
}

/// A box whose axes are taken in turn so that a chosen one comes last.
struct Facing {
    Rows axes;
    V3 half;

    HWY_INLINE Facing(const Rows& own, const V3& edges, V last) {
        const Mask first = last == all(0), second = last == all(1);
        const auto pick = [&](const V3& p, const V3& q, const V3& r)
                              HWY_ATTR { return choose(first, p, choose(second, q, r)); };
        axes = {pick(own.y, own.z, own.x), pick(own.z, own.x, own.y), pick(own.x, own.y, own.z)};
        half = pick({edges.y, edges.z, edges.x}, {edges.z, edges.x, edges.y}, edges);
    }
};

/// Clips the face `middle` +- `p` +- `q` to where x and y are within their limits.
class Clipper {
public:
    HWY_INLINE Clipper(V limit_x, V limit_y, FaceOverlap& out, int at)
        : limit_x_(limit_x), limit_y_(limit_y), next_(out.points.data()), at_(at) {}

    HWY_INLINE void clip(const V3& middle, const V3& p, const V3& q) {
        const V3 per_p = inverse(p), per_q = inverse(q), none{all(0), all(0), all(0)};
        add_edge(middle + p, none - q, none - per_q);
        add_edge(middle - q, none - p, none - per_p);
        add_edge(middle - p, q, per_q);
        add_edge(middle + q, p, per_p);
        const V per_area = all(1) / (p.x * q.y - p.y * q.x);
        const auto add_corner = [&](V x, V y) HWY_ATTR {
            const V s = ((x - middle.x) * q.y - (y - middle.y) * q.x) * per_area,
                    t = ((y - middle.y) * p.x - (x - middle.x) * p.y) * per_area;
            add({x, y, middle.z + s * p.z + t * q.z}, hn::Max(hn::Abs(s), hn::Abs(t)) < all(1));
        };
        add_corner(limit_x_, limit_y_);
        add_corner(limit_x_, hn::Neg(limit_y_));
        add_corner(hn::Neg(limit_x_), hn::Neg(limit_y_));
        add_corner(hn::Neg(limit_x_), limit_y_);
    }

private:
    /// Of x and y, and finite.
    HWY_INLINE static V3 inverse(const V3& v) {
        const auto of = [](V x) HWY_ATTR { return all(1) / hn::CopySign(hn::Max(hn::Abs(x), all(1e-150)), x); };
        return {of(v.x), of(v.y), all(0)};
    }

    HWY_INLINE void add(const V3& point, Mask wanted) {
        store(*next_++, at_, {point.x, point.y, hn::IfThenElse(wanted, point.z, hn::NaN(Tag{}))});
    }

    /// Clips `centre` +- `half`, by Liang and Barsky's method. An end that is not cut off is the next edge's start.
    HWY_INLINE void add_edge(const V3& centre, const V3& half, const V3& per_half) {
        const V middle_x = hn::Neg(centre.x * per_half.x), reach_x = limit_x_ * hn::Abs(per_half.x),
                middle_y = hn::Neg(centre.y * per_half.y), reach_y = limit_y_ * hn::Abs(per_half.y);
        const V leaves = hn::Min(middle_x + reach_x, middle_y + reach_y), to = hn::Min(leaves, all(1));
        const V from = hn::Max(hn::Max(middle_x - reach_x, middle_y - reach_y), all(-1));
        add(centre + half * from, from <= to);
        add(centre + half * to, hn::And(from < to, leaves < all(1 + 1e-12)));
    }

    V limit_x_, limit_y_;
    Vectors* next_;
    int at_;
};

void overlap_of(Pairs& pairs, int count) {
    for (int at = 0; at < count; at += width) {
        const Mask of_b =
            load(pairs.face_b.separation, at) > load(pairs.face_a.separation, at) + all(doubt) * load(pairs.size, at);
        const auto either = [&](const Rows& yes, const Rows& no) HWY_ATTR {
            return Rows{choose(of_b, yes.x, no.x), choose(of_b, yes.y, no.y), choose(of_b, yes.z, no.z)};
        };
        const Rows a = load(pairs.axes_a, at), b = load(pairs.axes_b, at);
        const V3 half_a = load(pairs.a.half, at), half_b = load(pairs.b.half, at), offset = load(pairs.offset, at);
        const V sign = hn::IfThenElse(of_b, all(-1), all(1));

        Facing reference(either(b, a), choose(of_b, half_b, half_a),
                         hn::IfThenElse(of_b, load(pairs.face_b.index, at), load(pairs.face_a.index, at)));
        Rows& basis = reference.axes;
        basis.z = basis.z * (hn::CopySign(all(1), dot(offset, basis.z)) * sign);
        const V3 to_face = basis.z * reference.half.z;
        FaceOverlap& out = pairs.overlap;
        store(out.sign, at, sign);
        store(out.axes, at, basis);
        store(out.origin, at, choose(of_b, offset + to_face, to_face));

        const Rows other = either(a, b), seen{basis * other.x, basis * other.y, basis * other.z};
        const Facing incident(seen, choose(of_b, half_a, half_b),
                              Best::of(magnitudes(V3{seen.x.z, seen.y.z, seen.z.z}), 0).index);
        // A hair of slack keeps the corners of faces that line up exactly from being cut into slivers.
        const V slack = all(1e-9) * hn::Min(reference.half.x, reference.half.y);
        store(out.slack, at, slack);
        Clipper(reference.half.x + slack, reference.half.y + slack, out, at)
            .clip(basis * (offset * sign - to_face) -
                      incident.axes.z * hn::CopySign(incident.half.z, incident.axes.z.z),
                  incident.axes.x * incident.half.x, incident.axes.y * incident.half.y);
    }
}

} // namespace carom::boxes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::boxes {

HWY_EXPORT(axes_of);
HWY_EXPORT(overlap_of);

void find_axes(Pairs& pairs, int count) {
    HWY_DYNAMIC_DISPATCH(axes_of)(pairs, count);
}

void find_overlap(Pairs& pairs, int count) {
    HWY_DYNAMIC_DISPATCH(overlap_of)(pairs, count);
}

} // namespace carom::boxes
#endif
