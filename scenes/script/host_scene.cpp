#include "scenes/control/risk.h"
#include "scenes/document/parameters.h"
#include "scenes/io/text.h"
#include "scenes/script/host.h"
#include "scenes/script/interpreter.h"

#include <fmt/core.h>

namespace carom::inline scripting {
namespace {

/// Joints, pairs and watches live outside the script's own memory, so their number has a limit of its own.
constexpr std::size_t most_items = 50'000;
/// In instructions.
constexpr std::int64_t cost_of_a_scene_change = 500;

constexpr std::string_view world_fields[]{"gravity",         "time",           "step",
                                          "restitution",     "friction",       "rolling_friction",
                                          "static_friction", "plane",          "gravitational_constant",
                                          "electric_field",  "magnetic_field", "fluids",
                                          "parameters"};
constexpr std::string_view joint_fields[]{"name",        "position",  "length",      "stiffness",   "damping",
                                          "motor_speed", "max_force", "restitution", "remove",      "motor_target",
                                          "rest",        "friction",  "ratio",       "break_force", "break_torque",
                                          "broken",      "force",     "torque"};
constexpr std::string_view track_fields[]{"name", "time",          "speed", "playing", "loop",
                                          "play", "play_backward", "pause", "go_to",   "duration"};

std::string to_name(lua_State* lua, int index) {
    return std::string{to_text(lua, index)};
}

template <class Material>
auto* coefficient(Material& material, std::string_view field) {
    return field == "restitution"        ? &material.restitution
           : field == "friction"         ? &material.friction
           : field == "rolling_friction" ? &material.rolling_friction
           : field == "static_friction"  ? &material.static_friction
                                         : nullptr;
}

template <class Settings>
auto* world_vector(Settings& settings, std::string_view field) {
    return field == "gravity"          ? &settings.gravity
           : field == "electric_field" ? &settings.electric_field
           : field == "magnetic_field" ? &settings.magnetic_field
                                       : nullptr;
}

int get_world(lua_State* lua) {
    const LiveScene& live = Host::of(lua).live;
    const WorldSettings& settings = live.setup().world.physics;
    const std::string_view field = to_text(lua, 2);
    if (const auto* value = coefficient(settings.material, field))
        return push(lua, *value);
    if (const Vec3* vector = world_vector(settings, field))
        return push(lua, *vector);
    if (field == "gravitational_constant")
        return push(lua, settings.gravitational_constant);
    if (field == "plane")
        return push(lua, word_for(settings.flat));
    if (field == "time" || field == "step")
        return push(lua, field == "time" ? live.state.clock.time : settings.step);
    refuse_field("the world", field, world_fields);
}

int set_world(lua_State* lua) {
    LiveScene& live = Host::of(lua, cost_of_a_scene_change).live;
    SceneWorld world = live.setup().world;
    const std::string_view field = to_text(lua, 2);
    if (auto* value = coefficient(world.physics.material, field))
        *value = to_optional(lua, 3, to_number);
    else if (Vec3* vector = world_vector(world.physics, field))
        *vector = to_vector(lua, 3);
    else if (field == "gravitational_constant")
        world.physics.gravitational_constant = to_number(lua, 3);
    else if (field == "plane")
        world.physics.flat = enum_for<Flat>(to_optional(lua, 3, to_text).value_or("none"));
    else
        refuse_field("the world", field, world_fields);
    if (world != live.setup().world)
        live.apply(SetWorld{world}, Origin::scene);
    return 0;
}

int set_pair(lua_State* lua) {
    LiveScene& live = live_with_room(lua);
    live.apply(SetPair{read_pair(ScriptKeys{to_text(lua, 1), live}.root())}, Origin::scene);
    return 0;
}

int watch(lua_State* lua) {
    LiveScene& live = live_with_room(lua);
    const RiskWatch added = read_watch(ScriptKeys{to_text(lua, 1), live}.root());
    live.state.bodies.at(added.body);
    for (const std::string& other : added.others)
        live.state.bodies.at(other);
    SetWatches command{live.setup().watches};
    std::erase_if(command.watches, [&](const RiskWatch& old) { return old.body == added.body; });
    command.watches.push_back(added);
    live.apply(command, Origin::scene);
    return 0;
}

int has_joint(lua_State* lua) {
    return push(lua, Host::of(lua).live.state.joints->contains(to_name(lua, 1)));
}

SceneJoint joint_named(lua_State* lua, const LiveScene& live) {
    if (const SceneJoint* joint = live.joint(to_name(lua, 1)))
        return *joint;
    throw Error{"this joint has been removed"};
}

double* joint_number(SceneJoint& joint, std::string_view field) {
    const bool axial = has_axis(joint.kind);
    return field == "stiffness"     ? axial ? &joint.axis_stiffness : &joint.stiffness
           : field == "damping"     ? axial ? &joint.axis_damping : &joint.damping
           : field == "motor_speed" ? &joint.motor_speed
           : field == "restitution" ? &joint.restitution
           : field == "max_force"   ? &joint.max_force
           : field == "rest"        ? &joint.axis_rest
           : field == "friction"    ? &joint.friction
           : field == "ratio"       ? &joint.ratio
                                    : nullptr;
}

/// Those that `nil` takes away.
std::optional<double>* joint_option(SceneJoint& joint, std::string_view field) {
    return field == "motor_target"   ? &joint.motor_target
           : field == "break_force"  ? &joint.break_force
           : field == "break_torque" ? &joint.break_torque
                                     : nullptr;
}

int get_joint(lua_State* lua) {
    const LiveScene& live = Host::of(lua).live;
    SceneJoint joint = joint_named(lua, live);
    const JointId id = live.state.joints->at(joint.name);
    const std::string_view field = to_text(lua, 2);
    if (const double* number = joint_number(joint, field))
        return push(lua, *number);
    if (field == "position")
        return push(lua, live.world.joint_position(id) * (joint.kind == JointKind::hinge ? 180 / pi : 1));
    if (field == "length")
        return push(lua, live.world.joint(id).length);
    if (const auto* option = joint_option(joint, field))
        return push(lua, *option);
    if (field == "broken")
        return push(lua, live.world.joint(id).broken);
    if (field == "force" || field == "torque") {
        const Load load = load_of(charged_readings(lua), id);
        return push(lua, field == "force" ? load.force : load.torque);
    }
    refuse_field("a joint", field, joint_fields);
}

void set_broken(LiveScene& live, const SceneJoint& joint, bool broken) {
    const JointId id = live.state.joints->at(joint.name);
    if (JointDef definition = live.world.joint(id); std::exchange(definition.broken, broken) != broken)
        live.world.set_joint(id, definition);
}

int set_joint(lua_State* lua) {
    LiveScene& live = Host::of(lua, cost_of_a_scene_change).live;
    const SceneJoint before = joint_named(lua, live);
    SceneJoint joint = before;
    const std::string_view field = to_text(lua, 2);
    if (double* number = joint_number(joint, field))
        *number = to_number(lua, 3);
    else if (field == "length")
        joint.length = to_number(lua, 3);
    else if (auto* option = joint_option(joint, field))
        *option = to_optional(lua, 3, to_number);
    else if (field == "broken")
        set_broken(live, joint, lua_toboolean(lua, 3) != 0);
    else
        refuse_field("a joint", field, joint_fields);
    if (joint != before)
        live.apply(SetJoint{joint}, Origin::scene);
    return 0;
}

int add_joint(lua_State* lua) {
    LiveScene& live = live_with_room(lua);
    const auto find_body = [&](const TomlValue& name) { return live.present(live.state.bodies.at(name.text())); };
    const Command command =
        live.resolve(SetJoint{read_joint(ScriptKeys{to_text(lua, 1), live}.root(), find_body)}, Origin::scene);
    live.perform(command, Origin::scene);
    return push(lua, std::get<SetJoint>(command).joint.name);
}

int remove_joint(lua_State* lua) {
    LiveScene& live = Host::of(lua, cost_of_a_scene_change).live;
    if (live.state.joints->contains(to_name(lua, 1)))
        live.apply(RemoveJoint{to_name(lua, 1)}, Origin::scene);
    return 0;
}

int has_track(lua_State* lua) {
    return push(lua, Host::of(lua).live.state.playheads.contains(to_name(lua, 1)));
}

int get_track(lua_State* lua) {
    const LiveScene& live = Host::of(lua).live;
    const Track& track = live.track(to_name(lua, 1));
    const Playhead& playhead = live.state.playheads.at(track.name);
    const std::string_view field = to_text(lua, 2);
    if (field == "time" || field == "speed")
        return push(lua, field == "time" ? playhead.time : playhead.speed);
    if (field == "duration")
        return push(lua, track.keys.back().time);
    if (field == "playing")
        return push(lua, playhead.playing);
    if (field == "loop")
        return push(lua, word_for(playhead.loop));
    refuse_field("a track", field, track_fields);
}

int set_track(lua_State* lua) {
    ControlTrack command{to_name(lua, 1)};
    const std::string_view field = to_text(lua, 2);
    if (field == "time" || field == "speed")
        (field == "time" ? command.time : command.speed) = to_number(lua, 3);
    else if (field == "playing")
        command.playing = lua_toboolean(lua, 3) != 0;
    else if (field == "loop" && lua_isboolean(lua, 3))
        command.loop = lua_toboolean(lua, 3) ? Loop::repeat : Loop::none;
    else if (field == "loop")
        command.loop = enum_for<Loop>(to_text(lua, 3));
    else
        refuse_field("a track", field, track_fields);
    Host::of(lua, cost_of_a_scene_change).live.apply(command, Origin::scene);
    return 0;
}

/// play_track(name, direction, range)
int play_track(lua_State* lua) {
    LiveScene& live = Host::of(lua, cost_of_a_scene_change).live;
    const double speed = live.state.playheads.at(live.track(to_name(lua, 1)).name).speed;
    live.apply(ControlTrack{.track = to_name(lua, 1),
                            .speed = to_number(lua, 2) * (speed == 0 ? 1 : std::abs(speed)),
                            .range = to_optional(lua, 3, to_name),
                            .playing = true},
               Origin::scene);
    return 0;
}

/// cast_ray(origin, direction, limit, name to ignore)
int cast_ray(lua_State* lua) {
    const LiveScene& live = Host::of(lua, cost_of_a_scene_change).live;
    const Vec3 origin = to_vector(lua, 1), direction = to_vector(lua, 2);
    check_vector("origin", origin);
    check_size("direction", length(direction));
    const double limit = to_optional(lua, 3, to_number).value_or(infinity);
    check_range("limit", limit, 0, infinity);
    const std::string ignored = to_optional(lua, 4, to_name).value_or("");
    const auto hit = live.world.cast_ray({origin, normalize(direction)}, limit, [&](BodyId id) {
        const LiveBody* body = live.state.bodies.find(id);
        return body && !body->description.sensor && body->description.name != ignored;
    });
    if (!hit)
        return 0;
    lua_newtable(lua);
    set_field(lua, "body", live.state.bodies.find(hit->body)->description.name);
    set_field(lua, "distance", hit->distance);
    set_field(lua, "point", hit->point);
    set_field(lua, "normal", hit->normal);
    return 1;
}

int risk(lua_State* lua) {
    const LiveScene& live = Host::of(lua, cost_of_a_scene_change).live;
    const RiskWatch asked{.horizon = to_optional(lua, 3, to_number).value_or(RiskWatch{}.horizon)};
    check(asked);
    const LiveBody &a = live.state.bodies.at(to_text(lua, 1)), &b = live.state.bodies.at(to_text(lua, 2));
    if (&a == &b)
        throw Error{"risk needs two different bodies"};
    return push(lua, predict(live, a, b, 0, asked.horizon));
}

int input(lua_State* lua) {
    const std::string control = lowercase(to_text(lua, 1));
    check_control(control);
    return push(lua, Host::of(lua).live.state.devices.value(control));
}

int rumble(lua_State* lua) {
    double& strength = Host::of(lua).live.state.rumble;
    strength = std::clamp(to_number(lua, 1), strength, 1.0);
    return 0;
}

int print(lua_State* lua) {
    Host& host = Host::of(lua, 2000);
    host.live.print(ConsoleLine::Kind::output, to_name(lua, 1));
    if (host.on_print)
        host.on_print(host.live.state.console->back().text);
    return 0;
}

} // namespace

LiveScene& live_with_room(lua_State* lua) {
    LiveScene& live = Host::of(lua, cost_of_a_scene_change).live;
    const SceneSetup& setup = live.setup();
    if (setup.joints.size() + setup.forces.size() + setup.pairs.size() + setup.watches.size() >= most_items)
        throw Error{"a script cannot take a scene past " +
                    counted(most_items, "joint, force, pair or watch", "joints, forces, pairs and watches")};
    return live;
}

ScriptKeys::ScriptKeys(std::string_view text, const LiveScene& live) : TomlFile{text, ""} {
    formula_value = [&live](const std::string& formula) { return value_of(formula, live.setup().parameters); };
}

Host& Host::of(lua_State* lua, std::int64_t cost) {
    Interpreter::of(lua).charge(lua, cost);
    return *static_cast<Host*>(lua_touserdata(lua, lua_upvalueindex(1)));
}

void Host::add_functions(lua_State* lua, const luaL_Reg* functions) {
    lua_pushlightuserdata(lua, this);
    luaL_setfuncs(lua, functions, 1);
}

int push(lua_State* lua, const Encounter& encounter) {
    lua_newtable(lua);
    set_field(lua, "distance", encounter.distance);
    set_field(lua, "closest_time", encounter.closest_time);
    set_field(lua, "closest_distance", encounter.closest_distance);
    set_field(lua, "impact_time", encounter.impact_time);
    set_field(lua, "kind", word_for(encounter.kind));
    return 1;
}

void refuse_field(std::string_view thing, std::string_view field, std::span<const std::string_view> known) {
    const std::string_view nearest = nearest_word(field, known);
    throw Error{nearest == field ? fmt::format("'{}' of {} cannot be set", field, thing)
                                 : fmt::format("{} has no {}; did you mean '{}'?", thing, cited(field), nearest)};
}

void add_scene_functions(lua_State* lua, Host& host) {
    constexpr luaL_Reg functions[]{{"get_world", guarded<get_world>},
                                   {"set_world", guarded<set_world>},
                                   {"set_pair", guarded<set_pair>},
                                   {"watch", guarded<watch>},
                                   {"has_joint", guarded<has_joint>},
                                   {"get_joint", guarded<get_joint>},
                                   {"set_joint", guarded<set_joint>},
                                   {"add_joint", guarded<add_joint>},
                                   {"remove_joint", guarded<remove_joint>},
                                   {"has_track", guarded<has_track>},
                                   {"get_track", guarded<get_track>},
                                   {"set_track", guarded<set_track>},
                                   {"play_track", guarded<play_track>},
                                   {"cast_ray", guarded<cast_ray>},
                                   {"risk", guarded<risk>},
                                   {"input", guarded<input>},
                                   {"rumble", guarded<rumble>},
                                   {"print", guarded<print>},
                                   {nullptr, nullptr}};
    host.add_functions(lua, functions);
}

} // namespace carom::inline scripting
