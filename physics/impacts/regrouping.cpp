// The handover from the impacts back to the solvers.

#include "physics/contact/contact_law.h"
#include "physics/impacts/impact_queue.h"
#include "physics/solver/island_solver.h"
#include "physics/step/sleep.h"

namespace carom {
namespace {

/// The solver's multiplications that cost as much time as one impact, the event budget's unit.
constexpr double effort_per_impact = 4000;
/// What one step may spend on solving islands again. A pile that is forming would take any amount; past this, whatever
/// comes to rest joins the bulk.
constexpr double regrouping_budget = 2000;

} // namespace

/// A course only approximates the way from where a solve began to where it ended. So that an impact finds the island
/// exactly as it is, the solve is repeated up to the present.
void ImpactQueue::retrace(Index body) {
    const auto found = island_of_.find(body);
    if (found == island_of_.end() || regrouping_spent_ > regrouping_budget)
        return;
    Island& island = (*solved_)[found->second];
    const double from = stage_->courses[body].start,
                 end = island.interruption ? island.interruption->time : stage_->duration;
    if (std::min(now_ - from, end - now_) < 1e-4 * stage_->duration)
        return;
    for (Link& link : island.links)
        link.hold = link.held() ? Link::Hold::locked : link.hold;
    solve_island(*stage_, island, from, now_);
    regrouping_spent_ += island.effort / (effort_per_impact * leniency_);
}

/// Brings the island of a sleeping or grouped body to the present, pending.
void ImpactQueue::release(Index body) {
    Stage& stage = *stage_;
    std::vector<Index> bodies;
    if (stage.roles[body] == Role::asleep) {
        const std::uint32_t island = stage.state.status[body].island;
        bodies = wake_islands(stage.state, {&island, 1});
        for (const Index member : bodies)
            stage.starts[member] = stage.state.kinetics[member];
        if (stage.takeover || !Island::small(bodies.size(), 0, !stage.joints_of(body).empty())) {
            for (const Index member : bodies)
                join_bulk(member);
            return;
        }
    } else if (stage.roles[body] == Role::grouped) {
        retrace(body);
        for (Index member = body; bodies.empty() || member != body; member = stage.ring[member])
            bodies.push_back(member);
    }
    for (const Index member : bodies) {
        stage.bring_to(member, now_);
        stage.roles[member] = Role::pending;
        ++versions_[member];
        pending_.push_back(member);
    }
}

void ImpactQueue::join_bulk(Index body) {
    stage_->roles[body] = Role::bulk;
    stage_->lasting_bulk[body] = 1;
}

/// The course of a solve that was interrupted holds only up to that instant. Its acceleration may be a whole jolt over
/// a microsecond, and must not go on for the rest of the step.
void ImpactQueue::stop_solving(Index body) {
    stage_->courses[body] = {now_};
    join_bulk(body);
}

std::optional<Link> ImpactQueue::resting_link(const IndexPair& pair) {
    const auto material = pair_material(stage_->state, pair.a, pair.b);
    if (!material)
        return std::nullopt;
    const auto forced = forced_hold(pair);
    if (forced == Link::Hold::landing)
        return Link{pair, *material, *forced};
    if (!find_touching(pair))
        return std::nullopt;
    const auto holds = [&](const Contact& contact) {
        return solver_holds(stage_->state, pair.a, pair.b, contact, opening_speed(at_a_, at_b_, contact),
                            material->restitution, false);
    };
    if (!forced && std::ranges::none_of(touching_, holds))
        return std::nullopt;
    return Link{pair, *material, forced.value_or(Link::Hold::resting)};
}

/// Grows an island from its first body along resting contacts and joints.
/// Returns false, and stops, if it meets the bulk or outgrows the exact solver.
bool ImpactQueue::gather(Island& island) {
    Stage& stage = *stage_;
    const WorldState& state = stage.state;
    const auto position = [&](Index body) {
        return static_cast<std::size_t>(std::ranges::find(island.bodies, body) - island.bodies.begin());
    };
    const auto include = [&](Index body) {
        if (body == no_index || !state.traits[body].dynamic() || position(body) < island.bodies.size())
            return true;
        release(body);
        if (stage.roles[body] == Role::bulk)
            return false;
        island.bodies.push_back(body);
        return true;
    };
    std::size_t weight = 0;
    for (std::size_t k = 0; k < island.bodies.size(); ++k) {
        const Index body = island.bodies[k];
        stage.bring_to(body, now_);
        for (const Index other :
             neighbours(body, stage.courses[body].bounds(state.traits[body], state.kinetics[body], now_))) {
            const auto link = position(other) < k ? std::nullopt : resting_link(ordered(body, other));
            if (link && !include(other))
                return false;
            if (link) {
                island.links.push_back(*link);
                weight += bond_weight(state.traits[body], state.traits[other]);
            }
        }
        for (const IndexPair& end : stage.joints_of(body)) {
            const JointDef& joint = state.joints[end.b].definition;
            if (!include(state.index_of(joint.a)) || !include(state.index_of(joint.b)))
                return false;
            if (std::ranges::find(island.joints, end.b) == island.joints.end())
                island.joints.push_back(end.b);
        }
        if (!Island::small(island.bodies.size(), weight + island.joints.size(), !island.joints.empty()))
            return false;
    }
    return true;
}

void ImpactQueue::regroup() {
    Stage& stage = *stage_;
    while (!pending_.empty()) {
        Island island{{pending_.back()}};
        pending_.pop_back();
        if (stage.roles[island.bodies[0]] != Role::pending)
            continue;
        const bool whole = gather(island), alone = whole && island.links.empty() && island.joints.empty();
        const bool small = whole && regrouping_spent_ <= regrouping_budget * (island.joints.empty() ? 1 : 3);
        stage.budget_hit = stage.budget_hit || (whole && !small && !alone);
        for (std::size_t k = 0; k < island.bodies.size(); ++k) {
            const Index body = island.bodies[k];
            stage.bring_to(body, now_);
            ++versions_[body];
            stage.state.status[body].supported = !alone;
            stage.ring[body] = island.bodies[(k + 1) % island.bodies.size()];
            stage.roles[body] = Role::grouped;
            if (alone)
                stage.set_flying(body, now_);
            else if (!small)
                stop_solving(body);
        }
        if (small && !alone) {
            solve_island(stage, island, now_, stage.duration);
            regrouping_spent_ += island.effort / (effort_per_impact * leniency_);
            solved_->push_back(std::move(island));
            follow(solved_->size() - 1);
        } else {
            for (const Index body : island.bodies)
                predict_for(body, stage.duration);
        }
    }
}

} // namespace carom
