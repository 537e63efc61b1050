// Compiled once for each instruction set. There is no fused multiply-add and no approximate reciprocal here, so all of
// them give the same bits.

#include "collision/base/prefetch.h"
#include "collision/base/simd.h"
#include "physics/solvers/wide/batches.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/solvers/wide/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "physics/solvers/wide/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace carom::physics::HWY_NAMESPACE {

/// The two bodies of each lane, for as long as a batch is worked on.
struct Pair {
    V3 linear_a, angular_a, linear_b, angular_b;
    V inverse_mass_a, inverse_mass_b;

    HWY_INLINE Pair(const BatchHead& head, const WideBody* bodies, int at)
        : linear_a(gather(bodies, &WideBody::linear, &head.a[at])),
          angular_a(gather(bodies, &WideBody::angular, &head.a[at])),
          linear_b(gather(bodies, &WideBody::linear, &head.b[at])),
          angular_b(gather(bodies, &WideBody::angular, &head.b[at])), inverse_mass_a(load(head.inverse_mass_a, at)),
          inverse_mass_b(load(head.inverse_mass_b, at)) {}

    HWY_INLINE void put_back(const BatchHead& head, WideBody* bodies, int at) const {
        scatter(linear_a, bodies, &WideBody::linear, &head.a[at]);
        scatter(angular_a, bodies, &WideBody::angular, &head.a[at]);
        scatter(linear_b, bodies, &WideBody::linear, &head.b[at]);
        scatter(angular_b, bodies, &WideBody::angular, &head.b[at]);
    }
    HWY_INLINE void push(const V3& impulse) {
        linear_a = linear_a - impulse * inverse_mass_a;
        linear_b = linear_b + impulse * inverse_mass_b;
    }
    HWY_INLINE V turning(const WideRow& row, int at) const {
        return dot(load(row.angular_b, at), angular_b) - dot(load(row.angular_a, at), angular_a);
    }
    HWY_INLINE void turn(const WideRow& row, int at, V impulse) {
        angular_a = angular_a - load(row.angular_a, at) * impulse;
        angular_b = angular_b + load(row.angular_b, at) * impulse;
    }
};

/// A half kick corrects the forces by the same step as a whole one, and so makes half the correction to the speeds.
/// Making all of it would stiffen the contacts once a step, which pumps up their oscillations.
struct Kick {
    V share, substep, inverse_substep;

    HWY_INLINE explicit Kick(const Pass& pass)
        : share(all(pass.share)), substep(all(pass.moving ? pass.substep : 0)), inverse_substep(all(1 / pass.substep)) {
    }
};

/// Updates a normal row whose speed is `speed`, and returns the impulse to apply. An open contact may close its gap.
HWY_INLINE V solve_normal(NormalState& contact, int at, V speed, const Kick& kick) {
    const V separation = load(contact.separation, at), old = load(contact.impulse, at);
    const V target = hn::Neg(positive(separation)) * kick.inverse_substep;
    const V impulse = positive(old + (target - speed) * load(contact.mass, at));
    store(contact.impulse, at, impulse);
    store(contact.total, at, load(contact.total, at) + impulse * kick.share);
    store(contact.separation, at, separation + kick.substep * hn::IfThenElse(hn::Gt(impulse, all(0)), target, speed));
    return (impulse - old) * kick.share;
}

/// The end of a point's impact, in two phases. One in the last substep has only been slowed by as much as shuts its
/// gap, and is stopped first. It then gets Newton's rebound speed, but never with more than Poisson's impulse: a crowd
/// of impacts so gains no energy.
struct Rebound {
    V mass, given, target, most;

    HWY_INLINE void begin_stop(const NormalState& contact, int at, V approach) {
        const auto struck = hn::And(hn::Gt(approach, all(0)), hn::Gt(load(contact.total, at), all(0)));
        mass = hn::IfThenElseZero(struck, load(contact.mass, at));
        given = target = all(0);
        most = all(std::numeric_limits<float>::max());
    }
    HWY_INLINE void begin_return(NormalState& contact, int at, V approach, V restitution) {
        const V total = load(contact.total, at) + given;
        store(contact.total, at, total);
        given = all(0);
        target = restitution * approach;
        most = restitution * total;
    }
    /// Returns the impulse to apply.
    HWY_INLINE V solve(V speed) {
        const V before = given;
        given = hn::Min(positive(before + (target - speed) * mass), most);
        return given - before;
    }
};

HWY_INLINE V solve_overlap(const NormalState& contact, int at, V opening) {
    return positive(hn::Neg(load(contact.allowance, at) + opening) * load(contact.mass, at));
}

/// The factor that brings a vector of this squared length within `bound`.
HWY_INLINE V shrinkage(V square, V bound) {
    return hn::Min(all(1), bound / hn::Sqrt(square + all(1e-36F)));
}

template <Pass::Kind kind>
HWY_INLINE void pass_rolling(BallRolling& rolling, V pressure, int at, Pair& pair, const Kick& kick) {
    const V scale_a = load(rolling.scale_a, at), scale_b = load(rolling.scale_b, at);
    V3 change = load(rolling.torque, at);
    if constexpr (kind == Pass::Kind::kick) {
        V3 wanted = change - (pair.angular_b * scale_b - pair.angular_a * scale_a) * load(rolling.mass, at);
        wanted = wanted * shrinkage(dot(wanted, wanted), load(rolling.arm, at) * pressure);
        store(rolling.torque, at, wanted);
        change = wanted - change;
    }
    pair.angular_a = pair.angular_a - change * (scale_a * kick.share);
    pair.angular_b = pair.angular_b + change * (scale_b * kick.share);
}

template <Pass::Kind kind>
HWY_INLINE void pass_balls(BallBatch& batch, int at, WideBody* bodies, const Kick& kick) {
    Pair pair(batch.head, bodies, at);
    const V3 normal = load(batch.head.normal, at), relative = pair.linear_b - pair.linear_a;
    const V speed = dot(relative, normal), arm_a = load(batch.arm_a, at), arm_b = load(batch.arm_b, at);
    const auto slip = [&]() HWY_ATTR {
        return relative - normal * speed - cross(pair.angular_a * arm_a + pair.angular_b * arm_b, normal);
    };
    const auto strike = [&](V pressure, const V3& friction) HWY_ATTR {
        pair.push(normal * pressure + friction);
        const V3 moment = cross(normal, friction);
        pair.angular_a = pair.angular_a - moment * arm_a;
        pair.angular_b = pair.angular_b - moment * arm_b;
    };
    if constexpr (kind == Pass::Kind::rebound) {
        Rebound rebound;
        rebound.begin_stop(batch.contact, at, load(batch.approach, at));
        const V stop = rebound.solve(speed);
        rebound.begin_return(batch.contact, at, load(batch.approach, at), load(batch.restitution, at));
        const V pressure = stop + rebound.solve(speed + stop * (pair.inverse_mass_a + pair.inverse_mass_b));
        const V3 grip = slip() * hn::Neg(load(batch.tangent_mass, at));
        strike(pressure, grip * shrinkage(dot(grip, grip), load(batch.head.sliding, at) * pressure));
    } else if constexpr (kind == Pass::Kind::correct) {
        pair.push(normal * solve_overlap(batch.contact, at, speed));
    } else {
        V3 friction = load(batch.friction, at);
        V pressure = load(batch.contact.impulse, at) * kick.share;
        if constexpr (kind == Pass::Kind::kick) {
            // A ball's normal and friction rows do not affect each other's speed.
            pressure = solve_normal(batch.contact, at, speed, kick);
            V3 wanted = friction - slip() * load(batch.tangent_mass, at);
            wanted =
                wanted * shrinkage(dot(wanted, wanted), load(batch.head.sliding, at) * load(batch.contact.impulse, at));
            store(batch.friction, at, wanted);
            friction = wanted - friction;
        }
        strike(pressure, friction * kick.share);
        if (batch.rolling)
            pass_rolling<kind>(*batch.rolling, load(batch.contact.impulse, at), at, pair, kick);
    }
    if constexpr (kind == Pass::Kind::correct) {
        scatter(pair.linear_a, bodies, &WideBody::linear, &batch.head.a[at]);
        scatter(pair.linear_b, bodies, &WideBody::linear, &batch.head.b[at]);
    } else {
        pair.put_back(batch.head, bodies, at);
    }
}

HWY_INLINE V speed_of(const FrictionRow& row, int at, const Pair& pair) {
    return load(row.row.bias, at) + pair.turning(row.row, at);
}

/// Gives a row its new impulse, or in a warm start its old one. Applies the angular part, and returns what to apply.
template <Pass::Kind kind>
HWY_INLINE V apply_friction(FrictionRow& row, int at, Pair& pair, V impulse, const Kick& kick) {
    V change = load(row.impulse, at);
    if constexpr (kind == Pass::Kind::kick) {
        store(row.impulse, at, impulse);
        change = impulse - change;
    }
    change = change * kick.share;
    pair.turn(row.row, at, change);
    return change;
}

template <Pass::Kind kind>
HWY_INLINE void pass_friction(ManifoldBatch& batch, int at, Pair& pair, V pressure, const Kick& kick) {
    if (batch.rolls) {
        const V mass = load(batch.rolling_mass, at);
        const V p = load(batch.rolling[0].impulse, at) - speed_of(batch.rolling[0], at, pair) * mass;
        const V q = load(batch.rolling[1].impulse, at) - speed_of(batch.rolling[1], at, pair) * mass;
        const V scale = shrinkage(p * p + q * q, pressure * load(batch.rolling_arm, at));
        apply_friction<kind>(batch.rolling[0], at, pair, p * scale, kick);
        apply_friction<kind>(batch.rolling[1], at, pair, q * scale, kick);
    }
    const V3 u = load(batch.tangents[0], at), v = load(batch.tangents[1], at), relative = pair.linear_b - pair.linear_a;
    // The two slides and the twist.
    const V3 old{load(batch.friction[0].impulse, at), load(batch.friction[1].impulse, at),
                 batch.twists ? load(batch.twist.impulse, at) : all(0)};
    const V3 speed{dot(relative, u) + speed_of(batch.friction[0], at, pair),
                   dot(relative, v) + speed_of(batch.friction[1], at, pair),
                   batch.twists ? speed_of(batch.twist, at, pair) : all(0)};
    const auto scaled = [&](const V3& of, const FrictionFactors& by) HWY_ATTR {
        return V3{of.x * load(by.slide, at), of.y * load(by.slide, at), of.z * load(by.twist, at)};
    };
    const auto need_squared = [&](const V3& impulse) HWY_ATTR {
        const V3 needs = scaled(impulse, batch.needs);
        return dot(needs, needs);
    };
    const V3 stuck = old - scaled(speed, batch.sticking), slipping = old - scaled(speed, batch.slipping);
    const V3 impulse = choose(need_squared(stuck) < pressure * pressure, stuck,
                              slipping * shrinkage(need_squared(slipping), pressure));
    if (batch.twists)
        apply_friction<kind>(batch.twist, at, pair, impulse.z, kick);
    const V along_u = apply_friction<kind>(batch.friction[0], at, pair, impulse.x, kick);
    pair.push(u * along_u + v * apply_friction<kind>(batch.friction[1], at, pair, impulse.y, kick));
}

/// Friction goes on resisting the slip while the normal impulse of a rebound, `pressure`, acts.
HWY_INLINE void rub(const ManifoldBatch& batch, int at, Pair& pair, V pressure) {
    const V3 u = load(batch.tangents[0], at), v = load(batch.tangents[1], at), relative = pair.linear_b - pair.linear_a;
    const V mass = hn::Neg(load(batch.sticking.slide, at));
    const V p = (dot(relative, u) + speed_of(batch.friction[0], at, pair)) * mass;
    const V q = (dot(relative, v) + speed_of(batch.friction[1], at, pair)) * mass;
    const V scale = shrinkage(p * p + q * q, load(batch.head.sliding, at) * pressure);
    pair.turn(batch.friction[0].row, at, p * scale);
    pair.turn(batch.friction[1].row, at, q * scale);
    pair.push(u * (p * scale) + v * (q * scale));
}

HWY_INLINE void rebound_manifolds(ManifoldBatch& batch, int at, WideBody* bodies) {
    // After one sweep, a face that strikes flat would leave too slowly, and tumbling. A lone point needs no more.
    constexpr int sweeps = 3;
    Pair pair(batch.head, bodies, at);
    const V3 normal = load(batch.head.normal, at);
    const V mobility = pair.inverse_mass_a + pair.inverse_mass_b, along = dot(pair.linear_b - pair.linear_a, normal);
    V pushed = all(0);
    std::array<Rebound, 4> rebounds;
    const auto converge = [&]() HWY_ATTR {
        for (int sweep = 0; sweep < (batch.count > 1 ? sweeps : 1); ++sweep)
            for (int k = 0; k < batch.count; ++k) {
                const WideRow& row = batch.points[k].row;
                const V change =
                    rebounds[k].solve(along + pushed * mobility + pair.turning(row, at) + load(row.bias, at));
                pair.turn(row, at, change);
                pushed = pushed + change;
            }
    };
    for (int k = 0; k < batch.count; ++k)
        rebounds[k].begin_stop(batch.points[k].contact, at, load(batch.points[k].approach, at));
    converge();
    for (int k = 0; k < batch.count; ++k)
        rebounds[k].begin_return(batch.points[k].contact, at, load(batch.points[k].approach, at),
                                 load(batch.restitution, at));
    converge();
    pair.push(normal * pushed);
    rub(batch, at, pair, positive(pushed));
    pair.put_back(batch.head, bodies, at);
}

template <Pass::Kind kind>
HWY_INLINE void pass_manifolds(ManifoldBatch& batch, int at, WideBody* bodies, const Kick& kick) {
    Pair pair(batch.head, bodies, at);
    // The points share a normal, so the bodies' motion along it is followed as one number and applied once.
    const V3 normal = load(batch.head.normal, at);
    const V mobility = pair.inverse_mass_a + pair.inverse_mass_b;
    V along = dot(pair.linear_b - pair.linear_a, normal), pushed = all(0), pressure = all(0);
    for (int k = 0; k < batch.count; ++k) {
        ManifoldPoint& point = batch.points[k];
        const V opening = along + pair.turning(point.row, at);
        V change = load(point.contact.impulse, at) * kick.share;
        if constexpr (kind == Pass::Kind::kick) {
            change = solve_normal(point.contact, at, opening + load(point.row.bias, at), kick);
            pressure = pressure + load(point.contact.impulse, at);
        } else if constexpr (kind == Pass::Kind::correct) {
            change = solve_overlap(point.contact, at, opening);
        }
        pair.turn(point.row, at, change);
        along = along + change * mobility;
        pushed = pushed + change;
    }
    pair.push(normal * pushed);
    if constexpr (kind == Pass::Kind::warm || kind == Pass::Kind::kick)
        pass_friction<kind>(batch, at, pair, pressure, kick);
    pair.put_back(batch.head, bodies, at);
}

template <Pass::Kind kind>
HWY_INLINE void pass_batch(BallBatch& batch, WideBody* bodies, const Kick& kick) {
    for (int at = 0; at < batch_lanes; at += width)
        pass_balls<kind>(batch, at, bodies, kick);
}

template <Pass::Kind kind>
HWY_INLINE void pass_batch(ManifoldBatch& batch, WideBody* bodies, const Kick& kick) {
    WideBody* copies = bodies + batch.copies;
    for (int lane = 0; lane < batch_lanes && batch.copies != 0; ++lane)
        copies[lane] = copies[batch_lanes + lane] = bodies[batch.hubs[lane]];
    for (int at = 0; at < batch_lanes; at += width)
        if constexpr (kind == Pass::Kind::rebound)
            rebound_manifolds(batch, at, bodies);
        else
            pass_manifolds<kind>(batch, at, bodies, kick);
    for (int lane = 0; lane < batch_lanes && batch.copies != 0; ++lane) {
        bodies[batch.hubs[lane]].linear += copies[lane].linear - copies[batch_lanes + lane].linear;
        bodies[batch.hubs[lane]].angular += copies[lane].angular - copies[batch_lanes + lane].angular;
    }
}

template <Pass::Kind kind>
void pass_all(const Pass& pass, std::span<BallBatch> balls, std::span<ManifoldBatch> manifolds, WideBody* bodies) {
    const Kick kick(pass);
    for (std::size_t k = 0; k < balls.size(); ++k) {
        if (kind != Pass::Kind::rebound && k + batches_ahead < balls.size())
            prefetch(balls[k + batches_ahead]);
        if (kind != Pass::Kind::rebound || balls[k].bouncy)
            pass_batch<kind>(balls[k], bodies, kick);
    }
    for (ManifoldBatch& batch : manifolds)
        if (kind != Pass::Kind::rebound || batch.bouncy)
            pass_batch<kind>(batch, bodies, kick);
}

HWY_INLINE void list_strains(const BatchHead& head, int at, V growth, float threshold, std::vector<Strain>& out) {
    if (hn::AllFalse(Tag{}, growth > all(threshold)))
        return;
    Lanes lanes;
    store(lanes, at, growth);
    for (int lane = at; lane < at + width; ++lane)
        if (lanes[lane] > threshold)
            out.push_back({&head, lane, lanes[lane]});
}

/// An overlap that was there before is no fault of this solve.
HWY_INLINE V growth_of(const NormalState& contact, int at, V opening) {
    return hn::Neg(opening + load(contact.gap, at));
}

void measure(const Pass& pass, std::span<BallBatch> balls, std::span<ManifoldBatch> manifolds, WideBody* bodies) {
    for (const BallBatch& batch : balls)
        for (int at = 0; at < batch_lanes; at += width) {
            const V3 shift = gather(bodies, &WideBody::linear, &batch.head.b[at]) -
                             gather(bodies, &WideBody::linear, &batch.head.a[at]);
            list_strains(batch.head, at, growth_of(batch.contact, at, dot(shift, load(batch.head.normal, at))),
                         pass.threshold, *pass.strains);
        }
    for (const ManifoldBatch& batch : manifolds) {
        for (int lane = 0; lane < batch_lanes && batch.copies != 0; ++lane)
            bodies[batch.copies + lane] = bodies[batch.hubs[lane]];
        for (int at = 0; at < batch_lanes; at += width) {
            const Pair pair(batch.head, bodies, at);
            const V along = dot(pair.linear_b - pair.linear_a, load(batch.head.normal, at));
            V growth = all(0);
            for (int k = 0; k < batch.count; ++k) {
                const ManifoldPoint& point = batch.points[k];
                const V deeper = growth_of(point.contact, at, along + pair.turning(point.row, at));
                growth = hn::Max(growth, hn::IfThenElseZero(load(point.contact.mass, at) > all(0), deeper));
            }
            list_strains(batch.head, at, growth, batch.driven ? 0 : pass.threshold, *pass.strains);
        }
    }
}

void pass_batches(const Pass& pass, std::span<BallBatch> balls, std::span<ManifoldBatch> manifolds, WideBody* bodies) {
    switch (pass.kind) {
    case Pass::Kind::warm:
        return pass_all<Pass::Kind::warm>(pass, balls, manifolds, bodies);
    case Pass::Kind::kick:
        return pass_all<Pass::Kind::kick>(pass, balls, manifolds, bodies);
    case Pass::Kind::rebound:
        return pass_all<Pass::Kind::rebound>(pass, balls, manifolds, bodies);
    case Pass::Kind::correct:
        return pass_all<Pass::Kind::correct>(pass, balls, manifolds, bodies);
    case Pass::Kind::measure:
        return measure(pass, balls, manifolds, bodies);
    }
}

void substep_floats(const Substep& substep, bool backward, std::size_t count, float* velocities, float* before,
                    float* shifts) {
    const Tag d;
    const V duration = all(substep.duration), ratio = all(substep.ratio), keep = all(substep.keep);
    for (std::size_t done = 0; done < count; done += width) {
        const std::size_t k = backward ? count - width - done : done;
        const V velocity = hn::Load(d, velocities + k), kept = velocity * keep;
        hn::Store(hn::Load(d, shifts + k) + velocity * duration, d, shifts + k);
        hn::Store(kept + (velocity - hn::Load(d, before + k)) * ratio, d, velocities + k);
        hn::Store(kept, d, before + k);
    }
}

} // namespace carom::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace carom::physics {

HWY_EXPORT(pass_batches);
HWY_EXPORT(substep_floats);

void run_pass(const Pass& pass, std::span<BallBatch> balls, std::span<ManifoldBatch> manifolds, WideBody* bodies) {
    HWY_DYNAMIC_DISPATCH(pass_batches)(pass, balls, manifolds, bodies);
}

void substep_bodies(const Substep& substep, bool backward, std::span<WideBody> velocities, WideBody* before_kick,
                    WideBody* shifts) {
    const auto floats = [](WideBody* bodies) { return reinterpret_cast<float*>(bodies); };
    const std::size_t count = velocities.size_bytes() / sizeof(float);
    HWY_DYNAMIC_DISPATCH(substep_floats)
    (substep, backward, count, floats(velocities.data()), floats(before_kick), floats(shifts));
}

} // namespace carom::physics
#endif
