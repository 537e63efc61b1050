#pragma once

#include "physics/state/bodies.h"

namespace carom::physics {

/// The orientation that a dynamic body reaches in `duration` with no torque, keeping its world angular momentum.
Quat tumble(const Traits& body, const Quat& orientation, const Vec3& momentum, double duration);

/// Moves a body of any motion for `duration` with no force and no torque.
void coast(const Traits& body, Kinetics& k, double duration);

} // namespace carom::physics
