// Floats and their triples in SIMD lanes. Highway includes this once for each instruction set, so the guard toggles.
#if defined(CAROM_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_VECTORS_INL_H
#undef CAROM_VECTORS_INL_H
#else
#define CAROM_VECTORS_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int most_lanes = 8;
using Tag = hn::CappedTag<float, most_lanes>;
using V = hn::Vec<Tag>;
inline constexpr int width = static_cast<int>(hn::MaxLanes(Tag{}));

struct V3 {
    V x, y, z;
};

HWY_INLINE V all(float value) {
    return hn::Set(Tag{}, value);
}
HWY_INLINE V positive(V v) {
    return hn::Max(v, all(0));
}
HWY_INLINE V3 operator+(const V3& p, const V3& q) {
    return {p.x + q.x, p.y + q.y, p.z + q.z};
}
HWY_INLINE V3 operator-(const V3& p, const V3& q) {
    return {p.x - q.x, p.y - q.y, p.z - q.z};
}
HWY_INLINE V3 operator*(const V3& p, V scale) {
    return {p.x * scale, p.y * scale, p.z * scale};
}
HWY_INLINE V dot(const V3& p, const V3& q) {
    return p.x * q.x + p.y * q.y + p.z * q.z;
}
HWY_INLINE V3 cross(const V3& p, const V3& q) {
    return {p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x};
}

} // namespace carom::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
