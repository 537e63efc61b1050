// Chooses an island's substeps, and solves it again with shorter ones while its error in energy is too large.

#include "physics/solvers/direct/island_solver.h"

#include "physics/constraints/contact_law.h"
#include "physics/solvers/direct/free_flight.h"
#include "physics/solvers/direct/integrator.h"

namespace carom::physics {
namespace {

/// The error in energy that a step may make, as shares of the energy about and of that which friction and motors
/// exchanged. The first pair is always met, or reported. The second is met if it costs no more than `affordable`.
struct Bound {
    double of_scale, of_exchanged;

    double excess(const Integrator::Balance& balance) const {
        return std::abs(balance.error) / (of_scale * balance.scale + of_exchanged * balance.exchanged + 1e-300);
    }
};
constexpr Bound usually_required{1e-4, 0.25}, usually_wanted{1e-6, 0.05};
constexpr Bound gain_by_contacts{1e-3, 0.25};
/// s. A shorter step has a bound that is smaller in proportion, so that it never gives a worse answer.
constexpr double usual_step = 1.0 / 60;
constexpr double affordable = 2048;     ///< Bodies times substeps, in a step.
constexpr double most_refinement = 256; ///< Of the least rate.
constexpr int most_retries = 3;
/// Every change of the substep shifts the energy a little, so it grows longer only after this many steps with room to
/// spare.
constexpr std::uint8_t calm_steps = 120;

void add_obstacles(const StepContext& context, Island& island) {
    const WorldState& state = context.state;
    thread_local std::vector<Index> near;
    thread_local std::vector<ContactPair> found;
    const auto key = [&](const ContactPair& each) { return Island::key(state, each.pair); };
    std::erase_if(island.pairs, [](const ContactPair& each) { return !each.held(); });
    std::ranges::sort(island.pairs, {}, key);
    found.clear();
    for (const Index body : island.bodies) {
        const Traits& traits = state.traits[body];
        const Trajectory straight{context.trajectories[body].start};
        const Aabb swept =
            straight.bounds(traits, state.kinetics[body], context.duration).grown(tolerance::deep * traits.size);
        near.clear();
        if (traits.solid)
            context.broad_phase->query(Proxy::around(swept, context.origin, true), near);
        for (const Index other : near)
            if (const IndexPair pair = ordered(body, other);
                !state.traits[other].dynamic() && !island.holds(state, pair))
                if (const auto material = pair_material(state, pair.a, pair.b))
                    found.push_back({pair, *material, ContactPair::Hold::optional});
    }
    if (found.empty())
        return;
    island.pairs.insert(island.pairs.end(), found.begin(), found.end());
    std::ranges::sort(island.pairs, {}, key);
}

/// What is still and stays so needs no substeps, unless a spring could be ringing in it. Returns whether that was the
/// case.
bool stay_still(Integrator& integrator, const WorldState& state, const Island& island, double from, double until) {
    const auto edited = [&](Index body) { return state.status[body].edited; };
    const auto rigid = [&](std::uint32_t slot) { return !has_spring(state.joints[slot].definition); };
    if (from > 0 || !integrator.still() || std::ranges::any_of(island.bodies, edited) ||
        !std::ranges::all_of(island.joints, rigid))
        return false;
    integrator.run(until, 1 / state.settings.step);
    return !island.interruption && !island.unresolved && integrator.still();
}

void solve_jointed(Integrator& integrator, WorldState& state, Island& island, double from, double until) {
    const Integrator::Rates rates = integrator.rates();
    const double share = std::min(1.0, state.settings.step / usual_step);
    const Bound required{usually_required.of_scale * share, usually_required.of_exchanged};
    const Bound wanted{usually_wanted.of_scale * share, usually_wanted.of_exchanged};
    const double cheap = affordable / (integrator.substep_cost() * state.settings.step);
    double rate = 0;
    int calm = calm_steps;
    for (const Index body : island.bodies) {
        rate = std::max<double>(rate, state.status[body].substep_rate);
        calm = std::min<int>(calm, state.status[body].calm);
    }
    if (const double need = std::max(rates.least, std::min(rates.wanted, cheap)); need > rate * (1 + 1e-6))
        rate = rate == 0 ? need : std::max(need, std::min(1.25 * rate, 1.25 * need));

    integrator.run(until, rate);
    const double first_rate = rate;
    for (int retry = 0; retry < most_retries; ++retry) {
        // The error goes with the square of the substep.
        const Integrator::Balance before = integrator.balance();
        const double finer = std::max(std::min(rate * std::sqrt(wanted.excess(before)), cheap / 1.5),
                                      rate * std::sqrt(required.excess(before)));
        if (!(finer > rate) || rate >= most_refinement * rates.least)
            break;
        rate = std::min({1.5 * finer, 8 * rate, most_refinement * rates.least});
        ++island.retries;
        integrator.run(until, rate);
        if (std::abs(integrator.balance().error) > 0.7 * std::abs(before.error) &&
            wanted.excess(integrator.balance()) > 1) {
            rate = first_rate; // The substep is not to blame, and nothing is gained by keeping it short.
            break;
        }
    }
    const Integrator::Balance& balance = integrator.balance();
    // A damper that has brought everything to rest leaves only rounding errors to compare.
    island.unresolved = island.unresolved || (required.excess(balance) > 1 && !integrator.still());

    // Where energy is being lost anyway, a change of the substep does not show.
    const bool lossy = balance.exchanged > required.of_scale * balance.scale;
    const bool roomy = (rate > cheap ? required : wanted).excess(balance) < 1.0 / 16;
    calm = roomy ? calm + (from == 0 ? 1 : 0) : 0;
    if (roomy && (lossy || calm >= calm_steps)) {
        rate *= lossy ? 0.8 : 0.5;
        calm = 0;
    }
    for (const Index body : island.bodies) {
        state.status[body].substep_rate = static_cast<float>(rate);
        state.status[body].calm = static_cast<std::uint8_t>(calm);
    }
}

/// The work of contacts is not summed in an island with no joints, but unless it is driven they can only take energy.
void solve_unjointed(Integrator& integrator, const WorldState& state, Island& island, double until) {
    const Integrator::Rates rates = integrator.rates();
    const double cheap =
        rates.wanted > rates.least ? affordable / (integrator.substep_cost() * state.settings.step) : 0;
    double rate = std::max(rates.least, std::min(rates.wanted, cheap));
    const auto gained = [&] {
        const Integrator::Balance& balance = integrator.balance();
        return !integrator.driven() && balance.error > 0 && gain_by_contacts.excess(balance) > 1;
    };
    integrator.run(until, rate);
    for (int retry = 0; retry < 2 && gained(); ++retry) {
        ++island.retries;
        integrator.run(until, rate *= 4);
    }
    island.unresolved = island.unresolved || gained();
}

/// Puts the island's lists in an order that no other body has a say in.
void prepare(const StepContext& context, Island& island) {
    std::ranges::sort(island.bodies, {}, [&](Index body) { return context.state.traits[body].slot; });
    std::ranges::sort(island.joints);
    island.retries = 0;
}

} // namespace

void solve_island(StepContext& context, Island& island, double from, double until) {
    // These are kept for their memory: most islands are a body or two, and thousands are solved.
    thread_local Integrator integrator;
    thread_local FreeFlight flight;
    WorldState& state = context.state;
    prepare(context, island);
    if (island.pairs.empty() && island.joints.empty())
        return flight.run(context, island, from, until);
    add_obstacles(context, island);
    integrator.reset(context, island, from);
    if (!stay_still(integrator, state, island, from, until)) {
        if (island.joints.empty())
            solve_unjointed(integrator, state, island, until);
        else
            solve_jointed(integrator, state, island, from, until);
    }
    integrator.keep();
    note_difficulty(state, island, integrator.difficulty(), from == 0);
}

void weigh_island(StepContext& context, Island& island) {
    if (island.pairs.empty() && island.joints.empty())
        return;
    prepare(context, island);
    Integrator integrator;
    integrator.reset(context, island, 0);
    const auto edited = [&](Index body) { return context.state.status[body].edited; };
    if (!integrator.weigh() && std::ranges::any_of(island.bodies, edited))
        solve_island(context, island, 0, context.duration);
}

} // namespace carom::physics
