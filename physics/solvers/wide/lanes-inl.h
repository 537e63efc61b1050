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

using Field = Vec3f WideBody::*;

HWY_INLINE std::size_t offset_of(Field field) {
    return field == &WideBody::linear ? offsetof(WideBody, linear) : offsetof(WideBody, angular);
}

HWY_INLINE V3 gather(const WideBody* bodies, Field field, const std::uint32_t* index) {
    return gather_quads([&](int lane) { return floats_at(bodies[index[lane]], offset_of(field)); }).xyz;
}
HWY_INLINE V gather_fourth(const WideBody* bodies, const std::uint32_t* index) {
    return gather_quads([&](int lane) { return floats_at(bodies[index[lane]], 0); }).w;
}
HWY_INLINE void scatter(const V3& v, WideBody* bodies, Field field, const std::uint32_t* index, V fourth) {
    scatter_quads({v, fourth}, [&](int lane) { return floats_at(bodies[index[lane]], offset_of(field)); });
}
HWY_INLINE void scatter(const V3& v, WideBody* bodies, Field field, const std::uint32_t* index) {
    scatter(v, bodies, field, index, all(0));
}

} // namespace carom::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
