#pragma once

#include "scenes/script/lua_heap.h"

#include <functional>
#include <optional>
#include <span>

struct lua_State;

namespace carom::inline scripting {

/// What stopped a piece of Lua.
struct LuaFailure {
    int line = 0; ///< Of the chunk named "script"; zero if that was not running.
    std::string cause;
};

/// A Lua state under budgets of time and memory. It has no libraries until someone opens them.
class Interpreter {
public:
    /// Instructions for each renewal, with library calls counted by their work. The count is the same in every run.
    static constexpr std::int64_t instruction_budget = 20'000'000;
    /// Seconds of processor time for each renewal: a backstop for single instructions on very large values.
    static constexpr double time_budget = 2;

    /// The one that runs `lua`.
    static Interpreter& of(lua_State* lua);

    Interpreter() = default;
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;

    /// Drops the present state for an empty one. It needs no closing: all of it is in the heap.
    void restart();
    void renew_budget();
    /// Runs `work`, in which any Lua call may be made.
    std::optional<LuaFailure> run(const std::function<void(lua_State*)>& work);

    /// Counts work as so many instructions, and raises a Lua error if the budget is spent.
    void charge(lua_State* lua, std::int64_t instructions);
    /// For the functions that catch errors, with the error on top: a spent budget is raised again, for good.
    void pass_on_fatal_error(lua_State* lua);

    const LuaHeap& heap() const { return heap_; }
    std::string image() const { return heap_.image(); }
    void restore(const std::string& image) { heap_.restore(image); }

private:
    static void* allocate(void* self, void* block, std::size_t old_size, std::size_t new_size);
    void pin_hash_seed();
    static int enter(lua_State* lua);
    void check_clock(lua_State* lua);
    [[noreturn]] void exhaust(lua_State* lua, const char* cause);
    LuaFailure examine(lua_State* failed, int status) const;

    LuaHeap heap_;
    /// The first block of the heap, so it is the same after every restart and in every image.
    lua_State* main_ = nullptr;
    /// The block of a state that Lua has just begun to make.
    std::span<char> newborn_;

    std::int64_t instructions_left_ = 0;
    double seconds_left_ = 0, processor_time_at_entry_ = 0, next_clock_check_ = 0;
    bool refused_memory_ = false;
    std::optional<LuaFailure> exhausted_;

    const std::function<void(lua_State*)>* work_ = nullptr;
    std::optional<LuaFailure> failure_;
};

} // namespace carom::inline scripting
