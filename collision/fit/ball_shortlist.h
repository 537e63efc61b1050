#pragma once

#include "collision/fit/ball_columns.h"
#include "collision/fit/medial_balls.h"

namespace carom::inline fit {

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
    BallShortlist(const MedialBalls& balls, int levels);

    /// Call before each descent.
    void set_clearance(double clearance) { clearance_ = clearance; }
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
        std::vector<std::uint32_t> inner;
        BallColumns outer;
        bool has_inner = false, has_outer = false;
    };

    std::span<const std::uint32_t> inner_at(std::size_t level);
    const BallColumns& outer_at(std::size_t level);

    const MedialBalls* balls_;
    double clearance_ = 0;
    std::vector<Level> levels_; ///< The first lists every ball, and the root's follows.
    std::size_t level_ = 0;
    BallSighting sighting_;
    std::vector<Vec3> votes_;
};

} // namespace carom::inline fit
