#include "physics/impacts/prediction.h"

#include "collision/pipeline/advancement.h"
#include "physics/contact/contact_law.h"

namespace carom {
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

Mover mover(const Stage& stage, Index i) {
    const Traits& body = stage.state.traits[i];
    return {*body.shape,
            [&stage, i](double time) {
                const Kinetics k = stage.at(i, time);
                const Course& course = stage.courses[i];
                return Moment{stage.state.traits[i].pose(k), k.centre, k.velocity + course.drift,
                              k.spin + course.spin_drift};
            },
            stage.courses[i].acceleration, stage.courses[i].spin_change(body)};
}

} // namespace

std::optional<double> bulk_threshold(const Stage& stage, const IndexPair& pair, double restitution) {
    const auto inside = [&](Index i) { return stage.roles[i] == Role::bulk || stage.roles[i] == Role::obstacle; };
    if (!inside(pair.a) || !inside(pair.b))
        return std::nullopt;
    // Slow enough to stay shallow until the next step, and too slow to bounce higher than it falls in one.
    const WorldSettings& settings = stage.state.settings;
    const double shallow =
        tolerance::deep * pair_size(stage.state.traits[pair.a], stage.state.traits[pair.b]) / settings.step;
    const double dull = restitution == 1 ? 0 : length(settings.gravity) * settings.step / restitution;
    return restitution == 0 ? shallow : std::min(shallow, dull);
}

std::optional<double> predict_impact(const Stage& stage, const IndexPair& pair, double from, double until) {
    const WorldState& state = stage.state;
    const auto [i, j] = state.traits[pair.a].round() ? pair : IndexPair{pair.b, pair.a};
    const Traits &first = state.traits[i], &second = state.traits[j];
    const Kinetics& other = state.kinetics[j];
    const Parabola path = stage.courses[i].parabola(state.kinetics[i], from) - stage.courses[j].parabola(other, from);
    const double duration = until - from;

    if (stage.roles[i] == Role::bulk || stage.roles[j] == Role::bulk)
        if (const auto threshold = bulk_threshold(stage, pair, pair_material(state, i, j)->restitution))
            if (length(path.velocity) + first.turning_speed(length(state.kinetics[i].spin)) +
                    second.turning_speed(length(other.spin)) <=
                *threshold)
                return std::nullopt;

    const auto later = [&](std::optional<double> time) {
        return time ? std::optional{std::min(from + *time, until)} : time;
    };
    if (first.round() && second.round()) {
        const double radii = first.radius + second.radius;
        const auto time = sphere_meets_sphere(path, radii, duration);
        return time && deeply_overlapped(first, second, length(path.position) - radii) ? std::nullopt : later(time);
    }
    if (first.round() && !stage.courses[j].turns(other)) {
        if (second.shape->kind() == ShapeKind::plane) {
            const Vec3 normal = other.orientation * static_cast<const Plane&>(*second.shape).normal();
            return later(sphere_meets_plane(path, first.radius, normal, duration));
        }
        if (second.shape->kind() == ShapeKind::box) {
            const Mat3 axes = mat3_cast(other.orientation);
            return later(ball_meets_box({path.position * axes, path.velocity * axes, path.acceleration * axes}, first,
                                        second, stage.roles[i] != Role::flying, duration));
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
    return first_meeting(stage.shapes, mover(stage, i), mover(stage, j), from, until);
}

} // namespace carom
