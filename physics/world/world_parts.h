#pragma once

#include "collision/base/crew.h"
#include "physics/step/stepper.h"
#include "physics/world/query_tree.h"

#include <carom/error.h>

namespace carom {

using namespace physics; // Only World's own sources include this header.

struct World::Parts {
    WorldState state;
    ShapeTable shapes;
    Stepper stepper{state, shapes};
    std::unique_ptr<Crew> crew;
    QueryTree query_tree; ///< Const queries change it, which is safe as one thread at a time uses a world.

    /// Bodies of one shape share what fluids need of it. An entry holds only while its shape is alive.
    std::unordered_map<const Shape*, std::pair<std::weak_ptr<const Shape>, std::weak_ptr<const WettedShape>>> wetted;

    /// Throws Error if the world has no such body.
    Index index(BodyId id) const {
        if (!state.records.contains(id))
            throw Error("no such body: it has been removed, or belongs to another world");
        return state.index_of(id);
    }

    /// Makes the next step look at a body afresh, and wake what depends on it.
    void touch(Index body) {
        if (body == no_index)
            return;
        state.status[body].edited = state.edited = true;
        query_tree.note_edit(body);
    }

    /// QueryTree::for_each_near, for the bodies that pass a filter.
    void for_each_near(const Ray& ray, const double& limit, double radius, const BodyFilter& filter,
                       const std::function<void(Index)>& visit);

    /// Enters a joint (+1) or takes it out (-1) of the pair rules, and wakes its bodies.
    void count_joint(const JointDef& joint, int change);

    /// Has the gears on a joint, or all of them for the null id, take up their joints and bodies as they are now.
    void renew_gears(JointId changed);

    std::shared_ptr<const WettedShape> wetted_shape(const ShapePtr& shape);
    /// Works out again what of a body depends on the world's plane and fluids, and on its own orientation.
    void adapt(Index body);

    PairRule& rule(BodyId a, BodyId b) {
        state.traits[index(a)].ruled |= 1U << b.slot % 32;
        state.traits[index(b)].ruled |= 1U << a.slot % 32;
        return state.pair_rules[pair_key(a.slot, b.slot)];
    }
};

inline void require(bool condition, const char* message) {
    if (!condition)
        throw Error(message);
}

} // namespace carom
