// The handover from the impacts back to the solvers.

#include "physics/constraints/contact_law.h"
#include "physics/impacts/impact_queue.h"
#include "physics/solvers/direct/island_solver.h"
#include "physics/solvers/method.h"
#include "physics/state/waking.h"

namespace carom::physics {
namespace {

/// What a solve costs in impacts, the event budget's unit: this much, and one for so many multiplications.
constexpr double solve_cost = 2, effort_per_cost = 1500;

} // namespace

void ImpactQueue::solve(Island& island, double from, double until) {
    solve_island(*context_, island, from, until);
    context_->statistics.retries += island.retries;
    context_->statistics.unresolved += island.unresolved ? 1 : 0;
    const double cost = solve_cost + island.effort / (effort_per_cost * island.leniency);
    const Index body = island.bodies[0];
    budget_.charge(body, body,
                   elastic_ ? ImpactWork{.elastic = cost}
                            : ImpactWork{.solving = cost, .solid_tests = island.solid_tests});
}

/// A trajectory only approximates the way from where a solve began to where it ended. So that an impact finds the
/// island exactly as it is, the solve is repeated up to the present.
void ImpactQueue::retrace(Island& island) {
    const double from = context_->trajectories[island.bodies[0]].start, end = end_of(island);
    if (now_ - from < end - now_)
        island.accounts = {};
    if (std::min(now_ - from, end - now_) < 1e-4 * context_->duration)
        return;
    for (ContactPair& held : island.pairs)
        held.hold = held.held() ? ContactPair::Hold::locked : held.hold;
    island.locked_joints = island.joints;
    solve(island, from, now_);
}

void ImpactQueue::make_pending(Index body) {
    context_->bring_to(body, now_);
    context_->roles[body] = Role::pending;
    ++versions_[body];
    ++changes_[body];
    pending_.push_back(body);
}

/// Brings the island of a sleeping or grouped body to the present, pending.
void ImpactQueue::release(Index body) {
    StepContext& context = *context_;
    if (context.roles[body] == Role::asleep) {
        const std::uint32_t island = context.state.status[body].island;
        const bool bulk = context.state.status[body].bulk;
        for (const Index member : wake_islands(context.state, {&island, 1})) {
            context.starts[member] = context.state.kinetics[member];
            if (bulk)
                join_bulk(member);
            else
                make_pending(member);
        }
    } else if (context.roles[body] == Role::grouped) {
        // Its lists are of no more use afterwards.
        Island island = std::move((*solved_)[island_of_[body]]);
        retrace(island);
        context.accounts += island.accounts;
        enter_pull(island);
        for (const Index member : island.bodies)
            make_pending(member);
    }
}

void ImpactQueue::enter_solves() {
    for (const Island& island : *solved_)
        if (!island.bodies.empty()) {
            context_->accounts += island.accounts;
            enter_pull(island);
        }
}

/// For an island whose bodies leave their trajectories now. Along those, velocities change evenly.
void ImpactQueue::enter_pull(const Island& island) {
    if (island.extra_pull == Vec3{0})
        return;
    const double from = context_->trajectories[island.bodies[0]].start;
    context_->forcing.primary->extra_pull +=
        island.extra_pull * (island.until > from ? (now_ - from) / (island.until - from) : 1);
}

void ImpactQueue::join_bulk(Index body) {
    context_->roles[body] = Role::bulk;
    context_->lasting_bulk[body] = 1;
}

/// The trajectory of a solve that was interrupted holds only up to that instant. Its acceleration may be a whole jolt
/// over a microsecond, and must not go on for the rest of the step.
void ImpactQueue::stop_solving(Index body) {
    context_->trajectories[body] = {now_};
    if (std::vector<double>& until = context_->forcing.attracted_until; !until.empty() && until[body] < 0)
        until[body] = now_;
    join_bulk(body);
}

/// An idle contact is returned as optional.
std::optional<ContactPair> ImpactQueue::resting_pair(const IndexPair& pair) {
    const WorldState& state = context_->state;
    const auto material = pair_material(state, pair.a, pair.b);
    if (!material)
        return std::nullopt;
    const auto forced = forced_hold(pair);
    // An impact that was timed on approximate trajectories may have left a gap.
    if (forced && tallies_.at(pair_key(pair.a, pair.b)).landed == now_)
        return ContactPair{pair, *material, *forced};
    if (!find_touching(pair))
        return std::nullopt;
    if (forced)
        return ContactPair{pair, *material, *forced};
    const auto holds = [&](const Contact& contact) {
        return solver_holds(state, pair.a, pair.b, contact, opening_speed(at_a_, at_b_, contact), material->restitution,
                            false) ||
               in_mesh(state.traits[pair.a], at_a_, state.traits[pair.b], at_b_, contact);
    };
    if (std::ranges::none_of(touching_, holds))
        return std::nullopt;
    const ContactChunk& cache = state.cache_of(pair);
    const auto idle = [&](const Contact& contact) {
        return idle_contact(state, pair, at_a_, at_b_, contact, material->restitution);
    };
    const auto loaded = [&](const Manifold& manifold) { return cache.force_of(manifold) > 0; };
    const bool optional = std::ranges::all_of(touching_, idle) && !tallies_.contains(pair_key(pair.a, pair.b)) &&
                          std::ranges::none_of(state.manifolds_of(pair), loaded);
    return ContactPair{pair, *material, optional ? ContactPair::Hold::optional : ContactPair::Hold::resting};
}

/// Grows an island from its first body along resting contacts, joints and couplings. Returns false, and stops, if it
/// meets the bulk.
bool ImpactQueue::gather(Island& island) {
    StepContext& context = *context_;
    const WorldState& state = context.state;
    const auto position = [&](Index body) {
        const std::uint32_t place = context.places[body];
        return place < island.bodies.size() && island.bodies[place] == body ? place : no_index;
    };
    const auto include = [&](Index body) {
        if (body == no_index || !state.traits[body].dynamic() || position(body) != no_index)
            return true;
        release(body);
        if (context.roles[body] == Role::bulk)
            return false;
        context.places[body] = static_cast<std::uint32_t>(island.bodies.size());
        island.bodies.push_back(body);
        return true;
    };
    context.places[island.bodies[0]] = 0;
    std::vector<Index> near;
    for (std::size_t k = 0; k < island.bodies.size(); ++k) {
        const Index body = island.bodies[k];
        context.bring_to(body, now_);
        near = neighbours(body, context.trajectories[body].bounds(state.traits[body], state.kinetics[body], now_));
        for (const Index other : near) {
            const auto held = position(other) < k ? std::nullopt : resting_pair(ordered(body, other));
            if (held && held->held() && !include(other))
                return false;
            if (held)
                island.pairs.push_back(*held);
        }
        for (const IndexPair& end : context.joints_of(body)) {
            const JointDef& joint = state.joints[end.b].definition;
            if (!include(state.index_of(joint.a)) || !include(state.index_of(joint.b)))
                return false;
            island.joints.push_back(end.b);
        }
        for (const Coupling& coupling : context.forcing.couplings_of(body))
            if (!coupling.one_way && !include(coupling.other))
                return false;
    }
    sort_unique(island.joints);
    for (const std::uint32_t slot : island.joints)
        if (const auto wear = joint_wear_.find(slot); wear != joint_wear_.end() && wear->second >= 1)
            island.locked_joints.push_back(slot);
    std::erase_if(island.pairs, [&](const ContactPair& each) {
        return !each.held() && (position(each.pair.a) == no_index || position(each.pair.b) == no_index);
    });
    return true;
}

void ImpactQueue::regroup() {
    StepContext& context = *context_;
    while (!pending_.empty() && !budget_.overdrawn()) {
        const Index first = pending_.back();
        pending_.pop_back();
        if (context.roles[first] != Role::pending)
            continue;
        Island island{{first}};
        const bool whole = gather(island),
                   alone = whole && island.pairs.empty() && island.joints.empty() && !context.forcing.varies(first);
        const bool direct = !alone && choose_method(context, island, !whole) == Method::direct;
        for (const Index body : island.bodies) {
            context.bring_to(body, now_);
            ++versions_[body];
            context.state.status[body].supported = !alone;
            context.roles[body] = Role::grouped;
            if (alone)
                context.set_flying(body, now_);
            else if (!direct)
                stop_solving(body);
            if (body != first)
                budget_.charge(first, body, {});
        }
        if (direct) {
            for (ContactPair& each : island.pairs)
                each.hold = std::max(each.hold, ContactPair::Hold::resting);
            solve(island, now_, context.duration);
            solved_->push_back(std::move(island));
            adopt(solved_->size() - 1);
            follow(solved_->back());
            spent_ /= solved_->back().leniency;
        } else if (whole && !alone) {
            budget_.exhaust(first); // A heap has formed, and the wide solver is to have it from this instant.
        } else {
            for (const Index body : island.bodies)
                predict_for(body, context.duration);
        }
        charge({first, first}, 0);
    }
}

/// Of a neighbourhood's bodies, those that are awake, with their whole islands.
std::vector<Index> ImpactQueue::awake_around(std::vector<Index> bodies) {
    const StepContext& context = *context_;
    std::erase_if(bodies, [&](Index body) { return context.roles[body] == Role::asleep; });
    for (std::size_t k = 0, count = bodies.size(); k < count; ++k)
        if (context.roles[bodies[k]] == Role::grouped) {
            const Island island = std::move((*solved_)[island_of_[bodies[k]]]);
            enter_pull(island);
            bodies.insert(bodies.end(), island.bodies.begin(), island.bodies.end());
        }
    sort_unique(bodies);
    return bodies;
}

} // namespace carom::physics
