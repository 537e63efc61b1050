#include "scenes/io/text.h"
#include "scenes/script/host.h"

namespace carom::inline scripting {
namespace {

/// A body lives outside the script's own memory, so their number has a limit of its own.
constexpr std::size_t most_bodies = 200'000;
/// In instructions.
constexpr std::int64_t cost_of_a_change = 100, cost_of_a_body = 500;

constexpr std::string_view fields[]{"name",
                                    "exists",
                                    "position",
                                    "rotation",
                                    "orientation",
                                    "velocity",
                                    "spin",
                                    "scale",
                                    "scale_rate",
                                    "mass",
                                    "density",
                                    "restitution",
                                    "friction",
                                    "rolling_friction",
                                    "motion",
                                    "colour",
                                    "opacity",
                                    "label",
                                    "radius",
                                    "size",
                                    "shape",
                                    "asleep",
                                    "remove",
                                    "clone",
                                    "touching",
                                    "to_world",
                                    "apply_force",
                                    "apply_torque",
                                    "apply_impulse",
                                    "height",
                                    "static_friction",
                                    "linear_drag",
                                    "drag_coefficient",
                                    "charge",
                                    "forces"};

BodyId to_id(lua_State* lua, int index) {
    const auto packed = static_cast<std::uint64_t>(luaL_checkinteger(lua, index));
    return {static_cast<std::uint32_t>(packed), static_cast<std::uint32_t>(packed >> 32U)};
}

int push_id(lua_State* lua, BodyId id) {
    lua_pushinteger(lua, static_cast<lua_Integer>(std::uint64_t{id.generation} << 32U | id.slot));
    return 1;
}

int push_ids(lua_State* lua, const std::vector<BodyId>& ids) {
    lua_createtable(lua, static_cast<int>(ids.size()), 0);
    lua_Integer position = 0;
    for (const BodyId id : ids) {
        push_id(lua, id);
        lua_rawseti(lua, -2, ++position);
    }
    return 1;
}

/// The body of the first argument.
const LiveBody& subject(lua_State* lua, const LiveScene& live) {
    if (const LiveBody* body = live.state.bodies.find(to_id(lua, 1)))
        return *body;
    throw Error{"this body has been removed"};
}

int get_state(lua_State* lua, const BodyState& state, std::string_view field) {
    if (field == "position")
        return push(lua, state.position);
    if (field == "velocity")
        return push(lua, state.velocity);
    if (field == "spin")
        return push(lua, state.spin);
    if (field == "rotation")
        return push(lua, to_degrees(state.orientation));
    return field == "orientation" ? push(lua, state.orientation) : 0;
}

/// The description's plain numbers.
template <class Body>
auto* number_field(Body& body, std::string_view field) {
    return field == "scale"              ? &body.shape.scale
           : field == "density"          ? &body.density
           : field == "restitution"      ? &body.material.restitution
           : field == "friction"         ? &body.material.friction
           : field == "rolling_friction" ? &body.material.rolling_friction
           : field == "static_friction"  ? &body.material.static_friction
           : field == "linear_drag"      ? &body.linear_drag
           : field == "charge"           ? &body.charge
           : field == "opacity"          ? &body.opacity
                                         : nullptr;
}

int get_description(lua_State* lua, const LiveBody& live, std::string_view field) {
    const SceneBody& body = live.description;
    const ShapeSpec& shape = body.shape;
    if (const double* number = number_field(body, field))
        return push(lua, *number);
    if (field == "name" || field == "label")
        return push(lua, field == "name" ? body.name : body.label.text);
    if (field == "motion" || field == "shape")
        return push(lua, field == "motion" ? word_for(body.motion) : word_for(shape.form));
    if (field == "mass")
        return push(lua, live.mass.mass);
    if (field == "colour" || field == "color")
        return push(lua, live.colour);
    if (field == "radius")
        return push(lua, has_radius(shape.form) ? std::optional{shape.radius} : std::nullopt);
    if (field == "height")
        return push(lua, has_height(shape.form) ? std::optional{shape.height} : std::nullopt);
    if (field == "size")
        return push(lua, shape.form == ShapeForm::box ? std::optional{shape.size} : std::nullopt);
    refuse_field("a body", field, fields);
}

int get(lua_State* lua) {
    const LiveScene& live = Host::of(lua).live;
    const std::string_view field = to_text(lua, 2);
    if (field == "exists")
        return push(lua, live.state.bodies.find(to_id(lua, 1)) != nullptr);
    const LiveBody& body = subject(lua, live);
    if (get_state(lua, live.world.state(body.id), field))
        return 1;
    if (field == "drag_coefficient")
        return push(lua, live.world.drag_coefficient(body.id));
    if (const Material& material = body.description.material; field == "static_friction")
        return push(lua, std::max(material.static_friction, material.friction));
    if (field == "asleep")
        return push(lua, live.world.asleep(body.id));
    if (field == "scale_rate")
        return push(lua, live.state.scale_rates.contains(body.id) ? live.state.scale_rates.at(body.id) : 0);
    return get_description(lua, body, field);
}

bool read_change(lua_State* lua, std::string_view field, StateChange& change) {
    if (field == "position")
        change.position = to_vector(lua, 3);
    else if (field == "velocity")
        change.velocity = to_vector(lua, 3);
    else if (field == "spin")
        change.spin = to_vector(lua, 3);
    else if (field == "rotation")
        change.orientation = from_degrees(to_vector(lua, 3));
    else if (field == "orientation")
        change.orientation = to_quaternion(lua, 3);
    else
        return false;
    return true;
}

void read_edit(lua_State* lua, std::string_view field, SceneBody& body) {
    if (field == "friction")
        set_friction(body, to_number(lua, 3));
    else if (double* number = number_field(body, field))
        *number = to_number(lua, 3);
    else if (field == "drag_coefficient")
        body.drag_coefficient = to_optional(lua, 3, to_number);
    else if (field == "mass")
        body.mass = to_number(lua, 3);
    else if (field == "motion")
        body.motion = enum_for<Motion>(to_text(lua, 3));
    else if (field == "colour" || field == "color")
        body.colour = lua_istable(lua, 3) ? to_vector(lua, 3) : parse_colour(to_text(lua, 3));
    else if (field == "label")
        body.label.text = valid_utf8(to_optional(lua, 3, to_text).value_or("").substr(0, max_label_bytes + 1));
    else if (field == "radius" && has_radius(body.shape.form))
        body.shape.radius = to_number(lua, 3);
    else if (field == "height" && has_height(body.shape.form))
        body.shape.height = to_number(lua, 3);
    else if (field == "size" && body.shape.form == ShapeForm::box)
        body.shape.size = to_vector(lua, 3);
    else
        refuse_field("this body", field, fields);
    if (field == "density")
        body.mass.reset();
}

int set(lua_State* lua) {
    LiveScene& live = Host::of(lua, cost_of_a_change).live;
    const std::string_view field = to_text(lua, 2);
    const BodyId id = subject(lua, live).id;
    if (StateChange change{subject(lua, live).description.name}; read_change(lua, field, change)) {
        live.apply(SetStates{{std::move(change)}}, Origin::scene);
    } else if (field == "scale_rate") {
        check_range(field, to_number(lua, 3), -1e9, 1e9);
        if ((live.state.scale_rates[id] = to_number(lua, 3)) == 0)
            live.state.scale_rates.erase(id);
    } else {
        SceneBody body = subject(lua, live).description;
        read_edit(lua, field, body);
        live.apply(EditBodies{{{body.name, body}}}, Origin::scene);
    }
    return 0;
}

int find(lua_State* lua) {
    const LiveBody* body = Host::of(lua).live.state.bodies.find(to_text(lua, 1));
    return body ? push_id(lua, body->id) : push(lua, std::optional<double>{});
}

int list(lua_State* lua) {
    const std::vector<BodyId> all = Host::of(lua).live.world.bodies();
    const BodyTable& bodies = Host::of(lua, std::ssize(all)).live.state.bodies;
    std::vector<BodyId> ids;
    for (const BodyId id : all)
        if (const LiveBody* body = bodies.find(id); body && body->description.name.starts_with(to_text(lua, 1)))
            ids.push_back(id);
    return push_ids(lua, ids);
}

void make_room(lua_State* lua, std::size_t count) {
    if (Host::of(lua, cost_of_a_body * static_cast<std::int64_t>(count)).live.state.bodies.size() + count > most_bodies)
        throw Error{"a script cannot take a scene past " + counted(most_bodies, "body", "bodies")};
}

std::vector<BodyId> add(LiveScene& live, std::vector<SceneBody> bodies) {
    const Command command = live.resolve(AddBodies{std::move(bodies)}, Origin::scene);
    live.perform(command, Origin::scene);
    std::vector<BodyId> ids;
    for (const SceneBody& body : std::get<AddBodies>(command).bodies)
        ids.push_back(live.state.bodies.at(body.name).id);
    return ids;
}

int spawn(lua_State* lua) {
    Host& host = Host::of(lua);
    const ScriptKeys keys{to_text(lua, 1), host.live};
    const auto generator = read_generator(keys.root());
    make_room(lua, generator ? copy_count(*generator) : 1);
    SceneBody body = read_body(keys.root(), *host.reading);
    if (generator && body.name.empty())
        body.name = word_for(body.shape.form);
    if (!generator)
        return push_ids(lua, add(host.live, {body}));
    std::vector<SceneBody> bodies;
    for (BodyCopy& copy : read_copies(keys.root(), body, *generator, *host.reading))
        bodies.push_back(std::move(copy.body));
    return push_ids(lua, add(host.live, std::move(bodies)));
}

int clone(lua_State* lua) {
    LiveScene& live = Host::of(lua).live;
    make_room(lua, 1);
    return push_id(lua, add(live, {live.present(subject(lua, live))}).front());
}

int remove_body(lua_State* lua) {
    LiveScene& live = Host::of(lua, cost_of_a_body).live;
    if (const LiveBody* body = live.state.bodies.find(to_id(lua, 1)))
        live.apply(RemoveBodies{{body->description.name}}, Origin::scene);
    return 0;
}

/// apply_force(id, force, torque, point)
int apply_force(lua_State* lua) {
    LiveScene& live = Host::of(lua, cost_of_a_change).live;
    ApplyForce command;
    if (lua_isnoneornil(lua, 3))
        command.force = to_vector(lua, 2);
    else
        command.torque = to_vector(lua, 3);
    const auto point = to_optional(lua, 4, to_vector);
    const LiveBody& body = subject(lua, live);
    command.body = body.description.name;
    if (point)
        command.torque = cross(*point - live.world.state(body.id).pose().to_world(body.mass.centre), command.force);
    live.apply(command, Origin::scene);
    return 0;
}

int apply_impulse(lua_State* lua) {
    LiveScene& live = Host::of(lua, cost_of_a_change).live;
    live.apply(ApplyImpulse{subject(lua, live).description.name, to_vector(lua, 2), to_optional(lua, 3, to_vector)},
               Origin::scene);
    return 0;
}

int touching(lua_State* lua) {
    const LiveScene& live = Host::of(lua, cost_of_a_body).live;
    const LiveBody& body = subject(lua, live);
    return push_ids(lua, live.world.overlaps({*body.shape, live.world.state(body.id).pose()}, [&](BodyId id) {
        const LiveBody* other = live.state.bodies.find(id);
        return other && other != &body && !other->description.sensor;
    }));
}

int to_world(lua_State* lua) {
    const LiveScene& live = Host::of(lua).live;
    const Vec3 point = to_vector(lua, 2);
    return push(lua, live.world.state(subject(lua, live).id).pose().to_world(point));
}

} // namespace

void add_body_functions(lua_State* lua, Host& host) {
    constexpr luaL_Reg functions[]{{"get", guarded<get>},
                                   {"set", guarded<set>},
                                   {"find", guarded<find>},
                                   {"list", guarded<list>},
                                   {"spawn", guarded<spawn>},
                                   {"clone", guarded<clone>},
                                   {"remove", guarded<remove_body>},
                                   {"apply_force", guarded<apply_force>},
                                   {"apply_impulse", guarded<apply_impulse>},
                                   {"touching", guarded<touching>},
                                   {"to_world", guarded<to_world>},
                                   {nullptr, nullptr}};
    host.add_functions(lua, functions);
}

} // namespace carom::inline scripting
