#pragma once

#include <carom/error.h>
#include <carom/math.h>

#include <lauxlib.h>
#include <lua.h>

#include <concepts>
#include <optional>
#include <string>
#include <string_view>

// Values to and from Lua's stack. Lua is linked as its C++ build, so its errors unwind our frames properly.

namespace carom::inline scripting {

/// A Lua function that may throw Error, which becomes a Lua error.
template <auto Function>
int guarded(lua_State* lua) {
    std::string message;
    try {
        return Function(lua);
    } catch (const Error& error) {
        message = error.what();
    } catch (const std::bad_alloc&) {
        message = "the machine is out of memory";
    }
    lua_pushlstring(lua, message.data(), message.size());
    return lua_error(lua);
}

// These throw Error for a value of the wrong kind.

/// It lasts while the value is on the stack.
std::string_view to_text(lua_State* lua, int index);
/// Finite.
double to_number(lua_State* lua, int index);
/// From {1, 2, 3} or {x = 1, y = 2, z = 3}.
Vec3 to_vector(lua_State* lua, int index);
/// From {w, x, y, z}.
Quat to_quaternion(lua_State* lua, int index);

template <class Convert>
auto to_optional(lua_State* lua, int index, Convert convert) -> std::optional<decltype(convert(lua, index))> {
    return lua_isnoneornil(lua, index) ? std::nullopt : std::optional{convert(lua, index)};
}

// Each pushes one value and returns 1.

int push(lua_State* lua, double number);
int push(lua_State* lua, std::same_as<bool> auto flag) {
    lua_pushboolean(lua, flag);
    return 1;
}
int push(lua_State* lua, std::string_view text);
int push(lua_State* lua, const Vec3& vector);
int push(lua_State* lua, const Quat& quaternion);
template <class Value>
int push(lua_State* lua, const std::optional<Value>& value) {
    if (value)
        return push(lua, *value);
    lua_pushnil(lua);
    return 1;
}

/// Sets a field of the table on top.
template <class Value>
void set_field(lua_State* lua, const char* name, const Value& value) {
    push(lua, value);
    lua_setfield(lua, -2, name);
}

/// The registry's name for the metatable of vectors.
inline constexpr const char* vector_type = "vector";

} // namespace carom::inline scripting
