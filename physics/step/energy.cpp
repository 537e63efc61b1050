#include "physics/step/energy.h"

#include "physics/constraints/joint_rows.h"
#include "physics/forces/body_forces.h"
#include "physics/forces/mutual.h"
#include "physics/solvers/direct/island_forces.h"
#include "physics/solvers/direct/work.h"

namespace carom::physics {
namespace {

void enter_loads(StepContext& context, Index i) {
    const WorldState& state = context.state;
    const Traits& body = state.traits[i];
    const Kinetics &start = context.starts[i], &end = state.kinetics[i];
    const Vec3 shift = end.centre - start.centre, rough_turn = (start.spin + end.spin) * (0.5 * context.duration);
    const Vec3 turn = rough_turn + to_rotation_vector(end.orientation *
                                                      conjugate(from_rotation_vector(rough_turn) * start.orientation));
    Accounts& accounts = context.accounts;
    if (!body.dynamic()) {
        accounts.drivers -= power(state.load_of(i), shift, turn);
        return;
    }
    accounts.applied += power(state.applied_to(i), shift, turn);
    if (!context.forcing.middle.empty() && (!context.forcing.varies(i) || context.roles[i] == Role::bulk)) {
        accounts.applied += power(context.forcing.middle[i].applied, shift, turn);
        accounts.drag -= power(context.forcing.middle[i].drag, shift, turn);
    }
}

/// The forces and speeds at the end of the step stand for all of it.
void enter_bulk_contacts(StepContext& context) {
    const WorldState& state = context.state;
    for (const ContactChunk& chunk : state.contacts)
        for (const Manifold& manifold : chunk.manifolds) {
            const auto [a, b] = manifold.pair;
            const double pressure = chunk.force_of(manifold);
            if (pressure == 0 || (context.roles[a] != Role::bulk && context.roles[b] != Role::bulk))
                continue;
            Vec3 at_a{0}, at_b{0};
            for (const CachedPoint& point : chunk.points_of(manifold)) {
                const double time = context.duration * point.force / pressure;
                at_a += (state.kinetics[a].velocity + cross(state.kinetics[a].spin, Vec3{point.arm_a})) * time;
                at_b += (state.kinetics[b].velocity + cross(state.kinetics[b].spin, Vec3{point.arm_b})) * time;
            }
            const Vec3 friction{manifold.friction}, force = Vec3{manifold.normal} * pressure + friction;
            context.accounts.friction -=
                dot(friction, at_b - at_a) +
                context.duration * dot(Vec3{manifold.torque}, state.kinetics[b].spin - state.kinetics[a].spin);
            if (manifold.driven)
                context.accounts.drivers += state.traits[a].dynamic() ? -dot(force, at_b) : dot(force, at_a);
        }
}

void enter_bulk_joints(StepContext& context) {
    const WorldState& state = context.state;
    JointRows rows;
    for (const JointEdge& edge : context.joint_edges) {
        if (context.roles[edge.body] != Role::bulk)
            continue;
        const JointRecord& joint = state.joints[edge.slot];
        with_present_ends(state, joint, [&](JointEnds ends) {
            rows.clear();
            rows.append(joint, ends, 0, 1);
            for (std::size_t n = 0; n < rows.rows.size(); ++n) {
                RowWork work;
                rows.rows[n].for_each_side([&](std::uint32_t end, const Vec3& linear, const Vec3& angular) {
                    const Kinetics& k = ends[end].kinetics;
                    (ends[end].inverse_mass > 0 ? work.inside : work.outside) +=
                        joint.forces[n] * context.duration * power({linear, angular}, k.velocity, k.spin);
                });
                enter_work(rows.rows[n], work, context.accounts);
            }
        });
    }
}

} // namespace

Energy energy_of(const WorldState& state) {
    Energy energy;
    const bool forced = state.forced();
    for (Index i = 0; i < state.count(); ++i) {
        const Traits& body = state.traits[i];
        const Kinetics& k = state.kinetics[i];
        if (!body.dynamic())
            continue;
        energy.translation += 0.5 * length_squared(k.velocity) / body.inverse_mass;
        energy.rotation += 0.5 * dot(body.momentum_of(k.spin, k.orientation), k.spin);
        energy.gravity -= dot(state.settings.gravity, k.centre) / body.inverse_mass;
        energy.fields += forced ? field_energy(state, i) : 0;
    }
    energy.fields += mutual_energy(state);
    for (std::uint32_t slot = 0; slot < state.joints.size(); ++slot)
        if (const JointRecord& joint = state.joints[slot]; state.holds(slot) && has_spring(joint.definition))
            energy.springs +=
                with_present_ends(state, joint, [&](JointEnds ends) { return joint_energy(joint, ends); });
    return energy;
}

void open_accounts(WorldState& state) {
    if (state.counted_energy && !state.edited)
        return;
    const double energy = energy_of(state).total();
    state.accounts.edits += energy - state.counted_energy.value_or(energy);
    state.counted_energy = energy;
}

void enter_remaining_work(StepContext& context) {
    for (Index i = 0; i < context.state.count() && !context.state.loads.empty(); ++i)
        if (context.roles[i] != Role::asleep)
            enter_loads(context, i);
    if (context.statistics.bulk_bodies > 0) {
        enter_bulk_contacts(context);
        enter_bulk_joints(context);
    }
}

void close_accounts(StepContext& context) {
    WorldState& state = context.state;
    Accounts& accounts = context.accounts;
    const double energy = energy_of(state).total();
    const double unexplained = energy - *state.counted_energy - (accounts.gained() - accounts.lost());
    // The wide solver takes its impacts together, and does not tell what each has cost.
    if (context.statistics.bulk_bodies > 0)
        accounts.impacts -= unexplained;
    else
        accounts.error = unexplained;
    state.accounts += accounts;
    state.counted_energy = energy;
}

} // namespace carom::physics
