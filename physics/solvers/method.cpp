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
}

bool surely_wide(const Structure& island, bool due) {
    // A heap that is being pelted would otherwise go back and forth, and sink into itself a little further each time.
    // So would chains that lie about, whose friction leaves the direct solver no single answer.
    const bool lies = island.jointed && 2 * island.contacts > island.bodies;
    if (island.were_bulk > few_bodies &&
        (lies || !(surely_direct(island) || (due && (island.stiff() || slender(island))))))
        return true;
    if (surely_direct(island))
        return false;
    // No order does better than columns of equal length.
    const double column = 1 + static_cast<double>(island.edges) / island.bodies;
    return column * column * island.bodies > allowed_cost(island);
}

Method choose_method(const Structure& island, bool due, std::span<const IndexPair> edges) {
    const bool direct = !surely_wide(island, due) &&
                        (surely_direct(island) || Elimination().plan(island.bodies, edges, allowed_cost(island)));
    return direct ? Method::direct : Method::wide;
}

Method choose_method(StepContext& context, const Island& island) {
    const WorldState& state = context.state;
    if (island.bodies.size() <= few_bodies)
        return Method::direct;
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
    return choose_method(structure, is_due(state), edges);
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

} // namespace carom::physics
