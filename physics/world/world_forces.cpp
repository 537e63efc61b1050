#include "physics/constraints/contact_law.h"
#include "physics/forces/wetted_shape.h"
#include "physics/step/energy.h"
#include "physics/world/world_parts.h"

namespace carom {
namespace {

void check(const World& world, const ForceDef& force) {
    require(world.contains(force.body) &&
                std::ranges::all_of(force.reads, [&](BodyId id) { return world.contains(id); }),
            "no such body: it has been removed, or belongs to another world");
    require(is_finite(force.load.force) && is_finite(force.load.torque) && is_finite(force.point.value_or(Vec3{0})),
            "a force, its torque and its point must be finite");
}

} // namespace

void World::apply_force(BodyId id, const Vec3& force, const Vec3& torque) {
    const Index body = parts_->index(id);
    require(is_finite(force) && is_finite(torque), "a force and a torque must be finite");
    WorldState& state = parts_->state;
    if (!state.traits[body].dynamic() || (force == Vec3{0} && torque == Vec3{0}))
        return;
    state.applied.resize(std::max<std::size_t>(state.applied.size(), id.slot + 1));
    state.applied[id.slot] += flattened({force, torque}, state.settings.flat);
    parts_->touch(body);
}

void World::apply_impulse(BodyId id, const Vec3& impulse, const Vec3& point) {
    const Index index = parts_->index(id);
    require(is_finite(impulse) && is_finite(point), "an impulse and its point must be finite");
    const Traits& body = parts_->state.traits[index];
    if (!body.dynamic() || impulse == Vec3{0})
        return;
    Kinetics& k = parts_->state.kinetics[index];
    k.velocity += along_plane(impulse, body.flat) * body.inverse_mass;
    k.spin += body.spin_of(about_normal(cross(point - k.centre, impulse), body.flat), k.orientation);
    parts_->touch(index);
}

ForceId World::add_force(const ForceDef& definition) {
    check(*this, definition);
    const ForceId id = parts_->state.forces.add();
    parts_->state.forces[id.slot] = definition;
    parts_->touch(parts_->index(definition.body));
    return id;
}

void World::remove_force(ForceId id) {
    parts_->touch(parts_->index(force(id).body));
    parts_->state.forces.remove(id.slot);
}

bool World::contains(ForceId id) const {
    return parts_->state.forces.contains(id);
}

ForceDef World::force(ForceId id) const {
    require(contains(id), "no such force: it has been removed, or belongs to another world");
    return parts_->state.forces[id.slot];
}

void World::set_force(ForceId id, const ForceDef& definition) {
    check(*this, definition);
    parts_->touch(parts_->index(force(id).body));
    parts_->touch(parts_->index(definition.body));
    parts_->state.forces[id.slot] = definition;
}

Totals World::totals() const {
    const WorldState& state = parts_->state;
    Totals sum;
    parts_->crew->run([&] { sum.energy = energy_of(state); });
    sum.kinetic_energy = sum.energy.translation + sum.energy.rotation;
    sum.potential_energy = sum.energy.gravity + sum.energy.springs + sum.energy.fields;
    for (Index i = 0; i < state.count(); ++i)
        if (const Traits& body = state.traits[i]; body.dynamic()) {
            const Kinetics& k = state.kinetics[i];
            const Vec3 momentum = k.velocity / body.inverse_mass;
            sum.momentum += momentum;
            sum.angular_momentum += body.momentum_of(k.spin, k.orientation) + cross(k.centre, momentum);
        }
    return sum;
}

Accounts World::accounts() const {
    Accounts accounts = parts_->state.accounts;
    if (const auto counted = parts_->state.counted_energy; counted && parts_->state.edited)
        accounts.edits += totals().energy.total() - *counted;
    return accounts;
}

Readings World::readings() const {
    WorldState copy = parts_->state;
    Readings readings;
    parts_->crew->run([&] { readings = Stepper(copy, parts_->shapes).read(); });
    return readings;
}

std::optional<Material> World::pair_material(BodyId a, BodyId b) const {
    auto material = physics::pair_material(parts_->state, parts_->index(a), parts_->index(b));
    if (material)
        material->static_friction = std::max(material->static_friction, material->friction);
    return material;
}

double World::drag_coefficient(BodyId id) const {
    const BodyDef definition = body(id);
    if (definition.drag_coefficient || mass_properties(id).mass == 0)
        return definition.drag_coefficient.value_or(0);
    return parts_->wetted_shape(definition.shape)->drag_coefficient();
}

} // namespace carom
