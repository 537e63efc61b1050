#include "physics/impacts/impact_queue.h"

#include "collision/base/parallel.h"
#include "collision/base/prefetch.h"
#include "physics/constraints/kept_contacts.h"

#include "physics/impacts/prediction.h"

#include <utility>

namespace carom::physics {
namespace {

constexpr double prediction_cost = 0.4; ///< For two boxes, in impacts of two balls.
constexpr std::size_t prediction_tasks = 32;

/// One impact follows another anywhere in the scene, so its bodies are seldom in the cache.
void prefetch_bodies(const StepContext& context, const IndexPair& pair) {
    for (const Index body : {pair.a, pair.b}) {
        context.prefetch_trajectory(body);
        prefetch(context.state.status[body]);
    }
}

} // namespace

void ImpactQueue::schedule(double time, const IndexPair& pair) {
    heap_.push_back({time, pair, versions_[pair.a], versions_[pair.b]});
    std::push_heap(heap_.begin(), heap_.end());
}

Proxy ImpactQueue::proxy_of(Index body, const Aabb& box) const {
    return Proxy::around(box.grown(tolerance::touch * context_->state.traits[body].size), context_->origin, true);
}

const std::vector<Index>& ImpactQueue::neighbours(Index body, const Aabb& box) {
    near_.clear();
    if (context_->state.traits[body].solid) {
        const Proxy proxy = proxy_of(body, box);
        context_->broad_phase->move(body, proxy);
        context_->broad_phase->query(proxy, near_);
        std::erase(near_, body);
        for (const Index other : near_)
            context_->prefetch_trajectory(other);
    }
    return near_;
}

bool ImpactQueue::is_rough(Index body) const {
    return context_->roles[body] == Role::grouped && (*solved_)[island_of_[body]].rough;
}

/// A pair's next impact or, if it may have one while either is on a rough trajectory, a finer solve at once.
template <class Visit>
void ImpactQueue::for_each_event(const IndexPair& pair, double until, const Visit& visit) const {
    if (!is_rough(pair.a) && !is_rough(pair.b)) {
        if (const auto time = predict_impact(*context_, pair, now_, until))
            visit(Event{*time, pair, versions_[pair.a], versions_[pair.b]});
    } else if (may_come_near(*context_, pair, now_, until, 2 * rough_share)) {
        for (const Index body : {pair.a, pair.b})
            if (is_rough(body))
                visit(Event{now_, {body, body}, versions_[body], versions_[body]});
    }
}

void ImpactQueue::predict(const IndexPair& pair, double until) {
    for_each_event(pair, until, [&](const Event& event) { schedule(event.time, event.pair); });
}

Aabb ImpactQueue::path_of(Index body, double until) const {
    const WorldState& state = context_->state;
    const Aabb box = context_->trajectories[body].bounds(state.traits[body], state.kinetics[body], until);
    return is_rough(body) ? box.grown(2 * rough_share * state.traits[body].size) : box;
}

bool ImpactQueue::may_strike(const IndexPair& pair, const Island* island) const {
    return !(context_->is_taken_over(pair.a) && context_->is_taken_over(pair.b)) &&
           pair_material(context_->state, pair.a, pair.b) && !(island && island->holds(context_->state, pair));
}

void ImpactQueue::predict_for(Index body, double until, const Island* island, Index except) {
    const WorldState& state = context_->state;
    for (const Index other : neighbours(body, path_of(body, until))) {
        const IndexPair pair = ordered(body, other);
        if (other == except || !may_strike(pair, island))
            continue;
        spent_ += prediction_cost * test_cost(state.traits[body], state.traits[other]);
        solid_tests_ += may_interlock(state.traits[body], state.traits[other]) ? 1 : 0;
        predict(pair, until);
    }
}

/// Has the threads call find(task, events), and schedules the events.
template <class Find>
void ImpactQueue::gather_events(std::size_t tasks, const Find& find) {
    found_events_.resize(std::max(found_events_.size(), tasks));
    parallel_for(tasks, [&](std::size_t task) {
        clear_and_trim(found_events_[task]);
        find(task, found_events_[task]);
    });
    for (const std::vector<Event>& events : std::span{found_events_}.first(tasks))
        heap_.insert(heap_.end(), events.begin(), events.end());
    std::make_heap(heap_.begin(), heap_.end());
}

void ImpactQueue::adopt(std::size_t index) {
    for (const Index body : (*solved_)[index].bodies)
        island_of_[body] = static_cast<std::uint32_t>(index);
}

double ImpactQueue::end_of(const Island& island) const {
    return island.interruption ? island.interruption->time : context_->duration;
}

void ImpactQueue::schedule_interruption(const Island& island) {
    if (const auto& interruption = island.interruption)
        schedule(interruption->time, interruption->kind == Interruption::Kind::contact
                                         ? interruption->pair
                                         : IndexPair{island.bodies[0], island.bodies[0]});
}

/// Looks for the impacts of an island that the direct solver has moved.
void ImpactQueue::follow(const Island& island) {
    for (const Index body : island.bodies)
        predict_for(body, end_of(island), &island);
    schedule_interruption(island);
}

/// The same for all those of the first round.
void ImpactQueue::follow_all() {
    const WorldState& state = context_->state;
    moved_.clear();
    for (const Island& island : *solved_)
        for (const Index body : island.bodies)
            if (state.traits[body].solid)
                moved_.push_back({body});
    parallel_ranges(moved_.size(), chunk_size, [&](std::size_t begin, std::size_t end) {
        for (auto& [body, proxy] : std::span{moved_}.subspan(begin, end - begin))
            proxy = proxy_of(body, path_of(body, end_of((*solved_)[island_of_[body]])));
    });
    for (const auto& [body, proxy] : moved_)
        context_->broad_phase->move(body, proxy);

    const std::size_t grain = 1 + moved_.size() / prediction_tasks;
    gather_events((moved_.size() + grain - 1) / grain, [&](std::size_t task, std::vector<Event>& events) {
        thread_local std::vector<Index> near;
        for (std::size_t k = task * grain; k < std::min(moved_.size(), (task + 1) * grain); ++k) {
            const Index body = moved_[k].body;
            const Island& island = (*solved_)[island_of_[body]];
            near.clear();
            context_->broad_phase->query(moved_[k].proxy, near);
            for (const Index other : near) {
                // Two that go on for as long find each other, and one of them will do.
                const bool twice = other <= body && context_->roles[other] == Role::grouped &&
                                   end_of((*solved_)[island_of_[other]]) == end_of(island);
                if (const IndexPair pair = ordered(body, other); !twice && may_strike(pair, &island))
                    for_each_event(pair, end_of(island), [&](const Event& event) { events.push_back(event); });
            }
        }
    });
    for (const Island& island : *solved_)
        schedule_interruption(island);
}

/// The wide solver has seen to the bodies that it holds this one from, but obstacles are made sure of.
void ImpactQueue::predict_for_stray(Index body) {
    const WorldState& state = context_->state;
    const Aabb box = context_->trajectories[body].bounds(state.traits[body], state.kinetics[body], context_->duration);
    for (const Index other : neighbours(body, box)) {
        const IndexPair pair = ordered(body, other);
        const auto manifolds = run_of(state.contacts[pair.a / chunk_size].manifolds, pair, &Manifold::pair);
        if (context_->roles[other] == Role::bulk && (std::ranges::any_of(manifolds, &Manifold::held) ||
                                                     (context_->is_taken_over(body) && context_->is_taken_over(other))))
            continue;
        if (pair_material(state, pair.a, pair.b))
            predict(pair, context_->duration);
    }
}

void ImpactQueue::predict_watched() {
    gather_events(context_->chunks(), [&](std::size_t chunk, std::vector<Event>& events) {
        std::vector<IndexPair>& pairs = context_->work[chunk].watched;
        std::erase_if(pairs, [&](const IndexPair& pair) {
            // The direct solver's bodies look for their own impacts, as it knows which pairs it came to hold.
            const bool grouped = context_->roles[pair.a] == Role::grouped || context_->roles[pair.b] == Role::grouped;
            if (!context_->later_round && (grouped || surely_miss(*context_, pair)))
                return true;
            context_->prefetch_trajectory(pair.a);
            context_->prefetch_trajectory(pair.b);
            return false;
        });
        for (const IndexPair& pair : pairs)
            for_each_event(pair, context_->duration, [&](const Event& event) { events.push_back(event); });
    });
    for (const ChunkWork& work : context_->work)
        for (const Index body : work.strays)
            predict_for_stray(body);
}

bool ImpactQueue::find_touching(const IndexPair& pair) {
    const Traits &a = context_->state.traits[pair.a], &b = context_->state.traits[pair.b];
    at_a_ = context_->at(pair.a, now_);
    at_b_ = context_->at(pair.b, now_);
    touching_.clear();
    const double size = pair_size(a, b);
    recall_contacts(*context_, pair, at_a_, at_b_, {tolerance::touch * size, 0, tolerance::shut * size}, touching_);
    solid_tests_ += may_interlock(a, b) ? 1 : 0;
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

void ImpactQueue::charge(const IndexPair& pair, double cost) {
    const double amount = cost + std::exchange(spent_, 0);
    const int tests = std::exchange(solid_tests_, 0);
    const bool first = context_->roles[pair.a] != Role::obstacle, second = context_->roles[pair.b] != Role::obstacle;
    budget_.charge(first ? pair.a : pair.b, second ? pair.b : pair.a,
                   elastic_ ? ImpactWork{0, amount} : ImpactWork{.lossy = amount, .solid_tests = tests});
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
