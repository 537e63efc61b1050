#include "scenes/control/regions.h"

#include <algorithm>

namespace carom::inline scenes {
namespace {

Vec3 centre_of(const LiveScene& live, const LiveBody& body) {
    return live.world.state(body.id).pose().to_world(body.mass.centre);
}

} // namespace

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

} // namespace carom::inline scenes
