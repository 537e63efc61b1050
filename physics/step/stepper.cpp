#include "physics/step/stepper.h"

#include "collision/base/parallel.h"
#include "physics/constraints/breaking.h"
#include "physics/contacts/narrow_phase.h"
#include "physics/forces/preparation.h"
#include "physics/forces/primary.h"
#include "physics/motion/tumbling.h"
#include "physics/solvers/direct/island_solver.h"
#include "physics/state/spatial_order.h"
#include "physics/step/energy.h"
#include "physics/step/flight.h"
#include "physics/step/intervals.h"
#include "physics/step/readings.h"
#include "physics/step/sensors.h"
#include "physics/step/sleep.h"

#include <carom/error.h>

#include <chrono>
#include <utility>

namespace carom::physics {
namespace {

/// m. The broad phase measures from a point of this grid near the bodies, so that floats serve far from the origin too.
constexpr double origin_grid = 32;
/// Islands that a thread takes at a time, at most.
constexpr std::size_t island_grain = 16;

} // namespace

class Stepper::Stopwatch {
public:
    /// Seconds since the last lap.
    double lap() {
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double>(now - std::exchange(last_, now)).count();
    }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

void Stepper::list_joints() {
    const WorldState& state = context_.state;
    context_.joint_ends.clear();
    context_.joint_edges.clear();
    context_.breakable.clear();
    for (std::uint32_t slot = 0; slot < state.joints.size(); ++slot) {
        if (!state.holds(slot))
            continue;
        const JointDef& joint = state.joints[slot].definition;
        const Index a = state.index_of(joint.a), b = joint.b ? state.index_of(joint.b) : a;
        const bool first = state.traits[a].dynamic(), second = a != b && state.traits[b].dynamic();
        if (first)
            context_.joint_ends.push_back({a, slot});
        if (second)
            context_.joint_ends.push_back({b, slot});
        if (first || second)
            context_.joint_edges.push_back({{a, b}, first ? a : b, slot, joint.kind, has_spring(joint)});
        if (can_break(joint))
            context_.breakable.push_back(slot);
    }
    std::ranges::sort(context_.joint_ends);
    std::ranges::stable_sort(context_.joint_edges, {}, &JointEdge::body);
    joints_listed_ = true;
}

void Stepper::size_context() {
    WorldState& state = context_.state;
    if (broad_phase_name_ != state.settings.broad_phase)
        context_.broad_phase = make_broad_phase(broad_phase_name_ = state.settings.broad_phase);
    const bool same_material = std::exchange(material_, state.settings.material) == state.settings.material;
    reusable_ = reusable_ && same_material && context_.roles.size() == state.count();
    context_.trajectories.resize(state.count());
    context_.roles.resize(state.count());
    context_.lasting_bulk.resize(state.count());
    context_.proxies.resize(state.count());
    context_.balls.resize(state.count());
    context_.outlines.resize(state.count());
    context_.moving_boxes.resize(state.count());
    context_.demands.resize(state.count());
    context_.starts.resize(state.count());
    context_.places.resize(state.count());
    context_.work.resize(state.contacts.size());
    context_.round_start = 0;
    context_.later_round = false;
    context_.taken_over.clear();
    context_.stalled.clear();
    context_.legs.clear();
    renewals_.clear();
    context_.interval_ends.clear();

    if (!reusable_ || !joints_listed_)
        list_joints();
    const Vec3 middle = state.count() > 0 ? state.kinetics[state.count() / 2].centre : Vec3{0};
    const Vec3 origin = round(middle / origin_grid) * origin_grid;
    reusable_ = reusable_ && context_.origin == origin;
    context_.origin = origin;
    islands_.resize(context_);
}

/// Returns false if nothing moves.
bool Stepper::find_pairs() {
    for (;;) {
        parallel_for(context_.chunks(), [&](std::size_t chunk) { launch(context_, chunk, reusable_); });
        reusable_ = true;
        if (std::ranges::none_of(context_.work, &ChunkWork::active))
            return false;
        context_.broad_phase->build(context_.proxies);
        if (std::ranges::none_of(context_.work, &ChunkWork::sleepers) || !wake_touched(context_))
            return true;
    }
}

void Stepper::find_islands() {
    parallel_for(context_.chunks(), [&](std::size_t chunk) {
        narrow_phase(context_, chunk);
        islands_.join_within(context_, chunk);
    });
}

/// Finds the round's contacts and islands, and gives their bodies trajectories.
void Stepper::solve_round(Stopwatch& watch) {
    StepStatistics& statistics = context_.statistics;
    find_islands();
    statistics.narrow_phase_time += watch.lap();

    islands_.assign(context_);
    const std::vector<Index> stalled = heap_solver_.solve(context_, islands_);
    const auto end_of = [&](const Heap& heap) {
        const double end = context_.round_start + context_.interval(heap.intervals);
        return end < context_.duration * (1 - 1e-9) ? end : infinity;
    };
    for (const Heap& heap : islands_.heaps)
        if (end_of(heap) < infinity)
            renewals_.push_back(end_of(heap));
    sort_unique(renewals_);
    if (!renewals_.empty() || !context_.interval_ends.empty()) {
        context_.interval_ends.resize(context_.state.count(), infinity);
        for (Index i = 0; i < context_.state.count(); ++i)
            if (const std::uint32_t heap = islands_.heap_of[i]; heap != no_index)
                context_.interval_ends[i] = end_of(islands_.heaps[heap]);
    }

    if (context_.later_round) {
        statistics.solver_time += watch.lap();
        return queue_.resume(stalled);
    }
    std::vector<Island>& direct = islands_.direct;
    parallel_ranges(direct.size(), std::clamp<std::size_t>(direct.size() / 64, 1, island_grain),
                    [&](std::size_t begin, std::size_t end) {
                        for (Island& island : std::span{direct}.subspan(begin, end - begin)) {
                            island.rough = !context_.sensing && island.pairs.empty() && island.joints.empty();
                            solve_island(context_, island, 0, context_.duration);
                        }
                    });
    statistics.solver_time += watch.lap();
    statistics.awake_bodies = statistics.pairs = statistics.contacts = 0;
    for (const ChunkWork& work : context_.work) {
        statistics.awake_bodies += work.awake;
        statistics.pairs += work.pairs;
        statistics.contacts += work.points;
    }
    queue_.begin(context_, direct);
}

void Stepper::begin_later_round(std::span<const Index> bodies, double time) {
    context_.later_round = true;
    context_.round_start = time;
    context_.selected.assign(context_.state.count(), 0);
    for (ChunkWork& work : context_.work)
        work.clear_lists();
    for (Index i = 0; i < context_.state.count(); ++i)
        if (context_.roles[i] == Role::obstacle && context_.state.kinetics[i].moving())
            context_.bring_to(i, time);
    relaunched_.resize(bodies.size());
    // Sensors need every body's legs in one list.
    parallel_ranges(bodies.size(), context_.sensing ? bodies.size() : chunk_size,
                    [&](std::size_t begin, std::size_t end) {
                        for (std::size_t k = begin; k < end; ++k) {
                            context_.selected[bodies[k]] = 1;
                            context_.bring_to(bodies[k], time);
                            relaunched_[k] = relaunch(context_, bodies[k]);
                        }
                    });
    for (std::size_t k = 0; k < bodies.size(); ++k)
        context_.broad_phase->move(bodies[k], relaunched_[k]);
}

/// The bodies whose interval ends at this time.
std::vector<Index> Stepper::due_at(double time) {
    std::vector<Index> bodies;
    for (Index i = 0; i < context_.interval_ends.size(); ++i)
        if (context_.interval_ends[i] == time)
            bodies.push_back(i);
    renewals_.erase(renewals_.begin());
    return bodies;
}

/// Takes the impacts in time order, and breaks off for a later round whenever some heap needs one.
void Stepper::take_impacts(Stopwatch& watch) {
    for (;;) {
        const double until = renewals_.empty() ? context_.duration : renewals_.front();
        std::vector<Index> bodies = queue_.run(until);
        if (bodies.empty() && renewals_.empty())
            return;
        if (bodies.empty()) {
            bodies = due_at(until);
        } else {
            context_.statistics.event_budget_hit = true;
            context_.taken_over.resize(context_.state.count());
            for (const Index body : bodies)
                context_.taken_over[body] = 1;
            note_takeover(context_.state, bodies);
        }
        context_.statistics.impact_time += watch.lap();
        if (bodies.empty() || context_.duration - queue_.now() < 1e-9 * context_.duration) {
            queue_.abandon(bodies);
            continue;
        }
        begin_later_round(bodies, queue_.now());
        solve_round(watch);
    }
}

void Stepper::finish() {
    WorldState& state = context_.state;
    if (context_.sensing)
        sense(context_, sensor_events_);
    if (state.settings.keep_accounts || context_.forcing.primary)
        queue_.enter_solves();
    parallel_for(context_.chunks(), [&](std::size_t chunk) { land(context_, chunk, queue_.changes()); });
    settle_primary(context_);
    for (const auto& [body, given] : context_.stalled) {
        state.kinetics[body].velocity = given.velocity;
        state.kinetics[body].spin = given.spin;
        state.status[body].stalled = true;
    }
    context_.statistics.stalls += static_cast<int>(context_.stalled.size());
    context_.statistics.bulk_bodies = 0;
    for (const ChunkWork& work : context_.work)
        context_.statistics.bulk_bodies += work.bulk;
    if (state.settings.keep_accounts)
        enter_remaining_work(context_);
    if (std::ranges::any_of(context_.work, &ChunkWork::drowsy))
        put_to_sleep(context_, islands_);
    for (ChunkWork& work : context_.work) {
        context_.statistics.unresolved += work.deferred;
        if (std::exchange(work.broken, no_index) != no_index)
            broken_ = true;
    }
    if (!context_.breakable.empty())
        finish_breaking(context_);
}

void Stepper::advance(double duration) {
    WorldState& state = context_.state;
    Stopwatch watch;
    context_.duration = duration;
    reusable_ = !keep_spatial_order(state) && reusable_;
    size_context();
    prepare_forces(context_, 0.5 * duration);
    state.dormant = !find_pairs();
    context_.statistics.broad_phase_time += watch.lap();
    if (state.dormant)
        return;
    context_.sensing = !state.sensed.empty() || std::ranges::any_of(context_.work, &ChunkWork::sensors);
    solve_round(watch);
    take_impacts(watch);
    finish();
    context_.statistics.impact_time += watch.lap();
    context_.clock += duration;
}

void Stepper::forget() {
    reusable_ = false;
    clear();
}

void Stepper::clear() {
    clear_and_trim(context_.impacts);
    sensor_events_.clear();
    context_.breaks.clear();
    context_.statistics = {};
    context_.accounts = {};
    context_.clock = context_.state.time;
}

Readings Stepper::read() {
    WorldState& state = context_.state;
    clear();
    wake_edited(state);
    context_.duration = state.settings.step;
    keep_spatial_order(state);
    size_context();
    prepare_forces(context_, 0);
    Readings readings;
    read_free_forces(context_, readings);
    if (find_pairs()) {
        find_islands();
        islands_.assign(context_);
        // The bulk keeps the forces that its last step left, if it has had one.
        if (std::ranges::any_of(islands_.heaps, &Heap::fresh))
            heap_solver_.solve(context_, islands_);
        parallel_for(islands_.direct.size(), [&](std::size_t k) { weigh_island(context_, islands_.direct[k]); });
        state.kinetics = context_.starts;
    }
    read_constraints(context_, readings);
    return readings;
}

void Stepper::check_outcome() {
    const WorldState& state = context_.state;
    const bool broken = std::exchange(broken_, false);
    if (const std::uint32_t slot = std::exchange(context_.forcing.failed, no_index); slot != no_index)
        throw Error((state.forces[slot].name.empty() ? "a force" : state.forces[slot].name) +
                    " is not a finite number in the step after " + std::to_string(state.time) + " s");
    if (broken)
        throw Error("the simulation has broken down at " + std::to_string(state.time) +
                    " s: a body's position or velocity is no longer a finite number");
}

void Stepper::step(double duration) {
    WorldState& state = context_.state;
    Stopwatch watch;
    clear();
    if (state.settings.keep_accounts)
        open_accounts(state);
    joints_listed_ = joints_listed_ && !state.edited;
    wake_edited(state);
    state.dormant = state.dormant && state.forces.empty(); // They may depend on the time.
    int left = state.dormant ? 1 : flight_parts(state, duration);
    const double part = duration / left;
    for (; left > 0 && !state.dormant && !broken_; left -= state.dormant ? 0 : 1)
        advance(part);
    state.applied.clear();
    state.loads.clear();
    check_outcome();
    for (Index i = 0; i < state.count() && left > 0; ++i)
        if (state.kinetics[i].spin != Vec3{0})
            coast(state.traits[i], state.kinetics[i], left * part);
    if (state.settings.keep_accounts && !state.dormant)
        close_accounts(context_);
    state.memory.forget_before(state.steps);

    // Compensated summation: a million steps of 1/60 s still add up to the last bit.
    const double increment = duration - state.time_error, sum = state.time + increment;
    state.time_error = (sum - state.time) - increment;
    state.time = sum;
    ++state.steps;

    if (!std::ranges::is_sorted(context_.impacts, {}, &Impact::time))
        std::ranges::stable_sort(context_.impacts, {}, &Impact::time);
    std::ranges::stable_sort(context_.breaks, {}, &JointBreak::time);
    context_.statistics.impacts = static_cast<int>(context_.impacts.size());
    context_.statistics.total_time = watch.lap();
}

} // namespace carom::physics
