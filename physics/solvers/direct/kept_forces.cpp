// The forces of an island's contacts, to and from the contact cache.
//
// A manifold there has one friction force, at its centre of pressure, and one torque. Its points share the force by
// their normal forces, and the twist about the normal as the rivets of a plate would. They then start in balance, and
// an island at rest needs no new solve.

#include "physics/solvers/direct/island_contacts.h"

#include <utility>

namespace carom::physics {
namespace {

/// From a loaded manifold's centre of pressure to one of its points, turned by a right angle about the normal.
Vec3 twisting_arm(const Manifold& manifold, std::span<const CachedPoint> points, const CachedPoint& point) {
    Vec3 moment{0};
    double force = 0;
    for (const CachedPoint& other : points) {
        moment += double{other.force} * Vec3{point.arm_a - other.arm_a};
        force += other.force;
    }
    return cross(Vec3{manifold.normal}, moment / force);
}

} // namespace

std::pair<Manifold*, CachedPoint*> IslandContacts::nearest_cached(const Point& point) const {
    const ContactPair& link = pairs_[point.link];
    const bool from_a = traits(link.pair.a).reach <= traits(link.pair.b).reach;
    std::pair<Manifold*, CachedPoint*> nearest{};
    double least = infinity;
    for (Manifold& manifold : context_->state.manifolds_of(link.pair))
        for (CachedPoint& candidate : context_->state.cache_of(link.pair).points_of(manifold)) {
            const double distance =
                length_squared(from_a ? point.arm_a - Vec3{candidate.arm_a} : point.arm_b - Vec3{candidate.arm_b});
            if (distance < least && dot(Vec3{manifold.normal}, point.contact.normal) > like_normal) {
                least = distance;
                nearest = {&manifold, &candidate};
            }
        }
    return nearest;
}

void IslandContacts::load_forces() {
    thread_local std::vector<const CachedPoint*> taken;
    std::uint32_t link = no_index;
    for (Point& point : points_) {
        if (std::exchange(link, point.link) != point.link)
            taken.clear();
        const auto [manifold, source] = nearest_cached(point);
        if (!source || source->force == 0 || std::ranges::find(taken, source) != taken.end())
            continue;
        taken.push_back(source);
        const ContactChunk& cache = context_->state.cache_of(manifold->pair);
        const double share = source->force / cache.force_of(*manifold);
        point.force = source->force;
        point.friction = Vec3{manifold->friction} * share;
        point.torque = Vec3{manifold->torque} * share;

        const std::span<const CachedPoint> all = cache.points_of(*manifold);
        double inertia = 0;
        for (const CachedPoint& other : all)
            inertia += other.force * length_squared(twisting_arm(*manifold, all, other));
        if (inertia > 0) {
            const double twist = dot(manifold->torque, manifold->normal);
            point.friction += twisting_arm(*manifold, all, *source) * (twist * source->force / inertia);
            point.torque -= Vec3{manifold->normal} * (twist * share);
        }
    }
}

void IslandContacts::store_forces() {
    std::vector<ContactChunk>& caches = context_->state.contacts;
    for (const ContactPair& link : pairs_)
        for (Manifold& manifold : context_->state.manifolds_of(link.pair))
            caches[link.pair.a / chunk_size].unload(manifold);
    thread_local std::vector<const Manifold*> targets;
    targets.clear();
    for (const Point& point : points_) {
        const auto [manifold, target] = nearest_cached(point);
        targets.push_back(manifold);
        if (target) {
            target->force += static_cast<float>(point.force);
            manifold->friction += Vec3f{point.friction};
            manifold->torque += Vec3f{point.torque};
        }
    }
    // The twist is that about the points as they are now. The cached ones may be a large turn behind.
    for (std::size_t first = 0, end = 0; first < points_.size(); first = end) {
        while (end < points_.size() && points_[end].link == points_[first].link)
            ++end;
        for (Manifold& manifold : context_->state.manifolds_of(pairs_[points_[first].link].pair)) {
            Vec3 pressing{0}, friction{0}, moment{0};
            double force = 0;
            for (std::size_t k = first; k < end; ++k)
                if (const Point& point = points_[k]; targets[k] == &manifold) {
                    const Vec3 arm = point.arm_a - points_[first].arm_a;
                    force += point.force;
                    pressing += point.force * arm;
                    friction += point.friction;
                    moment += cross(arm, point.friction);
                }
            if (force > 0)
                manifold.torque +=
                    manifold.normal * dot(manifold.normal, Vec3f{moment - cross(pressing / force, friction)});
        }
    }
}

} // namespace carom::physics
