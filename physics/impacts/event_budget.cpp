#include "physics/impacts/event_budget.h"

namespace carom::physics {
namespace {

/// An island is solved again so many times for nothing, whatever that costs, so that a tall tower can take a blow.
constexpr int free_solves = 16;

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
        accounts_[low].spent += gone.mapped().spent;
        accounts_[low].solves += gone.mapped().solves;
    }
    if (const auto account = accounts_.find(low); account != accounts_.end())
        account->second.allowance.reset();
}

/// From the proxies as they were at the start of the step, so that it does not matter when this is called.
void EventBudget::find_neighbourhoods() {
    const WorldState& state = context_->state;
    const auto broad_phase = make_broad_phase("tree");
    std::vector<Proxy> proxies = context_->proxies;
    std::vector<float> margins(state.count());
    for (Index i = 0; i < state.count(); ++i) {
        margins[i] = static_cast<float>(neighbourhood_margin(*context_, i));
        for (std::size_t k = 0; k < 3; ++k) {
            proxies[i].min[k] -= margins[i];
            proxies[i].max[k] += margins[i];
        }
    }
    broad_phase->build(proxies);
    edges_.clear();
    broad_phase->find_pairs(0, state.count(), edges_);
    grounded_.assign(state.count(), 0);
    for (const auto [a, b] : edges_)
        if (context_->roles[a] == Role::obstacle || context_->roles[b] == Role::obstacle)
            grounded_[a] = grounded_[b] = 1;
    // A margin takes in no bystander.
    std::erase_if(edges_, [&](const IndexPair& edge) {
        return std::min(margins[edge.a], margins[edge.b]) == 0 &&
               !context_->proxies[edge.a].overlaps(context_->proxies[edge.b]);
    });
    for (const auto [body, slot] : context_->joint_ends)
        if (const Index other = state.index_of(state.joints[slot].definition.b); other != no_index && other != body)
            edges_.push_back({body, other});
    for (const Coupling& coupling : context_->forcing.couplings)
        if (coupling.body < coupling.other && !coupling.one_way)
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

std::vector<Index> EventBudget::bodies_of(Index root) {
    std::vector<Index> bodies;
    for (Index i = root; i < context_->state.count(); ++i)
        if (sets_->find(i) == root)
            bodies.push_back(i);
    return bodies;
}

ImpactWork EventBudget::allowance_of(Index root) {
    const std::vector<Index> bodies = bodies_of(root);
    std::vector<std::uint32_t> places(context_->state.count(), no_index);
    for (std::uint32_t place = 0; place < bodies.size(); ++place)
        places[bodies[place]] = place;
    std::vector<IndexPair> edges;
    for (const auto [a, b] : edges_)
        if (places[a] != no_index)
            edges.push_back({places[a], places[b]});
    return allowance_for(*context_, bodies, edges,
                         std::ranges::any_of(bodies, [&](Index body) { return grounded_[body] != 0; }));
}

void EventBudget::enter(const Charge& charge) {
    join(charge.pair.a, charge.pair.b);
    const Index root = sets_->find(charge.pair.a);
    Account& account = accounts_[root];
    ImpactWork cost = charge.cost;
    if (cost.solving > 0 && ++account.solves <= free_solves)
        cost.solving = 0;
    if (!(account.spent += cost).exceeds(least_allowance(sizes_[root])))
        return;
    if (!account.allowance)
        account.allowance = allowance_of(root);
    if (account.spent.exceeds(*account.allowance))
        overdrawn_.push_back(root);
}

void EventBudget::charge(Index a, Index b, const ImpactWork& cost) {
    if (sets_)
        return enter({{a, b}, cost});
    noted_.push_back({{a, b}, cost});
    if ((total_ += cost).exceeds(least_allowance(0)))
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
    return bodies_of(root);
}

} // namespace carom::physics
