#pragma once

#include <carom/body.h>

namespace carom {

using JointId = Id<struct JointTag>;

enum class JointKind : std::uint8_t {
    rod,    ///< Keeps the anchors `length` apart.
    rope,   ///< Keeps them at most `length` apart.
    spring, ///< Pulls them towards `length` apart, with `stiffness` and `damping`.
    ball,   ///< Keeps the anchors together.
    hinge,  ///< A ball joint that turns only about `axis`.
    slider, ///< Moves only along `axis`, without turning.
    weld,   ///< Holds the bodies as they are.
    grab    ///< Draws anchor a to anchor b like a hand: stiff and damped, but with at most `max_force`.
};

struct JointDef {
    JointKind kind = JointKind::rod;
    BodyId a;
    BodyId b;           ///< The null id joins `a` to the world.
    Vec3 anchor_a{0};   ///< m, in the frame of a's shape.
    Vec3 anchor_b{0};   ///< m, in the frame of b's shape, or in the world.
    Vec3 axis{0, 0, 1}; ///< Hinge and slider: in the frame of a's shape.
    /// Hinge, slider and weld: a's orientation in b's frame at zero angle. Absent: as it is when the joint is added.
    std::optional<Quat> rest_orientation;
    /// m; rod, rope and spring. Absent: the anchors' distance when the joint is added.
    std::optional<double> length;
    double stiffness = 100; ///< N/m; spring.
    double damping = 0;     ///< N s/m; spring.
    /// Limits on how far `a` turns about (rad) or moves along (m) the axis, relative to `b`; hinge and slider.
    double lower = -infinity;
    double upper = infinity;
    double motor_speed = 0; ///< rad/s or m/s; hinge and slider.
    double max_force = 0;   ///< N m or N, of the motor or the grab. Zero turns the motor off.
    /// Whether the two bodies still collide. Absent: they do on a rod, rope, spring or grab, and not otherwise.
    std::optional<bool> collide;
    double restitution = 0; ///< From 0 to 1, of a rope that goes taut or a limit that is reached.
};

} // namespace carom
