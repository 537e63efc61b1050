#include "scenes/script/lua_values.h"

namespace carom::inline scripting {
namespace {

[[noreturn]] void refuse(lua_State* lua, int index, const char* expected) {
    throw Error{std::string{"expected "} + expected + ", but got " + luaL_typename(lua, index)};
}

/// Item `position` of a table, or else its field `name`.
double component(lua_State* lua, int table, int position, const char* name, const char* expected) {
    if (!lua_istable(lua, table))
        refuse(lua, table, expected);
    table = lua_absindex(lua, table);
    if (lua_rawgeti(lua, table, position) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_getfield(lua, table, name);
    }
    if (lua_type(lua, -1) != LUA_TNUMBER)
        throw Error{std::string{"expected "} + expected + ", but its " + name + " is " + luaL_typename(lua, -1)};
    const double value = to_number(lua, -1);
    lua_pop(lua, 1);
    return value;
}

void push_list(lua_State* lua, std::initializer_list<double> numbers) {
    lua_createtable(lua, static_cast<int>(numbers.size()), 0);
    int position = 0;
    for (const double number : numbers) {
        lua_pushnumber(lua, number);
        lua_rawseti(lua, -2, ++position);
    }
}

} // namespace

std::string_view to_text(lua_State* lua, int index) {
    if (!lua_isstring(lua, index))
        refuse(lua, index, "text");
    std::size_t size = 0;
    const char* text = lua_tolstring(lua, index, &size);
    return {text, size};
}

double to_number(lua_State* lua, int index) {
    if (lua_type(lua, index) != LUA_TNUMBER)
        refuse(lua, index, "a number");
    const double number = lua_tonumber(lua, index);
    if (!std::isfinite(number))
        throw Error{"expected a finite number"};
    return number;
}

Vec3 to_vector(lua_State* lua, int index) {
    const auto part = [&](int position, const char* name) {
        return component(lua, index, position, name, "a vector {x, y, z}");
    };
    return Vec3{part(1, "x"), part(2, "y"), part(3, "z")};
}

Quat to_quaternion(lua_State* lua, int index) {
    const auto part = [&](int position, const char* name) {
        return component(lua, index, position, name, "a quaternion {w, x, y, z}");
    };
    return Quat{part(1, "w"), part(2, "x"), part(3, "y"), part(4, "z")};
}

int push(lua_State* lua, double number) {
    lua_pushnumber(lua, number);
    return 1;
}

int push(lua_State* lua, std::string_view text) {
    lua_pushlstring(lua, text.data(), text.size());
    return 1;
}

int push(lua_State* lua, const Vec3& vector) {
    push_list(lua, {vector.x, vector.y, vector.z});
    luaL_setmetatable(lua, vector_type);
    return 1;
}

int push(lua_State* lua, const Quat& quaternion) {
    push_list(lua, {quaternion.w, quaternion.x, quaternion.y, quaternion.z});
    return 1;
}

} // namespace carom::inline scripting
