#pragma once

#include "physics/state/world_state.h"

#include <span>

// Forces by the inverse square, between masses or between charges.
namespace carom::physics {

/// Two sources attract by the field's constant times their weights. Nearer than their two cores, which lie well within
/// the bodies, the force falls to zero as it does inside a ball.
struct Source {
    Vec3 position;
    double weight, core;
    double mobility; ///< The size of the constant times the weight, over the mass; zero for obstacles and in a heap.
    Index body;
};

struct Field {
    ForceKind kind;
    double constant;
    std::vector<Source> sources;
};

/// Gravitation and charge, with the bodies as they will be `lead` seconds on if they keep their velocities.
std::array<Field, 2> mutual_fields(const WorldState& state, double lead);

inline double inverse_cube(const Vec3& offset, double core) {
    const double square = std::max(length_squared(offset), core * core);
    return 1 / (square * std::sqrt(square));
}

/// Two sources that would make each other swing quickly.
struct StrongPair {
    IndexPair sources;
    double rate_squared; ///< 1/s^2.
};

/// For a constant of one.
struct FieldSum {
    std::vector<Vec3> forces; ///< They add up to zero.
    double energy = 0;
    std::vector<StrongPair> strong; ///< A pair may be there twice.
};

/// Up to this many sources are summed pair by pair, in doubles.
inline constexpr std::size_t most_summed_exactly = 512;

/// Also lists the pairs that swing at over `rate` radians a second.
FieldSum sum_field(std::span<const Source> sources, double rate);

/// J, of all pairs but those of two static bodies.
double mutual_energy(const WorldState& state);

} // namespace carom::physics
