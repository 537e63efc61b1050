#pragma once

#include "collision/pipeline/broad_phase.h"
#include "collision/pipeline/convex_pairs.h"
#include "physics/state/flat.h"

#include <carom/body.h>
#include <carom/shape_table.h>

#include <glm/ext/vector_float3.hpp>

namespace carom::physics {

/// A body's place in the dense arrays, which are sorted in space. It changes between steps; a slot does not.
using Index = std::uint32_t;
inline constexpr Index no_index = ~Index{0};

using Vec3f = glm::vec3;

struct Kinetics {
    Vec3 centre{0}; ///< Of mass.
    Vec3 velocity{0};
    Vec3 spin{0};
    Quat orientation{1, 0, 0, 0};

    Vec3 velocity_at(const Vec3& point) const { return velocity + cross(spin, point - centre); }
    bool moving() const { return velocity != Vec3{0} || spin != Vec3{0}; }
};

/// What a step reads of a body and never changes, the most used first.
struct Traits {
    double radius = 0; ///< Zero unless it is a sphere.
    double size = 0;   ///< The shape's half thickness.
    double reach = 0;
    double inverse_mass = 0; ///< Zero unless it is dynamic.
    Material material;
    std::uint32_t slot = 0;
    Motion motion = Motion::fixed;
    TestClass tests = TestClass::primitive;
    bool box = false;
    bool solid = false;    ///< Neither a sensor nor removed.
    bool isotropic = true; ///< Its three moments are equal, so its spin is constant in flight.
    Flat flat = Flat::no;  ///< The world's. A flat body counts as isotropic, with its moment about the normal.
    /// Bit (slot % 32) is set for each body with which it may appear in WorldState::pair_rules.
    std::uint32_t ruled = 0;
    std::uint32_t joints = 0;     ///< How many it has.
    const Shape* shape = nullptr; ///< Null once removed.
    Vec3 inverse_inertia{0};      ///< Along the principal axes.
    Vec3 centre{0};               ///< Of mass, in the shape's frame.
    Quat axes{1, 0, 0, 0};
    Vec3f extent{0}; ///< How far it reaches from that centre along each of the shape's axes, if it is dynamic.

    bool dynamic() const { return motion == Motion::dynamic; }
    bool round() const { return radius > 0; }
    /// The fastest that a spin moves any of the surface out of its place.
    double turning_speed(double spin) const { return round() || spin == 0 ? 0 : spin * reach; }
    /// rad/s at which it would swing about its easiest axis on a spring of this many N m/rad.
    double swing_rate(double stiffness) const {
        return std::sqrt(stiffness * std::max({inverse_inertia.x, inverse_inertia.y, inverse_inertia.z}));
    }

    Pose pose(const Kinetics& k) const {
        return {centre == Vec3{0} ? k.centre : k.centre - k.orientation * centre, k.orientation};
    }
    Placed placed(const Kinetics& k) const { return {*shape, pose(k)}; }

    /// The spin that goes with an angular momentum, both in world axes.
    Vec3 spin_of(const Vec3& momentum, const Quat& orientation) const {
        if (isotropic)
            return momentum * inverse_inertia.x;
        const Quat frame = orientation * axes;
        return frame * (inverse_inertia * (conjugate(frame) * momentum));
    }
    /// The reverse, for a dynamic body.
    Vec3 momentum_of(const Vec3& spin, const Quat& orientation) const {
        if (isotropic)
            return spin / inverse_inertia.x;
        const Quat frame = orientation * axes;
        return frame * ((conjugate(frame) * spin) / inverse_inertia);
    }
    double kinetic_energy(const Kinetics& k) const {
        return 0.5 * (length_squared(k.velocity) / inverse_mass + dot(k.spin, momentum_of(k.spin, k.orientation)));
    }
    Mat3 world_inverse_inertia(const Quat& orientation) const {
        if (isotropic)
            return Mat3{inverse_inertia.x};
        const Mat3 r = mat3_cast(orientation * axes);
        return Mat3{r[0] * inverse_inertia.x, r[1] * inverse_inertia.y, r[2] * inverse_inertia.z} * transpose(r);
    }
};

/// What one step remembers of a body for the next.
struct Status {
    Vec3f moved{0}, turned{0}; ///< m and rad, over the last step.
    Vec3f acceleration{0};     ///< At the end of the last step.

    bool fresh = true; ///< It has not been through a step yet.
    bool asleep = false;
    bool supported = false;   ///< It rested on something or hung on a joint.
    bool bulk = false;        ///< It belonged to an island too dense or too busy for the direct solver.
    bool edited = true;       ///< It was added, moved or changed from outside since.
    std::uint8_t crowded = 0; ///< Steps for which it stays with the wide solver, whatever its island is like.
    /// Steps for which it counts as part of a heap that is landing, and is caught by the wide solver at any ordinary
    /// speed.
    std::uint8_t landing = 0;
    /// Steps for which the wide solver holds it from farther off, since it has struck an obstacle. Its heap might
    /// otherwise push it into that again and again, and go a little deeper into it each time.
    std::uint8_t cornered = 0;
    /// A bit for each recent step, the lowest for this one, in which it and another dynamic body, neither a ball
    /// nor jointed, lost energy in an impact.
    std::uint8_t jostled = 0;
    bool drowsy = false; ///< It would sleep if its whole island would.
    /// Its contacts' forces may be jolts, which are no start for the wide solver: the direct solver last had it just
    /// before or after an impact, or its heap was tempered.
    bool jolted = false;
    bool stalled = false;        ///< It is kinematic, and had to stop short in the last step.
    bool soft = false;           ///< Its linkage is pulled straight; see IslandJoints::soften.
    std::uint8_t intervals = 1;  ///< In how many parts the wide solver wants to take its step.
    std::uint8_t refinement = 0; ///< How often the wide solver has had to halve its substeps.
    std::uint8_t calm = 0;       ///< Steps for which its substeps have been shorter than they need be.
    std::uint8_t restless = 0;   ///< Recent steps in which its island's contacts kept changing, in the direct solver.
    float substep_rate = 0;      ///< 1/s, that its joints have needed of the direct solver.
    std::uint32_t island = 0;    ///< Shared by the sleepers that wake together.
    Vec3f wander{0}, twist{0};   ///< Its recent displacement and rotation, fading with time.
    float still_time = 0;        ///< s, for which those have been negligible.
    float top_speed = 0;         ///< m/s, during that time.
};

} // namespace carom::physics
