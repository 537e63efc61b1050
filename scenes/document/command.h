#pragma once

#include "scenes/document/scene.h"

#include <variant>

namespace carom::inline scenes {

// Edits. They can be undone, and they change the scene that reset returns to as well as the running one.
//
// Those with a member `was` change only the values that differ from it, so whatever else a run has altered never
// reaches the start. It is what the user was shown; if it is left out, the running scene's own is filled in.

/// A body with no name, or with one that is taken, gets a free one like it. The rest follow such changes.
struct AddBodies {
    std::vector<SceneBody> bodies;
    std::vector<SceneJoint> joints;
    std::vector<ScenePair> pairs;
    std::vector<SceneForce> forces;
};

/// All that is attached to them or reads them goes too. Names that no longer exist are passed over.
struct RemoveBodies {
    std::vector<std::string> names;
};

struct BodyEdit {
    std::string name;
    SceneBody body; ///< All but its `state` is taken, so an edit never sets a moving body back. A new name renames it.
    std::optional<SceneBody> was;
};
struct EditBodies {
    std::vector<BodyEdit> edits;
};

/// Only what is present changes.
struct StateChange {
    std::string name;
    std::optional<Vec3> position;
    std::optional<Quat> orientation;
    std::optional<Vec3> velocity;
    std::optional<Vec3> spin;
    std::optional<Vec3> rotation; ///< Degrees, as from_degrees takes them.
    glm::bvec3 axes{true};        ///< Which coordinates of the position, velocity, spin and rotation are meant.
};
BodyState changed(BodyState state, const StateChange& change);
struct SetStates {
    std::vector<StateChange> changes;
};

struct SetWorld {
    SceneWorld world;
    std::optional<SceneWorld> was;
};
/// One with no coefficients removes the pair.
struct SetPair {
    ScenePair pair;
    std::optional<ScenePair> was;
};
/// Replaces the joint of that name, or adds it. One with no name gets a free one.
struct SetJoint {
    SceneJoint joint;
    std::optional<SceneJoint> was;
    /// Filled in: a new joint was placed on bodies that may have moved since the start.
    bool made_in_run = false;
};
struct RemoveJoint {
    std::string name;
};
/// Replaces the force of that name, or adds it. One with no name gets a free one.
struct SetForce {
    SceneForce force;
    std::optional<SceneForce> was;
};

struct RemoveForce {
    std::string name;
};

/// Replaces the track of that name, whose playhead stays where it is, or adds it. One with no name gets a free one.
/// The body of a track that plays becomes kinematic.
struct SetTrack {
    Track track;
};
struct RemoveTrack {
    std::string name;
};
struct SetBindings {
    std::vector<Binding> bindings;
    std::optional<std::vector<Binding>> was;
};
struct SetWatches {
    std::vector<RiskWatch> watches;
    std::optional<std::vector<RiskWatch>> was;
};
/// Starts the scene again with this script.
struct SetScript {
    SceneScript script;
};
struct SetPresentation {
    Presentation presentation;
};

/// Starts the scene again, with every number that is a formula worked out afresh.
/// From a script, it changes only what the forces and measures go on with.
struct SetParameters {
    std::vector<SceneParameter> parameters;
};

/// Makes one number of the scene a formula of the parameters, or a plain number again, and starts the scene again.
struct SetFormula {
    std::string table; ///< As in the file: "world", "body", "pair", "joint" or "fluid".
    std::string name;  ///< Of the item; a pair_name; a fluid's number from 1.
    std::string key;
    std::optional<int> axis; ///< In a vector.
    std::string text;
};

struct SetMeasures {
    std::vector<SceneMeasure> measures;
    std::optional<std::vector<SceneMeasure>> was;
};

// Actions. They are part of the run, so they are rewound and recorded, but reset forgets them.

/// N s, at a world point or else the centre of mass.
struct ApplyImpulse {
    std::string body;
    Vec3 impulse{0};
    std::optional<Vec3> point;
};
/// N and N m, throughout the next tick.
struct ApplyForce {
    std::string body;
    Vec3 force{0};
    Vec3 torque{0};
};
/// Takes hold of a point, given in the body's own frame. A dynamic body is drawn by a force-limited spring, and a
/// kinematic one is driven. Neither passes through walls. There is one hand: a second grab ends the first.
struct Grab {
    std::string body;
    Vec3 point{0};
};
/// Where the held point is drawn to, in the world.
struct MoveGrab {
    Vec3 target{0};
};
/// A dynamic body keeps its velocity, so this throws it.
struct Release {};

/// Only what is present changes, in this order.
struct ControlTrack {
    std::string track;
    std::optional<double> speed;
    std::optional<Loop> loop;
    /// Keeps play to this named range ("" is the whole track) and goes to its beginning, or backwards to its end.
    std::optional<std::string> range;
    std::optional<double> time; ///< The body jumps there at once.
    /// A track that is at its end plays from its beginning.
    std::optional<bool> playing;
};
/// A line for the script console. It and its results or its error go to Frame::console.
struct Evaluate {
    std::string code;
};

/// Everything that the mouse, a gamepad, a panel or a script can do to a scene.
using Command = std::variant<AddBodies, RemoveBodies, EditBodies, SetStates, SetWorld, SetPair, SetJoint, RemoveJoint,
                             SetTrack, RemoveTrack, SetBindings, SetWatches, SetScript, SetPresentation, SetParameters,
                             SetFormula, SetMeasures, SetForce, RemoveForce, ApplyImpulse, ApplyForce, Grab, MoveGrab,
                             Release, ControlTrack, Evaluate>;

bool is_edit(const Command& command);
/// Whether it starts the scene again when the user gives it.
bool restarts(const Command& command);

/// The document after these edits. Edits of bodies that it lacks, such as those a script made, are passed over.
Scene edited(Scene scene, const std::vector<const Command*>& edits);

/// A few words for an Undo menu, such as "Delete 3 bodies".
std::string describe(const Command& command);

} // namespace carom::inline scenes
