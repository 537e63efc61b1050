#include "render/picture/edge_smoothing.h"

#include "collision/base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/picture/edge_smoothing.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace carom::inline render::smoothing::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int group = 4; ///< Pixels that are smoothed or left alone together.
constexpr hn::CappedTag<std::uint32_t, group> words;
constexpr hn::RebindToSigned<decltype(words)> integers;
constexpr hn::RebindToFloat<decltype(words)> floats;
using Pixels = hn::Vec<decltype(words)>;

/// The share of the second difference along an edge that is added, and the levels of contrast below which less is.
constexpr float strength = 0.3F, faint = 15;

/// Whether every channel is within a level of the mean of its neighbours each way, as in most of a picture.
HWY_INLINE bool is_even(const std::uint32_t* first, std::ptrdiff_t pitch) {
    const hn::CappedTag<std::uint8_t, 4 * group> bytes;
    auto excess = Zero(bytes);
    for (std::size_t k = 0; k < 4 * group; k += Lanes(bytes)) {
        const auto load = [&](std::ptrdiff_t offset) HWY_ATTR {
            return LoadU(bytes, reinterpret_cast<const std::uint8_t*>(first + offset) + k);
        };
        const auto off_mean = [&](std::ptrdiff_t step) HWY_ATTR {
            const auto a = load(-step), b = load(step), own = load(0);
            const auto mean = AverageRound(a, b) - And(Xor(a, b), Set(bytes, 1));
            return Max(mean, own) - Min(mean, own);
        };
        excess = Or(excess, Or(off_mean(1), off_mean(pitch)));
    }
    return AllTrue(bytes, And(excess, Set(bytes, 0xfe)) == Zero(bytes));
}

HWY_INLINE Pixels smoothed(const std::uint32_t* first, std::ptrdiff_t pitch) {
    const auto channel = [&](std::ptrdiff_t offset, int k) HWY_ATTR {
        const Pixels shifted = ShiftRightSame(LoadU(words, first + offset), 8 * k);
        return ConvertTo(floats, BitCast(integers, And(shifted, Set(words, 0xff))));
    };
    auto level = Zero(floats), upright = Zero(floats);
    HWY_UNROLL(3)
    for (int k = 0; k < 3; ++k) {
        level += Abs(channel(-pitch, k) - channel(pitch, k));
        upright += Abs(channel(-1, k) - channel(1, k));
    }
    const auto scale = Set(floats, strength) / (level + upright + Set(floats, faint));
    Pixels result = And(LoadU(words, first), Set(words, 0xff000000));
    HWY_UNROLL(3)
    for (int k = 0; k < 3; ++k) {
        const auto own = channel(0, k);
        const auto change = level * (channel(-1, k) + channel(1, k) - (own + own)) +
                            upright * (channel(-pitch, k) + channel(pitch, k) - (own + own));
        const auto value = ConvertTo(integers, own + scale * change + Set(floats, 0.5F));
        result = Or(result, ShiftLeftSame(BitCast(words, value), 8 * k));
    }
    return result;
}

/// Writes `count` pixels that start at `first`, in rows of `pitch`. Those round them must exist.
void smooth_row(const std::uint32_t* first, std::ptrdiff_t pitch, int count, std::uint32_t* out) {
    for (int x = 0; x < count && count >= group; x += group) {
        const int at = std::min(x, count - group);
        const bool even = is_even(first + at, pitch);
        for (std::size_t k = 0; k < group; k += Lanes(words))
            StoreU(even ? LoadU(words, first + at + k) : smoothed(first + at + k, pitch), words, out + at + k);
    }
}

} // namespace carom::inline render::smoothing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::inline render {
namespace smoothing {

HWY_EXPORT(smooth_row);

void smooth_inner_row(const std::uint32_t* first, std::ptrdiff_t pitch, int count, std::uint32_t* out) {
    HWY_DYNAMIC_DISPATCH(smooth_row)(first, pitch, count, out);
}

} // namespace smoothing

PixelBlock smooth_edges(const PixelBlock& source, const PixelRect& part) {
    PixelBlock result(part);
    const PixelRect inner = part.within(source.area.grown(-1));
    for (int y = part.y; y < part.top(); ++y) {
        std::copy_n(&source.pixels[source.index(part.x, y)], part.width, &result.pixels[result.index(part.x, y)]);
        if (y >= inner.y && y < inner.top() && inner.width > 0)
            smoothing::smooth_inner_row(&source.pixels[source.index(inner.x, y)], source.area.width, inner.width,
                                        &result.pixels[result.index(inner.x, y)]);
    }
    return result;
}

} // namespace carom::inline render
#endif
