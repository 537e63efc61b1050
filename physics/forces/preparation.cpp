#include "physics/forces/preparation.h"

#include "collision/base/parallel.h"
#include "physics/forces/body_forces.h"
#include "physics/forces/primary.h"
#include "physics/state/waking.h"

#include <numeric>

namespace carom::physics {
namespace {

/// rad in a step. A pair that swings faster than the first is always coupled. In a field that is summed exactly, so are
/// the `most_fine_pairs` fastest of those over the second.
constexpr double strong_turn = 0.1, fine_turn = 0.002;
constexpr std::size_t most_fine_pairs = 1200;
/// Under a hundredth of the tree's error, which is in all the other pulls.
constexpr double tree_slack = 1e-5;
/// The share by which a sleeper's load may change before it wakes. The bulk never lies quite as still.
constexpr double exact_calm = 1e-7, bulk_calm = 1e-3;
/// rad in a step. A force that changes this fast wakes a sleeper, though it may be as before by the end of the step.
constexpr double waking_turn = 0.1;

void couple(const WorldState& state, const Coupling& coupling, std::vector<Coupling>& out) {
    for (const auto [body, other] :
         {IndexPair{coupling.body, coupling.other}, IndexPair{coupling.other, coupling.body}})
        if (state.traits[body].motion != Motion::fixed)
            out.push_back({body, other, coupling.kind, coupling.strength, coupling.core});
}

/// Each pair once.
std::vector<IndexPair> pairs_to_couple(std::vector<StrongPair> strong, double step) {
    std::ranges::sort(strong, {}, [](const StrongPair& pair) { return std::pair{-pair.rate_squared, pair.sources}; });
    std::vector<IndexPair> pairs;
    for (const StrongPair& pair : strong)
        if (pairs.size() < most_fine_pairs || pair.rate_squared * step * step > strong_turn * strong_turn)
            pairs.push_back(pair.sources);
    sort_unique(pairs);
    return pairs;
}

void add_field(StepContext& context, const Field& field) {
    const std::vector<Source>& sources = field.sources;
    Forcing& forcing = context.forcing;
    const auto coupling = [&](const Source& a, const Source& b) {
        return Coupling{a.body, b.body, field.kind, field.constant * (a.weight * b.weight), a.core + b.core};
    };
    if (sources.size() <= most_fully_coupled) {
        for (std::size_t i = 0; i < sources.size(); ++i)
            for (std::size_t j = 0; j < i; ++j)
                couple(context.state, coupling(sources[j], sources[i]), forcing.couplings);
        return;
    }
    if (sources.size() > most_summed_exactly)
        forcing.coupling_slack = tree_slack;
    const double turn = sources.size() <= most_summed_exactly ? fine_turn : strong_turn;
    FieldSum sum = sum_field(sources, turn / context.duration);
    const std::vector<IndexPair> pairs = pairs_to_couple(std::move(sum.strong), context.duration);
    std::optional<Primary> primary = find_primary(context.state, field, sum, pairs);
    for (auto [i, j] : pairs) {
        if (primary && sources[i].body == primary->body)
            std::swap(i, j);
        const Source &a = sources[i], &b = sources[j];
        const Vec3 offset = b.position - a.position;
        const Vec3 force = offset * (a.weight * b.weight * inverse_cube(offset, a.core + b.core));
        sum.forces[i] -= force;
        if (primary && b.body == primary->body && context.state.traits[a.body].dynamic()) {
            primary->foreseen += along_plane(field.constant * force, context.state.settings.flat);
            forcing.primary = primary;
            forcing.couplings.emplace_back(coupling(a, b)).one_way = true;
            continue;
        }
        sum.forces[j] += force;
        couple(context.state, coupling(a, b), forcing.couplings);
    }
    for (std::size_t k = 0; k < sources.size(); ++k)
        forcing.attraction[sources[k].body] += along_plane(field.constant * sum.forces[k], context.state.settings.flat);
}

void list_applied(StepContext& context) {
    const WorldState& state = context.state;
    Forcing& forcing = context.forcing;
    for (std::uint32_t slot = 0; slot < state.forces.size(); ++slot) {
        const Index body = state.index_of(state.forces[slot].body);
        if (body == no_index || !state.traits[body].dynamic())
            continue;
        forcing.force_ends.push_back({body, slot});
        for (const BodyId id : state.forces[slot].reads)
            if (const Index other = state.index_of(id); other != body)
                couple(state, {body, other}, forcing.couplings);
    }
    std::ranges::sort(forcing.force_ends);
}

Kinetics foreseen(Kinetics k, const Traits& body, double lead) {
    k.centre += lead * k.velocity;
    if (k.spin != Vec3{0} && body.motion != Motion::fixed)
        k.orientation = from_rotation_vector(lead * k.spin) * k.orientation;
    return k;
}

/// Also notes whether they vary, and how fast.
Forces foresee_forces(StepContext& context, Index body, double lead) {
    const WorldState& state = context.state;
    const Status& status = state.status[body];
    // A sleeper must wake for what comes at any time in the step.
    const ForceInstant instant{status.asleep ? 2 * lead : lead,
                               [&state, lead](Index i) { return foreseen(state.kinetics[i], state.traits[i], lead); },
                               2 * lead, !status.asleep && !status.bulk && lead > 0};
    const Kinetics k = instant.state(body);
    if (state.traits[body].dynamic() && forces_vary(context, body)) {
        context.forcing.varying[body] = 1;
        const double own = status.bulk && !status.asleep ? force_rate(context, body, k, instant) : 0;
        context.forcing.rates[body] = static_cast<float>(std::max(own, driving_rate(context, body, instant)));
    }
    return sum_forces(context, body, k, instant);
}

void set_load(StepContext& context, Index body, const Forces& forces) {
    Load& load = context.state.loads[body] = context.forcing.held[body];
    load += forces.total;
}

/// Returns whether the body sleeps under another load than it fell asleep with.
bool note_load(WorldState& state, Index index, const Forces& forces) {
    const Traits& body = state.traits[index];
    if (state.status[index].still_time == 0 && !state.status[index].asleep)
        return false;
    const Load& load = state.loads[index];
    const Load steady{load.force - forces.drag.force, load.torque - forces.drag.torque};
    Load& last = state.waking_loads[body.slot];
    if (!state.status[index].asleep) {
        last = steady;
        return false;
    }
    const double change = length(steady.force - last.force) + length(steady.torque - last.torque) / body.reach;
    const double scale =
        length(state.gravity) / body.inverse_mass + length(last.force) + length(last.torque) / body.reach;
    return change > (state.status[index].bulk ? bulk_calm : exact_calm) * scale;
}

} // namespace

void prepare_forces(StepContext& context, double lead) {
    WorldState& state = context.state;
    Forcing& forcing = context.forcing;
    state.loads.resize(state.forced() || !state.applied.empty() ? state.count() : 0);
    for (Index i = 0; i < state.loads.size(); ++i)
        state.loads[i] = state.applied.empty() ? Load{} : state.applied_to(i);
    forcing.couplings.clear();
    forcing.force_ends.clear();
    forcing.coupling_slack = 0;
    forcing.primary.reset();
    const Index count = state.forced() ? state.count() : 0;
    forcing.varying.assign(count, 0);
    forcing.rates.assign(count, 0);
    forcing.attraction.assign(count, Vec3{0});
    forcing.attracted_until.assign(count, -1);
    forcing.middle.resize(count);
    if (count == 0)
        return;

    state.waking_loads.resize(state.records.size());
    forcing.held = state.loads;
    for (const Field& field : mutual_fields(state, lead))
        add_field(context, field);
    list_applied(context);
    std::sort(forcing.couplings.begin(), forcing.couplings.end());
    forcing.coupling_starts.assign(count + 1, 0);
    for (const Coupling& coupling : forcing.couplings)
        ++forcing.coupling_starts[coupling.body + 1];
    std::partial_sum(forcing.coupling_starts.begin(), forcing.coupling_starts.end(), forcing.coupling_starts.begin());
    const bool only_mutual = !state.has_own_forces();

    std::vector<std::vector<std::uint32_t>> disturbed(context.chunks());
    parallel_for(context.chunks(), [&](std::size_t chunk) {
        for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i) {
            forcing.held[i].force += forcing.attraction[i];
            forcing.middle[i] =
                only_mutual && forcing.couplings_of(i).empty() ? Forces{} : foresee_forces(context, i, lead);
            set_load(context, i, forcing.middle[i]);
            forcing.attraction[i] += forcing.middle[i].attraction;
            if (state.traits[i].dynamic() &&
                (note_load(state, i, forcing.middle[i]) ||
                 (state.status[i].asleep && forcing.rates[i] * context.duration > waking_turn)))
                disturbed[chunk].push_back(state.status[i].island);
        }
    });
    std::vector<std::uint32_t> islands;
    for (const std::vector<std::uint32_t>& some : disturbed)
        islands.insert(islands.end(), some.begin(), some.end());
    sort_unique(islands);
    wake_islands(state, islands);
}

void catch_up_attraction(StepContext& context, Index body, double time) {
    Forcing& forcing = context.forcing;
    if (forcing.attracted_until.empty() || forcing.attracted_until[body] < 0)
        return;
    context.state.kinetics[body].velocity +=
        forcing.attraction[body] * (context.state.traits[body].inverse_mass * (time - forcing.attracted_until[body]));
    forcing.attracted_until[body] = -1;
}

void renew_load(StepContext& context, Index body, double interval) {
    // Coupled bodies keep the loads that they were given together, which cancel.
    if (!context.forcing.varies(body) || !context.forcing.couplings_of(body).empty())
        return;
    const Kinetics k = foreseen(context.state.kinetics[body], context.state.traits[body], 0.5 * interval);
    set_load(context, body, sum_forces(context, body, k, {context.round_start + 0.5 * interval, {}, interval}));
}

} // namespace carom::physics
