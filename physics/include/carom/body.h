#pragma once

#include <carom/shape.h>

#include <compare>
#include <optional>

namespace carom {

/// Names a body or joint of one World. Once that is removed the id is refused, even if its slot is used again.
/// A world hands out the same ids for the same calls, and snapshots keep them.
template <class Tag>
struct Id {
    std::uint32_t slot = 0;       ///< Small and dense, so it can index the caller's own arrays.
    std::uint32_t generation = 0; ///< Zero in the null id.

    explicit operator bool() const { return generation != 0; }
    auto operator<=>(const Id&) const = default;
};

using BodyId = Id<struct BodyTag>;

enum class Motion : std::uint8_t {
    dynamic,  ///< Moved by gravity, forces and contact.
    fixed,    ///< Static: never moves by itself.
    kinematic ///< Keeps the velocity and spin it is given. It waits only where it would crush a body.
};

/// Two bodies meet with the larger restitution, the geometric means of their frictions and the larger rolling friction.
struct Material {
    double restitution = 0.3;    ///< From 0 to 1.
    double friction = 0.5;       ///< Coulomb's coefficient, while the surfaces slip.
    double rolling_friction = 0; ///< Resisting torque = this x normal force x radius.
    double static_friction = 0;  ///< Holds until they begin to. Where it is less than `friction`, that serves.

    bool operator==(const Material&) const = default;
};

/// Replaces the coefficients that it holds. A `friction` given alone is the static one too.
struct MaterialOverride {
    std::optional<double> restitution;
    std::optional<double> friction;
    std::optional<double> rolling_friction;
    std::optional<double> static_friction;

    bool operator==(const MaterialOverride&) const = default;
};

struct BodyState {
    Vec3 position{0}; ///< m, the origin of the shape's own frame.
    Quat orientation{1, 0, 0, 0};
    Vec3 velocity{0}; ///< m/s, of the centre of mass.
    Vec3 spin{0};     ///< rad/s, in world axes.

    Pose pose() const { return {position, orientation}; }
    bool operator==(const BodyState&) const = default;
};

struct BodyDef {
    ShapePtr shape;
    BodyState state;
    Motion motion = Motion::dynamic;
    Material material;
    double density = 1000;      ///< kg/m^3.
    std::optional<double> mass; ///< kg; when given, the density is ignored.
    bool sensor = false;        ///< A sensor collides with nothing; World::sensor_events tells what passes.
    double linear_drag = 0;     ///< N s/m, against the velocity through whatever fluid the centre is in.
    /// In a fluid the drag is density x this x frontal area x speed^2 / 2. Absent: the shape's own.
    std::optional<double> drag_coefficient;
    double charge = 0; ///< C, at the centre of mass.
};

/// What a body weighs, whatever its motion. All zero for a shape that encloses nothing.
struct MassProperties {
    double mass = 0;       ///< kg.
    Vec3 centre{0};        ///< m, in the shape's frame.
    Vec3 inertia{0};       ///< kg m^2, the principal moments about the centre of mass.
    Quat axes{1, 0, 0, 0}; ///< Turns the principal axes into the shape's frame.
};

} // namespace carom
