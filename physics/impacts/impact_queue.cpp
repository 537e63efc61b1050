#include "physics/impacts/impact_queue.h"

#include "collision/base/prefetch.h"
#include "physics/constraints/kept_contacts.h"

#include <utility>

namespace carom::physics {
namespace {

/// One impact follows another anywhere in the scene, so its bodies are seldom in the cache.
void prefetch_bodies(const StepContext& context, const IndexPair& pair) {
    for (const Index body : {pair.a, pair.b}) {
        context.prefetch_trajectory(body);
        prefetch(context.state.status[body]);
    }
}

} // namespace

void ImpactQueue::adopt(std::size_t index) {
    for (const Index body : (*solved_)[index].bodies)
        island_of_[body] = static_cast<std::uint32_t>(index);
}

bool ImpactQueue::find_touching(const IndexPair& pair) {
    const Traits &a = context_->state.traits[pair.a], &b = context_->state.traits[pair.b];
    at_a_ = context_->at(pair.a, now_);
    at_b_ = context_->at(pair.b, now_);
    touching_.clear();
    const double size = pair_size(a, b);
    recall_contacts(*context_, pair, at_a_, at_b_, {tolerance::touch * size, 0, tolerance::shut * size}, touching_);
    solid_tests_ += solid_test_weight(a, b);
    return !touching_.empty();
}

double ImpactQueue::fastest_approach(std::size_t& point) const {
    double fastest = -infinity;
    for (std::size_t k = 0; k < touching_.size(); ++k)
        if (const double speed = -opening_speed(at_a_, at_b_, touching_[k]); speed > fastest) {
            fastest = speed;
            point = k;
        }
    return fastest;
}

std::optional<ContactPair::Hold> ImpactQueue::forced_hold(const IndexPair& pair) const {
    const auto found = tallies_.find(pair_key(pair.a, pair.b));
    if (found == tallies_.end() || (found->second.wear < 1 && found->second.landed != now_))
        return std::nullopt;
    return found->second.wear < 1 ? ContactPair::Hold::landing : ContactPair::Hold::locked;
}

/// Schedules, for this very instant, the impacts of a pending body on those it touches.
void ImpactQueue::look_around(Index body) {
    const WorldState& state = context_->state;
    for (const Index other :
         neighbours(body, context_->trajectories[body].bounds(state.traits[body], state.kinetics[body], now_))) {
        const IndexPair pair = ordered(body, other);
        const auto material = pair_material(state, pair.a, pair.b);
        const auto forced = forced_hold(pair);
        if (!material || forced == ContactPair::Hold::locked || !find_touching(pair))
            continue;
        std::size_t point = 0;
        const double approach = fastest_approach(point);
        const double rest = rest_speed(state, pair.a, pair.b, touching_[point].normal, material->restitution);
        if (approach <= rest)
            continue;
        // Pair by pair, a dead column of n would take some n^3 impacts to stop. The solver does it in one go.
        if (material->restitution * approach > rest || (!forced && context_->roles[other] == Role::bulk))
            schedule(now_, pair);
        else
            tallies_[pair_key(pair.a, pair.b)].landed = now_;
    }
}

void ImpactQueue::charge(const IndexPair& pair, double cost, int jostles) {
    const double amount = cost + std::exchange(spent_, 0);
    const int tests = std::exchange(solid_tests_, 0);
    const bool first = context_->roles[pair.a] != Role::obstacle, second = context_->roles[pair.b] != Role::obstacle;
    budget_.charge(first ? pair.a : pair.b, second ? pair.b : pair.a,
                   elastic_ ? ImpactWork{0, amount}
                            : ImpactWork{.lossy = amount, .solid_tests = tests, .jostles = jostles});
}

void ImpactQueue::begin(StepContext& context, std::vector<Island>& solved) {
    context_ = &context;
    solved_ = &solved;
    island_of_.resize(context.state.count());
    versions_.assign(context.state.count(), 0);
    changes_.assign(context.state.count(), 0);
    now_ = 0;
    budget_.reset(context);
    clear_and_trim(heap_);
    pending_.clear();
    tallies_.clear();
    joint_wear_.clear();
    for (std::size_t island = 0; island < solved.size(); ++island)
        adopt(island);
    predict_watched();
    for (const Island& island : solved) {
        context.statistics.retries += island.retries;
        context.statistics.unresolved += island.unresolved ? 1 : 0;
    }
    follow_all();
    spent_ = solid_tests_ = 0;
}

void ImpactQueue::resume(std::span<const Index> stalled) {
    const StepContext& context = *context_;
    for (Index body = 0; body < context.state.count(); ++body)
        versions_[body] += context.selected[body];
    for (const Index driver : stalled)
        halt(driver, true);
    // The wide solver has now seen to a body that was being pressed into an obstacle, so impacts may hold it again.
    for (auto& [key, tally] : tallies_)
        if (const auto a = static_cast<Index>(key >> 32U), b = static_cast<Index>(key);
            (context.selected[a] != 0 && context.roles[b] == Role::obstacle) ||
            (context.selected[b] != 0 && context.roles[a] == Role::obstacle))
            tally.wear = 0;
    predict_watched();
    // The solver's flat contact planes may not have stopped a fast body, so obstacles are still met one by one.
    for (Index body = 0; body < context.taken_over.size(); ++body)
        if (context.selected[body] != 0 && context.taken_over[body] != 0 &&
            length(context.state.kinetics[body].velocity) * (context.duration - now_) >
                tolerance::deep * context.state.traits[body].size)
            predict_for(body, context.duration);
    spent_ = solid_tests_ = 0;
}

void ImpactQueue::abandon(std::span<const Index> bodies) {
    for (const Index body : bodies) {
        context_->bring_to(body, now_);
        stop_solving(body);
        ++versions_[body];
    }
}

std::vector<Index> ImpactQueue::run(double until) {
    while (!budget_.overdrawn()) {
        if (!pending_.empty() && (heap_.empty() || heap_.front().time > now_)) {
            regroup();
            continue;
        }
        if (heap_.empty() || heap_.front().time > until) {
            now_ = until;
            return {};
        }
        std::pop_heap(heap_.begin(), heap_.end());
        const Event event = heap_.back();
        heap_.pop_back();
        if (!heap_.empty())
            prefetch_bodies(*context_, heap_.front().pair);
        if (event.version_a != versions_[event.pair.a] || event.version_b != versions_[event.pair.b])
            continue;
        now_ = event.time;
        if (event.pair.a == event.pair.b)
            interrupt(event.pair.a);
        else
            strike(event.pair);
    }
    return awake_around(budget_.settle());
}

} // namespace carom::physics
