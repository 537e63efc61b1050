#pragma once

#include <string_view>

struct lua_State;

namespace carom::inline scripting {

/// Opens the parts of Lua's standard library that a shared scene may use, in forms that keep to the budgets and give
/// the same results in every run.
void open_safe_library(lua_State* lua);

/// Runs one of this folder's Lua files with the value on top as its argument, and leaves its result in that place.
void run_built_in(lua_State* lua, std::string_view file);

} // namespace carom::inline scripting
