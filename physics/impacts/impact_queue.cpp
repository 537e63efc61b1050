#include "physics/impacts/impact_queue.h"

#include "collision/base/parallel.h"
#include "collision/base/prefetch.h"
#include "physics/contact/contact_law.h"
#include "physics/impacts/impact_law.h"
#include "physics/impacts/prediction.h"

namespace carom {
namespace {

/// A step may spend this much, plus one for each body. A lossy impact between balls costs one. Elastic ones cost far
/// less: no series of them is endless, and nothing but taking them one by one gives the right answer.
constexpr double base_budget = 10000, elastic_cost = 1.0 / 32, cornered_cost = 4;
/// A scene of a few bodies had better run slowly for a moment than come out wrong. Its shape tests and solves count for
/// less, by `lenient_bodies` over the square of their number.
constexpr double lenient_bodies = 100 * 100, most_leniency = 40;
constexpr double prediction_cost = 0.4; ///< For two boxes.
/// A pair that strikes more than this many times 1 / (1 - e) in a step is collapsing, and comes to rest.
constexpr double lossy_repeats = 24;
/// After the budget has run out, a body that has struck obstacles this often waits where it is until the step ends.
constexpr std::uint32_t most_takeover_impacts = 4;

/// One impact follows another anywhere in the scene, so its bodies are seldom in the cache.
void prefetch_bodies(const Stage& stage, const IndexPair& pair) {
    for (const Index body : {pair.a, pair.b}) {
        stage.prefetch_course(body);
        prefetch(stage.state.status[body]);
    }
}

} // namespace

void ImpactQueue::schedule(double time, const IndexPair& pair) {
    heap_.push_back({time, pair, versions_[pair.a], versions_[pair.b]});
    std::push_heap(heap_.begin(), heap_.end());
}

const std::vector<Index>& ImpactQueue::neighbours(Index body, const Aabb& box) {
    near_.clear();
    if (const Traits& traits = stage_->state.traits[body]; traits.solid) {
        const Proxy proxy = Proxy::around(box.grown(tolerance::touch * traits.size), stage_->origin, true);
        stage_->broad_phase->move(body, proxy);
        stage_->broad_phase->query(proxy, near_);
        std::erase(near_, body);
        for (const Index other : near_)
            stage_->prefetch_course(other);
    }
    return near_;
}

void ImpactQueue::predict_for(Index body, double until, std::span<const Link> links, Index except) {
    const WorldState& state = stage_->state;
    for (const Index other :
         neighbours(body, stage_->courses[body].bounds(state.traits[body], state.kinetics[body], until))) {
        const IndexPair pair = ordered(body, other);
        const auto holds = [&](const Link& link) { return link.pair == pair && link.held(); };
        const auto material = pair_material(state, pair.a, pair.b);
        if (other == except || (stage_->takeover && stage_->roles[other] == Role::bulk) || !material ||
            std::ranges::any_of(links, holds))
            continue;
        spent_ += prediction_cost / leniency_ * test_cost(state.traits[body], state.traits[other]) *
                  (material->restitution == 1 ? elastic_cost : 1);
        if (const auto time = predict_impact(*stage_, pair, now_, until))
            schedule(*time, pair);
    }
}

/// Looks for the impacts of an island that the exact solver has moved.
void ImpactQueue::follow(std::size_t index) {
    const Island& island = (*solved_)[index];
    for (const Index body : island.bodies) {
        island_of_[body] = index;
        predict_for(body, island.interruption ? island.interruption->time : stage_->duration, island.links);
    }
    if (island.interruption)
        schedule(island.interruption->time, island.interruption->pair);
}

void ImpactQueue::predict_watched() {
    const std::vector<Island>& solved = *solved_;
    // The exact solver's bodies look for their own impacts, as it knows which pairs it came to hold.
    for (const Island& island : solved)
        for (const Index body : island.bodies)
            versions_[body] = 1;
    first_events_.resize(stage_->chunks());
    parallel_for(stage_->chunks(), [&](std::size_t chunk) {
        std::vector<IndexPair>& pairs = stage_->work[chunk].watched;
        std::erase_if(pairs, [&](const IndexPair& pair) {
            if (versions_[pair.a] != 0 || versions_[pair.b] != 0 || surely_miss(*stage_, pair))
                return true;
            stage_->prefetch_course(pair.a);
            stage_->prefetch_course(pair.b);
            return false;
        });
        clear_and_trim(first_events_[chunk]);
        for (const IndexPair& pair : pairs)
            if (const auto time = predict_impact(*stage_, pair, 0, stage_->duration))
                first_events_[chunk].push_back({*time, pair, 0, 0});
    });
    for (const Island& island : solved)
        for (const Index body : island.bodies)
            versions_[body] = 0;
    for (const std::vector<Event>& events : first_events_)
        heap_.insert(heap_.end(), events.begin(), events.end());
    std::make_heap(heap_.begin(), heap_.end());
}

bool ImpactQueue::find_touching(const IndexPair& pair) {
    const Traits &a = stage_->state.traits[pair.a], &b = stage_->state.traits[pair.b];
    at_a_ = stage_->at(pair.a, now_);
    at_b_ = stage_->at(pair.b, now_);
    touching_.clear();
    find_contacts(stage_->shapes, a, at_a_, b, at_b_, tolerance::touch * pair_size(a, b), touching_);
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

std::optional<Link::Hold> ImpactQueue::forced_hold(const IndexPair& pair) const {
    const auto found = tallies_.find(std::uint64_t{pair.a} << 32U | pair.b);
    if (found == tallies_.end() || (found->second.wear < 1 && found->second.landed != now_))
        return std::nullopt;
    return found->second.wear < 1 ? Link::Hold::landing : Link::Hold::locked;
}

/// Schedules, for this very instant, the impacts of a pending body on those it touches.
void ImpactQueue::look_around(Index body) {
    const WorldState& state = stage_->state;
    for (const Index other :
         neighbours(body, stage_->courses[body].bounds(state.traits[body], state.kinetics[body], now_))) {
        const IndexPair pair = ordered(body, other);
        const auto material = pair_material(state, pair.a, pair.b);
        if (!material || forced_hold(pair) || !find_touching(pair))
            continue;
        std::size_t point = 0;
        const double approach = fastest_approach(point);
        if (approach > rest_speed(state, pair.a, pair.b, touching_[point].normal, material->restitution))
            schedule(now_, pair);
    }
}

void ImpactQueue::strike(const IndexPair& pair) {
    Stage& stage = *stage_;
    WorldState& state = stage.state;
    const auto [a, b] = pair;
    const Traits &traits_a = state.traits[a], &traits_b = state.traits[b];
    state.records.prefetch_id(traits_a.slot);
    state.records.prefetch_id(traits_b.slot);
    const Material material = *pair_material(state, a, b);
    release(a);
    release(b);
    if (!find_touching(pair)) {
        const auto nearest = stage.shapes.nearest(traits_a.placed(at_a_), traits_b.placed(at_b_));
        touching_.push_back(nearest.value_or(Contact{0.5 * (at_a_.centre + at_b_.centre)}));
    }
    std::size_t point = 0;
    const double approach = fastest_approach(point);
    const Contact contact = touching_[point];
    const double rest = rest_speed(state, a, b, contact.normal, material.restitution);
    const auto threshold = bulk_threshold(stage, pair, material.restitution);
    if (threshold) {
        // The wide solver may push a body into an obstacle without giving it any speed. That too must stop here.
        const bool obstacle = !traits_a.dynamic() || !traits_b.dynamic();
        const double pushed = obstacle ? dot(stage.courses[a].drift - stage.courses[b].drift, contact.normal) : 0;
        if (approach + std::max(pushed, 0.0) <= std::max(rest, *threshold) ||
            (!obstacle && deeply_overlapped(traits_a, traits_b, contact.separation)))
            return;
    }

    const bool lossless = material.restitution == 1 && approach > rest;
    bool lands = material.restitution * approach <= rest;
    const bool on_bulk = stage.roles[a] == Role::bulk || stage.roles[b] == Role::bulk;
    double cost = lossless && !on_bulk ? elastic_cost : 1;
    if (!lossless) {
        PairTally& count = tally(pair);
        count.wear += (lands ? 1 : 1 - material.restitution) / lossy_repeats;
        lands = lands || count.wear >= 1;
        count.landed = lands ? now_ : count.landed;
        // Nothing locks a pair of the bulk, and a dead column of n takes some n^3 impacts to stop. A tall one will
        // spend the budget anyway, and had better do so soon.
        cost = on_bulk ? std::max(1.0, count.wear * count.wear) : 1;
    }
    spent_ += cost * (touching_.size() == 1 && (traits_a.round() || traits_b.round()) ? 1 : cornered_cost);

    const double impulse =
        apply_impact(traits_a, at_a_, traits_b, at_b_, touching_, lands ? 0 : material.restitution, material.friction);
    const std::array changed{deflect(a, at_a_, b, lands), deflect(b, at_b_, a, lands)};
    for (const Index body : {a, b}) {
        if (!changed[body == a ? 0 : 1])
            continue;
        if (stage.roles[body] == Role::pending)
            look_around(body);
        else if (stage.takeover && versions_[body] > most_takeover_impacts)
            stage.courses[body] = {now_, Vec3{0}, -state.kinetics[body].velocity, Vec3{0}, -state.kinetics[body].spin};
        else
            predict_for(body, stage.duration, {},
                        body == b && changed[0] && stage.roles[a] != Role::pending ? a : no_index);
    }
    if (approach > rest) // Last, so that the ids have had time to reach the cache.
        stage.impacts.push_back(
            {stage.clock + now_, state.id_of(a), state.id_of(b), contact.point, contact.normal, approach, impulse});
}

/// Gives a body the kinetics that an impact left it with. Returns whether its course has changed.
bool ImpactQueue::deflect(Index body, const Kinetics& after, Index other, bool lands) {
    Stage& stage = *stage_;
    const Traits &traits = stage.state.traits[body], &striker = stage.state.traits[other];
    if (!traits.dynamic())
        return false;
    stage.state.kinetics[body] = after;
    Course& course = stage.courses[body];
    course.start = now_;
    // A grain does not move a boulder enough to be worth looking at all the other grains on it again.
    if (stage.roles[body] == Role::bulk && traits.inverse_mass < tolerance::touch * striker.inverse_mass)
        return false;
    course.drift = course.spin_drift = Vec3{0};
    ++versions_[body];
    if (lands && stage.roles[body] == Role::flying) {
        stage.roles[body] = Role::pending;
        pending_.push_back(body);
    }
    return true;
}

double ImpactQueue::run(Stage& stage, std::vector<Island>& solved) {
    stage_ = &stage;
    solved_ = &solved;
    island_of_.clear();
    now_ = regrouping_spent_ = 0;
    double awake = 0;
    for (const ChunkWork& work : stage.work)
        awake += work.awake;
    leniency_ = std::clamp(lenient_bodies / (awake * awake), 1.0, most_leniency);
    clear_and_trim(heap_);
    pending_.clear();
    tallies_.clear();
    if (stage.takeover) {
        // The solver's flat contact planes may not have stopped a fast body, so obstacles are still met one by one.
        for (Index body = 0; body < stage.state.count(); ++body)
            stage.roles[body] = stage.roles[body] == Role::flying ? Role::bulk : stage.roles[body];
        for (Index body = 0; body < stage.state.count(); ++body)
            if (stage.roles[body] == Role::bulk && length(stage.state.kinetics[body].velocity) * stage.duration >
                                                       tolerance::deep * stage.state.traits[body].size)
                predict_for(body, stage.duration);
    }
    predict_watched();
    for (std::size_t island = 0; island < solved.size(); ++island)
        follow(island);
    for (const ChunkWork& work : stage.work)
        for (const Index body : work.strays)
            predict_for(body, stage.duration);

    const double budget = stage.takeover ? infinity : base_budget + stage.state.count();
    for (spent_ = 0; spent_ <= budget;) {
        if (!pending_.empty() && (heap_.empty() || heap_.front().time > now_)) {
            regroup();
            continue;
        }
        if (heap_.empty())
            return stage.duration;
        std::pop_heap(heap_.begin(), heap_.end());
        const Event event = heap_.back();
        heap_.pop_back();
        if (!heap_.empty())
            prefetch_bodies(stage, heap_.front().pair);
        if (event.version_a == versions_[event.pair.a] && event.version_b == versions_[event.pair.b]) {
            now_ = event.time;
            strike(event.pair);
        }
    }
    return now_;
}

} // namespace carom
