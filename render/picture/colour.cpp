#include "render/picture/colour.h"

#include <algorithm>
#include <array>

namespace carom::inline render {
namespace {

std::uint8_t to_byte(double share) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0, 1.0)));
}

} // namespace

Rgba rgb(const Vec3& channels, double opacity) {
    return {to_byte(channels.x), to_byte(channels.y), to_byte(channels.z), to_byte(opacity)};
}

Rgba with_opacity(Rgba colour, double opacity) {
    colour.a = to_byte(opacity);
    return colour;
}

Rgba mix(Rgba from, Rgba to, double t) {
    const auto channel = [t](double a, double b) { return to_byte((a + (b - a) * t) / 255); };
    return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b), channel(from.a, to.a)};
}

Rgba palette_colour(std::size_t index) {
    constexpr std::array colours{rgb(0xee6a50), rgb(0x3f8fdd), rgb(0xf5b83d), rgb(0x35b39b), rgb(0x8d72d9),
                                 rgb(0xf28f3b), rgb(0x58bfe0), rgb(0xe2679b), rgb(0x8dbf4f), rgb(0x4f68c4)};
    return colours[index % colours.size()];
}

Rgba scale_colour(double value) {
    constexpr std::array stops{rgb(0x3b2f80), rgb(0x34689f), rgb(0x27a08f), rgb(0x7ccb58), rgb(0xf8e23c)};
    const double place = (value > 0 ? std::min(value, 1.0) : 0) * (stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return mix(stops[below], stops[below + 1], place - static_cast<double>(below));
}

} // namespace carom::inline render
