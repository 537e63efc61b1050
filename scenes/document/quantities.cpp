#include "scenes/document/quantities.h"

#include "scenes/document/scene.h"

#include <algorithm>

namespace carom::inline scenes {
namespace {

using State = const BodyState&;
using Mass = const MassProperties&;

Vec3 centre_of(State state, Mass mass) {
    return state.pose().to_world(mass.centre);
}

/// About the centre of mass.
Vec3 spin_momentum(State state, Mass mass) {
    const Quat axes = state.orientation * mass.axes;
    return axes * (mass.inertia * (conjugate(axes) * state.spin));
}

constexpr StateQuantity of_a_state[]{
    {"position", "m", true, [](State state, Mass) { return state.position; }},
    {"velocity", "m/s", true, [](State state, Mass) { return state.velocity; }},
    {"speed", "m/s", false, [](State state, Mass) { return Vec3{length(state.velocity)}; }},
    {"rotation", "°", true, [](State state, Mass) { return to_degrees(state.orientation); }},
    {"spin", "rad/s", true, [](State state, Mass) { return state.spin; }},
    {"centre", "m", true, centre_of},
    {"mass", "kg", false, [](State, Mass mass) { return Vec3{mass.mass}; }},
    {"momentum", "kg m/s", true, [](State state, Mass mass) { return mass.mass * state.velocity; }},
    {"angular_momentum", "kg m²/s", true,
     [](State state, Mass mass) {
         return cross(centre_of(state, mass), mass.mass * state.velocity) + spin_momentum(state, mass);
     }},
    {"kinetic_energy", "J", false, [](State state, Mass mass) { return Vec3{kinetic_energy(mass, state)}; }}};

/// Those of one kind, or all.
Vec3 sum_of_forces(const Instant& now, BodyId id, std::optional<ForceKind> kind = {}) {
    Vec3 sum{0};
    for (const BodyForce& force : now.readings().forces)
        if (force.body == id && force.kind == kind.value_or(force.kind))
            sum += force.force;
    return sum;
}

template <ForceKind Kind>
constexpr BodyQuantity force_of_kind(std::string_view name) {
    return {name, "N", true, [](const Instant& now, BodyId id) { return sum_of_forces(now, id, Kind); }};
}

Vec3 torque_about_centre(const Instant& now, BodyId id) {
    const Vec3 centre = centre_of(now.world.state(id), now.world.mass_properties(id));
    Vec3 sum{0};
    for (const BodyForce& force : now.readings().forces)
        if (force.body == id)
            sum += force.torque + cross(force.point - centre, force.force);
    return sum;
}

constexpr BodyQuantity of_a_body[]{
    {"acceleration", "m/s²", true,
     [](const Instant& now, BodyId id) { return sum_of_forces(now, id) / now.world.mass_properties(id).mass; }},
    {"potential_energy", "J", false,
     [](const Instant& now, BodyId id) {
         const MassProperties mass = now.world.mass_properties(id);
         return Vec3{-mass.mass * dot(now.world.settings().gravity, centre_of(now.world.state(id), mass))};
     }},
    {"force", "N", true, [](const Instant& now, BodyId id) { return sum_of_forces(now, id); }},
    force_of_kind<ForceKind::weight>("force.weight"),
    force_of_kind<ForceKind::normal>("force.normal"),
    force_of_kind<ForceKind::friction>("force.friction"),
    force_of_kind<ForceKind::joint>("force.joint"),
    force_of_kind<ForceKind::drag>("force.drag"),
    force_of_kind<ForceKind::buoyancy>("force.buoyancy"),
    force_of_kind<ForceKind::gravitation>("force.gravitation"),
    force_of_kind<ForceKind::electric>("force.electric"),
    force_of_kind<ForceKind::magnetic>("force.magnetic"),
    force_of_kind<ForceKind::applied>("force.applied"),
    {"torque", "N m", true, torque_about_centre}};

constexpr JointQuantity of_a_joint[]{
    {"position", "", false,
     [](const Instant& now, JointId id) {
         return Vec3{now.world.joint_position(id) / position_unit(now.world.joint(id).kind)};
     }},
    {"force", "N", true, [](const Instant& now, JointId id) { return load_of(now.readings(), id).force; }},
    {"torque", "N m", true, [](const Instant& now, JointId id) { return load_of(now.readings(), id).torque; }},
    {"broken", "", false, [](const Instant& now, JointId id) { return Vec3{now.world.joint(id).broken ? 1.0 : 0.0}; }}};

template <auto Member>
Vec3 total(const Instant& now) {
    return Vec3{now.world.totals().*Member};
}

template <auto Member>
Vec3 energy(const Instant& now) {
    return Vec3{std::invoke(Member, now.world.totals().energy)};
}

template <auto Member>
Vec3 account(const Instant& now) {
    return Vec3{now.world.settings().keep_accounts ? std::invoke(Member, now.world.accounts()) : std::nan("")};
}

constexpr WorldQuantity of_the_world[]{
    {"energy", "J", false, energy<&Energy::total>},
    {"kinetic_energy", "J", false, total<&Totals::kinetic_energy>},
    {"potential_energy", "J", false, total<&Totals::potential_energy>},
    {"momentum", "kg m/s", true, total<&Totals::momentum>},
    {"angular_momentum", "kg m²/s", true, total<&Totals::angular_momentum>},
    {"energy.translation", "J", false, energy<&Energy::translation>},
    {"energy.rotation", "J", false, energy<&Energy::rotation>},
    {"energy.gravity", "J", false, energy<&Energy::gravity>},
    {"energy.springs", "J", false, energy<&Energy::springs>},
    {"energy.fields", "J", false, energy<&Energy::fields>},
    {"work", "J", false, account<&Accounts::gained>},
    {"work.motors", "J", false, account<&Accounts::motors>},
    {"work.applied", "J", false, account<&Accounts::applied>},
    {"work.drivers", "J", false, account<&Accounts::drivers>},
    {"work.edits", "J", false, account<&Accounts::edits>},
    {"lost", "J", false, account<&Accounts::lost>},
    {"lost.friction", "J", false, account<&Accounts::friction>},
    {"lost.drag", "J", false, account<&Accounts::drag>},
    {"lost.impacts", "J", false, account<&Accounts::impacts>},
    {"gravity", "m/s²", true, [](const Instant& now) { return now.world.settings().gravity; }}};

} // namespace

std::span<const StateQuantity> state_quantities() {
    return of_a_state;
}

std::span<const BodyQuantity> body_quantities() {
    return of_a_body;
}

std::span<const JointQuantity> joint_quantities() {
    return of_a_joint;
}

std::span<const WorldQuantity> world_quantities() {
    return of_the_world;
}

std::span<const std::pair<std::string_view, double Energy::*>> energy_parts() {
    static constexpr std::pair<std::string_view, double Energy::*> parts[]{{"translation", &Energy::translation},
                                                                           {"rotation", &Energy::rotation},
                                                                           {"gravity", &Energy::gravity},
                                                                           {"springs", &Energy::springs},
                                                                           {"fields", &Energy::fields}};
    return parts;
}

std::span<const std::pair<std::string_view, double Accounts::*>> account_entries() {
    static constexpr std::pair<std::string_view, double Accounts::*> entries[]{
        {"motors", &Accounts::motors},   {"applied", &Accounts::applied},   {"drivers", &Accounts::drivers},
        {"edits", &Accounts::edits},     {"friction", &Accounts::friction}, {"drag", &Accounts::drag},
        {"impacts", &Accounts::impacts}, {"error", &Accounts::error}};
    return entries;
}

Load load_of(const Readings& readings, JointId joint) {
    const auto found = std::ranges::lower_bound(readings.joints, joint, {}, &JointLoad::joint);
    return found != readings.joints.end() && found->joint == joint ? found->load : Load{};
}

double kinetic_energy(const MassProperties& mass, const BodyState& state) {
    return 0.5 * (mass.mass * length_squared(state.velocity) + dot(state.spin, spin_momentum(state, mass)));
}

} // namespace carom::inline scenes
