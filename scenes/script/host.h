#pragma once

#include "scenes/control/encounter.h"
#include "scenes/format/table_readers.h"
#include "scenes/live/live_scene.h"
#include "scenes/script/lua_values.h"

// The functions through which scene_library.lua reaches the live scene. They change it by commands, like everyone else.

namespace carom::inline scripting {

struct Host {
    LiveScene& live;
    std::function<void(const std::string&)> on_print;
    /// Keeps the solids that the script has had baked.
    std::unique_ptr<ReadContext> reading;

    /// For a function that add_functions registered. Its call is charged for, as this many instructions.
    static Host& of(lua_State* lua, std::int64_t cost = 20);
    /// Adds them to the table on top.
    void add_functions(lua_State* lua, const luaL_Reg* functions);
};

void add_body_functions(lua_State* lua, Host& host);
void add_scene_functions(lua_State* lua, Host& host);
/// Forces, fluids, parameters and readings.
void add_force_functions(lua_State* lua, Host& host);

/// The keys of a table that a script has given, as TOML. Its numbers may be formulas of the parameters.
struct ScriptKeys : TomlFile {
    ScriptKeys(std::string_view text, const LiveScene& live);
};

/// The forces of this instant, charged for by the size of the scene.
Readings charged_readings(lua_State* lua);

/// The live scene, charged for a change. Throws Error if it has no room for another joint, force, pair or watch.
LiveScene& live_with_room(lua_State* lua);

/// Pushes a table of the encounter's figures.
int push(lua_State* lua, const Encounter& encounter);

/// Throws Error for a field that `thing` does not have, naming the nearest that it has.
[[noreturn]] void refuse_field(std::string_view thing, std::string_view field, std::span<const std::string_view> known);

} // namespace carom::inline scripting
