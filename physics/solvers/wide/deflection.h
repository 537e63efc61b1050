#pragma once

#include "physics/state/bodies.h"

namespace carom::physics {

/// What the impacts within an interval do to a body, put as a different start: it moves as if it had begun with these
/// added to its speeds and to its pose. From its last impact on, that is its true path.
struct Deflection {
    Vec3 velocity{0}, spin{0};
    Vec3 shift{0}, turn{0};

    void add(const Vec3& more_velocity, const Vec3& more_spin, double time) {
        velocity += more_velocity;
        spin += more_spin;
        shift -= more_velocity * time;
        turn -= more_spin * time;
    }
    /// m, of the point at the end of `arm`.
    Vec3 shift_at(const Vec3& arm) const { return shift + cross(turn, arm); }
};

} // namespace carom::physics
