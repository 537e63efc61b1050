#include "render/picture/edge_smoothing.h"

#include <array>
#include <bit>
#include <cstring>

namespace carom {
namespace {

constexpr int group = 4; ///< Pixels that are handled at once.
using Pixels [[gnu::vector_size(16)]] = std::uint32_t;
using Bytes [[gnu::vector_size(16)]] = std::uint8_t;
using Integers [[gnu::vector_size(16)]] = std::int32_t;
using Floats [[gnu::vector_size(16)]] = float;

/// The share of the second difference along an edge that is added, and the levels of contrast below which less is.
constexpr float strength = 0.3F, faint = 15;

Pixels load(const std::uint32_t* first) {
    Pixels pixels;
    std::memcpy(&pixels, first, sizeof pixels);
    return pixels;
}

struct Neighbourhood {
    Pixels here, west, east, south, north;

    /// Whether every channel is within a level of the mean of its neighbours each way, as in most of a picture.
    bool even() const {
        const auto excess = [&](Pixels a, Pixels b) {
            const Bytes mean = std::bit_cast<Bytes>((a & b) + (((a ^ b) >> 1) & 0x7f7f7f7f));
            const auto own = std::bit_cast<Bytes>(here);
            return ((mean > own ? mean : own) - (mean < own ? mean : own)) & 0xfe;
        };
        const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(excess(west, east) | excess(south, north));
        return (halves[0] | halves[1]) == 0;
    }

    Pixels smoothed() const {
        const auto channel = [](Pixels pixels, unsigned k) {
            return __builtin_convertvector(std::bit_cast<Integers>((pixels >> 8 * k) & 0xff), Floats);
        };
        const auto contrast = [&](Pixels a, Pixels b) {
            Floats sum{};
            for (unsigned k = 0; k < 3; ++k) {
                const Floats step = channel(a, k) - channel(b, k);
                sum += step > -step ? step : -step;
            }
            return sum;
        };
        const Floats level = contrast(south, north), upright = contrast(west, east);
        const Floats scale = strength / (level + upright + faint);
        Pixels result = here & 0xff000000;
        for (unsigned k = 0; k < 3; ++k) {
            const Floats own = channel(here, k);
            const Floats change = level * (channel(west, k) + channel(east, k) - 2 * own) +
                                  upright * (channel(south, k) + channel(north, k) - 2 * own);
            result |= std::bit_cast<Pixels>(__builtin_convertvector(own + scale * change + 0.5F, Integers)) << 8 * k;
        }
        return result;
    }
};

/// Writes `count` pixels that start at `first`, in rows of `stride`. Those round them must exist.
void smooth_row(const std::uint32_t* first, std::ptrdiff_t stride, int count, std::uint32_t* out) {
    for (int x = 0; x < count; x += group) {
        const int at = std::min(x, count - group);
        const std::uint32_t* here = first + at;
        const Neighbourhood pixels{load(here), load(here - 1), load(here + 1), load(here - stride),
                                   load(here + stride)};
        const Pixels result = pixels.even() ? pixels.here : pixels.smoothed();
        std::memcpy(out + at, &result, sizeof result);
    }
}

} // namespace

PixelBlock smooth_edges(const PixelBlock& source, const PixelRect& part) {
    PixelBlock result(part);
    const PixelRect inner = part.within(source.area.grown(-1));
    for (int y = part.y; y < part.top(); ++y) {
        std::copy_n(&source.pixels[source.index(part.x, y)], part.width, &result.pixels[result.index(part.x, y)]);
        if (y >= inner.y && y < inner.top() && inner.width >= group)
            smooth_row(&source.pixels[source.index(inner.x, y)], source.area.width, inner.width,
                       &result.pixels[result.index(inner.x, y)]);
    }
    return result;
}

} // namespace carom
