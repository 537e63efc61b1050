#include "physics/motion/trajectory.h"

#include <algorithm>

namespace carom::physics {

Trajectory Trajectory::joining(const Traits& body, const Kinetics& from, const Kinetics& to, double start,
                               double duration) {
    const double rate = 1 / duration;
    const Vec3 change = body.isotropic
                            ? to.spin - from.spin
                            : body.momentum_of(to.spin, to.orientation) - body.momentum_of(from.spin, from.orientation);
    Trajectory trajectory{start,
                          (to.velocity - from.velocity) * rate,
                          (to.centre - from.centre) * rate - 0.5 * (from.velocity + to.velocity),
                          change * rate,
                          Vec3{0},
                          !body.isotropic};
    const Quat foreseen = trajectory.follow(body, from, start + duration).orientation;
    trajectory.spin_drift = to_rotation_vector(to.orientation * conjugate(foreseen)) * rate;
    return trajectory;
}

void Trajectory::turn(const Traits& body, Kinetics& k, double t, Tumbled* so_far) const {
    if (tumbles) {
        const Vec3 halfway = body.momentum_of(k.spin, k.orientation) + 0.5 * t * spin_rate;
        const Quat drifted = from_rotation_vector(t * spin_drift),
                   free = tumble(body, k.orientation, halfway, t, so_far);
        const Vec3 momentum = halfway + 0.5 * t * spin_rate;
        k.orientation = drifted * free;
        k.spin = body.spin_of(momentum, k.orientation);
        // A slim body that is turned towards its angular momentum would spin far faster, about its length.
        if (drift_adds_no_energy)
            if (const Vec3 spin = body.spin_of(momentum, free); dot(momentum, k.spin) > dot(momentum, spin))
                k.spin = drifted * spin;
        return;
    }
    Quat orientation = from_rotation_vector(t * (k.spin + 0.5 * t * spin_rate)) * k.orientation;
    if (spin_drift != Vec3{0})
        orientation = from_rotation_vector(t * spin_drift) * orientation;
    k.orientation = orientation * (1.5 - 0.5 * dot(orientation, orientation)); // One Newton step back to unit length.
    k.spin += t * spin_rate;
}

double Trajectory::spin_change(const Traits& body) const {
    const Vec3& inverse = body.inverse_inertia;
    return length(spin_rate) * (tumbles ? std::max({inverse.x, inverse.y, inverse.z}) : 1);
}

Aabb Trajectory::bounds_about_centre(const Traits& body, const Kinetics& k, double t) const {
    const Aabb now = body.shape->bounds(body.pose(k));
    Aabb around{now.min - k.centre, now.max - k.centre};
    if (turns(k)) {
        const double spin = length(k.spin + spin_drift) * (tumbles ? 1.5 : 1) + t * spin_change(body);
        around = around.grown(std::min(body.turning_speed(spin) * t, 1e300));
        around = {max(around.min, -body.reach), min(around.max, body.reach)};
    }
    return around;
}

} // namespace carom::physics
