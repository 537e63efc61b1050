#pragma once

#include <carom/body.h>

#include <array>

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
    grab,   ///< Draws anchor a to anchor b like a hand: stiff and damped, but with at most `max_force`.
    pulley, ///< A rope from each anchor `over` a fixed point: a's side plus `ratio` times b's is at most `length`.
    gear    ///< The second of its `joints` moves `ratio` times as fast as the first. It fills in `a` and `b` itself.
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
    /// m; rod, rope, spring and pulley. Absent: as it is when the joint is added.
    std::optional<double> length;
    double stiffness = 100; ///< N/m; spring.
    double damping = 0;     ///< N s/m; spring.
    /// Limits on how far `a` turns about (rad) or moves along (m) the axis, relative to `b`; hinge and slider.
    double lower = -infinity;
    double upper = infinity;
    double motor_speed = 0; ///< rad/s or m/s; hinge and slider.
    double max_force = 0;   ///< N m or N, of the motor or the grab. Zero turns the motor off.
    /// Whether the two bodies still collide. Absent: they do, but for a ball joint, hinge, slider or weld.
    std::optional<bool> collide;
    double restitution = 0; ///< From 0 to 1, of a rope that goes taut or a limit that is reached.

    /// rad or m. The motor goes there and holds, at no more than `motor_speed` unless that is zero.
    std::optional<double> motor_target;
    /// Hinge and slider: a spring (N m/rad or N/m) towards the position `axis_rest`, with a damper.
    double axis_stiffness = 0, axis_damping = 0, axis_rest = 0;
    double friction = 0; ///< N m or N, against any motion of a hinge or slider.

    std::array<Vec3, 2> over{Vec3{0}, Vec3{0}}; ///< m, in the world; pulley.
    std::array<JointId, 2> joints;              ///< Gear: two hinges or sliders. It is removed with either.
    double ratio = 1;                           ///< Pulley: the falls on b's side. Gear: in radians and metres.

    /// N and N m on body `a`, beyond which the joint breaks. The impulse of an impact counts as lasting `impact_time`.
    double break_force = infinity, break_torque = infinity;
    bool broken = false; ///< It holds nothing. World::set_joint can mend it.

    static constexpr double impact_time = 0.01; ///< s.
};

struct JointBreak {
    double time = 0; ///< s, on the world's clock.
    JointId joint;
};

} // namespace carom
