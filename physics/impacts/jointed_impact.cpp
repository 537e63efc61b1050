#include "physics/impacts/jointed_impact.h"

#include "collision/pipeline/tolerances.h"
#include "physics/constraints/joint_rows.h"

namespace carom::physics {
namespace {

/// In the bulk an impact reaches this many bodies at once, the nearest first. The wide solver passes it on from there.
constexpr std::size_t most_in_bulk = 32;

} // namespace

/// Returns no_index if there is no room for the body.
std::uint32_t JointedImpact::include(StepContext& context, Index body, double time) {
    if (const std::uint32_t place = context.places[body]; place < bodies_.size() && bodies_[place] == body)
        return place;
    if (context.roles[body] == Role::bulk && bodies_.size() >= most_in_bulk)
        return no_index;
    bodies_.push_back(body);
    kinetics_.push_back(context.at(body, time));
    return context.places[body] = static_cast<std::uint32_t>(bodies_.size() - 1);
}

void JointedImpact::gather(StepContext& context, Index a, Index b, double time, const Rebound& rebound) {
    const WorldState& state = context.state;
    bodies_.clear();
    kinetics_.clear();
    slots_.clear();
    include(context, a, time);
    include(context, b, time);
    for (std::size_t k = 0; k < bodies_.size(); ++k)
        for (const IndexPair& end : context.joints_of(bodies_[k]))
            if (const JointDef& joint = state.joints[end.b].definition;
                is_rigid(joint.kind) && include(context, state.index_of(joint.a), time) != no_index &&
                (!joint.b || include(context, state.index_of(joint.b), time) != no_index))
                slots_.push_back(end.b);
    sort_unique(slots_);

    solver_.reset();
    for (std::size_t m = 0; m < bodies_.size(); ++m)
        solver_.bodies.push_back(RowBody::of(state.traits[bodies_[m]], kinetics_[m]));
    solver_.bodies.emplace_back(); // The world.
    const auto end = [&](BodyId id) {
        if (!id)
            return JointEnd{static_cast<std::uint32_t>(bodies_.size())};
        const std::uint32_t member = context.places[state.index_of(id)];
        return JointEnd::of(member, state.traits[bodies_[member]], kinetics_[member]);
    };
    rows_.clear();
    starts_.clear();
    for (const std::uint32_t slot : slots_) {
        const JointRecord& joint = state.joints[slot];
        starts_.push_back(rows_.size());
        append_joint_rows(joint, end(joint.definition.a), end(joint.definition.b), 0, 1, rows_);
    }
    starts_.push_back(rows_.size());
    redundancy_.prepare(solver_.bodies, rows_, starts_);
    redundancy_.disable(rows_);

    const bool in_bulk = context.roles[a] == Role::bulk || context.roles[b] == Role::bulk;
    restitutions_.clear();
    for (std::size_t k = 0; k < slots_.size(); ++k)
        for (Row& row : std::span{rows_}.subspan(starts_[k], starts_[k + 1] - starts_[k])) {
            const bool stop = row.kind == Row::Kind::inequality;
            const JointDef& joint = state.joints[slots_[k]].definition;
            // A motor's force is finite, and so it has no part in an instant.
            if (stop ? row.error > row_tolerance(row, tolerance::touch, joint_size(state, joint)) : row.upper == 0)
                continue;
            // The wide solver leaves a joint a little speed. Stopping that here could take any force near a dead
            // centre.
            row.target = in_bulk && !stop ? solver_.speed(row) : 0;
            restitutions_.push_back(stop ? rebound(slots_[k], -solver_.speed(row)) : 0);
            solver_.add(row);
        }
}

double JointedImpact::apply(std::span<const Contact> points, double restitution, double friction) {
    return solve_impact(solver_, restitutions_, kinetics_, points, restitution, friction);
}

} // namespace carom::physics
