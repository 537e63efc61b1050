#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace carom {

template <class T, class Visit>
[[gnu::always_inline]] inline void for_each_cache_line(const T& value, const Visit& visit) {
    constexpr std::size_t cache_line = 64, size = sizeof(T), alignment = alignof(T);
    constexpr bool may_straddle_lines = size > alignment && alignment < cache_line;
    const auto* bytes = reinterpret_cast<const char*>(&value);
#pragma GCC unroll 8
    for (std::size_t offset = 0; offset < size; offset += cache_line)
        visit(bytes + offset);
    if constexpr (may_straddle_lines)
        visit(bytes + size - 1);
}

/// Starts `value` on its way to the cache. It changes nothing but the time that a later access waits.
template <class T>
[[gnu::always_inline]] inline void prefetch(const T& value) {
    for_each_cache_line(value, [](const char* line) {
        __builtin_prefetch(line);
        // Without this, GCC takes a function that only prefetches to have no effect, and drops the calls to it.
        asm volatile("");
    });
}

template <class T>
void prefetch_all(const std::vector<T>& values) {
    for (std::size_t k = 0; k < values.size(); k += std::max<std::size_t>(1, 64 / sizeof(T)))
        prefetch(values[k]);
}

/// The same for a value that is about to be written. Other cores that have read it are made to drop their copies now,
/// several at a time; the writes would wait for each in turn.
template <class T>
[[gnu::always_inline]] inline void prefetch_to_write(const T& value) {
    for_each_cache_line(value, [](const char* line) {
#ifdef __x86_64__
        // Every such processor accepts this, but compilers emit it only when told of a particular one.
        asm volatile("prefetchw %0" : : "m"(*line));
#else
        __builtin_prefetch(line, 1);
        asm volatile("");
#endif
    });
}

} // namespace carom
