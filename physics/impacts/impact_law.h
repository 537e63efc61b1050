#pragma once

#include "physics/state/bodies.h"

#include <carom/shape_table.h>

namespace carom {

/// Changes two bodies' velocities by an impact at the given points, and returns the normal impulse.
///
/// The normal impulse is (1 + e) times the one that stops the approach. Friction opposes the slip, with mu times that
/// impulse or with what stops the slip, whichever is less. The kinetic energy never rises.
double apply_impact(const Traits& a, Kinetics& at_a, const Traits& b, Kinetics& at_b, std::span<const Contact> points,
                    double restitution, double friction);

} // namespace carom
