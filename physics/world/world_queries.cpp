#include "collision/pipeline/advancement.h"
#include "physics/world/world_parts.h"

namespace carom {
namespace {

Vec3 centre_of(const Placed& placed) {
    return placed.pose.to_world(placed.shape.volume_properties().centre);
}

} // namespace

void World::Parts::for_each_near(const Ray& ray, const double& limit, double radius, const BodyFilter& filter,
                                 const std::function<void(Index)>& visit) {
    if (query_tree.needs_building(state))
        crew->run([&] { query_tree.build(state); });
    query_tree.for_each_near(state, ray, limit, radius, [&](Index i) {
        if (filter ? filter(state.id_of(i)) : state.traits[i].solid)
            visit(i);
    });
}

// Each body is tested over the whole length and ties go by slot, so that the order of the search cannot show.

std::optional<BodyHit> World::cast_ray(const Ray& ray, double limit, const BodyFilter& filter) const {
    require(is_finite(ray.origin) && is_finite(ray.direction) && length_squared(ray.direction) > 0 && limit >= 0,
            "a ray needs a finite origin, a direction and a limit that is not negative");
    const WorldState& state = parts_->state;
    const Ray unit{ray.origin, normalize(ray.direction)};
    std::optional<BodyHit> first;
    double least = limit;
    parts_->for_each_near(unit, least, 0, filter, [&](Index i) {
        const auto hit = parts_->shapes.cast_ray(state.traits[i].placed(state.kinetics[i]), unit, limit);
        if (hit && (!first || hit->distance < least || (hit->distance == least && state.id_of(i) > first->body)))
            first = {state.id_of(i), least = hit->distance, unit.at(hit->distance), hit->normal};
    });
    return first;
}

std::optional<BodyHit> World::sweep(const Placed& shape, const Vec3& travel, const BodyFilter& filter) const {
    require(is_finite(travel) && is_finite(shape.pose.position), "a sweep must start and end at finite places");
    const double limit = length(travel);
    if (limit == 0)
        return std::nullopt;
    const WorldState& state = parts_->state;
    const Ray ray{centre_of(shape), travel / limit};
    const Mover mover{shape.shape, [&](double distance) {
                          return MovingPose{{shape.pose.position + ray.direction * distance, shape.pose.orientation},
                                            ray.at(distance),
                                            ray.direction};
                      }};
    std::optional<BodyHit> first;
    double least = limit;
    parts_->for_each_near(ray, least, shape.shape.reach(), filter, [&](Index i) {
        const Placed target = state.traits[i].placed(state.kinetics[i]);
        const Mover still{target.shape, [&](double) { return MovingPose{target.pose, state.kinetics[i].centre}; }};
        const auto distance = time_of_impact(parts_->shapes, still, mover, 0, limit);
        if (distance && (!first || *distance < least || (*distance == least && state.id_of(i) < first->body)))
            if (const auto contact = parts_->shapes.nearest(target, {shape.shape, mover.at(*distance).pose}))
                first = {state.id_of(i), least = *distance, contact->point, contact->normal};
    });
    return first;
}

std::vector<BodyId> World::overlaps(const Placed& shape, const BodyFilter& filter) const {
    const WorldState& state = parts_->state;
    std::vector<BodyId> found;
    parts_->for_each_near({centre_of(shape)}, 0, shape.shape.reach(), filter, [&](Index i) {
        if (parts_->shapes.nearest(shape, state.traits[i].placed(state.kinetics[i]), 0))
            found.push_back(state.id_of(i));
    });
    std::ranges::sort(found);
    return found;
}

std::optional<Contact> World::nearest(BodyId a, BodyId b) const {
    const WorldState& state = parts_->state;
    const Index i = parts_->index(a), j = parts_->index(b);
    return parts_->shapes.nearest(state.traits[i].placed(state.kinetics[i]), state.traits[j].placed(state.kinetics[j]));
}

std::vector<RestingContact> World::resting_contacts() const {
    const WorldState& state = parts_->state;
    std::vector<RestingContact> contacts;
    for (const ContactChunk& chunk : state.contacts)
        for (const Manifold& manifold : chunk.manifolds) {
            const auto [a, b] = manifold.pair;
            const bool from_a = state.traits[a].reach <= state.traits[b].reach;
            for (const CachedPoint& point : chunk.points_of(manifold))
                if (point.force > 0 && state.traits[a].shape && state.traits[b].shape)
                    contacts.push_back(
                        {state.id_of(a), state.id_of(b),
                         state.kinetics[from_a ? a : b].centre + Vec3{from_a ? point.arm_a : point.arm_b},
                         Vec3{manifold.normal}, point.force});
        }
    return contacts;
}

} // namespace carom
