#include "app/report/part_colours.h"

#include <algorithm>
#include <map>

namespace carom::inline report {

std::vector<Rgba> part_colours(std::span<const Part> parts) {
    const auto grey_of = [](const Part& part) {
        const Vec3 c = part.colour.value_or(Vec3{1, 0, 0});
        return std::max({c.r, c.g, c.b}) - std::min({c.r, c.g, c.b}) < 0.2 ? c.r + 3 * c.g + 9 * c.b : -1;
    };
    std::map<double, std::size_t> uses;
    for (const Part& part : parts)
        ++uses[grey_of(part)];
    std::vector<Rgba> colours;
    for (const Part& part : parts) {
        const bool usual = grey_of(part) >= 0 && uses[grey_of(part)] > std::max<std::size_t>(2, parts.size() / 2);
        colours.push_back(part.colour && !usual ? rgb(*part.colour) : palette_colour(colours.size()));
    }
    return colours;
}

} // namespace carom::inline report
