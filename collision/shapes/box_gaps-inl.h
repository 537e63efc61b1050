// Highway includes this once for each instruction set, so the guard toggles.
#if defined(CAROM_BOX_GAPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CAROM_BOX_GAPS_INL_H
#undef CAROM_BOX_GAPS_INL_H
#else
#define CAROM_BOX_GAPS_INL_H
#endif

#include "collision/base/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace carom::simd::HWY_NAMESPACE {

/// The separating-axis test of two boxes, in the first one's frame.
template <class T>
struct BoxGaps {
    Matrix<T> cosines, sizes; ///< From the second's axes to the first's, and their magnitudes.
    Triple<T> offset, half_a, half_b;

    HWY_INLINE BoxGaps(const Matrix<T>& turn, const Triple<T>& to, const Triple<T>& first, const Triple<T>& second)
        : cosines(turn), sizes{magnitudes(turn.x), magnitudes(turn.y), magnitudes(turn.z)}, offset(to), half_a(first),
          half_b(second) {}

    HWY_INLINE Triple<T> past_faces_a() const { return magnitudes(offset) - half_a - sizes * half_b; }
    HWY_INLINE Triple<T> past_faces_b() const {
        return magnitudes(cosines.transposed() * offset) - half_b - sizes.transposed() * half_a;
    }
    /// Across each edge of the first, by rows, and each of the second, times the sines between them.
    HWY_INLINE Matrix<T> across_edges() const {
        return {across(sizes.x, cosines.y, cosines.z, offset.y, offset.z, half_a.y, half_a.z),
                across(sizes.y, cosines.z, cosines.x, offset.z, offset.x, half_a.z, half_a.x),
                across(sizes.z, cosines.x, cosines.y, offset.x, offset.y, half_a.x, half_a.y)};
    }

private:
    HWY_INLINE Triple<T> across(const Triple<T>& own, const Triple<T>& next, const Triple<T>& last, T to_next,
                                T to_last, T half_next, T half_last) const {
        const Triple<T> width_b{half_b.y * own.z + half_b.z * own.y, half_b.z * own.x + half_b.x * own.z,
                                half_b.x * own.y + half_b.y * own.x};
        return magnitudes(next * to_last - last * to_next) -
               (magnitudes(last) * half_next + magnitudes(next) * half_last + width_b);
    }
};

} // namespace carom::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
