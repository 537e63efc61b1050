#pragma once

#include <cstddef>

namespace carom {

/// Starts `value` on its way to the cache. It changes nothing but the time that a later access waits.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T& value) {
    constexpr std::size_t cache_line = 64, size = sizeof(T), alignment = alignof(T);
    constexpr bool may_straddle_lines = size > alignment;
    const auto* bytes = reinterpret_cast<const char*>(&value);
    for (std::size_t offset = 0; offset < size; offset += cache_line)
        __builtin_prefetch(bytes + offset);
    if constexpr (may_straddle_lines)
        __builtin_prefetch(bytes + size - 1);
    // Without this, GCC takes a function that only prefetches to have no effect, and drops the calls to it.
    asm volatile("");
}

} // namespace carom
