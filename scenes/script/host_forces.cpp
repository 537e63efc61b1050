#include "scenes/io/text.h"
#include "scenes/live/gauge.h"
#include "scenes/script/host.h"

namespace carom::inline scripting {
namespace {

/// In instructions.
constexpr std::int64_t cost_of_a_formula = 500, cost_of_a_byte = 20, cost_of_a_body_read = 100;

constexpr std::string_view fields_of_a_force[]{"name", "body", "force", "torque", "local", "point", "remove"};

int has_force(lua_State* lua) {
    return push(lua, Host::of(lua).live.force(std::string{to_text(lua, 1)}) != nullptr);
}

const SceneForce& force_named(lua_State* lua, const LiveScene& live) {
    if (const SceneForce* force = live.force(std::string{to_text(lua, 1)}))
        return *force;
    throw Error{"this force has been removed"};
}

/// A vector, if all three are numbers.
int push_formulas(lua_State* lua, const VectorFormula& formulas) {
    if (std::ranges::all_of(formulas, [](const std::string& text) { return parse_number(text).has_value(); }))
        return push(lua, Vec3{*parse_number(formulas[0]), *parse_number(formulas[1]), *parse_number(formulas[2])});
    lua_createtable(lua, 3, 0);
    lua_Integer position = 0;
    for (const std::string& text : formulas) {
        const auto number = parse_number(text);
        number ? push(lua, *number) : push(lua, text);
        lua_rawseti(lua, -2, ++position);
    }
    return 1;
}

int get_force(lua_State* lua) {
    const SceneForce& force = force_named(lua, Host::of(lua).live);
    const std::string_view field = to_text(lua, 2);
    if (field == "force" || field == "torque")
        return push_formulas(lua, field == "force" ? force.force : force.torque);
    if (field == "body")
        return push(lua, force.body);
    if (field == "local")
        return push(lua, force.local);
    if (field == "point")
        return push(lua, force.point);
    refuse_field("a force", field, fields_of_a_force);
}

LiveScene& live_for_formulas(lua_State* lua, std::string_view text) {
    return Host::of(lua, cost_of_a_formula + cost_of_a_byte * std::ssize(text)).live;
}

/// set_force(name, field, keys), where the keys hold a body and the field's new value, if it has one.
int set_force(lua_State* lua) {
    LiveScene& live = live_for_formulas(lua, to_text(lua, 3));
    SceneForce force = force_named(lua, live);
    const std::string_view field = to_text(lua, 2);
    if (field == "name" || field == "remove" || std::ranges::count(fields_of_a_force, field) == 0)
        refuse_field("a force", field, fields_of_a_force);
    const SceneForce given = read_force(ScriptKeys{to_text(lua, 3), live}.root());
    force.body = given.body;
    force.force = field == "force" ? given.force : force.force;
    force.torque = field == "torque" ? given.torque : force.torque;
    force.local = field == "local" ? given.local : force.local;
    force.point = field == "point" ? given.point : force.point;
    if (force != force_named(lua, live))
        live.apply(SetForce{force}, Origin::scene);
    return 0;
}

int add_force(lua_State* lua) {
    live_with_room(lua);
    LiveScene& live = live_for_formulas(lua, to_text(lua, 1));
    const Command command = live.resolve(SetForce{read_force(ScriptKeys{to_text(lua, 1), live}.root())}, Origin::scene);
    live.perform(command, Origin::scene);
    return push(lua, std::get<SetForce>(command).force.name);
}

int remove_force(lua_State* lua) {
    LiveScene& live = Host::of(lua, cost_of_a_formula).live;
    if (const std::string name{to_text(lua, 1)}; live.force(name))
        live.apply(RemoveForce{name}, Origin::scene);
    return 0;
}

int forces_on(lua_State* lua) {
    const LiveScene& live = Host::of(lua).live;
    const BodyId id = live.state.bodies.at(to_text(lua, 1)).id;
    const SourceNames sources{live.state};
    lua_newtable(lua);
    lua_Integer position = 0;
    for (const BodyForce& force : charged_readings(lua).forces) {
        if (force.body != id)
            continue;
        lua_newtable(lua);
        set_field(lua, "kind", word_for(force.kind));
        set_field(lua, "force", force.force);
        set_field(lua, "point", force.point);
        set_field(lua, "torque", force.torque);
        if (const std::string from = sources.of(force); !from.empty())
            set_field(lua, "from", from);
        lua_rawseti(lua, -2, ++position);
    }
    return 1;
}

int get_fluids(lua_State* lua) {
    const std::vector<Fluid> fluids = Host::of(lua, cost_of_a_formula).live.setup().world.physics.fluids;
    lua_newtable(lua);
    lua_Integer position = 0;
    for (const Fluid& fluid : fluids) {
        lua_newtable(lua);
        set_field(lua, "density", fluid.density);
        set_field(lua, "level", fluid.level == infinity ? std::nullopt : std::optional{fluid.level});
        set_field(lua, "velocity", fluid.velocity);
        lua_rawseti(lua, -2, ++position);
    }
    return 1;
}

int set_fluids(lua_State* lua) {
    LiveScene& live = live_for_formulas(lua, to_text(lua, 1));
    SceneWorld world = live.setup().world;
    world.physics.fluids.clear();
    read_fluids(ScriptKeys{to_text(lua, 1), live}.root(), world);
    if (world != live.setup().world)
        live.apply(SetWorld{world}, Origin::scene);
    return 0;
}

int get_parameter(lua_State* lua) {
    const SceneParameter* parameter = find_named(Host::of(lua).live.setup().parameters, to_text(lua, 1));
    return push(lua, parameter ? std::optional{parameter->value} : std::nullopt);
}

int set_parameter(lua_State* lua) {
    const auto forces = std::ssize(Host::of(lua).live.setup().forces);
    LiveScene& live = Host::of(lua, cost_of_a_formula * (1 + forces)).live;
    SetParameters command{live.setup().parameters};
    SceneParameter* parameter = find_named(command.parameters, to_text(lua, 1));
    if (!parameter)
        throw Error{"there is no parameter named " + cited(to_text(lua, 1))};
    parameter->value = to_number(lua, 2);
    parameter->formula.clear();
    if (command.parameters != live.setup().parameters)
        live.apply(command, Origin::scene);
    return 0;
}

int reading(lua_State* lua) {
    const std::string formula{to_text(lua, 1)};
    const LiveScene& live = live_for_formulas(lua, formula);
    check_reading("reading", formula, live.scope());
    Gauge gauge{live};
    const double value = gauge.read(formula);
    if (gauge.has_read_forces())
        Host::of(lua, cost_of_a_body_read * static_cast<std::int64_t>(live.state.bodies.size()));
    return push(lua, std::isnan(value) ? std::nullopt : std::optional{value});
}

} // namespace

Readings charged_readings(lua_State* lua) {
    const auto bodies = static_cast<std::int64_t>(Host::of(lua).live.state.bodies.size());
    return Host::of(lua, cost_of_a_formula + cost_of_a_body_read * bodies).live.world.readings();
}

void add_force_functions(lua_State* lua, Host& host) {
    constexpr luaL_Reg functions[]{{"has_force", guarded<has_force>},
                                   {"get_force", guarded<get_force>},
                                   {"set_force", guarded<set_force>},
                                   {"add_force", guarded<add_force>},
                                   {"remove_force", guarded<remove_force>},
                                   {"forces_on", guarded<forces_on>},
                                   {"get_fluids", guarded<get_fluids>},
                                   {"set_fluids", guarded<set_fluids>},
                                   {"get_parameter", guarded<get_parameter>},
                                   {"set_parameter", guarded<set_parameter>},
                                   {"reading", guarded<reading>},
                                   {nullptr, nullptr}};
    host.add_functions(lua, functions);
}

} // namespace carom::inline scripting
