#include "scenes/control/regions.h"

#include "collision/pipeline/broad_phase.h"

#include <algorithm>
#include <bit>

namespace carom {
namespace {

Vec3 centre_of(const LiveScene& live, const LiveBody& body) {
    return live.world.state(body.id).pose().to_world(body.mass.centre);
}

bool can_be_sensed(const LiveBody* body) {
    return body && body->description.motion != Motion::fixed && !body->description.sensor;
}

/// The sensors as they stand, under a tree, so that a body is tested only against those near it.
class Sensors {
public:
    explicit Sensors(const LiveScene& live) : live_{live} {
        const std::set<BodyId>& ids = live.state.bodies.roles().sensors;
        ids_.assign(ids.begin(), ids.end());
        sort_in_space(ids_);
        origin_ = placed(ids_.front()).pose.position;
        for (const BodyId id : ids_)
            boxes_.push_back(box_of(placed(id)));
        tree_->build(boxes_);
    }

    /// Those that the body is in now.
    void find_around(BodyId id, std::vector<BodyPair>& sensed) {
        const Placed body = placed(id);
        for (const std::uint32_t index : near(box_of(body)))
            if (live_.shapes.nearest(placed(ids_[index]), body, 0))
                sensed.emplace_back(ids_[index], id);
    }

    /// Those that its centre went right through during the step.
    void find_crossed(const Departure& from, std::vector<BodyPair>& sensed) {
        const Vec3 to = centre_of(live_, *live_.state.bodies.find(from.body));
        if (to == from.centre)
            return;
        const Ray way{from.centre, normalize(to - from.centre)};
        const std::vector<BodyPair>& before = live_.state.sensed;
        for (const std::uint32_t index :
             near(Proxy::around({min(from.centre, to), max(from.centre, to)}, origin_, true)))
            if (!std::binary_search(before.begin(), before.end(), BodyPair{ids_[index], from.body}) &&
                live_.shapes.cast_ray(placed(ids_[index]), way, distance(from.centre, to)))
                sensed.emplace_back(ids_[index], from.body);
    }

private:
    /// Halves them across their widest extent, again and again, since the tree wants neighbours side by side.
    void sort_in_space(std::span<BodyId> ids) const {
        if (ids.size() <= BroadPhase::group)
            return;
        const auto place = [&](BodyId id) { return live_.world.state(id).position; };
        Aabb extent{place(ids[0]), place(ids[0])};
        for (const BodyId id : ids)
            extent = {min(extent.min, place(id)), max(extent.max, place(id))};
        const Vec3 size = extent.size();
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        const std::size_t half = std::bit_floor(ids.size() - 1);
        std::nth_element(ids.begin(), ids.begin() + static_cast<std::ptrdiff_t>(half), ids.end(),
                         [&](BodyId a, BodyId b) { return place(a)[axis] < place(b)[axis]; });
        sort_in_space(ids.first(half));
        sort_in_space(ids.subspan(half));
    }
    Placed placed(BodyId id) const { return {*live_.state.bodies.find(id)->shape, live_.world.state(id).pose()}; }
    Proxy box_of(const Placed& placed) const { return Proxy::around(placed.shape.bounds(placed.pose), origin_, true); }
    const std::vector<std::uint32_t>& near(const Proxy& box) {
        found_.clear();
        tree_->query(box, found_);
        return found_;
    }

    const LiveScene& live_;
    std::vector<BodyId> ids_;
    Vec3 origin_{0};
    std::vector<Proxy> boxes_;
    std::unique_ptr<BroadPhase> tree_ = make_broad_phase("tree");
    std::vector<std::uint32_t> found_;
};

/// Adds an event for each pair that is in `pairs` and not in `others`.
void report_difference(const LiveScene& live, const std::vector<BodyPair>& pairs, const std::vector<BodyPair>& others,
                       EventKind kind, std::vector<SceneEvent>& events) {
    for (const BodyPair& pair : pairs) {
        const LiveBody *sensor = live.state.bodies.find(pair.first), *body = live.state.bodies.find(pair.second);
        if (sensor && body && !std::binary_search(others.begin(), others.end(), pair))
            events.push_back({live.state.clock.time, kind, body->description.name, sensor->description.name});
    }
}

} // namespace

std::vector<Departure> note_departures(const LiveScene& live, double duration) {
    std::vector<Departure> departures;
    if (live.state.bodies.roles().sensors.empty())
        return departures;
    const double gain = length(live.world.settings().gravity) * duration;
    for (const BodyId id : live.world.bodies()) {
        const LiveBody* body = live.state.bodies.find(id);
        if (can_be_sensed(body) &&
            (length(live.world.state(id).velocity) + gain) * duration > body->shape->half_thickness())
            departures.push_back({id, centre_of(live, *body)});
    }
    return departures;
}

void register_sensors(LiveScene& live, const std::vector<Departure>& departures, std::vector<SceneEvent>& events) {
    std::vector<BodyPair> sensed;
    if (!live.state.bodies.roles().sensors.empty()) {
        Sensors sensors{live};
        for (const BodyId id : live.world.bodies())
            if (can_be_sensed(live.state.bodies.find(id)))
                sensors.find_around(id, sensed);
        for (const Departure& departure : departures)
            sensors.find_crossed(departure, sensed);
    }
    std::sort(sensed.begin(), sensed.end());
    sensed.erase(std::unique(sensed.begin(), sensed.end()), sensed.end());
    report_difference(live, live.state.sensed, sensed, EventKind::leave, events);
    report_difference(live, sensed, live.state.sensed, EventKind::enter, events);
    live.state.sensed = std::move(sensed);
}

std::vector<BodyId> register_exits(LiveScene& live, std::vector<SceneEvent>& events) {
    const auto& area = live.setup().world.bounds;
    std::vector<BodyId> outside, leavers;
    if (!area || !live.state.walls.empty())
        return leavers;
    for (const BodyId id : live.world.bodies()) {
        const LiveBody& body = *live.state.bodies.find(id);
        if (body.description.motion != Motion::dynamic || area->contains(centre_of(live, body)))
            continue;
        outside.push_back(id);
        if (!std::binary_search(live.state.outside.begin(), live.state.outside.end(), id)) {
            leavers.push_back(id);
            events.push_back({live.state.clock.time, EventKind::exit, body.description.name});
        }
    }
    live.state.outside = std::move(outside);
    return leavers;
}

void settle_exits(LiveScene& live, const std::vector<BodyId>& leavers, bool handled) {
    const SceneWorld rules = live.setup().world;
    RemoveBodies removal;
    for (const BodyId id : leavers) {
        const LiveBody* body = live.state.bodies.find(id);
        if (body && !handled && rules.exit == ExitRule::respawn)
            live.world.set_state(id, body->description.state);
        else if (body && !handled && rules.exit == ExitRule::remove)
            removal.names.push_back(body->description.name);
    }
    if (!removal.names.empty())
        live.perform(removal, Origin::scene);
    // One that has been brought back may leave again in the very next tick.
    std::erase_if(live.state.outside, [&](BodyId id) {
        const LiveBody* body = live.state.bodies.find(id);
        return !body || !rules.bounds || rules.bounds->contains(centre_of(live, *body));
    });
}

} // namespace carom
