#pragma once

#include <carom/math.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace carom::inline scenes {

/// `exit` is from the valid area, `enter` and `leave` concern a sensor, and `risk` is a watch's alarm going off.
enum class EventKind : std::uint8_t { impact, exit, enter, leave, risk, joint_break };

std::span<const std::string_view> words_for(EventKind);

struct SceneEvent {
    double time = 0; ///< s.
    EventKind kind = EventKind::impact;
    std::string a;
    std::string b; ///< The other body or the sensor. An exit has none.
    // Impacts only:
    Vec3 point{0};
    Vec3 normal{0};     ///< From a to b.
    double speed = 0;   ///< m/s, of approach.
    double impulse = 0; ///< N s.
    std::string joint;  ///< The one that broke, whose bodies are a and b.
};

struct ConsoleLine {
    enum class Kind : std::uint8_t { output, input, error };
    Kind kind = Kind::output;
    std::string text;
};

} // namespace carom::inline scenes
