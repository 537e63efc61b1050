#pragma once

#include <carom/shape_table.h>

#include <functional>

namespace carom {

/// Where a shape is at some time, and how it moves then.
struct MovingPose {
    Pose pose;
    Vec3 centre{0}; ///< The point it turns about.
    Vec3 velocity{0};
    Vec3 spin{0};

    Vec3 velocity_at(const Vec3& point) const { return velocity + cross(spin, point - centre); }
};

struct Mover {
    const Shape& shape;
    std::function<MovingPose(double)> at;
    Vec3 acceleration{0};   ///< Of the centre.
    double spin_change = 0; ///< rad/s^2, a bound on how fast torques change the spin.
    bool rough = false;     ///< Its path is only approximate, so that a shallow graze means nothing.
};

/// The farthest that a shape reaches from the axis of its spin, which passes through its centre of mass, or some more.
double turning_radius(const Placed& placed, const Vec3& centre, const Vec3& spin);

/// The first time in [from, to] at which two shapes of any kinds run into each other, by conservative advancement.
/// Shapes that overlap at `from` strike when they go deeper. Sliding past at no depth is no impact.
std::optional<double> time_of_impact(const ShapeTable& table, const Mover& a, const Mover& b, double from, double to);

} // namespace carom
