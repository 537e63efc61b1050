// With dv/dt = a + w x v, the velocity across w turns about the drift w x a / w^2, and that along it grows evenly.

#include "physics/solvers/direct/gyration.h"

#include "collision/pipeline/tolerances.h"

#include <algorithm>

namespace carom::physics {
namespace {

constexpr double least_gyration = 100; ///< rad in a step.

/// rad/s, at which the field turns a body's velocity.
Vec3 gyration_of(const WorldState& state, Index index) {
    const Traits& body = state.traits[index];
    return about_normal(state.settings.magnetic_field, body.flat) *
           (-state.records[body.slot].charge * body.inverse_mass);
}

/// Returns the circle's radius.
double follow_helix(Kinetics& k, const Vec3& acceleration, const Vec3& gyration, double time) {
    const double rate = length(gyration);
    if (rate * time <= 1e-4) {
        const Vec3 even = acceleration + cross(gyration, k.velocity);
        k.centre += (k.velocity + 0.5 * time * even) * time;
        k.velocity += even * time;
        return 0;
    }
    const Vec3 axis = gyration / rate, even = axis * dot(axis, acceleration);
    const Vec3 drift = cross(axis, acceleration) / rate + axis * dot(axis, k.velocity);
    const Vec3 circling = k.velocity - drift, turned = from_rotation_vector(gyration * time) * circling;
    k.centre += (drift + 0.5 * time * even) * time + cross(axis, circling - turned) / rate;
    k.velocity = drift + even * time + turned;
    return length(circling) / rate;
}

} // namespace

bool gyrate(StepContext& context, Island& island, double from, double until) {
    WorldState& state = context.state;
    const auto quick = [&](Index body) { return length(gyration_of(state, body)) * context.duration > least_gyration; };
    const auto plain = [&](Index body) {
        const BodyRecord& record = state.records[state.traits[body].slot];
        return !record.wetted && record.linear_drag == 0 &&
               run_of(context.forcing.force_ends, body, &IndexPair::a).empty();
    };
    if (state.settings.magnetic_field == Vec3{0} || until <= from || std::ranges::none_of(island.bodies, quick) ||
        !std::ranges::all_of(island.bodies, plain))
        return false;

    const double time = until - from;
    std::vector<Aabb> paths;
    for (const Index index : island.bodies) {
        const Traits& body = state.traits[index];
        Kinetics &start = state.kinetics[index], end = start = context.at(index, from);
        const Forces& middle = context.forcing.middle[index];
        const Vec3 field = state.records[body.slot].charge * along_plane(state.settings.electric_field, body.flat);
        const Vec3 steady = state.gravity + (context.forcing.held[index].force + field) * body.inverse_mass;
        const double radius = follow_helix(end, steady, gyration_of(state, index), time);

        // The pull of coupled bodies is left out, and the trajectory is the chord: neither may matter.
        const Vec3 drift =
            middle.attraction * (body.inverse_mass * time / std::max(1 / time, length(gyration_of(state, index))));
        std::vector<Index> near;
        const Aabb swept =
            Aabb{min(start.centre, end.centre), max(start.centre, end.centre)}.grown(2 * radius + body.reach);
        context.broad_phase->query(Proxy::around(swept, context.origin, true), near);
        std::erase_if(near, [&](Index other) { return std::ranges::count(island.bodies, other) > 0; });
        const bool crossing = std::ranges::any_of(paths, [&](const Aabb& path) { return path.overlaps(swept); });
        paths.push_back(swept);
        island.unresolved =
            island.unresolved || crossing || !near.empty() || length(drift) > tolerance::touch * (radius + body.size);

        start.velocity = end.velocity;
        context.trajectories[index] = Trajectory::flight(body, Vec3{0}, Vec3{0}, from);
        context.trajectories[index].drift = (end.centre - start.centre) / time - end.velocity;
        state.status[index].supported = false;
    }
    return true;
}

} // namespace carom::physics
