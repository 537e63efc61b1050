#include "physics/constraints/breaking.h"

#include "physics/constraints/joint_rows.h"

namespace carom::physics {

void break_joint(StepContext& context, std::uint32_t slot, double time) {
    WorldState& state = context.state;
    JointRecord& record = state.joints[slot];
    context.accounts.impacts +=
        with_present_ends(state, record, [&](JointEnds ends) { return joint_energy(record, ends); });
    record.definition.broken = true;
    record.forces = {};
    context.breaks.push_back({context.clock + time, state.joints.id(slot)});
    std::erase_if(context.joint_ends, [&](const IndexPair& end) { return end.b == slot; });
    std::erase_if(context.joint_edges, [&](const JointEdge& edge) { return edge.slot == slot; });
    for (std::uint32_t gear = 0; gear < state.joints.size() && state.gears > 0; ++gear)
        if (const auto& [first, second] = state.joints[gear].definition.joints;
            state.joints[gear].geared && state.holds(gear) && (first.slot == slot || second.slot == slot))
            break_joint(context, gear, time);
}

void finish_breaking(StepContext& context) {
    WorldState& state = context.state;
    JointRows rows;
    for (const std::uint32_t slot : context.breakable) {
        const JointRecord& record = state.joints[slot];
        const auto strain = [&](JointEnds ends) {
            rows.clear();
            rows.append(record, ends, 0, 1);
            return joint_strain(record.definition, joint_load(record, ends, rows.rows, record.forces.data()));
        };
        if (state.holds(slot) && with_present_ends(state, record, strain) > 1)
            break_joint(context, slot, context.duration);
    }
    for (const JointBreak& event : context.breaks) {
        const JointDef& joint = state.joints[event.joint.slot].definition;
        if (joint.b && !*joint.collide)
            --state.pair_rules[pair_key(joint.a.slot, joint.b.slot)].parting_joints;
        for (const BodyId id : {joint.a, joint.b})
            if (id && state.traits[state.index_of(id)].dynamic())
                state.status[state.index_of(id)].edited = state.edited = true;
    }
}

} // namespace carom::physics
