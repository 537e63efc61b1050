#pragma once

#include "collision/pipeline/tolerances.h"
#include "physics/state/world_state.h"

namespace carom::physics {

inline Material overridden(const Material& material, const MaterialOverride& by) {
    return {by.restitution.value_or(material.restitution), by.friction.value_or(material.friction),
            by.rolling_friction.value_or(material.rolling_friction),
            by.static_friction.value_or(by.friction ? 0 : material.static_friction)};
}

inline bool sticks(const Material& material) {
    return material.static_friction > material.friction;
}

template <class Number>
Number mean_friction(Number a, Number b) {
    return a == b ? a : std::sqrt(a * b);
}

/// Changes `material` by the pair's own rule. Returns false if a joint keeps the pair from colliding.
bool apply_rule(const WorldState& state, const Traits& a, const Traits& b, Material& material);

/// The coefficients of a pair, or nothing if it does not collide.
inline std::optional<Material> pair_material(const WorldState& state, Index index_a, Index index_b) {
    const Traits &a = state.traits[index_a], &b = state.traits[index_b];
    if (!a.dynamic() && !b.dynamic())
        return std::nullopt;
    const Material &p = a.material, &q = b.material;
    Material material{std::max(p.restitution, q.restitution), mean_friction(p.friction, q.friction),
                      std::max(p.rolling_friction, q.rolling_friction)};
    if (sticks(p) || sticks(q))
        material.static_friction =
            mean_friction(std::max(p.friction, p.static_friction), std::max(q.friction, q.static_friction));
    material = overridden(material, state.settings.material);
    if ((a.ruled >> b.slot % 32 & b.ruled >> a.slot % 32 & 1U) != 0 && !apply_rule(state, a, b, material))
        return std::nullopt;
    // Static friction acts through the rows of kinetic friction, so there must be some.
    material.friction = std::max(material.friction, 1e-9 * material.static_friction);
    return material;
}

/// The length that a pair's tolerances are shares of.
inline double pair_size(const Traits& a, const Traits& b) {
    return std::min(a.size, b.size);
}

/// The radius in rolling friction's torque: the height of the smaller dynamic body's centre over the plane of contact.
inline double rolling_radius(const Traits& a, const Vec3& arm_a, const Traits& b, const Vec3& arm_b,
                             const Vec3& normal) {
    return std::abs(dot(a.dynamic() && (!b.dynamic() || a.reach < b.reach) ? arm_a : arm_b, normal));
}

/// The speed along `normal` (from a to b) below which a contact rests. A rebound that slow is over, with all the
/// rebounds after it, within about a step, because of the force that presses the contact shut. With no such force, or
/// with restitution 1, it is next to zero: such impacts stay elastic however slow they are.
double rest_speed(const WorldState& state, Index a, Index b, const Vec3& normal, double restitution);

/// m/s^2 with which a contact would close if it were not there, as far as the last step tells.
double pressing(const WorldState& state, Index a, Index b, const Vec3& normal);

/// Whether a contact belongs to the solvers rather than to the impacts: it rests, or it overlaps and must be eased.
/// `opening` is the speed along the normal, and `loaded` tells that it bore a force a moment ago.
bool solver_holds(const WorldState& state, Index a, Index b, const Contact& contact, double opening, double restitution,
                  bool loaded);

/// Whether nothing is seen to press together two bouncy bodies that touch, lie still and bear no force, as in a rack
/// of billiard balls. Such a contact makes no island of them. If it is pressed after all, the impacts find it at once.
bool idle_contact(const WorldState& state, const IndexPair& pair, const Kinetics& at_a, const Kinetics& at_b,
                  const Contact& contact, double restitution);

/// Whether a body may be concave.
inline bool is_freeform(const Traits& body) {
    return body.tests > TestClass::convex;
}

/// Whether two bodies are both known to be convex.
inline bool both_convex(const Traits& a, const Traits& b) {
    return !is_freeform(a) && !is_freeform(b);
}

inline bool is_jointed(const Traits& body) {
    return body.joints > 0 && body.dynamic();
}

/// Solids can hook into each other, and an overlap between them may be all that keeps a loaded link from slipping.
inline bool may_interlock(const Traits& a, const Traits& b) {
    return std::min(a.tests, b.tests) != TestClass::primitive && !both_convex(a, b);
}

/// Whether a contact presses two bodies towards each other's centres, as between links. Both vectors are from a to b.
inline bool is_hooked(const Vec3& offset, const Vec3& normal) {
    return dot(offset, normal) < 0;
}

/// Whether two solids slide or roll at a point so much faster than they close or part there that they are in mesh, as
/// teeth and threads are. They then go from one facet or tooth to the next without impacts. The motion is b's less a's.
inline bool in_mesh(const Traits& a, const Traits& b, const Vec3& velocity, const Vec3& spin, double arm,
                    const Vec3& normal) {
    return may_interlock(a, b) &&
           std::abs(dot(velocity, normal)) < tolerance::facet * std::max(length(velocity), length(spin) * arm);
}

inline bool in_mesh(const Traits& a, const Kinetics& at_a, const Traits& b, const Kinetics& at_b,
                    const Contact& contact) {
    return in_mesh(a, b, at_b.velocity_at(contact.point) - at_a.velocity_at(contact.point), at_b.spin - at_a.spin,
                   std::min(length(contact.point - at_a.centre), length(contact.point - at_b.centre)), contact.normal);
}

/// Whether two bodies were put into each other, and so pass no impacts.
inline bool deeply_overlapped(const Traits& a, const Traits& b, double separation) {
    return separation < -tolerance::deep * pair_size(a, b) &&
           (a.dynamic() == b.dynamic() || separation < -pair_size(a, b));
}

/// Whether an overlap will be gone in a moment by the bodies' own motion, as in an explosion. It is then left alone.
inline bool parting_unaided(const Traits& a, const Traits& b, double separation, double opening) {
    constexpr double moment = 2; // s
    return opening * moment > -separation && !may_interlock(a, b);
}

/// Roughly what an exact test of the pair costs, in tests of two boxes.
inline double test_cost(const Traits& a, const Traits& b) {
    const bool ball = a.round() || b.round();
    switch (std::max(a.tests, b.tests)) {
    case TestClass::primitive:
        return ball ? 0.1 : 1;
    case TestClass::convex:
        return ball ? 1 : 2;
    case TestClass::compound:
        return ball ? 2 : 6;
    default:
        return ball ? 3 : (may_interlock(a, b) ? 150 : 30);
    }
}

/// What an exact test counts for in the budget of a heap of concave bodies.
inline int solid_test_weight(const Traits& a, const Traits& b) {
    if (!a.dynamic() || !b.dynamic() || !may_interlock(a, b))
        return 0;
    return std::max(a.tests, b.tests) == TestClass::compound ? 1 : 4;
}

/// What a held pair's shape tests add to an island's cost; nothing for balls and boxes.
inline std::uint32_t constraint_weight(const Traits& a, const Traits& b) {
    return static_cast<std::uint32_t>(test_cost(a, b) / 12);
}

/// Whether a ball is so large that, under all of another body, it falls away by less than `tolerance::slop` of that
/// one's reach. A face would rock on it faster than any substep, so it counts as a plane.
inline bool is_flat_under(const Traits& ball, const Traits& other) {
    return 2 * tolerance::slop * ball.reach > other.reach && !other.round() &&
           other.shape->kind() < ShapeKind::first_custom && is_ball(*ball.shape);
}

/// The table's contacts, except that concentric spheres part along their relative velocity or a direction of their own,
/// and that a ball may be flat.
/// In a flat world they are as seen within the plane.
void find_contacts(const ShapeTable& shapes, const Traits& a, const Kinetics& at_a, const Traits& b,
                   const Kinetics& at_b, double margin, std::vector<Contact>& out, const Vec3& hint = Vec3{0});

inline double opening_speed(const Kinetics& a, const Kinetics& b, const Contact& contact) {
    return dot(b.velocity_at(contact.point) - a.velocity_at(contact.point), contact.normal);
}

} // namespace carom::physics
