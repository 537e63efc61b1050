#include "physics/step/flight.h"

#include "physics/constraints/contact_law.h"
#include "physics/forces/preparation.h"
#include "physics/motion/tumbling.h"
#include "physics/solvers/method.h"
#include "physics/step/intervals.h"
#include "physics/step/sleep.h"

namespace carom::physics {
namespace {

constexpr double cornered_leeway = 0.3; ///< Of the size; see Status::cornered.

/// The margins are those of the narrow phase, which must not want a pair that these keep apart.
[[gnu::always_inline]] inline void set_moving_box(StepContext& context, Index i, float duration) {
    constexpr float rounding = 1e-6F;
    const Kinetics& k = context.state.kinetics[i];
    const Outline& outline = context.outlines[i];
    const Vec3f centre{k.centre - context.origin};
    const float fall = 0.5F * length(Vec3f{context.trajectories[i].acceleration}) * duration * duration;
    MovingBox& box = context.moving_boxes[i];
    box.centre = centre;
    box.swing = outline.spin_rate * outline.reach * duration;
    box.travel = Vec3f{k.velocity} * duration;
    box.reserve = std::min(context.balls[i].travel, 0.5F * outline.size);
    box.half = context.state.traits[i].extent;
    box.pad = fall + static_cast<float>(tolerance::slack) * outline.size +
              rounding * (std::abs(centre.x) + std::abs(centre.y) + std::abs(centre.z) + outline.reach);
    box.orientation = {k.orientation.x, k.orientation.y, k.orientation.z, k.orientation.w};
}

/// Fills in a body's Ball, Outline, MovingBox and Demand, and returns the box that it sweeps in its interval.
[[gnu::always_inline]] inline Aabb describe(StepContext& context, Index i, bool awake, bool bulk) {
    const WorldState& state = context.state;
    const Traits& body = state.traits[i];
    const Kinetics& k = state.kinetics[i];
    Ball& ball = context.balls[i];
    ball.intervals = awake && bulk ? state.status[i].intervals : 1;
    if (awake)
        note_demand(context, i);
    const double duration = context.interval(ball.intervals);

    const Material material = overridden(body.material, state.settings.material);
    const bool usual = body.ruled == 0 && !sticks(material);
    const bool plain = awake && usual && !context.is_taken_over(i) && body.flat == Flat::no &&
                       (state.loads.empty() || state.load_of(i).force == Vec3{0});
    ball.centre = k.centre;
    ball.velocity = k.velocity;
    ball.radius = plain ? static_cast<float>(body.radius) : 0;
    ball.travel = length(ball.velocity) * static_cast<float>(duration);
    const double leeway = bulk && state.status[i].cornered > 0 ? cornered_leeway * body.size : 0;
    ball.travel = std::max(ball.travel, static_cast<float>(leeway));
    ball.restitution = static_cast<float>(material.restitution);
    ball.friction = static_cast<float>(material.friction);
    ball.rolling = static_cast<float>(material.rolling_friction);
    ball.inverse_mass = static_cast<float>(body.inverse_mass);
    ball.bulk = bulk;
    if (ball.radius == 0)
        context.outlines[i].set(body, k, state.status[i], usual);
    ball.boxed = awake && bulk && !body.round() && !is_freeform(body);
    ball.box = body.box;
    if (ball.boxed)
        set_moving_box(context, i, static_cast<float>(duration));

    // Landing solids that may meet at any time in the step are paired from now on, and so stay in one heap.
    const double until = bulk && is_landing_solid(context, i) ? context.duration : context.round_start + duration;
    const Aabb box = context.trajectories[i].bounds(body, k, until);
    if (!awake)
        return box;
    // If it turns out to be held, it will not fall as it would in flight.
    const Vec3 fall = context.trajectories[i].acceleration * (0.5 * duration * duration);
    return Aabb{box.min - max(fall, 0.0), box.max - min(fall, 0.0)}.grown(tolerance::slack * body.size + leeway);
}

/// The solvers keep to the plane but for rounding, and this takes that away.
void keep_flat(const Kinetics& start, Kinetics& end, Flat flat) {
    end.centre = along_plane(end.centre, flat) + about_normal(start.centre, flat);
    end.velocity = along_plane(end.velocity, flat);
    end.spin = about_normal(end.spin, flat);
    const Quat turn = end.orientation * conjugate(start.orientation);
    if (const Vec3 axis{turn.x, turn.y, turn.z}; along_plane(axis, flat) != Vec3{0})
        end.orientation = normalize(Quat{turn.w, about_normal(axis, flat)} * start.orientation);
}

} // namespace

void launch(StepContext& context, std::size_t chunk, bool reusable) {
    const WorldState& state = context.state;
    ChunkWork& work = context.work[chunk];
    work.clear_lists();
    work.touching.clear();
    work.pairs = work.points = work.drowsy = work.deferred = work.bulk = 0;
    const auto quiet = [&](Index i) {
        return !state.status[i].edited &&
               (context.roles[i] == Role::asleep ? state.status[i].asleep : context.roles[i] == Role::obstacle);
    };
    work.idle = reusable && work.active == 0;
    for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk) && work.idle; ++i)
        work.idle = quiet(i);
    if (work.idle)
        return;
    work.awake = work.sleepers = work.active = work.sensors = 0;
    work.obstacles = false;
    for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i) {
        const Index ahead = context.ahead_of(i);
        prefetch_to_write(context.starts[ahead]);
        prefetch_to_write(context.trajectories[ahead]);
        prefetch_to_write(context.balls[ahead]);
        prefetch_to_write(context.proxies[ahead]);
        if (!state.traits[i].round()) {
            prefetch_to_write(context.outlines[ahead]);
            prefetch_to_write(context.moving_boxes[ahead]);
        }
        prefetch(state.traits[ahead]);
        prefetch(state.kinetics[ahead]);
        prefetch(state.status[ahead]);
        const Traits& body = state.traits[i];
        const Status& status = state.status[i];
        const Kinetics& k = context.starts[i] = state.kinetics[i];
        const bool awake = body.dynamic() && !status.asleep;
        context.lasting_bulk[i] = 0;
        if (awake) {
            if (status.bulk && status.intervals > 1)
                renew_load(context, i, context.interval(status.intervals));
            context.set_flying(i, 0);
        } else {
            context.roles[i] = body.dynamic() ? Role::asleep : Role::obstacle;
            context.trajectories[i] = {};
        }
        const bool active = awake || (!body.dynamic() && (k.moving() || status.edited));
        work.awake += awake ? 1 : 0;
        work.sleepers += status.asleep ? 1 : 0;
        work.active += active ? 1 : 0;
        work.obstacles = work.obstacles || !body.dynamic();
        work.sensors += body.solid ? 0 : 1;
        const Aabb box = describe(context, i, awake, status.bulk);
        context.proxies[i] = body.solid ? Proxy::around(box, context.origin, active) : Proxy{.active = active};
    }
}

Proxy relaunch(StepContext& context, Index i) {
    catch_up_attraction(context, i, context.round_start);
    renew_load(context, i, context.interval(context.state.status[i].intervals));
    context.set_flying(i, context.round_start);
    context.roles[i] = Role::bulk;
    const Aabb box = describe(context, i, true, true);
    context.demands[i].refinement = context.state.status[i].refinement;
    context.demands[i].fresh = false;
    return context.state.traits[i].solid ? Proxy::around(box, context.origin, true) : Proxy{.active = true};
}

void land(StepContext& context, std::size_t chunk, std::span<const std::uint32_t> changes) {
    WorldState& state = context.state;
    const double time = context.duration;
    for (Index i = context.chunk_begin(chunk); i < context.chunk_end(chunk); ++i) {
        const Traits& body = state.traits[i];
        const Kinetics& start = context.starts[i];
        const Role role = context.roles[i];
        if (role == Role::asleep) {
            if (body.round())
                coast(body, state.kinetics[i], time);
            continue;
        }
        const Index ahead = context.ahead_of(i);
        prefetch_to_write(state.kinetics[ahead]);
        prefetch_to_write(state.status[ahead]);
        context.prefetch_trajectory(ahead);
        prefetch(context.starts[ahead]);
        Kinetics& end = state.kinetics[i];
        context.trajectories[i].advance(body, end, time);
        if (role == Role::bulk)
            catch_up_attraction(context, i, time);
        if (body.flat != Flat::no)
            keep_flat(start, end, body.flat);
        // Whatever is not finite makes the sum so.
        const Vec3 sum = end.centre + end.velocity + end.spin;
        if (!std::isfinite(sum.x + sum.y + sum.z + end.orientation.w))
            context.work[chunk].broken = i;
        Status& status = state.status[i];
        status.edited = status.fresh = status.stalled = false;
        status.moved = end.centre - start.centre;
        if (!body.round()) {
            const Quat turn = end.orientation * conjugate(start.orientation);
            status.turned = Vec3{turn.x, turn.y, turn.z} * std::copysign(2.0, turn.w);
        }
        if (role == Role::obstacle)
            continue;

        note_step(context, i, changes[i]);
        if (role != Role::grouped) // The direct solver knows whether anything holds its bodies.
            status.supported = role != Role::flying;
        context.work[chunk].bulk += role == Role::bulk ? 1 : 0;
        if (state.settings.sleep) {
            watch_stillness(status, body, start, end, time);
            // An impact may have changed who rests on whom since the islands were found.
            status.drowsy = status.drowsy && changes[i] == 0;
            context.work[chunk].drowsy += status.drowsy ? 1 : 0;
        }
        status.acceleration = context.trajectories[i].acceleration;
    }
}

} // namespace carom::physics
