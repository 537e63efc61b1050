// Which pairs are looked at for impacts, and when.

#include "collision/base/parallel.h"
#include "physics/constraints/contact_law.h"
#include "physics/impacts/impact_queue.h"
#include "physics/impacts/prediction.h"

namespace carom::physics {
namespace {

constexpr double prediction_cost = 0.4; ///< For two boxes, in impacts of two balls.
constexpr double least_shared_cost = 3; ///< Of predictions, as test_cost counts them, for threads to share.
constexpr std::size_t prediction_tasks = 32;

/// A ball's predictions are quick, and a gas has too many to weigh.
bool worth_sharing(const WorldState& state, std::span<const IndexPair> pairs) {
    if (pairs.size() < 2 || state.traits[pairs[0].a].round() || thread_count() == 1)
        return false;
    double cost = 0;
    for (const auto [a, b] : pairs)
        cost += test_cost(state.traits[a], state.traits[b]);
    return cost >= least_shared_cost;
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
    until = std::clamp(std::min(context_->interval_end(pair.a), context_->interval_end(pair.b)), now_, until);
    if (!is_rough(pair.a) && !is_rough(pair.b)) {
        if (const auto time = predict_impact(*context_, pair, now_, until))
            visit(Event{*time, pair, versions_[pair.a], versions_[pair.b]});
    } else if (may_come_near(*context_, pair, now_, until, 2 * rough_share)) {
        for (const Index body : {pair.a, pair.b})
            if (is_rough(body))
                visit(Event{now_, {body, body}, versions_[body], versions_[body]});
    }
}

/// Appends the pairs' events. Threads share the work if there is enough of it.
void ImpactQueue::find_events(std::span<const IndexPair> pairs, double until, std::vector<Event>& events) const {
    if (!worth_sharing(context_->state, pairs)) {
        for (const IndexPair& pair : pairs)
            for_each_event(pair, until, [&](const Event& event) { events.push_back(event); });
        return;
    }
    std::vector<std::array<std::optional<Event>, 2>> found(pairs.size());
    parallel_for(pairs.size(), [&](std::size_t k) {
        for_each_event(pairs[k], until, [&](const Event& event) { found[k][found[k][0] ? 1 : 0] = event; });
    });
    for (const auto& both : found)
        for (const std::optional<Event>& event : both)
            if (event)
                events.push_back(*event);
}

/// Schedules the events of `partners_`, and empties it.
void ImpactQueue::predict_partners(double until) {
    const std::size_t known = heap_.size();
    find_events(partners_, until, heap_);
    partners_.clear();
    for (std::size_t size = known + 1; size <= heap_.size(); ++size)
        std::push_heap(heap_.begin(), heap_.begin() + static_cast<std::ptrdiff_t>(size));
}

Aabb ImpactQueue::path_of(Index body, double until) const {
    const WorldState& state = context_->state;
    const Aabb box = context_->trajectories[body].bounds(state.traits[body], state.kinetics[body], until);
    return is_rough(body) ? box.grown(2 * rough_share * state.traits[body].size) : box;
}

bool ImpactQueue::may_strike(const IndexPair& pair, const Island* island) const {
    return !passes_no_impacts(*context_, pair) && pair_material(context_->state, pair.a, pair.b) &&
           !(island && island->holds(context_->state, pair));
}

void ImpactQueue::predict_for(Index body, double until, const Island* island, Index except) {
    const WorldState& state = context_->state;
    for (const Index other : neighbours(body, path_of(body, until))) {
        const IndexPair pair = ordered(body, other);
        if (other == except || !may_strike(pair, island))
            continue;
        spent_ += prediction_cost * test_cost(state.traits[body], state.traits[other]);
        solid_tests_ += solid_test_weight(state.traits[body], state.traits[other]);
        partners_.push_back(pair);
    }
    predict_partners(until);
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
void ImpactQueue::list_for_stray(Index body) {
    const WorldState& state = context_->state;
    for (const Index other : neighbours(body, path_of(body, context_->duration))) {
        const IndexPair pair = ordered(body, other);
        if (context_->roles[other] == Role::bulk && (is_held(state, pair) || passes_no_impacts(*context_, pair)))
            continue;
        if (pair_material(state, pair.a, pair.b))
            partners_.push_back(pair);
    }
}

/// Appends its pairs with the obstacles that no solver holds it from. Threads may call this at once.
void ImpactQueue::list_for_nudged(Index body, std::vector<IndexPair>& pairs) const {
    const WorldState& state = context_->state;
    if (!state.traits[body].solid)
        return;
    thread_local std::vector<Index> near;
    near.clear();
    context_->broad_phase->query(proxy_of(body, path_of(body, context_->duration)), near);
    for (const Index other : near)
        if (const IndexPair pair = ordered(body, other);
            !state.traits[other].dynamic() && !is_held(state, pair) && pair_material(state, pair.a, pair.b))
            pairs.push_back(pair);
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
        for (const Index body : context_->work[chunk].nudged)
            list_for_nudged(body, pairs);
        find_events(pairs, context_->duration, events);
    });
    for (const ChunkWork& work : context_->work)
        for (const Index body : work.strays)
            list_for_stray(body);
    predict_partners(context_->duration);
}

} // namespace carom::physics
