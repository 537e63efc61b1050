#include "physics/contacts/inheritance.h"

namespace carom::physics {

void inherit_forces(const ContactChunk& before, std::span<const Manifold> previous, ContactChunk& fresh,
                    std::span<Manifold> manifolds) {
    for (const Manifold& old : previous) {
        Manifold* heir = nullptr;
        for (const CachedPoint& from : before.points_of(old)) {
            if (from.force == 0)
                continue;
            CachedPoint* nearest = nullptr;
            float least = Proxy::far;
            for (Manifold& manifold : manifolds) {
                if (dot(manifold.normal, old.normal) <= 0.8F)
                    continue;
                for (CachedPoint& point : fresh.points_of(manifold)) {
                    const Vec3f apart = point.arm_a - from.arm_a;
                    const float square = dot(apart, apart);
                    nearest = square < least ? &point : nearest;
                    heir = square < least ? &manifold : heir;
                    least = std::min(square, least);
                }
            }
            if (nearest)
                nearest->force += from.force;
        }
        if (heir) {
            heir->friction += old.friction;
            heir->torque += old.torque;
        }
    }
}

} // namespace carom::physics
