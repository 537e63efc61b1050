#pragma once

#include "collision/fit/normal_equations.h"
#include "collision/fit/wall_check.h"

namespace carom::inline fit {

/// Finds the small rigid motion of one component that best relieves its penetrations. Each is a linear constraint: the
/// point must move at least its depth along its direction.
class Relief {
public:
    /// For translations alone.
    Relief() = default;
    /// For rotations about `pivot` as well, of a component that reaches `reach` from it.
    Relief(const Vec3& pivot, double reach) : pivot_(pivot), per_reach_(reach > 0 ? 1 / reach : 0) {}

    void add(const Vec3& point, const Vec3& direction, double depth);
    /// Adds all of a component's penetrations, as found after it had been moved by `shift`, each deeper by `extra`.
    void add(const WallFit& fit, const Vec3& shift = Vec3{0}, double extra = 0);

    /// The sum of the squared depths.
    double cost() const { return cost(Vector6{}, 0); }
    /// The least motion that meets every constraint, or if there is none, that leaves the least cost. More `damping`
    /// gives a shorter, safer step. The pose's orientation turns about the pivot, and its position is the translation.
    Pose solve(double damping) const;

private:
    struct Constraint {
        Vector6 row;
        double depth;
    };

    double cost(const Vector6& motion, double ridge) const;

    Vec3 pivot_{0};
    double per_reach_ = 0;
    std::vector<Constraint> constraints_;
};

} // namespace carom::inline fit
