#pragma once

#include <carom/views.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace carom::inline scenes {

std::span<const std::string_view> words_for(EventKind);

struct ConsoleLine {
    enum class Kind : std::uint8_t { output, input, error };
    Kind kind = Kind::output;
    std::string text;
};

} // namespace carom::inline scenes
