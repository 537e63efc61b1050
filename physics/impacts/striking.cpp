// What happens at an event.

#include "physics/constraints/breaking.h"
#include "physics/constraints/contact_law.h"
#include "physics/constraints/jam.h"
#include "physics/constraints/joint_rows.h"
#include "physics/impacts/impact_queue.h"
#include "physics/impacts/prediction.h"

namespace carom::physics {
namespace {

/// Costs, in impacts of two balls: of one with corners, and the multiplications that take as long as one.
constexpr double cornered_cost = 4, effort_per_impact = 2000;
/// Of one that leaves two such bodies tumbling against each other, with the solves that follow from it.
constexpr double jostling_cost = 32;
/// A bouncy heap takes more impacts to calm down, and so each counts for less: this times 1 - e, within these bounds.
constexpr double cost_per_loss = 5, least_cost = 1.0 / 32;
/// A pair that strikes more than this many times 1 / (1 - e) in a step is collapsing, and comes to rest.
constexpr double lossy_repeats = 24;
/// An elastic body that strikes a kinematic one this often in a step is being crushed, and comes to rest too.
constexpr double driven_repeats = 2000;
/// Under this, rebounds between a wall and a kinematic body cannot bring a body to `most_leverage` times its speed.
constexpr double least_pumping_restitution = 0.8;
constexpr double instant = 1e-6; ///< Of a step.

/// A pair of the bulk that has struck this many times as often as that cannot be stopped by impacts.
constexpr double hopeless_wear = 8;
constexpr std::uint8_t cornered_steps = 8; ///< See Status::cornered.

} // namespace

/// Gives a body the kinetics that an impact left it with. Returns whether its trajectory has changed.
bool ImpactQueue::deflect(Index body, const Kinetics& after, Index other, bool lands) {
    StepContext& context = *context_;
    const Traits &traits = context.state.traits[body], &striker = context.state.traits[other];
    if (!traits.dynamic())
        return false;
    if (context.state.settings.keep_accounts)
        context.accounts.drivers += traits.kinetic_energy(after) - traits.kinetic_energy(context.at(body, now_));
    context.restart(body, now_, after);
    if (!striker.dynamic() && context.roles[body] == Role::bulk)
        context.state.status[body].cornered = cornered_steps;
    // A grain does not move a boulder enough to be worth looking at all the other grains on it again.
    if (context.roles[body] == Role::bulk && traits.inverse_mass < tolerance::touch * striker.inverse_mass)
        return false;
    // In the bulk a drift is part of what holds a joint together.
    if (!striker.dynamic() || context.roles[body] != Role::bulk || !is_jointed(traits))
        context.trajectories[body].drift = context.trajectories[body].spin_drift = Vec3{0};
    ++versions_[body];
    ++changes_[body];
    if (lands && context.roles[body] == Role::flying)
        make_pending(body);
    return true;
}

/// Follows deflect(), which has entered every change of the kinetic energy as the work of kinematic bodies.
void ImpactQueue::enter_loss(const Blow& blow) {
    context_->accounts.impacts += blow.loss;
    context_->accounts.drivers += blow.loss;
}

void ImpactQueue::look_ahead(Index body, Index except) {
    if (context_->roles[body] == Role::pending)
        look_around(body);
    else
        predict_for(body, context_->duration, nullptr, except);
}

/// For a pair that was to meet now, but is still `gap` apart.
void ImpactQueue::look_again(const IndexPair& pair, double gap) {
    const StepContext& context = *context_;
    const auto time = predict_impact(context, pair, now_, context.duration);
    if (!(time > now_))
        return;
    const Trajectory &of_a = context.trajectories[pair.a], &of_b = context.trajectories[pair.b];
    const Traits &a = context.state.traits[pair.a], &b = context.state.traits[pair.b];
    const double speed = length(at_b_.velocity + of_b.drift - at_a_.velocity - of_a.drift) +
                         length(of_b.acceleration - of_a.acceleration) * (context.duration - now_) +
                         a.turning_speed(length(at_a_.spin + of_a.spin_drift)) +
                         b.turning_speed(length(at_b_.spin + of_b.spin_drift));
    // A time at which the gap cannot yet be shut comes from tests that disagree, and they would do so again without
    // end.
    const bool credible = 2 * speed * (*time - now_) >= gap;
    const double next = credible ? *time : now_ + std::max(gap, tolerance::slack * pair_size(a, b)) / speed;
    if (next <= context.duration)
        schedule(next, pair);
}

/// Whether a meeting is no impact after all.
bool ImpactQueue::left_to_solvers(const IndexPair& pair, const Contact& contact, double approach, double rest,
                                  double restitution) {
    StepContext& context = *context_;
    const auto [a, b] = pair;
    const Traits &traits_a = context.state.traits[a], &traits_b = context.state.traits[b];
    const bool obstacle = !traits_a.dynamic() || !traits_b.dynamic();
    const Index body = traits_a.dynamic() ? a : b, other = traits_a.dynamic() ? b : a;
    if (context.roles[body] != Role::bulk) {
        if (!obstacle || !context.state.status[other].stalled || !context.state.kinetics[other].moving())
            return false;
        // It is most likely jammed still, which the solver can tell without the two rattling first.
        tallies_[pair_key(a, b)].landed = now_;
        if (context.roles[body] == Role::flying)
            make_pending(body);
        return true;
    }
    const auto tally =
        obstacle || is_jointed(traits_a) || is_jointed(traits_b) ? tallies_.find(pair_key(a, b)) : tallies_.end();
    const double wear = tally == tallies_.end() ? 0 : tally->second.wear;
    const bool locked = wear >= 1;
    if (wear >= hopeless_wear && obstacle && !context.is_taken_over(body)) {
        // Something heavy presses it in, which only the wide solver can stop.
        budget_.exhaust(body);
        return false;
    }
    const auto is_near_another_obstacle = [&] {
        std::vector<Index> near;
        context.broad_phase->query(proxy_of(body, path_of(body, context.duration)), near);
        return std::ranges::any_of(near,
                                   [&](Index each) { return each != other && context.roles[each] == Role::obstacle; });
    };
    if (wear >= hopeless_wear ||
        (locked && obstacle && context.state.kinetics[other].moving() && is_near_another_obstacle())) {
        // It is being crushed or dragged in. What stands still must hold if it can, so this pair overlaps until the
        // wide solver sees to it.
        ++context.statistics.unresolved;
        return true;
    }
    const auto threshold = bulk_threshold(context, pair, locked ? 0 : restitution);
    // The wide solver may push a body into an obstacle without giving it any speed. That too must stop here.
    const double pushed =
        obstacle ? dot(context.trajectories[a].drift - context.trajectories[b].drift, contact.normal) : 0;
    const bool left = threshold && (approach + std::max(pushed, 0.0) <= std::max(rest, *threshold) ||
                                    (!obstacle && deeply_overlapped(traits_a, traits_b, contact.separation)));
    if (left && obstacle && !context.state.traits[body].round()) {
        // Another of its points may be coming faster, so the pair is looked at again before that could be deep.
        const Kinetics& k = body == a ? at_a_ : at_b_;
        const double speed = std::abs(dot(at_a_.velocity - at_b_.velocity, contact.normal)) +
                             context.state.traits[body].turning_speed(length(k.spin));
        const double time = now_ + tolerance::deep * pair_size(traits_a, traits_b) / speed;
        if (time < context.duration)
            schedule(time, pair);
    }
    return left;
}

/// With the points of `touching_`, or with none if the pair is one body twice.
Blow ImpactQueue::strike_through_joints(const IndexPair& pair, double restitution, double friction, bool lands) {
    const WorldState& state = context_->state;
    const JointedImpact::Rebound rebound = [&](std::uint32_t slot, double approach) {
        const JointDef& joint = state.joints[slot].definition;
        const double rest = joint_rest_speed(state, joint, joint.restitution);
        if (approach <= rest) // It may yet be pulled on by the others.
            return joint_wear_.contains(slot) && joint_wear_[slot] >= 1 ? 0 : joint.restitution;
        const bool stays = joint.restitution * approach <= rest;
        double& wear = joint_wear_[slot];
        wear += (stays ? 1 : 1 - joint.restitution) / lossy_repeats + 1 / driven_repeats;
        elastic_ = elastic_ && !stays && joint.restitution == 1;
        return stays || wear >= 1 ? 0 : joint.restitution;
    };
    Blow blow;
    for (;;) {
        jointed_.gather(*context_, pair.a, pair.b, now_, rebound);
        blow =
            jointed_.apply(std::span{touching_}.first(pair.a == pair.b ? 0 : touching_.size()), restitution, friction);
        spent_ += jointed_.effort() / effort_per_impact;
        const auto overloaded = jointed_.overloaded(*context_);
        if (!overloaded)
            break;
        break_joint(*context_, *overloaded, now_);
    }

    std::vector<Index> changed;
    for (std::size_t m = 0; m < jointed_.bodies().size(); ++m)
        if (const Index body = jointed_.bodies()[m];
            deflect(body, jointed_.after(m), body == pair.a ? pair.b : (body == pair.b ? pair.a : body), lands))
            changed.push_back(body);
    for (const Index body : changed)
        look_ahead(body, no_index);
    return blow;
}

void ImpactQueue::strike(const IndexPair& pair) {
    StepContext& context = *context_;
    WorldState& state = context.state;
    const auto [a, b] = pair;
    const Traits &traits_a = state.traits[a], &traits_b = state.traits[b];
    state.records.prefetch_id(traits_a.slot);
    state.records.prefetch_id(traits_b.slot);
    const Material material = *pair_material(state, a, b);
    elastic_ = material.restitution == 1;
    release(a);
    release(b);
    std::size_t point = 0;
    double approach = find_touching(pair) ? fastest_approach(point) : 0;
    if (approach <= 0) {
        // Edges that cross at a slight angle get the points of a face, and the one that strikes may not be among them.
        const auto nearest = context.shapes.nearest(traits_a.placed(at_a_), traits_b.placed(at_b_));
        const bool with_bulk = context.roles[a] == Role::bulk || context.roles[b] == Role::bulk;
        if (with_bulk && nearest && nearest->separation > tolerance::slop * pair_size(traits_a, traits_b))
            return look_again(pair, nearest->separation);
        if (touching_.empty() || (nearest && opening_speed(at_a_, at_b_, *nearest) < 0))
            touching_.assign(1, nearest.value_or(Contact{0.5 * (at_a_.centre + at_b_.centre)}));
        approach = fastest_approach(point);
    }
    const Contact contact = touching_[point];
    const double rest = rest_speed(state, a, b, contact.normal, material.restitution);
    const bool on_bulk = context.roles[a] == Role::bulk || context.roles[b] == Role::bulk;
    const bool driven = traits_a.motion == Motion::kinematic || traits_b.motion == Motion::kinematic;
    if ((on_bulk || driven) && left_to_solvers(pair, contact, approach, rest, material.restitution))
        return;

    const bool lossless = material.restitution == 1 && approach > rest;
    bool lands = material.restitution * approach <= rest;
    elastic_ = elastic_ && !on_bulk;
    double cost = elastic_ ? 1 : std::clamp(cost_per_loss * (1 - material.restitution), on_bulk ? 1 : least_cost, 1.0);
    const bool jointed = is_jointed(traits_a) || is_jointed(traits_b);
    if (!lossless || driven || (jointed && on_bulk)) {
        PairTally& count = tallies_[pair_key(a, b)];
        count.wear += material.restitution == 1 && (lossless || !on_bulk)
                          ? 1 / driven_repeats
                          : (lands ? 1 : 1 - material.restitution) / lossy_repeats;
        if (driven && material.restitution < least_pumping_restitution) {
            // Only a wedge that is squeezed out gathers so much speed from lossy impacts. The solver is to judge that.
            const bool first = traits_a.dynamic();
            const double speed = length((first ? at_a_ : at_b_).velocity);
            if (speed > count.speed &&
                speed > most_leverage * length((first ? at_b_ : at_a_).velocity_at(contact.point)))
                count.wear = std::max(count.wear, 1.0);
            count.speed = speed;
        }
        // The solver has stopped again for a meeting that is no impact, and would go on doing so.
        if (approach <= 0 && now_ - count.landed < instant * context.duration && !on_bulk)
            count.wear = std::max(count.wear, 1.0);
        lands = lands || count.wear >= 1;
        count.landed = lands ? now_ : count.landed;
        // Nothing locks a pair of the bulk, and a dead column of n takes some n^3 impacts to stop. A tall one will
        // spend the budget anyway, and had better do so soon.
        cost *= on_bulk ? std::max(1.0, count.wear * count.wear) : 1;
    }
    double weight = touching_.size() == 1 && (traits_a.round() || traits_b.round()) ? 1 : cornered_cost;
    const bool jostles = !lossless && note_jostling(state, pair);
    if (jostles)
        weight = jostling_cost;

    const double restitution = lands ? 0 : material.restitution;
    Blow blow;
    if (jointed) {
        blow = strike_through_joints(pair, restitution, material.friction, lands);
    } else {
        blow = apply_impact(traits_a, at_a_, traits_b, at_b_, touching_, restitution, material.friction);
        const std::array changed{deflect(a, at_a_, b, lands), deflect(b, at_b_, a, lands)};
        if (changed[0])
            look_ahead(a, no_index);
        if (changed[1])
            look_ahead(b, changed[0] && context.roles[a] != Role::pending ? a : no_index);
    }
    enter_loss(blow);
    if (approach > rest) // Last, so that the ids have had time to reach the cache.
        context.impacts.push_back({context.clock + now_, state.id_of(a), state.id_of(b), contact.point, contact.normal,
                                   approach, blow.impulse});
    // What has been taken over meets obstacles for nothing: there is no cheaper way left to stop it.
    const auto exempt = [&](Index body) {
        return context.roles[body] == Role::obstacle || context.is_taken_over(body);
    };
    spent_ *= std::min(cost, 1.0);
    if (exempt(a) && exempt(b))
        spent_ = solid_tests_ = 0;
    else
        charge(pair, cost * weight, jostles ? 1 : 0);
    const auto wrenched = [&](Index body) { return is_wrenched(context, body, now_); };
    if (outruns_heap(context, pair, now_) || (jointed && std::ranges::any_of(jointed_.bodies(), wrenched))) {
        charge(pair, 0);
        budget_.exhaust(traits_a.dynamic() ? a : b);
    }
}

/// Stalls a kinematic body, and has all that it bears, drives or might have met looked at again.
void ImpactQueue::halt(Index driver, bool stalled_already) {
    StepContext& context = *context_;
    const WorldState& state = context.state;
    std::vector<Index> near;
    context.broad_phase->query(context.proxies[driver], near);
    for (const auto [body, slot] : context.joint_ends)
        if (const JointDef& joint = state.joints[slot].definition;
            state.index_of(joint.a) == driver || state.index_of(joint.b) == driver)
            near.push_back(body);
    for (const Index body : near)
        if (context.roles[body] == Role::grouped)
            release(body);
    if (!stalled_already)
        context.stall(driver, now_);
    ++versions_[driver];
    predict_for(driver, context.duration);
}

void ImpactQueue::interrupt(Index body) {
    // A rough island has no other interruption than a bend.
    const Interruption interruption = (*solved_)[island_of_[body]].interruption.value_or(Interruption{});
    elastic_ = true;
    release(body);
    if (interruption.kind == Interruption::Kind::jam) {
        halt(interruption.which, false);
    } else if (interruption.kind == Interruption::Kind::snap) {
        break_joint(*context_, interruption.which, now_);
    } else if (interruption.kind == Interruption::Kind::joint) {
        const WorldState& state = context_->state;
        const JointDef& joint = state.joints[interruption.which].definition;
        const Index end = state.index_of(state.traits[state.index_of(joint.a)].dynamic() ? joint.a : joint.b);
        joint_wear_[interruption.which] += 1 / driven_repeats;
        enter_loss(strike_through_joints({end, end}, 0, 0, false));
        charge({end, end}, 1);
    }
}

} // namespace carom::physics
