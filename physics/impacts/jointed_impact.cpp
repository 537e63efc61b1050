#include "physics/impacts/jointed_impact.h"

#include "collision/pipeline/tolerances.h"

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

bool JointedImpact::include_ends(StepContext& context, std::uint32_t slot, double time) {
    const JointRecord& joint = context.state.joints[slot];
    for (std::size_t end = 0; end < count_ends(joint.definition.kind); ++end)
        if (const BodyId id = body_at_end(joint, end);
            id && include(context, context.state.index_of(id), time) == no_index)
            return false;
    return true;
}

/// The world is the solver's last body.
template <class Visit>
auto JointedImpact::with_member_ends(const StepContext& context, const JointRecord& joint, const Visit& visit) const {
    const auto end = [&](std::size_t which) {
        const Index body = context.state.index_of(body_at_end(joint, which));
        return body == no_index
                   ? JointEnd{static_cast<std::uint32_t>(bodies_.size())}
                   : JointEnd::of(context.places[body], context.state.traits[body], kinetics_[context.places[body]]);
    };
    return with_ends(joint.definition.kind, end, visit);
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
            if (is_rigid(state.joints[end.b].definition.kind) && include_ends(context, end.b, time))
                slots_.push_back(end.b);
    sort_unique(slots_);

    solver_.reset();
    for (std::size_t m = 0; m < bodies_.size(); ++m)
        solver_.bodies.push_back(RowBody::of(state.traits[bodies_[m]], kinetics_[m]));
    solver_.bodies.emplace_back(); // The world.
    written_.clear();
    for (const std::uint32_t slot : slots_)
        with_member_ends(context, state.joints[slot],
                         [&](JointEnds ends) { written_.append(state.joints[slot], ends, 0, 1); });
    redundancy_.prepare(solver_.bodies, written_.rows, written_.starts);
    redundancy_.disable(written_.rows);

    const bool in_bulk = context.roles[a] == Role::bulk || context.roles[b] == Role::bulk;
    restitutions_.clear();
    sources_.clear();
    for (std::size_t k = 0; k < slots_.size(); ++k)
        for (Row& row : written_.of(k)) {
            const bool stop = row.kind == Row::Kind::inequality;
            const JointDef& joint = state.joints[slots_[k]].definition;
            // A motor's force is finite, and so it has no part in an instant.
            if (stop ? row.error > row_tolerance(row, tolerance::touch, joint_size(state, joint)) : row.upper == 0)
                continue;
            // The wide solver leaves a joint a little speed. Stopping that here could take any force near a dead
            // centre.
            row.target = in_bulk && !stop ? solver_.speed(row) : 0;
            restitutions_.push_back(stop ? rebound(slots_[k], -solver_.speed(row)) : 0);
            sources_.push_back(&row - written_.rows.data());
            solver_.add(row);
        }
}

Blow JointedImpact::apply(std::span<const Contact> points, double restitution, double friction) {
    return solve_impact(solver_, restitutions_, kinetics_, points, restitution, friction);
}

std::optional<std::uint32_t> JointedImpact::overloaded(const StepContext& context) {
    std::optional<std::uint32_t> worst;
    if (context.breakable.empty())
        return worst;
    std::vector<double> forces(written_.rows.size());
    for (std::size_t k = 0; k < sources_.size(); ++k)
        forces[sources_[k]] = solver_.rows[k].impulse / JointDef::impact_time;
    double most = 1;
    for (std::size_t k = 0; k < slots_.size(); ++k) {
        const JointRecord& joint = context.state.joints[slots_[k]];
        const double strain = with_member_ends(context, joint, [&](JointEnds ends) {
            return joint_strain(joint.definition, joint_load(joint, ends, written_.of(k), &forces[written_.starts[k]]));
        });
        if (strain > most) {
            most = strain;
            worst = slots_[k];
        }
    }
    return worst;
}

} // namespace carom::physics
