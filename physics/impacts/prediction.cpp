#include "physics/impacts/prediction.h"

#include "collision/pipeline/advancement.h"
#include "physics/constraints/contact_law.h"

namespace carom::physics {
namespace {

Parabola operator-(const Parabola& p, const Parabola& q) {
    return {p.position - q.position, p.velocity - q.velocity, p.acceleration - q.acceleration};
}

std::optional<double> ball_meets_box(const Parabola& path, const Traits& ball, const Traits& box, bool supported,
                                     double duration) {
    const Vec3& half = static_cast<const Box&>(*box.shape).half_size();
    const auto time = sphere_meets_box(path, ball.radius, half, duration);
    if (!time || !supported)
        return time;
    // A ball that rolls on one box grazes the edge of the next.
    const Vec3 centre = path.at(*time), velocity = path.velocity_at(*time);
    const bool grazes =
        dot(velocity, clamp(centre, -half, half) - centre) < tolerance::graze * ball.radius * length(velocity);
    const double core = ball.radius - tolerance::skin * pair_size(ball, box);
    return !grazes || sphere_meets_box(path, core, half, duration) ? time : std::nullopt;
}

/// Follows one body for one search.
struct Follower {
    const StepContext& context;
    Index index;
    Tumbled so_far{};

    MovingPose at(double time) {
        const Traits& body = context.state.traits[index];
        const Trajectory& trajectory = context.trajectories[index];
        const Kinetics k = trajectory.follow(body, context.state.kinetics[index], time, &so_far);
        return {body.pose(k), k.centre, k.velocity + trajectory.drift, k.spin + trajectory.spin_drift};
    }
    Mover mover() {
        const Traits& body = context.state.traits[index];
        const Trajectory& trajectory = context.trajectories[index];
        return {*body.shape, [this](double time) { return at(time); }, trajectory.acceleration,
                trajectory.spin_change(body), context.roles[index] == Role::bulk};
    }
};

} // namespace

bool is_held(const WorldState& state, const IndexPair& pair) {
    return std::ranges::any_of(state.manifolds_of(pair), &Manifold::held);
}

std::optional<double> bulk_threshold(const StepContext& context, const IndexPair& pair, double restitution) {
    const auto inside = [&](Index i) { return context.roles[i] == Role::bulk || context.roles[i] == Role::obstacle; };
    if (!inside(pair.a) || !inside(pair.b))
        return std::nullopt;
    // Slow enough to stay shallow until the next step, and too slow to bounce higher than it falls in one.
    const WorldSettings& settings = context.state.settings;
    const bool obstacle = context.roles[pair.a] == Role::obstacle || context.roles[pair.b] == Role::obstacle;
    const double shallow = (obstacle && !is_held(context.state, pair) ? tolerance::dent : tolerance::deep) *
                           pair_size(context.state.traits[pair.a], context.state.traits[pair.b]) / settings.step;
    const double dull = restitution == 1 ? 0 : context.state.pull(pair) * settings.step / restitution;
    return restitution == 0 ? shallow : std::min(shallow, dull);
}

bool may_come_near(const StepContext& context, const IndexPair& pair, double from, double until, double share) {
    const WorldState& state = context.state;
    const Traits &a = state.traits[pair.a], &b = state.traits[pair.b];
    const Parabola path = context.trajectories[pair.a].parabola(state.kinetics[pair.a], from) -
                          context.trajectories[pair.b].parabola(state.kinetics[pair.b], from);
    const double reach = a.reach + b.reach + share * (a.size + b.size);
    return length_squared(path.position) <= reach * reach || sphere_meets_sphere(path, reach, until - from);
}

std::optional<double> predict_impact(const StepContext& context, const IndexPair& pair, double from, double until) {
    const WorldState& state = context.state;
    const auto [i, j] = state.traits[pair.a].round() ? pair : IndexPair{pair.b, pair.a};
    const Traits &first = state.traits[i], &second = state.traits[j];
    const Kinetics& other = state.kinetics[j];
    const Parabola path =
        context.trajectories[i].parabola(state.kinetics[i], from) - context.trajectories[j].parabola(other, from);
    const double duration = until - from;

    if (context.roles[i] == Role::bulk || context.roles[j] == Role::bulk)
        if (const auto threshold = bulk_threshold(context, pair, pair_material(state, i, j)->restitution))
            if (length(path.velocity) + first.turning_speed(length(state.kinetics[i].spin)) +
                    second.turning_speed(length(other.spin)) <=
                *threshold)
                return std::nullopt;

    // Two that lie side by side are not set off by the solver's rounding.
    if (context.roles[i] == Role::grouped && context.roles[j] == Role::grouped) {
        const auto turning = [&](Index body) {
            const Trajectory& own = context.trajectories[body];
            return state.traits[body].turning_speed(length(state.kinetics[body].spin + own.spin_drift) +
                                                    duration * own.spin_change(state.traits[body]));
        };
        if (duration * (length(path.velocity) + duration * length(path.acceleration) + turning(i) + turning(j)) <
            tolerance::noise * pair_size(first, second))
            return std::nullopt;
    }

    const auto later = [&](std::optional<double> time) {
        return time ? std::optional{std::min(from + *time, until)} : time;
    };
    if (first.round() && second.round()) {
        const double radii = first.radius + second.radius;
        const auto time = sphere_meets_sphere(path, radii, duration);
        return time && deeply_overlapped(first, second, length(path.position) - radii) ? std::nullopt : later(time);
    }
    if (first.round() && !context.trajectories[j].turns(other)) {
        if (second.shape->kind() == ShapeKind::plane) {
            const Vec3 normal = other.orientation * static_cast<const Plane&>(*second.shape).normal();
            return later(sphere_meets_plane(path, first.radius, normal, duration));
        }
        if (second.shape->kind() == ShapeKind::box) {
            const Mat3 axes = mat3_cast(other.orientation);
            return later(ball_meets_box({path.position * axes, path.velocity * axes, path.acceleration * axes}, first,
                                        second, context.roles[i] != Role::flying, duration));
        }
    }
    // Shapes cannot meet before the spheres around them do.
    const double reach = first.reach + second.reach;
    if (length_squared(path.position) > reach * reach) {
        const auto time = later(sphere_meets_sphere(path, reach, duration));
        if (!time)
            return std::nullopt;
        from = *time;
    }
    Follower a{context, i}, b{context, j};
    return time_of_impact(context.shapes, a.mover(), b.mover(), from, until);
}

} // namespace carom::physics
