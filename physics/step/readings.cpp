#include "physics/step/readings.h"

#include "physics/constraints/joint_rows.h"
#include "physics/forces/body_forces.h"
#include "physics/forces/mutual.h"
#include "physics/forces/preparation.h"

namespace carom::physics {
namespace {

void read_contacts(const WorldState& state, std::vector<BodyForce>& out) {
    for (const ContactChunk& chunk : state.contacts)
        for (const Manifold& manifold : chunk.manifolds) {
            const auto [a, b] = manifold.pair;
            const bool from_a = state.traits[a].reach <= state.traits[b].reach;
            double pressure = 0;
            Vec3 moment{0};
            for (const CachedPoint& point : chunk.points_of(manifold)) {
                pressure += point.force;
                moment += Vec3{from_a ? point.arm_a : point.arm_b} * double{point.force};
            }
            if (pressure == 0)
                continue;
            const Vec3 point = state.kinetics[from_a ? a : b].centre + moment / pressure;
            for (const auto [body, other] : {IndexPair{a, b}, IndexPair{b, a}}) {
                if (!state.traits[body].dynamic())
                    continue;
                const double sign = body == b ? 1 : -1;
                const BodyId id = state.id_of(body), from = state.id_of(other);
                out.push_back({id, ForceKind::normal, normalize(Vec3{manifold.normal}) * (sign * pressure), point,
                               Vec3{0}, from});
                if (manifold.sliding > 0 || manifold.rolling > 0)
                    out.push_back({id, ForceKind::friction, Vec3{manifold.friction} * sign, point,
                                   Vec3{manifold.torque} * sign, from});
            }
        }
}

void read_joint(const WorldState& state, std::uint32_t slot, JointEnds ends, Readings& readings) {
    const JointRecord& joint = state.joints[slot];
    const JointId id = state.joints.id(slot);
    JointRows rows;
    rows.append(joint, ends, 0, 1);
    readings.joints.push_back({id, joint_load(joint, ends, rows.rows, joint.forces.data())});
    for (std::size_t k = 0; k < ends.size() && !joint.definition.broken; ++k) {
        if (ends[k].inverse_mass == 0)
            continue;
        const Load load = load_on(ends[k], rows.rows, joint.forces.data());
        const Vec3 arm = ends[k].arm(anchor_at_end(joint, k));
        const BodyId from =
            ends.size() == 2 ? body_at_end(joint, 1 - k) : (k < 2 ? joint.definition.b : joint.definition.a);
        readings.forces.push_back({body_at_end(joint, k), ForceKind::joint, load.force, ends[k].kinetics.centre + arm,
                                   about_normal(load.torque - cross(arm, load.force), ends[k].flat), from, id});
    }
}

} // namespace

void read_free_forces(StepContext& context, Readings& readings) {
    const WorldState& state = context.state;
    std::vector<ForceKind> summed;
    for (const Field& field : mutual_fields(state, 0)) {
        if (field.sources.size() <= most_fully_coupled)
            continue;
        summed.push_back(field.kind);
        const FieldSum sum = sum_field(field.sources, infinity);
        for (std::size_t k = 0; k < field.sources.size(); ++k)
            if (const Source& source = field.sources[k]; state.traits[source.body].dynamic())
                readings.forces.push_back(
                    {state.id_of(source.body), field.kind, field.constant * sum.forces[k], source.position});
    }
    std::vector<ForceTerm> terms;
    for (Index i = 0; i < state.count(); ++i) {
        const Traits& body = state.traits[i];
        const Kinetics& k = state.kinetics[i];
        if (!body.dynamic())
            continue;
        terms.clear();
        if (state.settings.gravity != Vec3{0})
            terms.push_back({ForceKind::weight, state.settings.gravity * state.records[body.slot].mass});
        if (const Load applied = state.applied_to(i); applied != Load{})
            terms.push_back({ForceKind::applied, applied.force, Vec3{0}, applied.torque});
        list_forces(context, i, k, {0, [&](Index other) { return state.kinetics[other]; }}, terms);
        for (const ForceTerm& term : terms) {
            const bool applied = term.kind == ForceKind::applied, sourced = term.source != no_index;
            if (sourced && !applied && std::ranges::find(summed, term.kind) != summed.end())
                continue;
            readings.forces.push_back({.body = state.id_of(i),
                                       .kind = term.kind,
                                       .force = term.force,
                                       .point = k.centre + term.arm,
                                       .torque = term.torque,
                                       .from = sourced && !applied ? state.id_of(term.source) : BodyId{},
                                       .applied = sourced && applied ? state.forces.id(term.source) : ForceId{}});
        }
    }
}

void read_constraints(const StepContext& context, Readings& readings) {
    const WorldState& state = context.state;
    read_contacts(state, readings.forces);
    for (std::uint32_t slot = 0; slot < state.joints.size(); ++slot)
        if (state.joints.used(slot))
            with_present_ends(state, state.joints[slot],
                              [&](JointEnds ends) { read_joint(state, slot, ends, readings); });
    std::ranges::stable_sort(readings.forces, {}, [](const BodyForce& force) {
        return std::tuple{force.body, force.kind, force.from};
    });
}

} // namespace carom::physics
