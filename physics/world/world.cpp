#include "physics/world/world_parts.h"

namespace carom {
namespace {

bool is_coefficient(double value) {
    return value >= 0 && value < infinity;
}

void check(const Material& material) {
    require(material.restitution >= 0 && material.restitution <= 1, "restitution must be from 0 to 1");
    require(is_coefficient(material.friction), "friction must be finite and not negative");
    require(is_coefficient(material.rolling_friction), "rolling friction must be finite and not negative");
}

void check(const MaterialOverride& material) {
    check(Material{material.restitution.value_or(0), material.friction.value_or(0),
                   material.rolling_friction.value_or(0)});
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

    const Shape& shape = *definition.shape;
    const VolumeProperties volume = shape.volume_properties();
    BodyRecord record{no_index, definition.shape, definition.density, definition.mass};
    Traits body{.radius = shape.kind() == ShapeKind::sphere ? static_cast<const Sphere&>(shape).radius() : 0,
                .size = shape.half_thickness(),
                .reach = shape.reach(),
                .material = definition.material,
                .motion = definition.motion,
                .tests = test_class(shape),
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
        body.inverse_inertia = 1.0 / record.inertia;
        require(is_finite(record.inertia) && is_finite(body.inverse_inertia),
                "a body's mass and size are out of range");
        const auto [least, most] = std::minmax({record.inertia.x, record.inertia.y, record.inertia.z});
        body.isotropic = most - least <= 1e-12 * most;
    }
    return {body, record};
}

} // namespace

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
    require(is_finite(settings.gravity), "gravity must be finite");
    require(settings.step > 0 && settings.step < infinity, "the step must be positive and finite");
    check(settings.material);
    make_broad_phase(settings.broad_phase);
    WorldState& state = parts_->state;
    if (settings.gravity != state.settings.gravity || settings.material != state.settings.material ||
        settings.sleep != state.settings.sleep)
        for (Index body = 0; body < state.count(); ++body)
            if (state.status[body].asleep || state.status[body].still_time > 0)
                parts_->touch(body);
    state.settings = settings;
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
    if (id.slot < state.loads.size())
        state.loads[id.slot] = {};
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
    return {record.shape, state(id), body.motion, body.material, record.density, record.given_mass, !body.solid};
}

void World::set_body(BodyId id, const BodyDef& definition) {
    WorldState& world = parts_->state;
    const Index index = parts_->index(id);
    auto [body, record] = digest(definition);
    body.slot = id.slot;
    body.ruled = world.traits[index].ruled;
    body.joints = world.traits[index].joints;
    record.index = index;
    world.traits[index] = body;
    world.records[id.slot] = record;
    world.kinetics[index] = kinetics_of(body, definition.state);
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

void World::apply_force(BodyId id, const Vec3& force, const Vec3& torque) {
    const Index body = parts_->index(id);
    require(is_finite(force) && is_finite(torque), "a force and a torque must be finite");
    WorldState& state = parts_->state;
    if (!state.traits[body].dynamic() || (force == Vec3{0} && torque == Vec3{0}))
        return;
    state.loads.resize(std::max<std::size_t>(state.loads.size(), id.slot + 1));
    state.loads[id.slot].force += force;
    state.loads[id.slot].torque += torque;
    parts_->touch(body);
}

void World::apply_impulse(BodyId id, const Vec3& impulse, const Vec3& point) {
    const Index index = parts_->index(id);
    require(is_finite(impulse) && is_finite(point), "an impulse and its point must be finite");
    const Traits& body = parts_->state.traits[index];
    if (!body.dynamic() || impulse == Vec3{0})
        return;
    Kinetics& k = parts_->state.kinetics[index];
    k.velocity += impulse * body.inverse_mass;
    k.spin += body.spin_of(cross(point - k.centre, impulse), k.orientation);
    parts_->touch(index);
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
    return sum;
}

} // namespace carom
