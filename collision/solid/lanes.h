#pragma once

#include <glm/ext/vector_float3.hpp>

#include <array>
#include <cmath>

namespace carom::solids {

/// Four floats, which the compiler keeps in one vector register. This is the one SIMD outside Highway, whose kernels
/// are chosen at run time and cannot be inlined into a search: with them a solid's test against a ball or a plane took
/// 3 to 8% longer.
using Lanes [[gnu::vector_size(16)]] = float;
using LaneBits [[gnu::vector_size(16)]] = int;
using LaneVector = std::array<Lanes, 3>;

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

inline LaneVector magnitude(const LaneVector& v) {
    return {magnitude(v[0]), magnitude(v[1]), magnitude(v[2])};
}

/// Of the parts above zero.
inline Lanes length_squared(Lanes x, Lanes y, Lanes z) {
    const LaneVector above{greater(x, Lanes{}), greater(y, Lanes{}), greater(z, Lanes{})};
    return dot(above, above);
}

} // namespace lanes

} // namespace carom::solids
