#pragma once

// What formulas can read of bodies, joints and the world.

#include <carom/world.h>

#include <string_view>

namespace carom::inline scenes {

/// What follows the dot in `ball.position` or `rope.force`. A number is given as the x of a vector.
template <class Read>
struct Quantity {
    std::string_view name;
    std::string_view unit;
    bool is_vector = false;
    Read* read = nullptr;
};

/// A world as it stands. Its forces are dear to find, so they are found once, and only if they are asked for.
class Instant {
public:
    explicit Instant(const World& of) : world{of} {}

    const Readings& readings() const { return readings_ ? *readings_ : readings_.emplace(world.readings()); }

    bool has_readings() const { return readings_.has_value(); }

    const World& world;

private:
    mutable std::optional<Readings> readings_;
};

/// What a joint does to its first body.
Load load_of(const Readings& readings, JointId joint);

/// These follow from a body's own state, so a force can use them in the middle of a step.
using StateQuantity = Quantity<Vec3(const BodyState&, const MassProperties&)>;
using BodyQuantity = Quantity<Vec3(const Instant&, BodyId)>;
using JointQuantity = Quantity<Vec3(const Instant&, JointId)>;
using WorldQuantity = Quantity<Vec3(const Instant&)>;

std::span<const StateQuantity> state_quantities();
std::span<const BodyQuantity> body_quantities();
std::span<const JointQuantity> joint_quantities();
std::span<const WorldQuantity> world_quantities();

/// The parts of the energy, and the entries of the accounts, by the names that formulas and reports give them.
std::span<const std::pair<std::string_view, double Energy::*>> energy_parts();
std::span<const std::pair<std::string_view, double Accounts::*>> account_entries();

double kinetic_energy(const MassProperties& mass, const BodyState& state);

} // namespace carom::inline scenes
