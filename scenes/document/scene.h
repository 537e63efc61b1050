#pragma once

#include "scenes/document/binding.h"
#include "scenes/document/experiment.h"
#include "scenes/document/scene_body.h"
#include "scenes/document/track.h"

#include <carom/world.h>

namespace carom::inline scenes {

inline constexpr std::size_t max_scene_bodies = 1'000'000;

/// What happens to a body whose centre leaves the valid area, unless the script has an on_exit handler.
enum class ExitRule : std::uint8_t { remove, respawn, bounce };

struct SceneWorld {
    WorldSettings physics;      ///< Gravity, fields, fluids, step, and the coefficients that override every body's.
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
    return kind == JointKind::rod || kind == JointKind::rope || kind == JointKind::spring || kind == JointKind::pulley;
}

/// A JointDef with names for ids. joint_between makes one from world points.
struct SceneJoint {
    std::string name; ///< Unique among the joints.
    JointKind kind = JointKind::rod;
    std::string a;                ///< A gear has no bodies of its own.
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

    std::optional<double> motor_target; ///< Degrees or m. The motor goes there, and holds.
    /// Hinge and slider: a spring (N m/rad or N/m) towards `axis_rest` (degrees or m), with a damper.
    double axis_stiffness = 0, axis_damping = 0, axis_rest = 0;
    double friction = 0;                        ///< N m or N; hinge and slider.
    std::array<Vec3, 2> over{Vec3{0}, Vec3{0}}; ///< m, in the world; pulley.
    std::array<std::string, 2> joints;          ///< Gear.
    double ratio = 1;                           ///< Pulley and gear.
    std::optional<double> break_force, break_torque;

    bool operator==(const SceneJoint&) const = default;
};

/// What a file's degrees or metres are in the engine's radians or metres.
inline double position_unit(JointKind kind) {
    return kind == JointKind::hinge ? pi / 180 : 1;
}

/// The length of a joint that has one, with its anchors at these points of the world.
double length_between(const SceneJoint& joint, const Vec3& a, const Vec3& b);

/// Each is a number, or a formula of the time, the parameters and bodies' states.
using VectorFormula = std::array<std::string, 3>;

/// A force and a torque that go on acting on a body.
struct SceneForce {
    std::string name; ///< Unique among the forces.
    std::string body;
    VectorFormula force{"0", "0", "0"}, torque{"0", "0", "0"};
    bool local = false;        ///< They are in the body's frame, and turn with it.
    std::optional<Vec3> point; ///< m, in the body's frame. Absent: the centre of mass.

    bool operator==(const SceneForce&) const = default;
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
    int version = 2;    ///< Of the scene format, whose defaults the bodies that it makes get.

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
    Handout handout;
    std::vector<ScenePlot> plots;
    std::vector<Meter> meters;

    bool operator==(const Presentation&) const = default;
};

struct Wording;

/// The text that a scene was read from, which has the formulas of its numbers. It is no part of the scene's value.
struct WordingPtr : std::shared_ptr<const Wording> {
    bool operator==(const WordingPtr&) const { return true; }
};

/// All of a scene but its bodies.
struct SceneSetup {
    Presentation presentation;
    SceneWorld world;
    std::vector<ScenePair> pairs;
    std::vector<SceneJoint> joints;
    std::vector<SceneForce> forces;
    std::vector<Track> tracks;
    std::vector<Binding> bindings;
    std::vector<RiskWatch> watches;
    SceneScript script;
    std::vector<SceneParameter> parameters;
    std::vector<SceneMeasure> measures;
    WordingPtr wording; ///< Null for a scene that was not read.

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
