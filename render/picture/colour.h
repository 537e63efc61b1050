#pragma once

#include <carom/math.h>

#include <cstdint>

namespace carom::inline render {

/// An sRGB colour. With an opacity `a` under 255, what lies behind shows through.
struct Rgba {
    std::uint8_t r = 200, g = 200, b = 200, a = 255;

    bool operator==(const Rgba&) const = default;
};

/// From a number such as 0xff8800, and an opacity from 0 to 1.
constexpr Rgba rgb(std::uint32_t hex, double opacity = 1) {
    return {static_cast<std::uint8_t>(hex >> 16U), static_cast<std::uint8_t>(hex >> 8U), static_cast<std::uint8_t>(hex),
            static_cast<std::uint8_t>(255 * opacity)};
}

/// From sRGB channels and an opacity, each from 0 to 1.
Rgba rgb(const Vec3& channels, double opacity = 1);

Rgba with_opacity(Rgba colour, double opacity);

/// The colour a share `t` of the way from `from` to `to`.
Rgba mix(Rgba from, Rgba to, double t);

/// Colours that go well together, for bodies and parts that have none of their own. Any index will do.
Rgba palette_colour(std::size_t index);

/// A scale for quantities, from dark blue at 0 to yellow at 1, that also reads without colour vision.
Rgba scale_colour(double value);

} // namespace carom::inline render
