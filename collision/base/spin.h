#pragma once

#include <chrono>
#include <thread>

namespace carom {

/// A wait longer than this is better spent by other threads, such as those of a software renderer.
inline constexpr std::chrono::microseconds longest_spin{100};

/// Waits without giving up the core. Returns false after `longest_spin`.
template <class Done>
bool spin_until(const Done& done) {
    if (done())
        return true;
    const auto start = std::chrono::steady_clock::now();
    for (unsigned spins = 1; !done(); ++spins) {
#ifdef __SSE__
        __builtin_ia32_pause();
#endif
        if (spins % 64 == 0 && std::chrono::steady_clock::now() - start > longest_spin)
            return false;
    }
    return true;
}

/// For what another thread is at work on, however long that takes.
template <class Done>
void wait_until(const Done& done) {
    if (!spin_until(done))
        while (!done())
            std::this_thread::yield();
}

} // namespace carom
