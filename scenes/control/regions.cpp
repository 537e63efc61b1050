#include "scenes/control/regions.h"

#include <algorithm>

namespace carom {
namespace {

Vec3 centre_of(const Stage& stage, const LiveBody& body) {
    return stage.world.state(body.id).pose().to_world(body.mass.centre);
}

bool can_be_sensed(const LiveBody* body) {
    return body && body->description.motion != Motion::fixed && !body->description.sensor;
}

/// The bodies in a sensor now, and those whose centres went right through it during the step.
void find_sensed(const Stage& stage, BodyId id, const std::vector<Departure>& departures,
                 std::vector<BodyPair>& sensed) {
    const BodyTable& bodies = stage.state.bodies;
    const Placed sensor{*bodies.find(id)->shape, stage.world.state(id).pose()};
    for (const BodyId inside :
         stage.world.overlaps(sensor, [&](BodyId body) { return can_be_sensed(bodies.find(body)); }))
        sensed.emplace_back(id, inside);
    const Aabb box = sensor.shape.bounds(sensor.pose);
    for (const Departure& from : departures) {
        const Vec3 to = centre_of(stage, *bodies.find(from.body));
        const bool was_in =
            std::binary_search(stage.state.sensed.begin(), stage.state.sensed.end(), BodyPair{id, from.body});
        if (!was_in && to != from.centre && box.overlaps({min(from.centre, to), max(from.centre, to)}) &&
            stage.shapes.cast_ray(sensor, {from.centre, normalize(to - from.centre)}, distance(from.centre, to)))
            sensed.emplace_back(id, from.body);
    }
}

/// Adds an event for each pair that is in `pairs` and not in `others`.
void report_difference(const Stage& stage, const std::vector<BodyPair>& pairs, const std::vector<BodyPair>& others,
                       EventKind kind, std::vector<SceneEvent>& events) {
    for (const BodyPair& pair : pairs) {
        const LiveBody *sensor = stage.state.bodies.find(pair.first), *body = stage.state.bodies.find(pair.second);
        if (sensor && body && !std::binary_search(others.begin(), others.end(), pair))
            events.push_back({stage.state.clock.time, kind, body->description.name, sensor->description.name});
    }
}

} // namespace

std::vector<Departure> note_departures(const Stage& stage, double duration) {
    std::vector<Departure> departures;
    if (stage.state.bodies.roles().sensors.empty())
        return departures;
    const double gain = length(stage.world.settings().gravity) * duration;
    for (const BodyId id : stage.world.bodies()) {
        const LiveBody* body = stage.state.bodies.find(id);
        if (can_be_sensed(body) &&
            (length(stage.world.state(id).velocity) + gain) * duration > body->shape->half_thickness())
            departures.push_back({id, centre_of(stage, *body)});
    }
    return departures;
}

void register_sensors(Stage& stage, const std::vector<Departure>& departures, std::vector<SceneEvent>& events) {
    std::vector<BodyPair> sensed;
    for (const BodyId sensor : stage.state.bodies.roles().sensors)
        find_sensed(stage, sensor, departures, sensed);
    std::sort(sensed.begin(), sensed.end());
    sensed.erase(std::unique(sensed.begin(), sensed.end()), sensed.end());
    report_difference(stage, stage.state.sensed, sensed, EventKind::leave, events);
    report_difference(stage, sensed, stage.state.sensed, EventKind::enter, events);
    stage.state.sensed = std::move(sensed);
}

std::vector<BodyId> register_exits(Stage& stage, std::vector<SceneEvent>& events) {
    const auto& area = stage.setup().world.bounds;
    std::vector<BodyId> outside, leavers;
    if (!area || !stage.state.walls.empty())
        return leavers;
    for (const BodyId id : stage.world.bodies()) {
        const LiveBody& body = *stage.state.bodies.find(id);
        if (body.description.motion != Motion::dynamic || area->contains(centre_of(stage, body)))
            continue;
        outside.push_back(id);
        if (!std::binary_search(stage.state.outside.begin(), stage.state.outside.end(), id)) {
            leavers.push_back(id);
            events.push_back({stage.state.clock.time, EventKind::exit, body.description.name});
        }
    }
    stage.state.outside = std::move(outside);
    return leavers;
}

void settle_exits(Stage& stage, const std::vector<BodyId>& leavers, bool handled) {
    const SceneWorld rules = stage.setup().world;
    RemoveBodies removal;
    for (const BodyId id : leavers) {
        const LiveBody* body = stage.state.bodies.find(id);
        if (body && !handled && rules.exit == ExitRule::respawn)
            stage.world.set_state(id, body->description.state);
        else if (body && !handled && rules.exit == ExitRule::remove)
            removal.names.push_back(body->description.name);
    }
    if (!removal.names.empty())
        stage.perform(removal, Origin::scene);
    // One that has been brought back may leave again in the very next tick.
    std::erase_if(stage.state.outside, [&](BodyId id) {
        const LiveBody* body = stage.state.bodies.find(id);
        return !body || !rules.bounds || rules.bounds->contains(centre_of(stage, *body));
    });
}

} // namespace carom
