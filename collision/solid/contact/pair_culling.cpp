#include "collision/solid/contact/pair_culling.h"

#include "collision/base/simd.h"

#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/solid/contact/pair_culling.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "collision/base/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace carom::solids::HWY_NAMESPACE {
using namespace simd::HWY_NAMESPACE;
using simd::HWY_NAMESPACE::all;

// A lane holds a visit's bound and one child of its node, so eight lanes take two visits.
using Mask = hn::Mask<Tag>;
using FormTag = hn::RebindToSigned<Tag>;
using Forms = hn::Vec<FormTag>;

HWY_INLINE V3 all(const glm::vec3& v) {
    return {all(v.x), all(v.y), all(v.z)};
}

HWY_INLINE Mask within(const V3& v, const V3& limits) {
    return hn::And(hn::And(hn::Le(hn::Abs(v.x), limits.x), hn::Le(hn::Abs(v.y), limits.y)),
                   hn::Le(hn::Abs(v.z), limits.z));
}

/// Reads the children of the nodes of one visit or two or, if `of_bound`, their bounds.
template <bool of_bound>
struct Reader {
    HWY_INLINE Reader(const Visit& first, const Visit& second, std::size_t child)
        : low_(start(first, child)), high_(start(second, child)) {}

    template <class D = Tag>
    HWY_INLINE hn::Vec<D> field(std::size_t offset, D d = {}) const {
        using Value = hn::TFromD<D>;
        const auto part = [&](auto tag, const std::byte* from) HWY_ATTR {
            const auto* values = reinterpret_cast<const Value*>(from + offset);
            return of_bound ? hn::Set(tag, *values) : hn::LoadU(tag, values);
        };
#if HWY_MAX_BYTES > 16
        if constexpr (of_bound)
            return hn::ConcatUpperLower(d, part(d, high_), part(d, low_));
        else
            return hn::Combine(d, part(hn::Half<D>(), high_), part(hn::Half<D>(), low_));
#else
        return part(d, low_);
#endif
    }
    HWY_INLINE V3 triple(std::size_t offset) const {
        return {field(offset), field(offset + sizeof(Lanes)), field(offset + 2 * sizeof(Lanes))};
    }

private:
    static const std::byte* start(const Visit& visit, std::size_t child) {
        return reinterpret_cast<const std::byte*>(of_bound ? visit.bound.parent : visit.node) +
               sizeof(float) * (of_bound ? visit.bound.lane : child);
    }

    const std::byte *low_, *high_;
};

/// A Bound in each lane.
struct Bounds {
    V3 centre;
    Rows axes;
    V3 half, normal, spread;
    V radius, bend;
    Forms forms;

    template <class Read>
    HWY_INLINE explicit Bounds(const Read& read)
        : centre(read.triple(offsetof(SphereNode, centre))),
          axes{read.triple(offsetof(SphereNode, axes)), read.triple(offsetof(SphereNode, axes) + sizeof(LaneVector)),
               read.triple(offsetof(SphereNode, axes) + 2 * sizeof(LaneVector))},
          half(read.triple(offsetof(SphereNode, half))), normal(read.triple(offsetof(SphereNode, normal))),
          spread(read.triple(offsetof(SphereNode, spread))), radius(read.field(offsetof(SphereNode, radius))),
          bend(read.field(offsetof(SphereNode, bend))), forms(read.field(offsetof(SphereNode, forms), FormTag())) {}

    HWY_INLINE void carry(const Carrier& carrier) {
        const Rows rotation =
            Rows{all(carrier.rotation[0]), all(carrier.rotation[1]), all(carrier.rotation[2])}.transposed();
        const V scale = all(carrier.scale);
        centre = all(carrier.shift) + (rotation * centre) * scale;
        axes.x = rotation * axes.x;
        axes.y = rotation * axes.y;
        axes.z = cross(axes.x, axes.y);
        half = half * scale;
        radius = scale * radius;
        bend = all(1 / carrier.scale) * bend;
    }
    HWY_INLINE Mask has(std::uint32_t wanted) const {
        return hn::RebindMask(
            Tag(), hn::Gt(hn::And(forms, hn::Set(FormTag(), static_cast<int>(wanted))), hn::Zero(FormTag())));
    }
};

/// What one bound sees of another, along its own axes.
struct View {
    const Bounds &own, &other;
    Rows cosines, sizes; ///< From the other's axes to its own, and their magnitudes.
    V3 from, reach;      ///< Where the other's centre is, and how far the two extend together.

    HWY_INLINE View(const Bounds& viewer, const Bounds& seen, const Rows& turn, const Rows& turn_sizes, V rounding)
        : own(viewer), other(seen), cosines(turn), sizes(turn_sizes), from(own.axes * (other.centre - own.centre)),
          reach(sizes * other.half + own.half + V3{rounding, rounding, rounding}) {}

    HWY_INLINE V gap_squared() const {
        const V3 beyond = magnitudes(from) - reach;
        const V3 gap{positive(beyond.x), positive(beyond.y), positive(beyond.z)};
        return dot(gap, gap);
    }

    /// A box's last axis is mostly the way that its features face. The other's height along it then limits how far
    /// `above` or `below` each other two points of a contact can be.
    HWY_INLINE void limit(V lean, V& above, V& below) const {
        const V upright = own.normal.z - own.spread.z - lean, least = all(1e-3F);
        const V slant = all(1) / hn::Max(upright, least);
        const Mask known = hn::Gt(upright, least);
        above = hn::IfThenElse(known, hn::Min(above, positive(from.z + reach.z) * slant), above);
        below = hn::IfThenElse(known, hn::Min(below, positive(reach.z - from.z) * slant), below);
    }

    /// Whether one of its normals may lead to the other, and be opposite to one of the other's.
    HWY_INLINE Mask faces_other(V lean, V above, V below) const {
        const V past_edge = all(0.3F); // A face goes on past a concave edge by this share of the depth, at least.
        const auto looks_at = [&](V middle, V extent, V normal, V spread) HWY_ATTR {
            const V least = normal - spread, most = normal + spread;
            return hn::And(
                hn::Le(middle - extent, hn::Max(above * (most + lean), below * (past_edge - least))),
                hn::Ge(middle + extent, hn::Min(above * (least - lean), hn::Neg(below * (past_edge + most)))));
        };
        return hn::And(hn::And(looks_at(from.x, reach.x, own.normal.x, own.spread.x),
                               looks_at(from.y, reach.y, own.normal.y, own.spread.y)),
                       hn::And(looks_at(from.z, reach.z, own.normal.z, own.spread.z),
                               within(cosines * other.normal + own.normal,
                                      sizes * other.spread + own.spread + V3{lean, lean, lean})));
    }
};

/// A contact needs two points within range of each other, with opposite normals that lie along the line between them.
HWY_INLINE Mask may_touch(const View& first, const View& second, const Range& range, V& gaps) {
    const Bounds &a = first.own, &b = second.own;
    const V square = hn::Max(first.gap_squared(), second.gap_squared());
    const V distance = hn::Sqrt(dot(first.from, first.from)), radii = a.radius + b.radius + all(range.rounding);
    const V apart = all(0.99999F) * distance - radii;
    gaps = hn::IfThenElse(hn::Gt(square, all(0)), hn::Max(all(0.999999F) * hn::Sqrt(square), apart), apart);

    // Surfaces that curve apart in every direction have no valley for a contact to lean along.
    const V lean =
        hn::IfThenElse(hn::Gt(a.bend + b.bend, all(range.steep)), all(std::min(range.lean, 0.01F)), all(range.lean));
    V above = hn::Min(distance + radii, all(range.margin)), below = hn::Min(distance + radii, all(range.depth));
    first.limit(lean, above, below);
    second.limit(lean, above, below);

    constexpr std::uint32_t curved = FeatureHull::sheet | FeatureHull::other_wire, any = 15;
    const Mask partners = hn::Or(hn::Or(hn::And(a.has(curved), b.has(any)), b.has(curved)),
                                 hn::And(a.has(FeatureHull::straight_crease), b.has(FeatureHull::straight_crease)));
    return hn::And(hn::And(hn::Le(gaps, all(std::max(range.margin, range.depth))), partners),
                   hn::And(first.faces_other(lean, above, below), second.faces_other(lean, above, below)));
}

/// Whether faces may cross once those of the first viewer are moved inwards by `depth`.
HWY_INLINE Mask may_cross(const View& inset, const View& fixed, V depth) {
    constexpr std::uint32_t faces = FeatureHull::flat_face | FeatureHull::sheet;
    const Bounds& moved = inset.own;
    return hn::And(hn::And(moved.has(faces), fixed.own.has(faces)),
                   hn::And(within(inset.from + moved.normal * depth, inset.reach + moved.spread * depth),
                           within(fixed.from - (fixed.cosines * moved.normal) * depth,
                                  fixed.reach + (fixed.sizes * moved.spread) * depth)));
}

template <Sieve::Sought sought>
HWY_FLATTEN void cull_for(const Sieve sieve, std::span<const Visit> visits, Verdict* verdicts) {
    const V rounding = all(sieve.range.rounding);
    for (std::size_t lane = 0; lane < 4 * visits.size(); lane += width) {
        const std::size_t child = lane % 4, low = lane / 4, high = std::min(low + 1, visits.size() - 1);
        Bounds bound(Reader<true>(visits[low], visits[high], child));
        bound.carry(sieve.carrier);
        const Bounds node(Reader<false>(visits[low], visits[high], child));
        const Rows turn{node.axes * bound.axes.x, node.axes * bound.axes.y, node.axes * bound.axes.z};
        const Rows sizes{magnitudes(turn.x), magnitudes(turn.y), magnitudes(turn.z)};
        const View of_bound(bound, node, turn, sizes, rounding),
            of_node(node, bound, turn.transposed(), sizes.transposed(), rounding);

        V gaps = all(0);
        const Mask chosen = sought == Sieve::contacts ? may_touch(of_bound, of_node, sieve.range, gaps)
                            : sought == Sieve::crossings_of_inset_node
                                ? may_cross(of_node, of_bound, all(sieve.range.depth))
                                : may_cross(of_bound, of_node, all(sieve.range.depth));
        std::array<std::uint8_t, 8> bits;
        hn::StoreMaskBits(Tag(), chosen, bits.data());
        std::array<float, width> values;
        hn::StoreU(gaps, Tag(), values.data());
        if constexpr (width > 4) {
            verdicts[high] = {unsigned{bits[0]} >> 4U, Lanes{values[4], values[5], values[6], values[7]}};
            verdicts[low] = {bits[0] & 15U, Lanes{values[0], values[1], values[2], values[3]}};
        } else {
            verdicts[low].chosen = (child == 0 ? 0 : verdicts[low].chosen) | unsigned{bits[0]} << child;
            for (std::size_t k = 0; k < width; ++k)
                verdicts[low].gaps[child + k] = values[k];
        }
    }
}

void cull_visits(const Sieve& sieve, std::span<const Visit> visits, Verdict* verdicts) {
    if (sieve.sought == Sieve::contacts)
        cull_for<Sieve::contacts>(sieve, visits, verdicts);
    else if (sieve.sought == Sieve::crossings_of_inset_node)
        cull_for<Sieve::crossings_of_inset_node>(sieve, visits, verdicts);
    else
        cull_for<Sieve::crossings_of_inset_bound>(sieve, visits, verdicts);
}

} // namespace carom::solids::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::solids {

HWY_EXPORT(cull_visits);

void cull_pairs(const Sieve& sieve, std::span<const Visit> visits, Verdict* verdicts) {
    HWY_DYNAMIC_DISPATCH(cull_visits)(sieve, visits, verdicts);
}

} // namespace carom::solids
#endif
