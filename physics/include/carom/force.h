#pragma once

#include <carom/joint.h>

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace carom {

/// Gives buoyancy and drag. It fills the space from its level down to that of the next fluid.
struct Fluid {
    double density = 1000;   ///< kg/m^3.
    double level = infinity; ///< m, against gravity; along y where there is none.
    Vec3 velocity{0};        ///< m/s; a wind or a current.

    bool operator==(const Fluid&) const = default;
};

struct Load {
    Vec3 force{0};  ///< N.
    Vec3 torque{0}; ///< N m.

    bool operator==(const Load&) const = default;
};

using ForceId = Id<struct ForceTag>;

/// Called many times in a step, in no order of time and from any thread, so it must depend on its arguments alone and
/// not throw. `states` holds that of the force's own body, and then those that it `reads`.
using ForceFunction = std::function<Load(double time, std::span<const BodyState> states)>;

/// A force that stays, and is evaluated within the step.
struct ForceDef {
    BodyId body;
    Load load;
    ForceFunction function;    ///< If there is one, it adds to `load`. The step throws if its result is not finite.
    std::vector<BodyId> reads; ///< The force is removed with its body or any of these.
    bool local = false;        ///< The force and the torque are in the shape's frame, and turn with it.
    std::optional<Vec3> point; ///< m, in the shape's frame. Absent: the centre of mass.
    std::string name;          ///< For errors.
};

enum class ForceKind : std::uint8_t {
    weight,
    normal,
    friction,
    joint,
    drag,
    buoyancy,
    gravitation,
    electric,
    magnetic,
    applied
};

/// One of the forces on a dynamic body.
struct BodyForce {
    BodyId body;
    ForceKind kind = ForceKind::weight;
    Vec3 force{0};  ///< N.
    Vec3 point{0};  ///< m, in the world.
    Vec3 torque{0}; ///< N m, besides the force's own moment.
    /// The other body, if there is one. Among more than 48 that attract or are charged, each gets one sum instead.
    BodyId from;
    JointId joint;   ///< Of the kind `joint`.
    ForceId applied; ///< Of the kind `applied`; null for World::apply_force.
};

/// What a joint does to its first body, with the torque about the anchor.
struct JointLoad {
    JointId joint;
    Load load;
};

/// All that acts at one instant, in order of slots.
struct Readings {
    std::vector<BodyForce> forces;
    std::vector<JointLoad> joints;
};

/// J, of the dynamic bodies.
struct Energy {
    double translation = 0, rotation = 0;
    double gravity = 0; ///< Zero at the origin.
    double springs = 0;
    double fields = 0; ///< Mutual gravitation, charges, the electric field and buoyancy.

    double total() const { return translation + rotation + gravity + springs + fields; }
};

/// J, while WorldSettings::keep_accounts has been on. The total energy has changed by gained() - lost() + error.
struct Accounts {
    double motors = 0;
    double applied = 0; ///< By applied forces and grabs.
    double drivers = 0; ///< By kinematic bodies.
    double edits = 0;   ///< By changes between steps, impulses among them.
    double friction = 0;
    double drag = 0;    ///< And dampers. A wind can make it negative.
    double impacts = 0; ///< And springs that broke.
    double error = 0;   ///< What the numerical method has added.

    double gained() const { return motors + applied + drivers + edits; }
    double lost() const { return friction + drag + impacts; }
};

} // namespace carom
