#include "collision/solid/solid.h"
#include "physics/forces/wetted_shape.h"
#include "physics/world/world_parts.h"

#include <utility>

namespace carom {
namespace {

bool is_coefficient(double value) {
    return value >= 0 && value < infinity;
}

void check(const Material& material) {
    require(material.restitution >= 0 && material.restitution <= 1, "restitution must be from 0 to 1");
    require(is_coefficient(material.friction), "friction must be finite and not negative");
    require(is_coefficient(material.static_friction), "static friction must be finite and not negative");
    require(is_coefficient(material.rolling_friction), "rolling friction must be finite and not negative");
}

void check(const MaterialOverride& material) {
    check(Material{material.restitution.value_or(0), material.friction.value_or(0),
                   material.rolling_friction.value_or(0), material.static_friction.value_or(0)});
}

void check(const WorldSettings& settings) {
    require(is_finite(settings.gravity), "gravity must be finite");
    require(settings.step > 0 && settings.step < infinity, "the step must be positive and finite");
    check(settings.material);
    make_broad_phase(settings.broad_phase);
    require(is_coefficient(settings.gravitational_constant),
            "the gravitational constant must be finite and not negative");
    require(is_finite(settings.electric_field) && is_finite(settings.magnetic_field), "a field must be finite");
    for (const Fluid& fluid : settings.fluids) {
        require(is_coefficient(fluid.density), "a fluid's density must be finite and not negative");
        require(fluid.level > -infinity && is_finite(fluid.velocity), "a fluid's level and velocity must be finite");
        require(std::ranges::count(settings.fluids, fluid.level, &Fluid::level) == 1,
                "two fluids cannot have the same level");
    }
}

/// Whether bodies that rest under one set of settings do so under the other.
bool same_rest(WorldSettings a, const WorldSettings& b) {
    a.step = b.step;
    a.broad_phase = b.broad_phase;
    a.keep_accounts = b.keep_accounts;
    return a == b;
}

void check(const BodyState& state) {
    require(is_finite(state.position), "a body's position must be finite");
    require(is_finite(state.velocity) && is_finite(state.spin), "a body's velocity and spin must be finite");
    const double size = length(state.orientation);
    require(size > 0 && size < infinity, "a body's orientation must be finite and not zero");
}

Kinetics kinetics_of(const Traits& body, const BodyState& state) {
    // Normalising a unit quaternion again could change its last bit, and a state that was read must write back as it
    // is.
    const Quat orientation =
        std::abs(length(state.orientation) - 1) < 1e-12 ? state.orientation : normalize(state.orientation);
    const bool moves = body.motion != Motion::fixed;
    return {state.position + orientation * body.centre, moves ? state.velocity : Vec3{0}, moves ? state.spin : Vec3{0},
            orientation};
}

/// Checks a definition, and works out all that a body keeps of it but its state.
std::pair<Traits, BodyRecord> digest(const BodyDef& definition) {
    require(definition.shape != nullptr, "a body needs a shape");
    check(definition.state);
    check(definition.material);
    const double weight = definition.mass.value_or(definition.density);
    require(weight > 0 && weight < infinity, "a body's mass or density must be positive and finite");

    require(is_coefficient(definition.linear_drag) && is_coefficient(definition.drag_coefficient.value_or(0)),
            "a body's drag must be finite and not negative");
    require(std::isfinite(definition.charge), "a body's charge must be finite");

    const ShapePtr whole =
        definition.motion == Motion::dynamic ? with_holes_filled(definition.shape) : definition.shape;
    const Shape& shape = *whole;
    require(definition.charge == 0 || shape.reach() < infinity, "a plane has no centre, and so cannot have a charge");
    const VolumeProperties volume = shape.volume_properties();
    BodyRecord record{.shape = whole,
                      .density = definition.density,
                      .given_mass = definition.mass,
                      .linear_drag = definition.linear_drag,
                      .charge = definition.charge,
                      .drag_coefficient = definition.drag_coefficient};
    Traits body{.radius = shape.kind() == ShapeKind::sphere ? static_cast<const Sphere&>(shape).radius() : 0,
                .size = shape.half_thickness(),
                .reach = shape.reach(),
                .material = definition.material,
                .motion = definition.motion,
                .tests = test_class(shape),
                .box = shape.kind() == ShapeKind::box,
                .solid = !definition.sensor,
                .shape = &shape,
                .centre = volume.centre};
    if (volume.volume > 0) {
        const PrincipalAxes principal = principal_axes(volume.inertia);
        record.mass = definition.mass.value_or(definition.density * volume.density * volume.volume);
        record.inertia = principal.values * (record.mass / volume.volume);
        body.axes = principal.axes;
    }
    if (body.dynamic()) {
        require(volume.volume > 0, "a shape that encloses nothing, such as a plane or an open mesh, cannot be dynamic");
        body.inverse_mass = 1 / record.mass;
        const Aabb box = shape.bounds({-volume.centre});
        body.extent = max(-box.min, box.max);
        require(is_finite(record.inertia) && is_finite(1.0 / record.inertia),
                "a body's mass and size are out of range");
    }
    return {body, record};
}

} // namespace

std::shared_ptr<const WettedShape> World::Parts::wetted_shape(const ShapePtr& shape) {
    if (wetted.size() > 2 * std::size_t{state.count()} + 16)
        std::erase_if(wetted, [](const auto& entry) { return entry.second.second.expired(); });
    auto& [owner, known] = wetted[shape.get()];
    auto found = owner.expired() ? nullptr : known.lock();
    if (!found)
        known = found = std::make_shared<const WettedShape>(*shape, shapes.convex(shape->kind(), shape->kind()));
    owner = shape;
    return found;
}

void World::Parts::adapt(Index index) {
    Traits& body = state.traits[index];
    Kinetics& k = state.kinetics[index];
    body.flat = state.settings.flat;
    k.velocity = along_plane(k.velocity, body.flat);
    k.spin = about_normal(k.spin, body.flat);
    if (!body.dynamic())
        return;
    BodyRecord& record = state.records[body.slot];
    if (state.layers.empty() != !record.wetted)
        record.wetted = state.layers.empty() ? nullptr : wetted_shape(record.shape);
    const auto [least, most] = std::minmax({record.inertia.x, record.inertia.y, record.inertia.z});
    body.isotropic = most - least <= 1e-12 * most || body.flat != Flat::no;
    body.inverse_inertia = 1.0 / record.inertia;
    if (body.flat != Flat::no) {
        const Vec3 normal = conjugate(k.orientation * body.axes) * about_normal(Vec3{1}, body.flat);
        body.inverse_inertia = Vec3{1 / dot(normal, record.inertia * normal)};
    }
}

World::World(const WorldSettings& settings, const ShapeTable& shapes) : parts_(std::make_unique<Parts>()) {
    parts_->shapes = shapes;
    set_settings(settings);
    set_threads(0);
}

World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

const WorldSettings& World::settings() const {
    return parts_->state.settings;
}

void World::set_settings(const WorldSettings& settings) {
    check(settings);
    WorldState& state = parts_->state;
    const bool disturbing = !same_rest(state.settings, settings), flattening = settings.flat != state.settings.flat;
    state.settings = settings;
    state.gravity = along_plane(settings.gravity, settings.flat);
    state.up = settings.gravity == Vec3{0} ? Vec3{0, 1, 0} : -normalize(settings.gravity);
    state.layers = settings.fluids;
    std::ranges::sort(state.layers, std::greater{}, &Fluid::level);
    if (!settings.keep_accounts)
        state.counted_energy.reset();
    state.edited = state.edited || disturbing;
    for (Index body = 0; body < state.count() && disturbing; ++body) {
        parts_->adapt(body);
        if (flattening || state.status[body].asleep || state.status[body].still_time > 0)
            parts_->touch(body);
    }
}

void World::set_threads(int count) {
    require(count >= 0, "the number of threads must not be negative");
    parts_->crew = std::make_unique<Crew>(count);
}

BodyId World::add_body(const BodyDef& definition) {
    auto [body, record] = digest(definition);
    WorldState& state = parts_->state;
    const BodyId id = state.records.add();
    body.slot = id.slot;
    record.index = state.count();
    state.records[id.slot] = record;
    state.traits.push_back(body);
    state.kinetics.push_back(kinetics_of(body, definition.state));
    state.status.emplace_back();
    state.sensitive += record.sensitive() ? 1 : 0;
    parts_->adapt(record.index);
    parts_->touch(record.index);
    return id;
}

void World::remove_body(BodyId id) {
    WorldState& state = parts_->state;
    const Index body = parts_->index(id);
    for (std::uint32_t slot = 0; slot < state.joints.size() && state.traits[body].joints > 0; ++slot)
        if (const JointDef& joint = state.joints[slot].definition; joint.a == id || joint.b == id)
            remove_joint(state.joints.id(slot));
    if (state.traits[body].ruled != 0)
        std::erase_if(state.pair_rules, [&](const auto& rule) {
            return rule.first >> 32U == id.slot || static_cast<std::uint32_t>(rule.first) == id.slot;
        });
    std::erase_if(state.sensed, [&](const IndexPair& pair) { return pair.a == id.slot || pair.b == id.slot; });
    for (std::uint32_t slot = 0; slot < state.forces.size(); ++slot)
        if (const ForceDef& force = state.forces[slot]; force.body == id || std::ranges::count(force.reads, id) > 0)
            remove_force(state.forces.id(slot));
    if (id.slot < state.applied.size())
        state.applied[id.slot] = {};
    state.sensitive -= state.records[id.slot].sensitive() ? 1 : 0;
    parts_->touch(body);
    state.traits[body] = {};
    state.records.remove(id.slot);
    state.removed = true;
}

bool World::contains(BodyId id) const {
    return parts_->state.records.contains(id);
}

std::vector<BodyId> World::bodies() const {
    const auto& records = parts_->state.records;
    std::vector<BodyId> ids;
    for (std::uint32_t slot = 0; slot < records.size(); ++slot)
        if (records.used(slot))
            ids.push_back(records.id(slot));
    return ids;
}

BodyDef World::body(BodyId id) const {
    const Traits& body = parts_->state.traits[parts_->index(id)];
    const BodyRecord& record = parts_->state.records[id.slot];
    return {record.shape,      state(id),   body.motion,        body.material,           record.density,
            record.given_mass, !body.solid, record.linear_drag, record.drag_coefficient, record.charge};
}

void World::set_body(BodyId id, const BodyDef& definition) {
    WorldState& world = parts_->state;
    const Index index = parts_->index(id);
    auto [body, record] = digest(definition);
    body.slot = id.slot;
    body.ruled = world.traits[index].ruled;
    body.joints = world.traits[index].joints;
    record.index = index;
    const BodyRecord old = std::exchange(world.records[id.slot], record); // It keeps the wetted shape alive.
    const bool same_motion = std::exchange(world.traits[index], body).motion == body.motion;
    world.sensitive += (record.sensitive() ? 1 : 0) - (old.sensitive() ? 1 : 0);
    world.kinetics[index] = kinetics_of(body, definition.state);
    parts_->adapt(index);
    if (!same_motion && body.joints > 0)
        parts_->renew_gears({});
    Status& status = world.status[index];
    status.turned = status.acceleration = Vec3f{0};
    status.bulk = status.bulk && body.dynamic();
    parts_->touch(index);
}

BodyState World::state(BodyId id) const {
    const Index body = parts_->index(id);
    const Kinetics& k = parts_->state.kinetics[body];
    return {parts_->state.traits[body].pose(k).position, k.orientation, k.velocity, k.spin};
}

void World::set_state(BodyId id, const BodyState& wanted) {
    const Index body = parts_->index(id);
    check(wanted);
    if (wanted == state(id))
        return;
    parts_->state.kinetics[body] = kinetics_of(parts_->state.traits[body], wanted);
    if (settings().flat != Flat::no)
        parts_->adapt(body);
    parts_->touch(body);
}

MassProperties World::mass_properties(BodyId id) const {
    const Traits& body = parts_->state.traits[parts_->index(id)];
    const BodyRecord& record = parts_->state.records[id.slot];
    return {record.mass, body.centre, record.inertia, body.axes};
}

bool World::asleep(BodyId id) const {
    const Status& status = parts_->state.status[parts_->index(id)];
    return status.asleep && !status.edited;
}

void World::set_pair(BodyId a, BodyId b, const MaterialOverride& material) {
    const Index first = parts_->index(a), second = parts_->index(b);
    require(a != b, "a pair needs two different bodies");
    check(material);
    MaterialOverride& rule = parts_->rule(a, b).material;
    if (rule == material)
        return;
    rule = material;
    parts_->touch(first);
    parts_->touch(second);
}

void World::step() {
    step(settings().step);
}

void World::step(double duration) {
    require(duration > 0 && duration < infinity, "a step's duration must be positive and finite");
    parts_->query_tree.forget();
    parts_->crew->run([&] { parts_->stepper.step(duration); });
}

double World::time() const {
    return parts_->state.time;
}

std::span<const Impact> World::impacts() const {
    return parts_->stepper.impacts();
}

std::span<const SensorEvent> World::sensor_events() const {
    return parts_->stepper.sensor_events();
}

std::span<const JointBreak> World::joint_breaks() const {
    return parts_->stepper.joint_breaks();
}

const StepStatistics& World::statistics() const {
    return parts_->stepper.statistics();
}

Snapshot World::snapshot() const {
    Snapshot snapshot;
    snapshot.state_ = std::make_shared<const WorldState>(parts_->state);
    return snapshot;
}

void World::restore(const Snapshot& snapshot) {
    require(snapshot.state_ != nullptr, "the snapshot is empty");
    parts_->state = *snapshot.state_;
    parts_->stepper.forget();
    parts_->query_tree.forget();
}

std::size_t Snapshot::bytes() const {
    if (!state_)
        return 0;
    std::size_t sum = sizeof(WorldState) + state_->count() * (sizeof(Kinetics) + sizeof(Traits) + sizeof(Status)) +
                      state_->records.size() * sizeof(decltype(state_->records)::Slot) +
                      state_->joints.size() * sizeof(decltype(state_->joints)::Slot) +
                      state_->pair_rules.size() * (sizeof(PairRule) + 6 * sizeof(void*));
    for (const ContactChunk& chunk : state_->contacts)
        sum += sizeof chunk + chunk.manifolds.size() * sizeof(Manifold) + chunk.points.size() * sizeof(CachedPoint);
    return sum + state_->memory.bytes();
}

} // namespace carom
