// Compiled once for each instruction set, all of which give the same bits; see kernels.cpp.

#include "physics/solvers/wide/ball_joints.h"

#include "collision/base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/solvers/wide/ball_joints.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "physics/solvers/wide/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace carom::physics::HWY_NAMESPACE {
namespace {

/// A symmetric matrix.
struct Mobility {
    V xx, yy, zz, xy, xz, yz;

    HWY_INLINE V3 solve(const V3& v, V present) const {
        const V3 x{xx, xy, xz}, y{xy, yy, yz}, z{xz, yz, zz};
        // Scaled to about one first, since the determinant of three inverse masses could leave the range of a float.
        const V scale = all(1) / (xx + yy + zz + (all(1) - present));
        const V3 p = x * scale, q = y * scale, r = z * scale, qr = cross(q, r);
        const V share = present * scale / (dot(p, qr) + (all(1) - present));
        return V3{dot(qr, v), dot(cross(r, p), v), dot(cross(p, q), v)} * share;
    }
};

/// One body of each lane, for as long as a batch is worked on.
struct Side {
    V3 linear, angular, arm;
    V3 s0, s1, s2;
    V inverse_mass;

    HWY_INLINE Side(const BallJointBatch::End& end, int at, const WideBody* values)
        : linear(gather(values, &WideBody::linear, &end.body[at])),
          angular(gather(values, &WideBody::angular, &end.body[at])), arm(load(end.arm, at)),
          s0(load(end.scale[0], at)), s1(load(end.scale[1], at)), s2(load(end.scale[2], at)),
          inverse_mass(load(end.inverse_mass, at)) {}

    /// Brings the arm up to the body's rotation.
    HWY_INLINE void turn(const BallJointBatch::End& end, int at, const WideBody* rotations) {
        const V3 first = load(end.first_arm, at), axis = gather(rotations, &WideBody::linear, &end.body[at]),
                 twice = cross(axis, first) * all(2);
        arm = first + twice * gather_fourth(rotations, &end.body[at]) + cross(axis, twice);
    }
    HWY_INLINE V3 scaled(const V3& v) const { return s0 * v.x + s1 * v.y + s2 * v.z; }
    HWY_INLINE V3 spin_of(const V3& v) const { return {dot(s0, v), dot(s1, v), dot(s2, v)}; }
    HWY_INLINE void push(const V3& impulse) {
        linear = linear + impulse * inverse_mass;
        angular = angular + scaled(cross(arm, impulse));
    }
    HWY_INLINE void add_to(Mobility& sum) const {
        const V3 x = s1 * arm.z - s2 * arm.y, y = s2 * arm.x - s0 * arm.z, z = s0 * arm.y - s1 * arm.x;
        sum = {sum.xx + dot(x, x) + inverse_mass,
               sum.yy + dot(y, y) + inverse_mass,
               sum.zz + dot(z, z) + inverse_mass,
               sum.xy + dot(x, y),
               sum.xz + dot(x, z),
               sum.yz + dot(y, z)};
    }
    /// The anchor's mean velocity over a substep: along the chord of its arc, to third order.
    HWY_INLINE V3 anchor_velocity(V substep) const {
        const V3 spin = spin_of(angular), tangent = cross(spin, arm);
        return linear + tangent * (all(1) - dot(spin, spin) * substep * substep * all(1.0F / 6)) +
               cross(spin, tangent) * (substep * all(0.5F));
    }
    /// When the values are shifts: how far the anchor has moved.
    HWY_INLINE V3 anchor_shift(const BallJointBatch::End& end, int at, const WideBody* rotations) const {
        const V3 further = spin_of(angular - gather(rotations, &WideBody::angular, &end.body[at]));
        return linear + (arm - load(end.first_arm, at)) + cross(further, arm);
    }
    HWY_INLINE void put_back(const BallJointBatch::End& end, int at, WideBody* values) const {
        scatter(linear, values, &WideBody::linear, &end.body[at]);
        scatter(angular, values, &WideBody::angular, &end.body[at]);
    }
};

/// The bodies carry the last kick's impulse already, but as it was then. It turns as in turn_joint_forces().
HWY_INLINE void turn_lanes(const Pass& pass, BallJointBatch& batch, int at, const JointedBodies& bodies) {
    auto& [end_a, end_b] = batch.ends;
    Side a(end_a, at, bodies.velocities), b(end_b, at, bodies.velocities);
    const V3 old_a = a.arm, old_b = b.arm, old = load(batch.impulse, at);
    a.turn(end_a, at, bodies.rotations);
    b.turn(end_b, at, bodies.rotations);
    const V3 line = a.arm - b.arm;
    const V twist_a = dot(a.spin_of(a.angular), line), twist_b = dot(b.spin_of(b.angular), line);
    const V twist = hn::Max(hn::Min(twist_a, twist_b), hn::Min(hn::Max(twist_a, twist_b), all(0)));
    const V3 turn =
        (cross(old_a, a.arm) + cross(old_b, b.arm)) * (all(1) / (dot(a.arm, a.arm) + dot(b.arm, b.arm) + all(1e-36F))) +
        line * (twist * all(pass.substep) / (dot(line, line) + all(1e-36F)));
    // Cayley's form keeps the length, however great the turn.
    const V3 aside = cross(turn, old),
             change = (aside + cross(turn, aside) * all(0.5F)) * (all(1) / (all(1) + dot(turn, turn) * all(0.25F)));
    const V3 given = old * all(pass.share), more = change * all(pass.share);
    a.linear = a.linear - more * a.inverse_mass;
    b.linear = b.linear + more * b.inverse_mass;
    a.angular = a.angular - a.scaled(cross(a.arm, given + more) - cross(old_a, given));
    b.angular = b.angular + b.scaled(cross(b.arm, given + more) - cross(old_b, given));
    store(batch.impulse, at, old + change);
    store(end_a.arm, at, a.arm);
    store(end_b.arm, at, b.arm);
    a.put_back(end_a, at, bodies.velocities);
    b.put_back(end_b, at, bodies.velocities);
}

template <Pass::Kind kind>
HWY_INLINE void pass_lanes(const Pass& pass, BallJointBatch& batch, int at, const JointedBodies& bodies) {
    constexpr bool on_shifts = kind == Pass::Kind::correct || kind == Pass::Kind::measure;
    WideBody* values = on_shifts ? bodies.shifts : bodies.velocities;
    auto& [end_a, end_b] = batch.ends;
    Side a(end_a, at, values), b(end_b, at, values);
    if constexpr (on_shifts) {
        a.turn(end_a, at, bodies.rotations);
        b.turn(end_b, at, bodies.rotations);
    }
    const V share = all(pass.share), zero = all(0);
    Mobility mobility{zero, zero, zero, zero, zero, zero};
    a.add_to(mobility);
    b.add_to(mobility);
    V3 change = load(batch.impulse, at) * share;
    if constexpr (kind == Pass::Kind::kick) {
        const V substep = all(pass.last ? 0 : pass.substep);
        const V present = load(batch.present, at);
        const V3 old = load(batch.impulse, at);
        V3 wanted = old + mobility.solve(a.anchor_velocity(substep) - b.anchor_velocity(substep), present);
        const V most = all(most_joint_pull / pass.substep) * load(batch.size, at) /
                       (a.inverse_mass + b.inverse_mass + (all(1) - present));
        wanted = wanted * hn::Min(all(1), most / hn::Sqrt(dot(wanted, wanted) + all(1e-36F)));
        store(batch.impulse, at, wanted);
        change = (wanted - old) * share;
    } else if constexpr (on_shifts) {
        const V3 error = load(batch.offset, at) + b.anchor_shift(end_b, at, bodies.rotations) -
                         a.anchor_shift(end_a, at, bodies.rotations);
        if constexpr (kind == Pass::Kind::measure)
            return store(batch.error, at, hn::Sqrt(dot(error, error)));
        const V most = all(most_joint_correction) * load(batch.size, at) / hn::Sqrt(dot(error, error) + all(1e-36F));
        change = mobility.solve(error * hn::Neg(hn::Min(all(joint_correction), most)), load(batch.present, at));
    }
    a.push(change * all(-1));
    b.push(change);
    a.put_back(end_a, at, values);
    b.put_back(end_b, at, values);
}

template <Pass::Kind kind>
void pass_joints(const Pass& pass, std::span<BallJointBatch> batches, const JointedBodies& bodies) {
    for (BallJointBatch& batch : batches)
        for (int at = 0; at < batch_lanes; at += width)
            pass_lanes<kind>(pass, batch, at, bodies);
}

} // namespace

void turn_batches(std::span<const TurningBatch> batches, const WideBody* shifts, WideBody* rotations) {
    for (const TurningBatch& batch : batches)
        for (int at = 0; at < batch_lanes; at += width) {
            const std::uint32_t* body = &batch.body[at];
            const V3 shift = gather(shifts, &WideBody::angular, body);
            const V3 further = (shift - gather(rotations, &WideBody::angular, body)) * all(0.5F);
            const V3 half{dot(load(batch.scale[0], at), further), dot(load(batch.scale[1], at), further),
                          dot(load(batch.scale[2], at), further)};
            // The tangent of the half angle, to fifth order.
            const V square = dot(half, half);
            const V3 axis = half * (all(1) + square * (all(1.0F / 3) + square * all(2.0F / 15)));
            const V3 old = gather(rotations, &WideBody::linear, body);
            const V old_scalar = gather_fourth(rotations, body), scalar = old_scalar - dot(axis, old);
            const V3 vector = old + axis * old_scalar + cross(axis, old);
            const V scale = all(1) / hn::Sqrt(dot(vector, vector) + scalar * scalar);
            scatter(vector * scale, rotations, &WideBody::linear, body, scalar * scale);
            scatter(shift, rotations, &WideBody::angular, body);
        }
}

void turn_ball_joints(const Pass& pass, std::span<BallJointBatch> batches, const JointedBodies& bodies) {
    for (BallJointBatch& batch : batches)
        for (int at = 0; at < batch_lanes; at += width)
            turn_lanes(pass, batch, at, bodies);
}

void pass_ball_joints(const Pass& pass, std::span<BallJointBatch> batches, const JointedBodies& bodies) {
    switch (pass.kind) {
    case Pass::Kind::warm:
        return pass_joints<Pass::Kind::warm>(pass, batches, bodies);
    case Pass::Kind::kick:
        return pass_joints<Pass::Kind::kick>(pass, batches, bodies);
    case Pass::Kind::correct:
        return pass_joints<Pass::Kind::correct>(pass, batches, bodies);
    case Pass::Kind::measure:
        return pass_joints<Pass::Kind::measure>(pass, batches, bodies);
    case Pass::Kind::rebound:
        return;
    }
}

} // namespace carom::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::physics {

HWY_EXPORT(pass_ball_joints);
HWY_EXPORT(turn_ball_joints);
HWY_EXPORT(turn_batches);

void turn_bodies(std::span<const TurningBatch> batches, const WideBody* shifts, WideBody* rotations) {
    HWY_DYNAMIC_DISPATCH(turn_batches)(batches, shifts, rotations);
}

void turn_impulses(const Pass& pass, std::span<BallJointBatch> batches, const JointedBodies& bodies) {
    HWY_DYNAMIC_DISPATCH(turn_ball_joints)(pass, batches, bodies);
}

void run_pass(const Pass& pass, std::span<BallJointBatch> batches, const JointedBodies& bodies) {
    HWY_DYNAMIC_DISPATCH(pass_ball_joints)(pass, batches, bodies);
}

} // namespace carom::physics
#endif
