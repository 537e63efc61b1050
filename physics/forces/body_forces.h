#pragma once

#include "physics/motion/step_context.h"

namespace carom::physics {

/// One force on a body.
struct ForceTerm {
    ForceKind kind;
    Vec3 force;
    Vec3 arm{0};                     ///< From the centre of mass.
    Vec3 torque{0};                  ///< Besides the force's own moment.
    std::uint32_t source = no_index; ///< The other body, or the slot of an applied force.
};

/// The moment for which forces are wanted.
struct ForceInstant {
    double time = 0;                      ///< s, in the step.
    std::function<Kinetics(Index)> state; ///< Of the bodies that the forces depend on.
    /// s for which the result will be held steady. Drag then never reverses a motion, nor a magnet changes a speed.
    double hold = 0;
    bool trial = false; ///< The states are made up, so a function that fails on them is not at fault.
};

/// Appends all that acts on a body with the kinetics `k`, but for gravity, Forcing::held, contacts and joints.
void list_forces(StepContext& context, Index body, const Kinetics& k, const ForceInstant& instant,
                 std::vector<ForceTerm>& out);

/// The sum of the same, as far as a flat world lets it act.
Forces sum_forces(StepContext& context, Index body, const Kinetics& k, const ForceInstant& instant);

/// rad/s: how quickly that sum follows the body's pose and speed. It is found by nudging each.
double force_rate(StepContext& context, Index body, const Kinetics& k, ForceInstant instant);

/// rad/s: how quickly the functions of a body's forces change with the time, anywhere in the step. A jump gives about
/// 32 a step.
double driving_rate(StepContext& context, Index body, ForceInstant instant);

/// Whether those could change within the step.
bool forces_vary(const StepContext& context, Index body);

/// J, of a dynamic body's buoyancy and of its charge in the uniform field.
double field_energy(const WorldState& state, Index body);

} // namespace carom::physics
