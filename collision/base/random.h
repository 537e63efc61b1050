#pragma once

#include <carom/math.h>

#include <cstdint>

namespace carom {

/// Seeded random numbers (SplitMix64) that, unlike the standard distributions, are the same on every platform.
struct Random {
    std::uint64_t state = 1;

    std::uint64_t bits() {
        std::uint64_t z = state += 0x9e3779b97f4a7c15U;
        z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9U;
        z = (z ^ (z >> 27U)) * 0x94d049bb133111ebU;
        return z ^ (z >> 31U);
    }
    /// In [low, high).
    double uniform(double low = 0, double high = 1) {
        return low + (high - low) * 0x1p-53 * static_cast<double>(bits() >> 11U);
    }
    /// In [0, count).
    int below(int count) { return static_cast<int>(bits() % static_cast<std::uint64_t>(count)); }
    /// A point of the cube [-half, half]^3.
    Vec3 in_cube(double half) { return Vec3{uniform(-half, half), uniform(-half, half), uniform(-half, half)}; }
    Vec3 direction() {
        const double z = uniform(-1, 1), turn = uniform(0, 2 * pi), flat = std::sqrt(1 - z * z);
        return {flat * std::cos(turn), flat * std::sin(turn), z};
    }
    Quat orientation() {
        const Vec3 axis = direction();
        return from_rotation_vector(axis * uniform(0, pi));
    }
};

} // namespace carom
