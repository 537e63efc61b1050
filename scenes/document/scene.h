#pragma once

#include "scenes/document/binding.h"
#include "scenes/document/scene_body.h"
#include "scenes/document/track.h"

#include <carom/world.h>

namespace carom::inline scenes {

inline constexpr std::size_t max_scene_bodies = 1'000'000;

/// What happens to a body whose centre leaves the valid area, unless the script has an on_exit handler.
enum class ExitRule : std::uint8_t { remove, respawn, bounce };

struct SceneWorld {
    WorldSettings physics;      ///< Gravity, step, sleep, and the coefficients that override every body's.
    double time_scale = 1;      ///< Playback speed. The simulation itself never reads it.
    std::optional<Aabb> bounds; ///< The valid area.
    ExitRule exit = ExitRule::remove;
    std::uint64_t seed = 1; ///< Of the script's random numbers.

    bool operator==(const SceneWorld&) const = default;
};

/// Coefficients for one pair of bodies.
struct ScenePair {
    std::string a, b;
    MaterialOverride material;

    bool operator==(const ScenePair&) const = default;
};

inline bool has_axis(JointKind kind) {
    return kind == JointKind::hinge || kind == JointKind::slider;
}
inline bool has_length(JointKind kind) {
    return kind == JointKind::rod || kind == JointKind::rope || kind == JointKind::spring;
}

/// A JointDef with names for ids. joint_between makes one from world points.
struct SceneJoint {
    std::string name; ///< Unique among the joints.
    JointKind kind = JointKind::rod;
    std::string a;
    std::string b;                ///< Empty joins `a` to the world.
    Vec3 anchor_a{0};             ///< m, in a's frame.
    Vec3 anchor_b{0};             ///< m, in b's frame or the world.
    Vec3 axis{0, 0, 1};           ///< In a's frame; hinge and slider.
    std::optional<double> length; ///< m; rod, rope and spring. Absent: as the anchors are when it is made.
    double stiffness = 100;       ///< N/m; spring.
    double damping = 0;           ///< N s/m; spring.
    double lower = -infinity;     ///< Degrees for a hinge, m for a slider.
    double upper = infinity;
    double motor_speed = 0; ///< rad/s or m/s.
    double max_force = 0;   ///< N m or N, of the motor. Zero turns it off.
    std::optional<bool> collide;
    double restitution = 0; ///< Of a rope going taut, or a limit being reached.

    bool operator==(const SceneJoint&) const = default;
};

/// Asks for the collision risk between one body and others.
struct RiskWatch {
    std::string body;
    std::vector<std::string> others; ///< Empty: every other body that is not static or a sensor.
    double distance = 0;             ///< m. A pair predicted to come this near raises the alarm.
    double horizon = 60;             ///< s, how far to look ahead.

    bool operator==(const RiskWatch&) const = default;
};

struct SceneScript {
    std::string source; ///< Lua. Empty: no script.
    std::string file;   ///< The absolute path it was read from; empty if it is part of the scene file.
    std::string origin; ///< The file that messages name,
    int first_line = 1; ///< and the line of that file where the source begins.

    bool operator==(const SceneScript& other) const { return source == other.source && file == other.file; }
};

/// The view that a scene opens with; y is up.
struct SceneCamera {
    Vec3 position{4, 3, 6};
    Vec3 target{0, 0.5, 0};
    double field_of_view = 40; ///< Degrees, vertical.
    std::string follow;        ///< A body to keep in view, or empty.

    bool operator==(const SceneCamera&) const = default;
};

struct Presentation {
    std::string title;
    std::string description;           ///< A line on what to watch for.
    std::string controls;              ///< A line on how to play, for a scene with bindings.
    std::optional<SceneCamera> camera; ///< Absent: frame the bodies.

    bool operator==(const Presentation&) const = default;
};

/// All of a scene but its bodies.
struct SceneSetup {
    Presentation presentation;
    SceneWorld world;
    std::vector<ScenePair> pairs;
    std::vector<SceneJoint> joints;
    std::vector<Track> tracks;
    std::vector<Binding> bindings;
    std::vector<RiskWatch> watches;
    SceneScript script;

    bool operator==(const SceneSetup&) const = default;
};

/// The document: what a scene file holds, as plain values.
struct Scene : SceneSetup {
    std::vector<SceneBody> bodies;

    bool operator==(const Scene&) const = default;
};

/// A joint with its anchors and axis given in the world, for bodies as they stand. A null `b` is the world.
/// It has no name yet.
SceneJoint joint_between(JointKind kind, const SceneBody& a, const SceneBody* b, const Vec3& anchor_a,
                         const Vec3& anchor_b, const Vec3& axis = {0, 0, 1});

} // namespace carom::inline scenes
