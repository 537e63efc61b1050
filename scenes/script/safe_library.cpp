#include "scenes/script/safe_library.h"

#include "scenes/script/interpreter.h"
#include "scenes/script/lua_values.h"
#include "scenes/script/pattern_search.h"

#include <lualib.h>

#include <algorithm>
#include <span>

namespace carom {
/// Made by the build from this folder's Lua files.
std::span<const std::pair<std::string_view, std::string_view>> embedded_lua();
} // namespace carom

namespace carom::inline scripting {

namespace {

/// Orders a table's keys: numbers, then text, then booleans, then other values by age. Lua's own order depends on
/// addresses and on the time of day.
struct KeyRank {
    int kind = 0;
    long double number = 0; ///< Wide enough for every integer and every float.
    std::string_view text;

    KeyRank(lua_State* lua, int index) {
        const int type = lua_type(lua, index);
        if (type == LUA_TNIL) {
            kind = -1;
        } else if (type == LUA_TNUMBER) {
            number = lua_isinteger(lua, index) ? static_cast<long double>(lua_tointeger(lua, index))
                                               : lua_tonumber(lua, index);
        } else if (type == LUA_TSTRING) {
            kind = 1;
            text = to_text(lua, index);
        } else if (type == LUA_TBOOLEAN) {
            kind = 2;
            number = lua_toboolean(lua, index);
        } else {
            const LuaHeap& heap = Interpreter::of(lua).heap();
            const void* block =
                type == LUA_TTHREAD ? lua_getextraspace(lua_tothread(lua, index)) : lua_topointer(lua, index);
            kind = heap.holds(block) ? 3 : 4;
            number = heap.holds(block) ? heap.birth(block) : reinterpret_cast<std::uintptr_t>(block);
        }
    }
    bool operator<(const KeyRank& other) const {
        return std::tie(kind, number, text) < std::tie(other.kind, other.number, other.text);
    }
};

/// sorted_keys(table) gives a list.
int sorted_keys(lua_State* lua) {
    lua_settop(lua, 1);
    lua_newtable(lua);
    std::vector<std::pair<KeyRank, lua_Integer>> ranks;
    for (lua_pushnil(lua); lua_next(lua, 1);) {
        lua_pop(lua, 1);
        ranks.emplace_back(KeyRank{lua, -1}, std::ssize(ranks) + 1);
        Interpreter::of(lua).charge(lua, 8 + std::ssize(ranks.back().first.text) / 16);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, 2, std::ssize(ranks));
    }
    std::sort(ranks.begin(), ranks.end());
    lua_createtable(lua, static_cast<int>(ranks.size()), 0);
    lua_Integer position = 0;
    for (const auto& rank : ranks) {
        lua_rawgeti(lua, 2, rank.second);
        lua_rawseti(lua, 3, ++position);
    }
    return 1;
}

/// next(table, key), in that same order.
int next_in_order(lua_State* lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    lua_pushnil(lua);
    const KeyRank after{lua, 2};
    for (lua_pushnil(lua); lua_next(lua, 1);) {
        lua_pop(lua, 1);
        const KeyRank rank{lua, -1};
        Interpreter::of(lua).charge(lua, 1 + std::ssize(rank.text) / 16);
        if (after < rank && (lua_isnil(lua, 3) || rank < KeyRank{lua, 3}))
            lua_copy(lua, -1, 3);
    }
    if (lua_isnil(lua, 3))
        return 1;
    lua_pushvalue(lua, 3);
    lua_rawget(lua, 1);
    return 2;
}

/// search(text, pattern, from, anchored) gives the first and last positions and the captures, or nil.
int search(lua_State* lua) {
    const std::string_view text = to_text(lua, 1);
    const auto charge = [&](std::size_t steps) { Interpreter::of(lua).charge(lua, static_cast<std::int64_t>(steps)); };
    const auto from = static_cast<std::size_t>(luaL_checkinteger(lua, 3) - 1);
    const auto match = search_pattern(text, to_text(lua, 2), from, lua_toboolean(lua, 4), charge);
    if (!match)
        return push(lua, std::optional<double>{});
    const int count = 2 + static_cast<int>(match->captures.size());
    luaL_checkstack(lua, count, nullptr);
    lua_pushinteger(lua, static_cast<lua_Integer>(match->begin + 1));
    lua_pushinteger(lua, static_cast<lua_Integer>(match->end));
    for (const PatternMatch::Capture& capture : match->captures) {
        if (capture.position_only)
            lua_pushinteger(lua, static_cast<lua_Integer>(capture.begin + 1));
        else
            push(lua, text.substr(capture.begin, capture.end - capture.begin));
    }
    return count;
}

int charge(lua_State* lua) {
    Interpreter::of(lua).charge(lua, static_cast<std::int64_t>(std::clamp(to_number(lua, 1), 0.0, 1e15)));
    return 0;
}

/// checked(ok, ...) passes on the results of a protected call, unless a budget is spent.
int checked(lua_State* lua) {
    if (lua_toboolean(lua, 1))
        return lua_gettop(lua);
    lua_settop(lua, 2);
    Interpreter::of(lua).pass_on_fatal_error(lua);
    return 2;
}

/// raw_metafield(value, name), even from a protected metatable.
int raw_metafield(lua_State* lua) {
    return luaL_getmetafield(lua, 1, luaL_checkstring(lua, 2)) == LUA_TNIL ? 0 : 1;
}

/// Moves the plain C functions of the table on top into the heap, as closures. As a key, a plain one is hashed by its
/// address, which differs from run to run.
void wrap_functions(lua_State* lua) {
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (!lua_iscfunction(lua, -1) || Interpreter::of(lua).heap().holds(lua_topointer(lua, -1)))
            continue;
        const lua_CFunction function = lua_tocfunction(lua, -1);
        lua_pushvalue(lua, -2);
        lua_pushnil(lua);
        lua_pushcclosure(lua, function, 1);
        lua_rawset(lua, -5);
    }
}

} // namespace

void run_built_in(lua_State* lua, std::string_view file) {
    for (const auto& [name, source] : embedded_lua())
        if (name == file && luaL_loadbufferx(lua, source.data(), source.size(), "=carom", "t") != LUA_OK)
            lua_error(lua);
    lua_insert(lua, -2);
    lua_call(lua, 1, 1);
}

void open_safe_library(lua_State* lua) {
    constexpr luaL_Reg libraries[]{{LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
                                   {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
                                   {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8}};
    for (const luaL_Reg& library : libraries) {
        luaL_requiref(lua, library.name, library.func, 1);
        wrap_functions(lua);
        lua_pop(lua, 1);
    }
    constexpr luaL_Reg helpers[]{{"sorted_keys", guarded<sorted_keys>},
                                 {"next", guarded<next_in_order>},
                                 {"search", guarded<search>},
                                 {"charge", guarded<charge>},
                                 {"checked", guarded<checked>},
                                 {"raw_metafield", raw_metafield},
                                 {nullptr, nullptr}};
    lua_newtable(lua);
    luaL_setfuncs(lua, helpers, 0);
    run_built_in(lua, "safe_library.lua");
    lua_pop(lua, 1);
}

} // namespace carom::inline scripting
