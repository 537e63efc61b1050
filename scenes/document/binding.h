#pragma once

#include <carom/math.h>

#include <cstdint>
#include <string>

namespace carom::inline scenes {

/// What a binding drives. The amount is `gain` times the control's response.
enum class BindingTarget : std::uint8_t {
    force,    ///< N along the axis, on a dynamic body.
    torque,   ///< N m about the axis, on a dynamic body.
    velocity, ///< m/s along the axis.
    spin,     ///< rad/s about the axis.
    position, ///< m along the axis from where a kinematic body started.
    tilt,     ///< Degrees about the axis from how a kinematic body started.
    gravity,  ///< m/s^2 along the axis, added to the world's.
    motor,    ///< rad/s or m/s, added to a joint's motor speed.
    track,    ///< See TrackAction.
    script    ///< Calls a global function with the amount whenever that changes.
};

/// What a binding does to a track. The first five act when the control is pressed.
enum class TrackAction : std::uint8_t {
    play,     ///< Plays it, or the binding's range, forwards.
    backward, ///< The same, backwards.
    pause,
    toggle,  ///< Between playing and paused.
    restart, ///< Plays from the beginning.
    speed,   ///< Plays at the amount.
    time     ///< Goes to the amount, in seconds.
};

/// One row of the table that joins devices to the scene. Rows with the same target and subject add up.
struct Binding {
    std::string control;  ///< Such as "pad.left_x" or "key.right"; see DeviceInput.
    std::string opposite; ///< A control that counts against it, such as "key.left". May be empty.
    BindingTarget target = BindingTarget::force;
    std::string subject; ///< The name of the body, joint, track or function. Gravity has none.
    Vec3 axis{1, 0, 0};
    bool local = false; ///< Force, torque, velocity and spin: the axis turns with the body.
    double gain = 1;
    double dead_zone = 0.1; ///< Smaller readings count as zero, and the rest is stretched to reach 1.
    double curve = 1;       ///< The reading is raised to this power: above 1 gives finer control near the centre.
    double rate = 0;        ///< Position and tilt: the top speed, in m/s or degrees a second. Zero: no limit.
    TrackAction action = TrackAction::toggle;
    std::string range; ///< Track: the named range to play, or empty.

    bool operator==(const Binding&) const = default;
};

} // namespace carom::inline scenes
