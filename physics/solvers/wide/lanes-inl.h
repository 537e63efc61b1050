// The wide solver's data as vectors. Highway includes this once for each instruction set, so the guard toggles.
#if defined(CAROM_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_LANES_INL_H
#undef CAROM_LANES_INL_H
#else
#define CAROM_LANES_INL_H
#endif

#include "physics/solvers/wide/batches.h"

#include "collision/base/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace carom::physics::HWY_NAMESPACE {
using namespace simd::HWY_NAMESPACE;

static_assert(batch_lanes == most_lanes);

HWY_INLINE V load(const Lanes& lanes, int at) {
    return hn::Load(Tag{}, lanes.at.data() + at);
}
HWY_INLINE V3 load(const Lanes3& lanes, int at) {
    return {load(lanes.x, at), load(lanes.y, at), load(lanes.z, at)};
}
HWY_INLINE void store(Lanes& lanes, int at, V v) {
    hn::Store(v, Tag{}, lanes.at.data() + at);
}
HWY_INLINE void store(Lanes3& lanes, int at, const V3& v) {
    store(lanes.x, at, v.x);
    store(lanes.y, at, v.y);
    store(lanes.z, at, v.z);
}

HWY_INLINE V3 choose(hn::Mask<Tag> mask, const V3& yes, const V3& no) {
    return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}

using Field = Vec3f WideBody::*;

#if HWY_TARGET == HWY_SCALAR

HWY_INLINE V3 gather(const WideBody* bodies, Field field, const std::uint32_t* index) {
    const Vec3f& v = bodies[*index].*field;
    return {all(v.x), all(v.y), all(v.z)};
}
HWY_INLINE V gather_fourth(const WideBody* bodies, const std::uint32_t* index) {
    return all(bodies[*index].fourth);
}
HWY_INLINE void scatter(const V3& v, WideBody* bodies, Field field, const std::uint32_t* index, V fourth) {
    bodies[*index].*field = {hn::GetLane(v.x), hn::GetLane(v.y), hn::GetLane(v.z)};
    (field == &WideBody::linear ? bodies[*index].fourth : bodies[*index].unused) = hn::GetLane(fourth);
}

#else

// A body's vector is read as four floats, and each four bodies are transposed within their 128 bits.
using Quad = hn::FixedTag<float, 4>;

HWY_INLINE V low_pairs(V p, V q) {
    const hn::Repartition<std::uint64_t, Tag> wide;
    return hn::BitCast(Tag{}, hn::InterleaveLower(wide, hn::BitCast(wide, p), hn::BitCast(wide, q)));
}
HWY_INLINE V high_pairs(V p, V q) {
    const hn::Repartition<std::uint64_t, Tag> wide;
    return hn::BitCast(Tag{}, hn::InterleaveUpper(wide, hn::BitCast(wide, p), hn::BitCast(wide, q)));
}

HWY_INLINE V load_row(const WideBody* bodies, Field field, const std::uint32_t* index) {
    const auto low = hn::Load(Quad{}, &(bodies[index[0]].*field).x);
#if HWY_TARGET == HWY_AVX2
    return hn::Combine(Tag{}, hn::Load(Quad{}, &(bodies[index[4]].*field).x), low);
#else
    return low;
#endif
}
HWY_INLINE void store_row(V row, WideBody* bodies, Field field, const std::uint32_t* index) {
#if HWY_TARGET == HWY_AVX2
    hn::Store(hn::LowerHalf(Quad{}, row), Quad{}, &(bodies[index[0]].*field).x);
    hn::Store(hn::UpperHalf(Quad{}, row), Quad{}, &(bodies[index[4]].*field).x);
#else
    hn::Store(row, Quad{}, &(bodies[index[0]].*field).x);
#endif
}

HWY_INLINE V3 gather(const WideBody* bodies, Field field, const std::uint32_t* index) {
    const Tag d;
    const V r0 = load_row(bodies, field, index), r1 = load_row(bodies, field, index + 1);
    const V r2 = load_row(bodies, field, index + 2), r3 = load_row(bodies, field, index + 3);
    const V xy01 = hn::InterleaveLower(d, r0, r1), xy23 = hn::InterleaveLower(d, r2, r3);
    return {low_pairs(xy01, xy23), high_pairs(xy01, xy23),
            low_pairs(hn::InterleaveUpper(d, r0, r1), hn::InterleaveUpper(d, r2, r3))};
}
HWY_INLINE V gather_fourth(const WideBody* bodies, const std::uint32_t* index) {
    const Tag d;
    const Field field = &WideBody::linear;
    return high_pairs(hn::InterleaveUpper(d, load_row(bodies, field, index), load_row(bodies, field, index + 1)),
                      hn::InterleaveUpper(d, load_row(bodies, field, index + 2), load_row(bodies, field, index + 3)));
}
HWY_INLINE void scatter(const V3& v, WideBody* bodies, Field field, const std::uint32_t* index, V fourth) {
    const Tag d;
    const V xy01 = hn::InterleaveLower(d, v.x, v.y), xy23 = hn::InterleaveUpper(d, v.x, v.y);
    const V z01 = hn::InterleaveLower(d, v.z, fourth), z23 = hn::InterleaveUpper(d, v.z, fourth);
    store_row(low_pairs(xy01, z01), bodies, field, index);
    store_row(high_pairs(xy01, z01), bodies, field, index + 1);
    store_row(low_pairs(xy23, z23), bodies, field, index + 2);
    store_row(high_pairs(xy23, z23), bodies, field, index + 3);
}

#endif

HWY_INLINE void scatter(const V3& v, WideBody* bodies, Field field, const std::uint32_t* index) {
    scatter(v, bodies, field, index, all(0));
}

} // namespace carom::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
