// Numbers and their triples in SIMD lanes. Highway includes this once for each instruction set, so the guard toggles.
#if defined(CAROM_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_VECTORS_INL_H
#undef CAROM_VECTORS_INL_H
#else
#define CAROM_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace carom::simd::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int most_lanes = 8;
using Tag = hn::CappedTag<float, most_lanes>;
using V = hn::Vec<Tag>;
inline constexpr int width = static_cast<int>(hn::MaxLanes(Tag{}));

template <class T>
struct Triple {
    T x, y, z;
};
using V3 = Triple<V>;

HWY_INLINE V all(float value) {
    return hn::Set(Tag{}, value);
}
HWY_INLINE V positive(V v) {
    return hn::Max(v, all(0));
}
template <class T>
HWY_INLINE Triple<T> operator+(const Triple<T>& p, const Triple<T>& q) {
    return {p.x + q.x, p.y + q.y, p.z + q.z};
}
template <class T>
HWY_INLINE Triple<T> operator-(const Triple<T>& p, const Triple<T>& q) {
    return {p.x - q.x, p.y - q.y, p.z - q.z};
}
template <class T>
HWY_INLINE Triple<T> operator*(const Triple<T>& p, T scale) {
    return {p.x * scale, p.y * scale, p.z * scale};
}
template <class T>
HWY_INLINE T dot(const Triple<T>& p, const Triple<T>& q) {
    return p.x * q.x + p.y * q.y + p.z * q.z;
}
template <class T>
HWY_INLINE Triple<T> cross(const Triple<T>& p, const Triple<T>& q) {
    return {p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x};
}
template <class T>
HWY_INLINE Triple<T> magnitudes(const Triple<T>& v) {
    return {hn::Abs(v.x), hn::Abs(v.y), hn::Abs(v.z)};
}
template <class T>
HWY_INLINE T greatest(const Triple<T>& v) {
    return hn::Max(v.x, hn::Max(v.y, v.z));
}
template <class Mask, class T>
HWY_INLINE Triple<T> choose(Mask mask, const Triple<T>& yes, const Triple<T>& no) {
    return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}

/// A matrix, by its rows.
template <class T>
struct Matrix {
    Triple<T> x, y, z;

    /// That of a unit quaternion.
    HWY_INLINE static Matrix rotation(const Triple<T>& v, T w) {
        const Triple<T> twice = v + v, by_w = twice * w;
        const T xx = twice.x * v.x, yy = twice.y * v.y, zz = twice.z * v.z, one = hn::Set(hn::DFromV<T>(), 1);
        const T xy = twice.x * v.y, xz = twice.x * v.z, yz = twice.y * v.z;
        return {{one - (yy + zz), xy - by_w.z, xz + by_w.y},
                {xy + by_w.z, one - (xx + zz), yz - by_w.x},
                {xz - by_w.y, yz + by_w.x, one - (xx + yy)}};
    }
    HWY_INLINE Triple<T> operator*(const Triple<T>& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
    HWY_INLINE Matrix transposed() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}; }
};
using Rows = Matrix<V>;

struct V4 {
    V3 xyz;
    V w;
};

/// Four floats that begin so many bytes into a record may belong to several of its members.
template <class Record>
HWY_INLINE auto* floats_at(Record& record, std::size_t offset) {
    using Float = std::conditional_t<std::is_const_v<Record>, const float, float>;
    return reinterpret_cast<Float*>(&record) + offset / sizeof(float);
}

// gather_quads() reads four floats for each lane, from where place(lane) points, and scatter_quads() writes them.
#if HWY_TARGET == HWY_SCALAR

template <class Place>
HWY_INLINE V4 gather_quads(const Place& place) {
    const float* from = place(0);
    return {{all(from[0]), all(from[1]), all(from[2])}, all(from[3])};
}

template <class Place>
HWY_INLINE void scatter_quads(const V4& v, const Place& place) {
    float* to = place(0);
    for (const V value : {v.xyz.x, v.xyz.y, v.xyz.z, v.w})
        *to++ = hn::GetLane(value);
}

#else

/// Within each 128 bits.
HWY_INLINE V4 transposed(V r0, V r1, V r2, V r3) {
    const Tag d;
    const hn::Repartition<std::uint64_t, Tag> wide;
    const auto low01 = hn::BitCast(wide, hn::InterleaveLower(d, r0, r1)),
               low23 = hn::BitCast(wide, hn::InterleaveLower(d, r2, r3)),
               high01 = hn::BitCast(wide, hn::InterleaveUpper(d, r0, r1)),
               high23 = hn::BitCast(wide, hn::InterleaveUpper(d, r2, r3));
    return {{hn::BitCast(d, hn::InterleaveLower(wide, low01, low23)),
             hn::BitCast(d, hn::InterleaveUpper(wide, low01, low23)),
             hn::BitCast(d, hn::InterleaveLower(wide, high01, high23))},
            hn::BitCast(d, hn::InterleaveUpper(wide, high01, high23))};
}

using Quad = hn::FixedTag<float, 4>;

template <class Place>
HWY_INLINE V load_row(const Place& place, int row) {
#if HWY_TARGET == HWY_AVX2
    return hn::Combine(Tag{}, hn::LoadU(Quad{}, place(row + 4)), hn::LoadU(Quad{}, place(row)));
#else
    return hn::LoadU(Quad{}, place(row));
#endif
}

template <class Place>
HWY_INLINE void store_row(V v, const Place& place, int row) {
#if HWY_TARGET == HWY_AVX2
    hn::StoreU(hn::LowerHalf(Quad{}, v), Quad{}, place(row));
    hn::StoreU(hn::UpperHalf(Quad{}, v), Quad{}, place(row + 4));
#else
    hn::StoreU(v, Quad{}, place(row));
#endif
}

template <class Place>
HWY_INLINE V4 gather_quads(const Place& place) {
    return transposed(load_row(place, 0), load_row(place, 1), load_row(place, 2), load_row(place, 3));
}

template <class Place>
HWY_INLINE void scatter_quads(const V4& v, const Place& place) {
    const V4 rows = transposed(v.xyz.x, v.xyz.y, v.xyz.z, v.w);
    store_row(rows.xyz.x, place, 0);
    store_row(rows.xyz.y, place, 1);
    store_row(rows.xyz.z, place, 2);
    store_row(rows.w, place, 3);
}

#endif

} // namespace carom::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
