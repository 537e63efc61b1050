#pragma once

#include "collision/fit/medial_balls.h"

namespace carom {

/// What the outer balls say of a point.
struct BallEstimate {
    std::uint32_t ball = ~0U; ///< The one that it is deepest in.
    double depth = -infinity; ///< No more than its signed distance from the wall.
    Vec3 inwards{0};
};

/// The balls that can matter within each box on the way down a tree. Each list is sifted from the one above it, and
/// only when it is first asked for.
class BallShortlist {
public:
    BallShortlist(const MedialBalls& balls, double clearance, int levels);

    /// Moves to a box of this level, a child of the last one entered at the level above, held by the given sphere.
    void enter(int level, const Vec3& centre, double radius);

    /// The inner balls that reach into the box, largest first.
    std::span<const std::uint32_t> inner() { return inner_at(level_); }
    /// For a point of the box.
    BallEstimate estimate(const Vec3& point);

private:
    struct Level {
        Vec3 centre{0};
        double radius = 0;
        std::vector<std::uint32_t> inner, outer;
        bool has_inner = false, has_outer = false;
    };
    struct Sighting {
        Vec3 offset; ///< From the ball's centre.
        double distance;
        double depth;
    };

    std::span<const std::uint32_t> inner_at(std::size_t level);
    std::span<const std::uint32_t> outer_at(std::size_t level);
    /// Fills sightings_, and returns the place in `list` of the ball that the point is deepest in.
    std::size_t sight(std::span<const std::uint32_t> list, const Vec3& point);

    const MedialBalls& balls_;
    double clearance_;
    std::vector<Level> levels_; ///< The first lists every ball, and the root's follows.
    std::size_t level_ = 0;
    std::vector<Sighting> sightings_;
};

} // namespace carom
