#pragma once

// What can be read of a running scene, by the scene's own names.

#include <carom/force.h>

#include <cstdint>
#include <string>

namespace carom::inline scenes {

/// `exit` is from the valid area, `enter` and `leave` concern a sensor, and `risk` is a watch's alarm going off.
enum class EventKind : std::uint8_t { impact, exit, enter, leave, risk, joint_break };

struct SceneEvent {
    double time = 0; ///< s.
    EventKind kind = EventKind::impact;
    std::string a;
    std::string b; ///< The other body or the sensor. An exit has none.
    // Impacts only:
    Vec3 point{0};
    Vec3 normal{0};     ///< From a to b.
    double speed = 0;   ///< m/s, of approach.
    double impulse = 0; ///< N s.
    std::string joint;  ///< The one that broke, whose bodies are a and b.
};

/// A joint's ends, in the world.
struct JointView {
    Vec3 anchor_a{0}, anchor_b{0};
    Vec3 axis{0};
    double position = 0; ///< As World::joint_position.
    double length = 0;   ///< m, that it keeps or rests at, if it has one.
    bool broken = false;
    Load load; ///< On its first body; only if forces are asked for.
};

/// One of the forces on a body.
struct ForceView {
    std::size_t body = 0; ///< In the frame.
    ForceKind kind = ForceKind::weight;
    std::string from; ///< The name of the joint, the applied force or the other body. May be empty.
    Vec3 force{0}, point{0}, torque{0};
};

/// NaN where there is no value.
struct MeasureView {
    double value = 0, theory = 0;
};

} // namespace carom::inline scenes
