#include "physics/solvers/method.h"

#include "physics/constraints/contact_law.h"
#include "physics/constraints/elimination.h"
#include "physics/constraints/joint_rows.h"

namespace carom::physics {
namespace {

/// The cost of factorising, as Elimination counts it, that an island may have for each body and besides. A chain costs
/// 4 a body, a tower of crossed planks 12 and a wall of bricks five wide 25.
constexpr double cost_per_body = 30, spare_cost = 15000;
/// The same for each unit of weight over a plain pair's. The direct solver tests shapes some ten times as often.
constexpr double cost_per_weight = 40;
/// An island with this much weight for each body is mostly of concave solids.
constexpr std::uint32_t solid_weight = 6;

/// A heap is packed if it has this many more pairs in contact than three for every two bodies.
constexpr std::uint32_t spare_edges = 24;

/// An island of the bulk is looked at again once in so many steps.
constexpr std::uint64_t review_steps = 32;
/// Steps for which a body stays with the wide solver, once its impacts or its friction have been too much for the
/// direct one.
constexpr std::uint8_t crowded_steps = 30;
/// Steps for which a heap still counts as landing once its bodies cover less than `lively_travel` of their size.
constexpr std::uint8_t landing_steps = 15;
constexpr float lively_travel = 0.05F;
/// Of its size: how far an impact may send a landing solid or link in what is left of its interval.
constexpr double longest_fling = 2;
/// Likewise how far the spin that it leaves a link with may open that one's joints.
constexpr double widest_wrench = 0.15;

/// What any neighbourhood may spend on impacts in a step, and what it gets besides for each body.
constexpr ImpactWork base_allowance{10000, 4e5, 2500, 16, 8}, allowance_per_body{1, 3000};
/// Solids get so many times their tests while most are not yet in the bulk.
constexpr double leniency_for_loose_solids = 2.5;
/// So many that fall together are a poured load, which lands as a heap from its first few jostles.
constexpr std::size_t least_poured = 200;
/// Solids that are bouncier than this keep their exact impacts. Even a heap that takes them singly loses as much as if
/// the restitution were 0.001 less.
constexpr double most_solid_restitution = 0.98;
/// A few bodies had better run slowly for a moment than come out wrong. Their allowances are so many times as large:
/// `lenient_bodies` over the square of their number. A tower or a chain of any length gets the most for its impacts.
constexpr double most_leniency = 30, lenient_bodies = 100 * 100;

/// A tree, with one loop at most, or next to nothing.
bool surely_direct(const Structure& island) {
    return island.bodies <= few_bodies || island.edges <= island.bodies;
}

bool slender(const Structure& island) {
    return 4 * island.edges <= 5 * island.bodies;
}

double allowed_cost(const Structure& island) {
    return cost_per_body * island.bodies + spare_cost - (slender(island) ? 0 : cost_per_weight * island.weight);
}

bool surely_wide(const Structure& island, bool due) {
    // What is left of a heap on a large ball would rock without end in the direct solver, at dozens of substeps.
    if (island.bedded && island.were_bulk > 0 && !island.jointed)
        return true;
    // A heap that is being pelted would otherwise go back and forth, and sink into itself a little further each time.
    // So would chains that lie about, whose friction leaves the direct solver no single answer, and solids that do,
    // whose shapes it would test at every substep.
    const bool of_solids = island.weight > solid_weight * island.bodies;
    const bool lies = island.jointed ? 2 * island.contacts > island.bodies
                                     : of_solids && 4 * island.contacts > 4 * island.edges + island.bodies;
    // A packed heap factorises, but has so many contacts on the verge of slipping that one step would take seconds.
    const bool packed = !island.jointed && 2 * island.edges > 3 * island.bodies + 2 * spare_edges;
    if (island.were_bulk > few_bodies &&
        (lies || packed || !(surely_direct(island) || (due && (island.stiff() || slender(island))))))
        return true;
    // Even a few that are left of a heap of solids, and prop each other up, would take hundreds of tests in a step.
    if (of_solids && !island.jointed && island.were_bulk == island.bodies && island.edges >= 2 &&
        island.contacts >= island.bodies + 2)
        return true;
    if (surely_direct(island))
        return false;
    // No order does better than columns of equal length.
    const double column = 1 + static_cast<double>(island.edges) / island.bodies;
    return column * column * island.bodies > allowed_cost(island);
}

bool is_due(const WorldState& state) {
    return state.steps % review_steps == 0;
}

/// `edges` join the island's bodies, numbered from zero.
bool factorises(const Structure& island, bool due, std::span<const IndexPair> edges) {
    return !surely_wide(island, due) &&
           (surely_direct(island) || Elimination().plan(island.bodies, edges, allowed_cost(island)));
}

bool tumbles(const Traits& body) {
    return body.dynamic() && !body.round() && !is_jointed(body);
}

/// Whether a body that may tumble began the step moving mostly the way that it is pulled.
bool is_poured(const StepContext& context, Index body) {
    const Vec3 &velocity = context.starts[body].velocity, pull = context.state.free_acceleration(body);
    return tumbles(context.state.traits[body]) && dot(velocity, pull) > 0.8 * length(velocity) * length(pull);
}

/// Whether most of these are pulled, and have no more than this restitution.
bool will_settle(const WorldState& state, std::span<const Index> bodies, double restitution) {
    const auto settles = [&](Index body) {
        return state.free_acceleration(body) != Vec3{0} &&
               overridden(state.traits[body].material, state.settings.material).restitution <= restitution;
    };
    return 2 * static_cast<std::size_t>(std::ranges::count_if(bodies, settles)) > bodies.size();
}

double leniency_for(double bodies) {
    return std::clamp(lenient_bodies / (bodies * bodies), 1.0, most_leniency);
}

/// Whether these have many solids or some from a landing heap, and are neither a machine nor a chain of them. In a
/// chain, several reach through each other, and several or most of those that touch are hooked.
bool is_solid_heap(const WorldState& state, std::span<const Index> bodies) {
    std::uint32_t solids = 0, touching = 0, hooked = 0, threaded = 0;
    bool landing = false;
    for (const Index body : bodies)
        if (is_freeform(state.traits[body])) {
            if (is_jointed(state.traits[body]))
                return false;
            ++solids;
            landing = landing || state.status[body].landing > 0;
        }
    if (solids <= few_bodies && !landing)
        return false;
    for (const auto& [key, kept] : state.memory.pairs) {
        const Index a = state.records[key >> 32U].index, b = state.records[key & ~Index{0}].index;
        if (!std::ranges::binary_search(bodies, a) || !std::ranges::binary_search(bodies, b))
            continue;
        const Traits &first = state.traits[a], &second = state.traits[b];
        const Vec3 offset = kept.second.position - kept.first.position;
        threaded += length(offset) < first.reach + second.reach - 1.5 * (first.size + second.size) ? 1 : 0;
        touching += kept.contacts.empty() ? 0 : 1;
        hooked += !kept.contacts.empty() && is_hooked(offset, kept.contacts[0].normal) ? 1 : 0;
    }
    const bool chain = 2 * threaded >= few_bodies && (2 * hooked >= touching || 2 * hooked >= few_bodies);
    return !chain || 4 * touching > 5 * solids;
}

} // namespace

void Structure::add(const Structure& other) {
    bodies += other.bodies;
    edges += other.edges;
    contacts += other.contacts;
    weight += other.weight;
    were_bulk += other.were_bulk;
    least = std::min(least, other.least);
    most = std::max(most, other.most);
    jointed = jointed || other.jointed;
    meets_bulk = meets_bulk || other.meets_bulk;
    bedded = bedded || other.bedded;
}

std::optional<Method> evident_method(const WorldState& state, const Structure& island) {
    if (surely_wide(island, is_due(state)))
        return Method::wide;
    return island.meets_bulk && island.edges <= island.bodies ? std::optional{Method::guest} : std::nullopt;
}

Method choose_method(StepContext& context, const Island& island, bool meets_bulk) {
    const WorldState& state = context.state;
    const Method if_sparse = meets_bulk ? Method::guest : Method::direct;
    if (island.bodies.size() <= few_bodies)
        return if_sparse;
    Structure structure{.contacts = static_cast<std::uint32_t>(island.pairs.size()), .jointed = !island.joints.empty()};
    for (const Index body : island.bodies) {
        context.places[body] = structure.bodies;
        structure.add(Structure::of(static_cast<float>(state.traits[body].inverse_mass), state.status[body].bulk));
    }
    std::vector<IndexPair> edges;
    const auto join = [&](Index a, Index b) {
        if (b != no_index && state.traits[a].dynamic() && state.traits[b].dynamic())
            edges.push_back({context.places[a], context.places[b]});
    };
    for (const ContactPair& held : island.pairs) {
        join(held.pair.a, held.pair.b);
        structure.weight += constraint_weight(state.traits[held.pair.a], state.traits[held.pair.b]);
    }
    for (const std::uint32_t slot : island.joints)
        if (const JointDef& joint = state.joints[slot].definition; is_rigid(joint.kind))
            join(state.index_of(joint.a), state.index_of(joint.b));
    structure.edges = static_cast<std::uint32_t>(edges.size());
    return factorises(structure, is_due(state), edges) ? if_sparse : Method::wide;
}

ImpactWork& ImpactWork::operator+=(const ImpactWork& other) {
    return *this = {lossy + other.lossy, elastic + other.elastic, solving + other.solving,
                    solid_tests + other.solid_tests, jostles + other.jostles};
}

bool ImpactWork::exceeds(const ImpactWork& allowance) const {
    return lossy > allowance.lossy || elastic > allowance.elastic || solving > allowance.solving ||
           solid_tests > allowance.solid_tests || jostles > allowance.jostles;
}

ImpactWork least_allowance(std::uint32_t bodies) {
    ImpactWork allowance = base_allowance;
    return allowance += {allowance_per_body.lossy * bodies, allowance_per_body.elastic * bodies};
}

ImpactWork allowance_for(const StepContext& context, std::span<const Index> bodies, std::span<const IndexPair> edges,
                         bool grounded) {
    const WorldState& state = context.state;
    Structure structure{.edges = static_cast<std::uint32_t>(edges.size())};
    for (const Index body : bodies)
        structure.add(Structure::of(1, state.status[body].bulk));
    const bool sparse = 2 * structure.were_bulk < structure.bodies && factorises(structure, false, edges);

    ImpactWork allowance = least_allowance(structure.bodies);
    allowance.lossy *= sparse ? most_leniency : leniency_for(structure.bodies);
    allowance.solving *= leniency_for(structure.bodies);
    const bool lands = grounded && will_settle(state, bodies, most_lumped_restitution);
    const bool jointed = std::ranges::any_of(bodies, [&](Index body) { return is_jointed(state.traits[body]); });
    const bool solids_land = lands || (grounded && !jointed && will_settle(state, bodies, most_solid_restitution));
    if (!solids_land || !is_solid_heap(state, bodies))
        allowance.solid_tests = std::numeric_limits<int>::max();
    else if (2 * structure.were_bulk < structure.bodies)
        allowance.solid_tests = static_cast<int>(leniency_for_loose_solids * allowance.solid_tests);
    const auto falling =
        static_cast<std::size_t>(std::ranges::count_if(bodies, [&](Index body) { return is_poured(context, body); }));
    if (!lands || sparse || falling < least_poured || 2 * falling < bodies.size())
        allowance.jostles = std::numeric_limits<int>::max();
    return allowance;
}

// Bodies that are falling or tumbling over each other belong with all that is within their reach, as in a load being
// poured. So do solids that fly in any way, since their first few impacts may already take too long.
double neighbourhood_margin(const StepContext& context, Index body) {
    const Traits& own = context.state.traits[body];
    const Status& status = context.state.status[body];
    if (is_freeform(own)) {
        // One that the bulk has caught from afar counts as supported, though it is still falling.
        const bool flies =
            !context.outlines[body].supported ||
            (is_poured(context, body) && length(context.starts[body].velocity) * context.duration > own.size);
        return tumbles(own) && (status.jostled > 1 || status.landing > 0 || flies) ? 1.5 * own.reach : 0;
    }
    return status.jostled > 1 || is_poured(context, body) ? own.reach : 0;
}

double leniency_of(const WorldState& state, const Island& island, bool uneven) {
    constexpr double for_tree = 10;
    const auto held = static_cast<std::size_t>(std::ranges::count_if(island.pairs, &ContactPair::held));
    if (island.bodies.size() <= few_bodies)
        return 1;
    if (4 * (held + island.joints.size()) > 5 * island.bodies.size())
        return uneven ? for_tree : 1;
    const auto linked = [&](const ContactPair& each) {
        return may_interlock(state.traits[each.pair.a], state.traits[each.pair.b]);
    };
    return std::ranges::any_of(island.pairs, linked) ? infinity : for_tree;
}

bool passes_no_impacts(const StepContext& context, const IndexPair& pair) {
    const WorldState& state = context.state;
    const auto lands = [&](Index body) {
        return context.roles[body] == Role::bulk && state.status[body].landing > 0 && !state.traits[body].round();
    };
    const bool together = context.interval_end(pair.a) == context.interval_end(pair.b);
    if (context.is_taken_over(pair.a) && context.is_taken_over(pair.b))
        return together || !may_interlock(state.traits[pair.a], state.traits[pair.b]);
    return lands(pair.a) && lands(pair.b) && together;
}

bool outruns_heap(const StepContext& context, const IndexPair& pair, double time) {
    const WorldState& state = context.state;
    const auto lands = [&](Index body) { return context.roles[body] == Role::bulk && is_landing_solid(context, body); };
    const auto is_flung = [&](Index body) {
        const Traits& own = state.traits[body];
        const bool linked = is_jointed(own) && context.roles[body] == Role::bulk && context.is_taken_over(body);
        const double left = std::min(context.interval_end(body), context.duration) - time;
        return (lands(body) || linked) && left > 1.5 * context.duration / most_intervals &&
               pace_of(own, state.kinetics[body]) * left > longest_fling * own.size;
    };
    return is_flung(pair.a) || is_flung(pair.b) ||
           (lands(pair.a) && lands(pair.b) && context.interval_end(pair.a) != context.interval_end(pair.b));
}

bool is_wrenched(const StepContext& context, Index body, double time) {
    const WorldState& state = context.state;
    const double left = std::min(context.interval_end(body), context.duration) - time;
    if (context.roles[body] != Role::bulk || left <= 1.5 * context.duration / most_intervals)
        return false;
    const Traits& link = state.traits[body];
    const Kinetics& k = state.kinetics[body];
    const Vec3 turn = conjugate(k.orientation) * k.spin * left;
    return std::ranges::any_of(context.joints_of(body), [&](const IndexPair& end) {
        const JointDef& joint = state.joints[end.b].definition;
        const Vec3 arm = (state.index_of(joint.a) == body ? joint.anchor_a : joint.anchor_b) - link.centre;
        // By this the anchor leaves the tangent that it sets out on.
        return 0.5 * length(cross(turn, cross(turn, arm))) > widest_wrench * link.size;
    });
}

bool note_jostling(WorldState& state, const IndexPair& pair) {
    if (!tumbles(state.traits[pair.a]) || !tumbles(state.traits[pair.b]))
        return false;
    state.status[pair.a].jostled |= 1U;
    state.status[pair.b].jostled |= 1U;
    return true;
}

// Those that have yet to strike each other would spend the budget again in each of the next steps.
void note_takeover(WorldState& state, std::span<const Index> bodies) {
    if (std::ranges::none_of(bodies, [&](Index body) { return state.status[body].jostled != 0; }))
        return;
    for (const Index body : bodies)
        state.status[body].jostled |= tumbles(state.traits[body]) ? 1U : 0U;
}

void note_difficulty(WorldState& state, const Island& island, const Difficulty& difficulty, bool first) {
    if (island.bodies.size() <= few_bodies)
        return;
    constexpr int patience = 6, respite = 4 * crowded_steps; ///< Steps.
    int restless = 0;
    for (const Index body : island.bodies)
        restless = std::max<int>(restless, state.status[body].restless);
    if (first)
        restless = difficulty.restless && island.leniency == 1 && island.joints.empty() ? restless + 1
                                                                                        : std::max(restless - 1, 0);
    for (const Index body : island.bodies) {
        Status& status = state.status[body];
        status.restless = static_cast<std::uint8_t>(std::min(restless, patience - 1));
        if (restless >= patience || difficulty.indeterminate)
            status.crowded = restless >= patience ? respite : crowded_steps;
    }
}

// A heap that has begun to land does so as a whole, and for as long as it is lively.
std::uint8_t landing_after(std::uint8_t landing, float travel) {
    return landing > 0 && travel > lively_travel ? landing_steps : landing;
}

void note_step(StepContext& context, Index body, std::uint32_t changes) {
    WorldState& state = context.state;
    Status& status = state.status[body];
    const bool taken_over = context.is_taken_over(body);
    if (taken_over && changes > 1)
        status.crowded = std::max(status.crowded, crowded_steps);
    else if (status.crowded > 0)
        --status.crowded;
    if (status.cornered > 0)
        --status.cornered;
    if (taken_over && status.jostled != 0)
        status.landing = landing_steps;
    else if (status.landing > 0 && !(context.roles[body] == Role::flying && is_poured(context, body)))
        --status.landing;
    status.jostled <<= 1U;
    // Where a pile is forming, what will not bounce is about to join it, and may as well be caught at once.
    const bool joining =
        taken_over && 2 * state.traits[body].material.restitution * length(state.kinetics[body].velocity) <
                          length(state.free_acceleration(body)) * context.duration;
    status.bulk = context.lasting_bulk[body] != 0 || status.crowded > 0 || status.landing > 0 || joining;
}

} // namespace carom::physics
