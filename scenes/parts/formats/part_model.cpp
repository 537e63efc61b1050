#include "scenes/parts/formats/part_model.h"

#include "scenes/io/text.h"
#include "scenes/parts/limits.h"

#include <carom/error.h>
#include <fmt/core.h>

namespace carom {

void PartInput::fail(std::string_view cause) const {
    throw Error{fmt::format("{}: {}", name, cause)};
}

void PartInput::check_limit(std::size_t count, std::size_t limit, std::string_view noun) const {
    if (count > limit)
        fail(fmt::format("more than the limit of {}", counted(limit, noun, noun)));
}

bool is_usable_point(const Vec3& point) {
    return std::abs(point.x) <= part_limits::coordinate && std::abs(point.y) <= part_limits::coordinate &&
           std::abs(point.z) <= part_limits::coordinate;
}

Vec3 encode_srgb(const Vec3& linear) {
    Vec3 colour = clamp(linear, 0.0, 1.0);
    for (int i = 0; i < 3; ++i)
        colour[i] = colour[i] <= 0.0031308 ? 12.92 * colour[i] : 1.055 * std::pow(colour[i], 1 / 2.4) - 0.055;
    return colour;
}

} // namespace carom
