#include "scenes/script/interpreter.h"

#include "scenes/io/text.h"
#include "scenes/script/lua_values.h"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <utility>

namespace carom::inline scripting {
namespace {

constexpr int instructions_per_check = 200;
constexpr std::size_t bytes_per_instruction = 16;
constexpr const char* out_of_time = "the script ran too long: it may take 20,000,000 instructions or 2 seconds a tick";
constexpr const char* out_of_memory = "the script needs too much memory: it may hold 32 MiB";

/// How the record that all the threads of a state share begins, in every release of Lua 5.4.
struct SharedStateHead {
    lua_Alloc allocator;
    void* allocator_data;
    std::size_t collector[4];
    void* strings[2];
    lua_Number registry_and_nil[4];
    unsigned hash_seed;
};
static_assert(LUA_VERSION_NUM == 504);

double seconds_on(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

/// The line that the scene's own script has reached, in the innermost of its calls.
int script_line(lua_State* lua) {
    lua_Debug frame{};
    // Finding a level takes as long as it is deep, and ours are never many calls above the script's.
    for (int level = 0; level < 100 && lua_getstack(lua, level, &frame); ++level)
        if (lua_getinfo(lua, "Sl", &frame) && std::string_view{frame.source} == "=script")
            return frame.currentline;
    return 0;
}

/// Takes Lua's "chunk:line: " prefixes off the message, keeping the script's line if one gives it.
void lift_position(LuaFailure& failure) {
    for (;;) {
        const std::string_view text = failure.cause;
        const std::size_t colon = text.find(':'), end = text.find(": ");
        const std::string_view chunk = text.substr(0, colon);
        if (end == std::string_view::npos || end == colon ||
            (chunk != "script" && chunk != "console" && chunk != "carom"))
            return;
        const auto line = parse_integer(text.substr(colon + 1, end - colon - 1));
        if (!line)
            return;
        if (chunk == "script")
            failure.line = static_cast<int>(*line);
        failure.cause.erase(0, end + 2);
    }
}

} // namespace

Interpreter& Interpreter::of(lua_State* lua) {
    void* self = nullptr;
    lua_getallocf(lua, &self);
    return *static_cast<Interpreter*>(self);
}

void* Interpreter::allocate(void* self, void* block, std::size_t old_size, std::size_t new_size) {
    auto& interpreter = *static_cast<Interpreter*>(self);
    void* fresh = interpreter.heap_.reallocate(block, old_size, new_size);
    if (!interpreter.newborn_.empty())
        interpreter.pin_hash_seed();
    else if (!interpreter.main_ && !block && old_size == LUA_TTHREAD)
        interpreter.newborn_ = {static_cast<char*>(fresh), new_size};
    if (fresh)
        interpreter.instructions_left_ -= static_cast<std::int64_t>(new_size / bytes_per_instruction);
    else if (new_size > 0)
        interpreter.refused_memory_ = true;
    return fresh;
}

/// Lua 5.4 seeds its hashes of text from addresses and the time of day, and has no call to choose the seed. It shows
/// in what `#` gives for a list with holes, and in what a table costs of the budgets. So the seed is overwritten when
/// Lua asks for its second block: by then it has been chosen, and no text has been hashed yet.
void Interpreter::pin_hash_seed() {
    const SharedStateHead head{allocate, this};
    const auto* known = reinterpret_cast<const char*>(&head);
    const std::span<char> block = std::exchange(newborn_, {});
    const auto found = std::search(block.begin(), block.end(), known, known + offsetof(SharedStateHead, collector));
    if (found != block.end())
        std::memset(&*found + offsetof(SharedStateHead, hash_seed), 0, sizeof(head.hash_seed));
}

void Interpreter::restart() {
    heap_.clear();
    main_ = nullptr;
    main_ = lua_newstate(allocate, this);
    // Coroutines inherit the hook.
    const lua_Hook count = [](lua_State* lua, lua_Debug*) {
        const int counted = lua_gethookcount(lua);
        of(lua).charge(lua, counted);
        of(lua).check_clock(lua);
        if (counted != instructions_per_check)
            lua_sethook(lua, lua_gethook(lua), LUA_MASKCOUNT, instructions_per_check);
    };
    lua_sethook(main_, count, LUA_MASKCOUNT, instructions_per_check);
    renew_budget();
}

void Interpreter::renew_budget() {
    instructions_left_ = instruction_budget;
    seconds_left_ = time_budget;
    refused_memory_ = false;
    exhausted_.reset();
}

void Interpreter::charge(lua_State* lua, std::int64_t instructions) {
    instructions_left_ -= std::clamp<std::int64_t>(instructions, 0, 2 * instruction_budget);
    if (instructions_left_ < 0 || exhausted_)
        exhaust(lua, out_of_time);
}

void Interpreter::check_clock(lua_State* lua) {
    // The wall clock is far cheaper to read, but would count time that other programs take.
    const double now = seconds_on(CLOCK_MONOTONIC);
    if (now < next_clock_check_)
        return;
    next_clock_check_ = now + 0.01;
    if (seconds_on(CLOCK_THREAD_CPUTIME_ID) - processor_time_at_entry_ > seconds_left_)
        exhaust(lua, out_of_time);
}

void Interpreter::exhaust(lua_State* lua, const char* cause) {
    if (!exhausted_)
        exhausted_ = LuaFailure{script_line(lua), cause};
    // From here on not one instruction runs, not even those of a __close handler.
    lua_sethook(lua, lua_gethook(lua), LUA_MASKCOUNT, 1);
    lua_pushboolean(lua, 0);
    lua_error(lua);
    std::terminate();
}

void Interpreter::pass_on_fatal_error(lua_State* lua) {
    if (refused_memory_ && lua_type(lua, -1) == LUA_TSTRING && to_text(lua, -1) == "not enough memory")
        exhaust(lua, out_of_memory);
    charge(lua, 0);
}

std::optional<LuaFailure> Interpreter::run(const std::function<void(lua_State*)>& work) {
    work_ = &work;
    failure_.reset();
    processor_time_at_entry_ = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    lua_pushcfunction(main_, enter);
    if (lua_pcall(main_, 0, 0, 0) != LUA_OK && !failure_)
        failure_ = LuaFailure{0, out_of_memory};
    lua_settop(main_, 0);
    seconds_left_ -= seconds_on(CLOCK_THREAD_CPUTIME_ID) - processor_time_at_entry_;
    return failure_;
}

/// The work runs in a coroutine, whose stack outlives an error. That gives the line even when memory has run out,
/// for which Lua calls no message handler.
int Interpreter::enter(lua_State* lua) {
    Interpreter& self = of(lua);
    lua_State* worker = lua_newthread(lua);
    lua_pushcfunction(worker, (guarded<[](lua_State* inner) {
                          (*of(inner).work_)(inner);
                          return 0;
                      }>));
    int results = 0;
    if (const int status = lua_resume(worker, lua, 0, &results); status != LUA_OK)
        self.failure_ = self.examine(worker, status);
    return 0;
}

LuaFailure Interpreter::examine(lua_State* failed, int status) const {
    LuaFailure failure = exhausted_.value_or(LuaFailure{});
    if (failure.line == 0)
        failure.line = script_line(failed);
    if (exhausted_)
        return failure;
    if (status == LUA_ERRMEM)
        failure.cause = out_of_memory;
    else if (lua_type(failed, -1) == LUA_TSTRING)
        failure.cause = to_text(failed, -1).substr(0, 1000);
    else
        failure.cause = std::string{"an error was raised with a "} + luaL_typename(failed, -1) + " for its message";
    lift_position(failure);
    return failure;
}

} // namespace carom::inline scripting
