#include "physics/impacts/event_budget.h"

#include "physics/constraints/contact_law.h"
#include "physics/constraints/joint_rows.h"
#include "physics/solvers/method.h"

namespace carom::physics {
namespace {

constexpr double base_budget = 10000, budget_per_body = 1;
/// For solving islands again. The first few times are free whatever they cost, so that a tall tower can take a blow.
constexpr double solving_budget = 2500;
constexpr int free_solves = 16;
constexpr double base_elastic_budget = 4e5, elastic_budget_per_body = 3000;
/// A few bodies had better run slowly for a moment than come out wrong. Their budgets are so many times as large:
/// `lenient_bodies` over the square of their number. A tower or a chain of any length gets the most for its impacts.
constexpr double most_leniency = 30, lenient_bodies = 100 * 100;

/// A heap of at least so many solids may look at two of them so often.
constexpr int least_heaped_solids = few_bodies + 1, most_solid_tests = 40;

double leniency_for(double bodies) {
    return std::clamp(lenient_bodies / (bodies * bodies), 1.0, most_leniency);
}

} // namespace

void EventBudget::reset(const StepContext& context) {
    context_ = &context;
    clear_and_trim(noted_);
    total_ = {};
    sets_.reset();
    accounts_.clear();
    overdrawn_.clear();
}

void EventBudget::join(Index a, Index b) {
    const auto [low, high] = ordered(sets_->find(a), sets_->find(b));
    if (low == high)
        return;
    sets_->join(low, high);
    sizes_[low] += sizes_[high];
    if (const auto gone = accounts_.extract(high)) {
        accounts_[low].lossy += gone.mapped().lossy;
        accounts_[low].elastic += gone.mapped().elastic;
        accounts_[low].solving += gone.mapped().solving;
        accounts_[low].solves += gone.mapped().solves;
        accounts_[low].solid_tests += gone.mapped().solid_tests;
    }
    if (const auto account = accounts_.find(low); account != accounts_.end())
        account->second.solid_heap.reset();
}

/// From the proxies as they were at the start of the step, so that it does not matter when this is called.
void EventBudget::find_neighbourhoods() {
    const WorldState& state = context_->state;
    const auto broad_phase = make_broad_phase("tree");
    // Bodies that are tumbling over each other belong with all that is within their reach, as in a load being poured.
    std::vector<Proxy> proxies = context_->proxies;
    for (Index i = 0; i < state.count(); ++i)
        if (state.status[i].jostled > 1) {
            const auto reach = static_cast<float>(state.traits[i].reach);
            for (std::size_t k = 0; k < 3; ++k) {
                proxies[i].min[k] -= reach;
                proxies[i].max[k] += reach;
            }
        }
    broad_phase->build(proxies);
    edges_.clear();
    broad_phase->find_pairs(0, state.count(), edges_);
    for (const auto [body, slot] : context_->joint_ends)
        if (const Index other = state.index_of(state.joints[slot].definition.b); other != no_index && other != body)
            edges_.push_back({body, other});
    for (const Coupling& coupling : context_->forcing.couplings)
        if (coupling.body < coupling.other)
            edges_.push_back({coupling.body, coupling.other});
    std::erase_if(edges_, [&](const IndexPair& edge) {
        return context_->roles[edge.a] == Role::obstacle || context_->roles[edge.b] == Role::obstacle;
    });

    sets_.emplace(state.count());
    sizes_.assign(state.count(), 1);
    for (const auto [a, b] : edges_)
        join(a, b);
    // The broad phase finds no pairs among sleepers.
    std::unordered_map<std::uint32_t, Index> sleepers;
    for (Index i = 0; i < state.count(); ++i)
        if (!context_->proxies[i].active && context_->roles[i] != Role::obstacle)
            join(i, sleepers.try_emplace(state.status[i].island, i).first->second);
    for (const Charge& charge : noted_)
        enter(charge);
}

double EventBudget::leniency_of(Index root) {
    const WorldState& state = context_->state;
    Structure structure;
    std::vector<std::uint32_t> places(state.count(), no_index);
    for (Index i = root; i < state.count(); ++i)
        if (sets_->find(i) == root) {
            places[i] = structure.bodies;
            structure.add(Structure::of(1, state.status[i].bulk));
        }
    std::vector<IndexPair> edges;
    for (const auto [a, b] : edges_)
        if (places[a] != no_index)
            edges.push_back({places[a], places[b]});
    structure.edges = static_cast<std::uint32_t>(edges.size());

    if (2 * structure.were_bulk < structure.bodies && choose_method(structure, false, edges) == Method::direct)
        return most_leniency;
    return leniency_for(structure.bodies);
}

/// Whether a neighbourhood has many solids, and is neither a machine nor a chain of them. In a chain, most of those
/// that touch are hooked into each other: they press towards each other's centres.
bool EventBudget::is_solid_heap(Index root) {
    const WorldState& state = context_->state;
    int solids = 0, touching = 0, hooked = 0;
    for (Index i = root; i < state.count(); ++i)
        if (sets_->find(i) == root && is_freeform(state.traits[i])) {
            if (is_jointed(state.traits[i]))
                return false;
            ++solids;
        }
    if (solids < least_heaped_solids)
        return false;
    for (const auto& [key, kept] : state.memory.pairs) {
        const Index a = state.records[key >> 32U].index, b = state.records[key & ~Index{0}].index;
        if (kept.contacts.empty() || a == no_index || b == no_index || sets_->find(a) != root || sets_->find(b) != root)
            continue;
        ++touching;
        hooked += dot(kept.contacts[0].normal, kept.second.position - kept.first.position) < 0 ? 1 : 0;
    }
    return 2 * hooked <= touching || 4 * touching > 5 * solids;
}

void EventBudget::enter(const Charge& charge) {
    join(charge.pair.a, charge.pair.b);
    const Index root = sets_->find(charge.pair.a);
    Account& account = accounts_[root];
    account.lossy += charge.cost.lossy;
    account.elastic += charge.cost.elastic;
    if (charge.cost.solving > 0 && ++account.solves > free_solves)
        account.solving += charge.cost.solving;
    const double budget = base_budget + budget_per_body * sizes_[root];
    if (account.lossy > budget && account.leniency == 0)
        account.leniency = leniency_of(root);
    if ((account.solid_tests += charge.cost.solid_tests) > most_solid_tests && !account.solid_heap)
        account.solid_heap = is_solid_heap(root);
    if (account.lossy > budget * std::max(1.0, account.leniency) || account.solid_heap == true ||
        account.solving > solving_budget * leniency_for(sizes_[root]) ||
        account.elastic > base_elastic_budget + elastic_budget_per_body * sizes_[root])
        overdrawn_.push_back(root);
}

void EventBudget::charge(Index a, Index b, const Cost& cost) {
    if (sets_)
        return enter({{a, b}, cost});
    noted_.push_back({{a, b}, cost});
    if ((total_.lossy += cost.lossy) > base_budget || (total_.elastic += cost.elastic) > base_elastic_budget ||
        (total_.solving += cost.solving) > solving_budget ||
        (total_.solid_tests += cost.solid_tests) > most_solid_tests)
        find_neighbourhoods();
}

void EventBudget::exhaust(Index body) {
    if (!sets_)
        find_neighbourhoods();
    overdrawn_.push_back(body);
}

std::vector<Index> EventBudget::settle() {
    const Index root = sets_->find(overdrawn_.back());
    std::erase_if(overdrawn_, [&](Index body) { return sets_->find(body) == root; });
    accounts_.erase(root);
    std::vector<Index> bodies;
    for (Index i = root; i < context_->state.count(); ++i)
        if (sets_->find(i) == root)
            bodies.push_back(i);
    return bodies;
}

} // namespace carom::physics
