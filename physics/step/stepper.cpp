#include "physics/step/stepper.h"

#include "collision/base/parallel.h"
#include "physics/contact/contact_law.h"
#include "physics/contact/narrow_phase.h"
#include "physics/motion/tumbling.h"
#include "physics/solver/island_solver.h"
#include "physics/state/spatial_order.h"
#include "physics/step/pieces.h"
#include "physics/step/sleep.h"

#include <chrono>
#include <utility>

namespace carom {
namespace {

constexpr std::uint8_t crowded_steps = 30;
/// m. The broad phase measures from a point of this grid near the bodies, so that floats serve far from the origin too.
constexpr double origin_grid = 32;

class Stopwatch {
public:
    /// Seconds since the last lap.
    double lap() {
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double>(now - std::exchange(last_, now)).count();
    }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

} // namespace

void Stepper::size_stage() {
    WorldState& state = stage_.state;
    if (broad_phase_name_ != state.settings.broad_phase)
        stage_.broad_phase = make_broad_phase(broad_phase_name_ = state.settings.broad_phase);
    stage_.courses.resize(state.count());
    stage_.roles.resize(state.count());
    stage_.lasting_bulk.resize(state.count());
    stage_.proxies.resize(state.count());
    stage_.balls.resize(state.count());
    stage_.starts.resize(state.count());
    stage_.ring.resize(state.count());
    stage_.work.resize(state.contacts.size());
    const Vec3 middle = state.count() > 0 ? state.kinetics[state.count() / 2].centre : Vec3{0};
    const Vec3 origin = round(middle / origin_grid) * origin_grid;
    reusable_ = reusable_ && stage_.origin == origin;
    stage_.origin = origin;
    islands_.resize(stage_);
    queue_.reset(stage_);

    stage_.joint_ends.clear();
    for (std::uint32_t slot = 0; slot < state.joints.size(); ++slot)
        for (const BodyId id : {state.joints[slot].definition.a, state.joints[slot].definition.b})
            if (id && state.traits[state.index_of(id)].dynamic())
                stage_.joint_ends.push_back({state.index_of(id), slot});
    std::ranges::sort(stage_.joint_ends);
}

/// Sets each body of a chunk on the course it would take if it met nothing, and boxes it.
void Stepper::launch(std::size_t chunk) {
    const WorldState& state = stage_.state;
    ChunkWork& work = stage_.work[chunk];
    clear_and_trim(work.watched);
    work.bonds.clear();
    work.strays.clear();
    work.pairs = work.points = work.fresh = work.drowsy = 0;
    const auto quiet = [&](Index i) {
        return !state.status[i].edited &&
               (stage_.roles[i] == Role::asleep ? state.status[i].asleep : stage_.roles[i] == Role::obstacle);
    };
    work.idle = reusable_ && work.active == 0;
    for (Index i = stage_.chunk_begin(chunk); i < stage_.chunk_end(chunk) && work.idle; ++i)
        work.idle = quiet(i);
    if (work.idle)
        return;
    work.awake = work.sleepers = work.active = 0;
    for (Index i = stage_.chunk_begin(chunk); i < stage_.chunk_end(chunk); ++i) {
        const Index ahead = stage_.ahead_of(i);
        prefetch_to_write(stage_.starts[ahead]);
        prefetch_to_write(stage_.courses[ahead]);
        prefetch_to_write(stage_.balls[ahead]);
        prefetch(state.traits[ahead]);
        prefetch(state.kinetics[ahead]);
        prefetch(state.status[ahead]);
        const Traits& body = state.traits[i];
        const Status& status = state.status[i];
        const Kinetics& k = stage_.starts[i] = state.kinetics[i];
        const bool awake = body.dynamic() && !status.asleep;
        stage_.lasting_bulk[i] = 0;
        if (awake) {
            stage_.set_flying(i, 0);
        } else {
            stage_.roles[i] = body.dynamic() ? Role::asleep : Role::obstacle;
            stage_.courses[i] = {};
        }
        const bool active = awake || (!body.dynamic() && (k.moving() || status.edited));
        work.awake += awake ? 1 : 0;
        work.sleepers += status.asleep ? 1 : 0;
        work.active += active ? 1 : 0;
        work.fresh += status.fresh ? 1 : 0;

        const Material material = overridden(body.material, state.settings.material);
        const bool plain = awake && !body.has_rules && !stage_.takeover;
        Ball& ball = stage_.balls[i];
        ball.centre = k.centre;
        ball.velocity = k.velocity;
        ball.radius = plain ? static_cast<float>(body.radius) : 0;
        ball.travel = length(ball.velocity) * static_cast<float>(stage_.duration);
        ball.restitution = static_cast<float>(material.restitution);
        ball.friction = static_cast<float>(material.friction);
        ball.rolling = static_cast<float>(material.rolling_friction);
        ball.inverse_mass = static_cast<float>(body.inverse_mass);
        ball.bulk = status.bulk;

        Aabb box = stage_.courses[i].bounds(body, k, stage_.duration);
        if (awake) {
            // If it turns out to be held, it will not fall as it would in flight.
            const Vec3 fall = stage_.courses[i].acceleration * (0.5 * stage_.duration * stage_.duration);
            box = Aabb{box.min - max(fall, 0.0), box.max - min(fall, 0.0)}.grown(tolerance::slack * body.size);
        }
        stage_.proxies[i] = body.solid ? Proxy::around(box, stage_.origin, active) : Proxy{.active = active};
    }
}

/// Returns false if nothing moves.
bool Stepper::find_pairs() {
    for (;;) {
        parallel_for(stage_.chunks(), [&](std::size_t chunk) { launch(chunk); });
        reusable_ = true;
        if (std::ranges::none_of(stage_.work, &ChunkWork::active))
            return false;
        stage_.broad_phase->build(stage_.proxies);
        if (std::ranges::none_of(stage_.work, &ChunkWork::sleepers) || !wake_touched(stage_))
            return true;
    }
}

/// Brings a chunk's bodies to `time`, and notes what the next step needs to know of them.
void Stepper::land(std::size_t chunk, double time) {
    WorldState& state = stage_.state;
    const auto recent = static_cast<float>(std::min(1.0, 2 * time));
    for (Index i = stage_.chunk_begin(chunk); i < stage_.chunk_end(chunk); ++i) {
        const Traits& body = state.traits[i];
        const Kinetics& start = stage_.starts[i];
        const Role role = stage_.roles[i];
        if (role == Role::asleep) {
            if (body.round())
                coast(body, state.kinetics[i], time);
            continue;
        }
        const Index ahead = stage_.ahead_of(i);
        prefetch_to_write(state.kinetics[ahead]);
        prefetch_to_write(state.status[ahead]);
        stage_.prefetch_course(ahead);
        prefetch(stage_.starts[ahead]);
        Kinetics& end = state.kinetics[i];
        stage_.courses[i].advance(body, end, time);
        Status& status = state.status[i];
        status.edited = status.fresh = false;
        status.moved = end.centre - start.centre;
        if (!body.round()) {
            const Quat turn = end.orientation * conjugate(start.orientation);
            status.turned = Vec3{turn.x, turn.y, turn.z} * std::copysign(2.0, turn.w);
        }
        if (role == Role::obstacle)
            continue;

        if (time < stage_.duration && queue_.changes(i) > 1)
            status.crowded = crowded_steps;
        else if (status.crowded > 0)
            --status.crowded;
        // Where a pile is forming, what will not bounce is about to join it, and may as well be caught at once.
        const bool joining =
            stage_.budget_hit && role == Role::flying &&
            2 * body.material.restitution * length(end.velocity) < length(state.settings.gravity) * stage_.duration;
        status.bulk = stage_.lasting_bulk[i] != 0 || status.crowded > 0 || joining;
        status.supported = role != Role::flying;
        status.mean_velocity += (Vec3f{end.velocity} - status.mean_velocity) * (status.bulk ? recent : 1);
        if (state.settings.sleep && time > 0) {
            watch_stillness(status, body, start, end, time);
            // An impact may have changed who rests on whom since the islands were found.
            status.drowsy = status.drowsy && queue_.changes(i) == 0;
            stage_.work[chunk].drowsy += status.drowsy ? 1 : 0;
        }
        status.acceleration = stage_.courses[i].acceleration;
    }
}

/// Returns the time that was covered, which is less than `duration` if the event budget ran out.
double Stepper::advance(double duration, bool takeover) {
    WorldState& state = stage_.state;
    Stopwatch watch;
    stage_.duration = duration;
    stage_.takeover = takeover;
    reusable_ = !keep_spatial_order(state) && reusable_ && stage_.roles.size() == state.count();
    size_stage();
    state.dormant = !find_pairs();
    statistics_.broad_phase_time += watch.lap();
    if (state.dormant)
        return 0;

    parallel_for(stage_.chunks(), [&](std::size_t chunk) {
        sort_pairs(stage_, chunk);
        islands_.join_within(stage_, chunk);
    });
    statistics_.narrow_phase_time += watch.lap();

    islands_.assign(stage_);
    if (islands_.any_wide)
        wide_solver_.solve(stage_, islands_.wide, islands_.wide_joints);
    parallel_for(islands_.exact.size(), [&](std::size_t k) { solve_island(stage_, islands_.exact[k], 0, duration); });
    statistics_.solver_time += watch.lap();

    const double reached = queue_.run(stage_, islands_.exact);
    parallel_for(stage_.chunks(), [&](std::size_t chunk) { land(chunk, reached); });
    if (reached == duration && std::ranges::any_of(stage_.work, &ChunkWork::drowsy))
        put_to_sleep(stage_, islands_);
    statistics_.impact_time += watch.lap();

    statistics_.awake_bodies = statistics_.pairs = statistics_.contacts = 0;
    for (const ChunkWork& work : stage_.work) {
        statistics_.awake_bodies += work.awake;
        statistics_.pairs += work.pairs;
        statistics_.contacts += work.points;
    }
    stage_.clock += reached;
    return reached;
}

void Stepper::forget() {
    reusable_ = false;
    clear();
}

void Stepper::clear() {
    clear_and_trim(stage_.impacts);
    stage_.budget_hit = false;
    statistics_ = {};
}

void Stepper::step(double duration) {
    WorldState& state = stage_.state;
    Stopwatch watch;
    clear();
    stage_.clock = state.time;
    wake_edited(state);
    int left = state.dormant ? 1 : pieces(state, duration);
    const double piece = stage_.piece = duration / left;
    for (; left > 0 && !state.dormant; left -= state.dormant ? 0 : 1) {
        const double rest = piece - advance(piece, false);
        if (rest > 0 && !state.dormant) {
            stage_.budget_hit = true;
            const int parts = takeover_pieces(state, rest);
            for (int part = 0; part < parts && !state.dormant; ++part)
                advance(rest / parts, true);
        }
    }
    for (Index i = 0; i < state.count() && left > 0; ++i)
        if (state.kinetics[i].spin != Vec3{0})
            coast(state.traits[i], state.kinetics[i], left * piece);
    state.loads.clear();

    // Compensated summation: a million steps of 1/60 s still add up to the last bit.
    const double increment = duration - state.time_error, sum = state.time + increment;
    state.time_error = (sum - state.time) - increment;
    state.time = sum;

    if (!std::ranges::is_sorted(stage_.impacts, {}, &Impact::time))
        std::ranges::stable_sort(stage_.impacts, {}, &Impact::time);
    statistics_.event_budget_hit = stage_.budget_hit;
    statistics_.impacts = static_cast<int>(stage_.impacts.size());
    statistics_.total_time = watch.lap();
}

} // namespace carom
