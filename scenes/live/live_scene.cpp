#include "scenes/live/live_scene.h"

#include "scenes/document/checks.h"
#include "scenes/io/text.h"

namespace carom::inline scenes {
namespace {

constexpr std::size_t console_lines = 200;
constexpr std::size_t console_line_bytes = 2000;

BodyDef definition_of(const SceneBody& body, ShapePtr shape, const BodyState& state) {
    return {std::move(shape), state,       body.motion,      body.material,         body.density,
            body.mass,        body.sensor, body.linear_drag, body.drag_coefficient, body.charge};
}

bool same_to_engine(const SceneBody& a, const SceneBody& b) {
    return a.shape == b.shape && a.motion == b.motion && a.material == b.material && a.density == b.density &&
           a.mass == b.mass && a.sensor == b.sensor && a.linear_drag == b.linear_drag &&
           a.drag_coefficient == b.drag_coefficient && a.charge == b.charge;
}

bool reads_accounts(const SceneSetup& setup) {
    const auto reads = [](std::string_view text) {
        return text.find("world.work") != std::string_view::npos || text.find("world.lost") != std::string_view::npos;
    };
    return reads(setup.script.source) || std::ranges::any_of(setup.measures, [&](const SceneMeasure& measure) {
               return reads(measure.value) || reads(measure.theory) || reads(measure.when);
           });
}

/// Checks what LiveScene::load does not come upon as it builds.
void check_setup(const SceneSetup& setup) {
    const auto check_each = [](const auto& items) {
        for (const auto& item : items)
            check(item);
    };
    check(setup.world);
    check_each(setup.pairs);
    check_each(setup.joints);
    check_each(setup.tracks);
    check_each(setup.bindings);
    check_each(setup.watches);
}

} // namespace

std::span<const std::string_view> words_for(EventKind) {
    static constexpr std::string_view words[]{"impact", "exit", "enter", "leave", "risk", "break"};
    return words;
}

void Clock::advance(double step) {
    const auto steps = static_cast<double>(++tick - epoch_tick);
    // Dividing by a whole rate rounds only once, so 18 ticks at 60 Hz are 0.3 s to the last bit.
    const double rate = std::round(1 / step);
    time = epoch_time + (1 / rate == step ? steps / rate : steps * step);
}

void LiveScene::load(const Scene& scene) {
    check_setup(scene);
    world = World{scene.world.physics};
    world.set_threads(threads_);
    put_settings(scene.world.physics,
                 (accounts_up_to_ > 0 && scene.bodies.size() <= accounts_up_to_) || reads_accounts(scene));
    state = {.setup = Shared<SceneSetup>{scene}};
    add_bodies(scene.bodies, Origin::user);
    for (const ScenePair& pair : scene.pairs)
        put_pair_coefficients(pair);
    for (const bool gears : {false, true}) {
        for (const SceneJoint& joint : scene.joints) {
            if ((joint.kind == JointKind::gear) != gears)
                continue;
            if (state.joints->contains(joint.name))
                throw Error{"two joints are named " + cited(joint.name)};
            put_joint(joint);
            state.document_names.change().insert(joint.name);
        }
    }
    for (const SceneForce& each : scene.forces) {
        if (state.forces->contains(each.name))
            throw Error{"two forces are named " + cited(each.name)};
        check(each, scope());
        put_force(each);
        state.document_names.change().insert(each.name);
    }
    for (const Track& each : scene.tracks) {
        state.bodies.at(each.body);
        if (!state.playheads.emplace(each.name, first_playhead(each)).second)
            throw Error{"two tracks are named " + cited(each.name)};
        state.document_names.change().insert(each.name);
        state.channels.change().emplace(each.name, each);
        if (each.playing)
            place_on_track(each);
    }
}

void LiveScene::put_settings(WorldSettings settings, bool keep_accounts) {
    settings.keep_accounts = keep_accounts;
    world.set_settings(settings);
}

void LiveScene::add_bodies(const std::vector<SceneBody>& bodies, Origin origin) {
    ShapePtr shape;
    const ShapeSpec* made_from = nullptr;
    for (const SceneBody& body : bodies) {
        check_name(body.name);
        check(body);
        if (state.bodies.find(body.name))
            throw Error{"two bodies are named " + cited(body.name)};
        // Like bodies come in runs, and share one shape.
        if (!made_from || *made_from != body.shape || body.shape.pieces) {
            shape = make_shape(body.shape, body.density);
            made_from = &body.shape;
        }
        add_body(body, shape, origin);
    }
}

void LiveScene::add_body(const SceneBody& description, ShapePtr shape, Origin origin) {
    // A file leaves zeros out, whatever their sign. Adding zero makes them all positive, as they are once it is read.
    const auto& [position, orientation, velocity, spin] = description.state;
    const BodyState start{position + 0.0, orientation + Quat{0, 0, 0, 0}, velocity + 0.0, spin + 0.0};
    const BodyId id = world.add_body(definition_of(description, shape, start));
    state.bodies.put(
        {description, id, std::move(shape), world.mass_properties(id), colour_of(description), origin == Origin::user},
        origin);
}

void LiveScene::redescribe(BodyId id, SceneBody description, Origin origin) {
    LiveBody body = *state.bodies.find(id);
    description.state = body.description.state;
    if (description == body.description)
        return;
    const bool new_to_engine = !same_to_engine(description, body.description);
    const std::string name = body.description.name;
    if (new_to_engine) {
        if (description.shape != body.description.shape || description.shape.pieces)
            body.shape = make_shape(description.shape, description.density);
        world.set_body(id, definition_of(description, body.shape, world.state(id)));
        body.mass = world.mass_properties(id);
    }
    if (description.motion != body.description.motion) {
        state.steered.erase(id);
        if (state.hand && state.hand->body == id)
            release();
    }
    body.colour = colour_of(description);
    const std::string new_name = description.name;
    body.description = std::move(description);
    state.bodies.put(std::move(body), origin);
    if (new_name != name)
        rename_body(state.setup.change(), name, new_name);
    if (new_to_engine)
        renew_forces([&](const std::string& other) { return other == new_name; });
}

void LiveScene::set_scale(BodyId id, double scale) {
    SceneBody description = state.bodies.find(id)->description;
    description.shape.scale = std::clamp(scale, 1e-9, 1e9);
    redescribe(id, std::move(description), Origin::scene);
}

void LiveScene::put_pair_coefficients(const ScenePair& pair) {
    world.set_pair(state.bodies.at(pair.a).id, state.bodies.at(pair.b).id, pair.material);
}

void LiveScene::put_joint(const SceneJoint& joint) {
    const double unit = position_unit(joint.kind);
    JointDef definition{.kind = joint.kind,
                        .a = joint.kind == JointKind::gear ? BodyId{} : state.bodies.at(joint.a).id,
                        .b = joint.b.empty() ? BodyId{} : state.bodies.at(joint.b).id,
                        .anchor_a = joint.anchor_a,
                        .anchor_b = joint.anchor_b,
                        .axis = normalize(joint.axis),
                        .length = joint.length,
                        .stiffness = joint.stiffness,
                        .damping = joint.damping,
                        .lower = joint.lower * unit,
                        .upper = joint.upper * unit,
                        .motor_speed = joint.motor_speed,
                        .max_force = joint.max_force,
                        .collide = joint.collide,
                        .restitution = joint.restitution,
                        .motor_target = joint.motor_target ? std::optional{*joint.motor_target * unit} : std::nullopt,
                        .axis_stiffness = joint.axis_stiffness,
                        .axis_damping = joint.axis_damping,
                        .axis_rest = joint.axis_rest * unit,
                        .friction = joint.friction,
                        .over = joint.over,
                        .ratio = joint.ratio,
                        .break_force = joint.break_force.value_or(infinity),
                        .break_torque = joint.break_torque.value_or(infinity)};
    for (std::size_t k = 0; joint.kind == JointKind::gear && k < 2; ++k) {
        check_geared(joint.joints[k], this->joint(joint.joints[k]));
        definition.joints[k] = state.joints->at(joint.joints[k]);
    }
    const auto known = state.joints->find(joint.name);
    if (known == state.joints->end()) {
        const JointId id = world.add_joint(definition);
        state.joints.change()[joint.name] = id;
        return;
    }
    // What was measured when the joint was made still holds: a new motor speed must not move a hinge's zero.
    const JointDef old = world.joint(known->second);
    definition.broken = old.broken;
    if (old.kind == definition.kind && old.a == definition.a && old.b == definition.b) {
        definition.rest_orientation = old.rest_orientation;
        if (!definition.length && old.anchor_a == definition.anchor_a && old.anchor_b == definition.anchor_b &&
            old.over == definition.over && old.ratio == definition.ratio)
            definition.length = old.length;
    }
    world.set_joint(known->second, definition);
}

void LiveScene::release() {
    if (state.hand && world.contains(state.hand->joint))
        world.remove_joint(state.hand->joint);
    state.hand.reset();
}

SceneBody LiveScene::present(const LiveBody& body) const {
    SceneBody description = body.description;
    description.state = world.state(body.id);
    return description;
}

ReadingScope LiveScene::scope() const {
    return {setup(), [this](const std::string& name) { return state.bodies.is_taken(name, Origin::user); }};
}

const SceneJoint* LiveScene::joint(const std::string& name) const {
    return state.joints->contains(name) ? &setup().joints[joint_lookup_.at(setup().joints, name)] : nullptr;
}

const Track& LiveScene::track(const std::string& name) const {
    if (!state.playheads.contains(name))
        throw Error{"there is no track named " + cited(name)};
    return setup().tracks[track_lookup_.at(setup().tracks, name)];
}

TrackSample LiveScene::sample(const Track& track, double time) const {
    return carom::sample(track, state.channels->at(track.name), time);
}

void LiveScene::place_on_track(const Track& track) {
    const BodyId id = state.bodies.at(track.body).id;
    const TrackSample wanted = sample(track, state.playheads.at(track.name).time);
    BodyState placed = world.state(id);
    placed.position = wanted.position.value_or(placed.position);
    placed.orientation = wanted.orientation.value_or(placed.orientation);
    world.set_state(id, placed);
    if (wanted.scale)
        set_scale(id, *wanted.scale);
}

void LiveScene::update_walls() {
    for (const BodyId wall : std::exchange(state.walls, {}))
        world.remove_body(wall);
    const SceneWorld& rules = setup().world;
    if (!rules.bounds || rules.exit != ExitRule::bounce || state.script_handles_exits)
        return;
    for (int side = 0; side < 6; ++side) {
        Vec3 normal{0}, point = rules.bounds->centre();
        normal[side / 2] = side % 2 == 0 ? 1 : -1;
        point[side / 2] = (side % 2 == 0 ? rules.bounds->min : rules.bounds->max)[side / 2];
        // With no restitution of its own, a wall leaves each body its own.
        state.walls.push_back(world.add_body({.shape = std::make_shared<Plane>(normal),
                                              .state = {.position = point},
                                              .motion = Motion::fixed,
                                              .material = {.restitution = 0, .friction = 0}}));
    }
}

void LiveScene::print(ConsoleLine::Kind kind, std::string text) {
    text.resize(std::min(text.size(), console_line_bytes));
    std::vector<ConsoleLine>& lines = state.console.change();
    if (lines.size() >= console_lines)
        lines.erase(lines.begin());
    lines.push_back({kind, valid_utf8(text)});
}

} // namespace carom::inline scenes
