#pragma once

#include "physics/state/bodies.h"

namespace carom::physics {

/// Bodies go through every phase in runs of this many. The runs do not depend on the thread count, nor do the results.
inline constexpr Index chunk_size = 128;

/// A loop over manifolds asks for the memory of the one this far on.
inline constexpr std::size_t manifolds_ahead = 32;

struct CachedPoint {
    Vec3f arm_a, arm_b; ///< From the centres of mass, in world axes.
    float separation;
    float force; ///< N, along the normal, at the end of the last step.
};

/// Up to four points of one pair that share a normal. A manifold of none records that the pair is apart.
struct Manifold {
    IndexPair pair;
    Vec3f normal{0};
    Vec3f friction{0}, torque{0}; ///< N and N m on body b, at the end of the last step.
    float margin = 0;             ///< m; the pair had no other points this near when these were found.
    float wear = 0;               ///< m; the relative motion since then.
    float size = 0;               ///< m; see pair_size.
    float restitution = 0, sliding = 0, rolling = 0;
    float approach = 0;      ///< m/s, if the pair is about to strike in the wide solver.
    std::uint32_t first = 0; ///< Of its chunk's points.
    std::uint8_t count = 0;
    bool driven = false; ///< One of the two is kinematic.
    bool bedded = false; ///< See bed_face.
    bool held = false;   ///< A solver keeps it from closing in this step.
};

/// The manifolds whose body `a` is in one chunk, in order of their pairs.
struct ContactChunk {
    std::vector<Manifold> manifolds;
    std::vector<CachedPoint> points;
    bool busy = true; ///< False if all its manifolds are those of sleepers, and none is held.

    std::span<CachedPoint> points_of(const Manifold& manifold) {
        return {points.data() + manifold.first, manifold.count};
    }
    std::span<const CachedPoint> points_of(const Manifold& manifold) const {
        return {points.data() + manifold.first, manifold.count};
    }
    float force_of(const Manifold& manifold) const {
        float sum = 0;
        for (const CachedPoint& point : points_of(manifold))
            sum += point.force;
        return sum;
    }
    void unload(Manifold& manifold) {
        manifold.friction = manifold.torque = Vec3f{0};
        for (CachedPoint& point : points_of(manifold))
            point.force = 0;
    }
    /// Appends a manifold of another chunk with its points.
    Manifold& append(const ContactChunk& from, const Manifold& manifold) {
        Manifold& copy = manifolds.emplace_back(manifold);
        copy.first = static_cast<std::uint32_t>(points.size());
        for (const CachedPoint& point : from.points_of(manifold))
            points.push_back(point);
        return copy;
    }
};

} // namespace carom::physics
