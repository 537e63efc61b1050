#pragma once

#include "physics/state/bodies.h"

namespace carom::physics {

/// How far one body has been followed from one orientation. A search that looks at ever later times need not start
/// afresh for each, and gets the same results as if it did.
struct Tumbled {
    Vec3 momentum{0};
    double substep = 0, substeps = 0; ///< s, and how many of them.
    Quat frame{1, 0, 0, 0};           ///< The principal one, but for the turn about the momentum.
    Vec3 local{0};                    ///< The momentum in it.
};

/// The orientation that a dynamic body reaches in `duration` with no torque, keeping its world angular momentum.
Quat tumble(const Traits& body, const Quat& orientation, const Vec3& momentum, double duration,
            Tumbled* so_far = nullptr);

/// Moves a body of any motion for `duration` with no force and no torque.
void coast(const Traits& body, Kinetics& k, double duration);

} // namespace carom::physics
