#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace carom::inline scripting {

struct PatternMatch {
    struct Capture {
        std::size_t begin = 0, end = 0;
        bool position_only = false; ///< From "()".
        bool closed = false;
    };
    std::size_t begin = 0, end = 0;
    std::vector<Capture> captures;
};

/// The first match of a Lua pattern at or after `from`, or with `anchored` at `from` alone. Lua's own matcher cannot
/// be interrupted, and a short pattern can keep it busy for years; this one reports its steps to `charge`, which may
/// throw. Throws Error for a malformed pattern.
std::optional<PatternMatch> search_pattern(std::string_view text, std::string_view pattern, std::size_t from,
                                           bool anchored, const std::function<void(std::size_t)>& charge);

} // namespace carom::inline scripting
