// In the principal frame the energy is
//     |L|^2 / 2 I_m  +  L_p^2 (1/I_p - 1/I_m) / 2  +  L_q^2 (1/I_q - 1/I_m) / 2,
// where m is the middle axis. Each term alone gives a steady rotation: about L, about p and about q. The first commutes
// with the others, so a body with two equal moments is exact in one go. The other two are composed symmetrically
// (Yoshida's fourth-order scheme), which is symplectic: the energy error stays bounded however long the flight.

#include "physics/motion/tumbling.h"

#include <algorithm>

namespace carom::physics {
namespace {

constexpr double turn_per_substep = 0.08; // rad
constexpr double most_substeps = 1024;
constexpr double outer = 1.3512071919596578, inner = 1 - 2 * outer;

} // namespace

Quat tumble(const Traits& body, const Quat& orientation, const Vec3& momentum, double duration, Tumbled* so_far) {
    const Vec3& inverse = body.inverse_inertia;
    const auto between = [&](int k) {
        return (inverse[k] - inverse[(k + 1) % 3]) * (inverse[k] - inverse[(k + 2) % 3]) <= 0;
    };
    const int m = between(0) ? 0 : (between(1) ? 1 : 2), p = (m + 1) % 3, q = (m + 2) % 3;

    Quat frame = orientation * body.axes;
    Vec3 local = conjugate(frame) * momentum;
    const auto turn = [&](int axis, double time) {
        Vec3 angle{0};
        angle[axis] = (inverse[axis] - inverse[m]) * local[axis] * time;
        const Quat rotation = from_rotation_vector(angle);
        frame = frame * rotation;
        local = conjugate(rotation) * local;
    };

    // Substeps of a fixed length, and then the remainder, keep the result continuous in the duration.
    const double twice_energy = dot(local, inverse * local);
    const auto top_rate = [&](int axis) {
        return std::abs(inverse[axis] - inverse[m]) * std::min(length(local), std::sqrt(twice_energy / inverse[axis]));
    };
    const bool symmetric = std::min(top_rate(p), top_rate(q)) == 0;
    const double substep =
        symmetric ? duration
                  : std::max(turn_per_substep / std::max(top_rate(p), top_rate(q)), duration / most_substeps);
    const auto advance = [&](double h) {
        turn(p, outer / 2 * h);
        turn(q, outer * h);
        turn(p, (outer + inner) / 2 * h);
        turn(q, inner * h);
        turn(p, (outer + inner) / 2 * h);
        turn(q, outer * h);
        turn(p, outer / 2 * h);
    };
    const double whole = duration > substep ? std::floor(duration / substep) : 0;
    double done = 0;
    if (so_far && so_far->momentum == momentum && so_far->substep == substep && so_far->substeps <= whole) {
        done = so_far->substeps;
        frame = so_far->frame;
        local = so_far->local;
    }
    for (; done < whole; ++done)
        advance(substep);
    if (so_far && whole > 0)
        *so_far = {momentum, substep, whole, frame, local};
    if (const double left = whole > 0 ? duration - whole * substep : duration; left > 0)
        advance(left);
    return normalize(from_rotation_vector(momentum * (inverse[m] * duration)) * frame * conjugate(body.axes));
}

void coast(const Traits& body, Kinetics& k, double duration) {
    k.centre += k.velocity * duration;
    if (k.spin == Vec3{0})
        return;
    if (body.isotropic) {
        k.orientation = normalize(from_rotation_vector(k.spin * duration) * k.orientation);
        return;
    }
    const Vec3 momentum = body.momentum_of(k.spin, k.orientation);
    k.orientation = tumble(body, k.orientation, momentum, duration);
    k.spin = body.spin_of(momentum, k.orientation);
}

} // namespace carom::physics
