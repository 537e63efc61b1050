#pragma once

#include <carom/math.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace carom::inline scenes {

/// `none`: the two are not closing, one is still, or they do not move in one plane.
enum class EncounterKind : std::uint8_t { none, head_on, crossing, overtaking };

std::span<const std::string_view> words_for(EncounterKind);

/// What will happen if two bodies carry on as they are. Distances are between surfaces, and times are from now.
struct Encounter {
    std::string a, b;
    double distance = 0;               ///< m, now.
    double closest_time = 0;           ///< s; zero if they are parting.
    double closest_distance = 0;       ///< m; zero if they meet.
    std::optional<double> impact_time; ///< s; absent if they miss.
    Vec3 closest_a{0}, closest_b{0};   ///< The bodies' positions at `closest_time`.
    EncounterKind kind = EncounterKind::none;
    bool alarm = false; ///< They come within the watch's distance.
};

} // namespace carom::inline scenes
