#pragma once

#include "collision/pipeline/sphere_sweep.h"
#include "physics/motion/tumbling.h"

namespace carom::physics {

/// How a body goes on from its stored kinetics, which hold at the time `start` of the step.
/// In flight this is exact. For a body that a solver moved it is the parabola that ends where the solver did.
struct Trajectory {
    double start = 0;
    Vec3 acceleration{0};
    Vec3 drift{0};        ///< m/s that move the body but carry no momentum: overlap being eased, and the misfit.
    Vec3 spin_rate{0};    ///< rad/s^2, or the torque while it tumbles.
    Vec3 spin_drift{0};   ///< rad/s, as `drift`.
    bool tumbles = false; ///< Its moments are unequal, so it is its angular momentum that changes steadily.
    bool drift_adds_no_energy = false; ///< Where it would, the angular momentum turns with the body.

    static Trajectory flight(const Traits& body, const Vec3& acceleration, const Vec3& torque, double start) {
        return {start,   acceleration,   Vec3{0}, body.isotropic ? torque * body.inverse_inertia.x : torque,
                Vec3{0}, !body.isotropic};
    }
    /// From `from` at the time `start` to `to`, `duration` later.
    static Trajectory joining(const Traits& body, const Kinetics& from, const Kinetics& to, double start,
                              double duration);

    bool turns(const Kinetics& k) const { return k.spin != Vec3{0} || spin_rate != Vec3{0} || spin_drift != Vec3{0}; }

    /// The centre's path from `time` on.
    Parabola parabola(const Kinetics& k, double time) const {
        const Parabola path{k.centre, k.velocity + drift, acceleration};
        return {path.at(time - start), path.velocity_at(time - start), acceleration};
    }
    /// Takes `k` on to `time`.
    void advance(const Traits& body, Kinetics& k, double time, Tumbled* so_far = nullptr) const {
        const double t = time - start;
        if (t == 0)
            return;
        k.centre += t * (k.velocity + drift + 0.5 * t * acceleration);
        k.velocity += t * acceleration;
        if (turns(k))
            turn(body, k, t, so_far);
    }
    Kinetics follow(const Traits& body, Kinetics k, double time, Tumbled* so_far = nullptr) const {
        advance(body, k, time, so_far);
        return k;
    }
    /// A box that holds the body from `start` to `until`.
    [[gnu::always_inline]] Aabb bounds(const Traits& body, const Kinetics& k, double until) const {
        const Aabb path = Parabola{k.centre, k.velocity + drift, acceleration}.bounds(until - start);
        if (body.round())
            return path.grown(body.radius);
        const Aabb around = bounds_about_centre(body, k, until - start);
        return {path.min + around.min, path.max + around.max};
    }
    /// rad/s^2, a bound on what torque does to the spin.
    double spin_change(const Traits& body) const;
    /// The rotation's part of advance(), over `t` seconds.
    void turn(const Traits& body, Kinetics& k, double t, Tumbled* so_far) const;
    /// The rotation's part of bounds(), likewise.
    Aabb bounds_about_centre(const Traits& body, const Kinetics& k, double t) const;
};

} // namespace carom::physics
