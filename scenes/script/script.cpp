#include "scenes/script/script.h"

#include "scenes/io/text.h"
#include "scenes/script/host.h"
#include "scenes/script/interpreter.h"
#include "scenes/script/safe_library.h"

#include <fmt/core.h>

namespace carom::inline scripting {
namespace {

constexpr const char* entries_key = "entries";
/// How the message of raise_syntax_error begins.
constexpr std::string_view syntax_chunk = "file:";
constexpr int event_kinds = 6;

/// Pushes one of the functions that scene_library.lua returned.
void push_entry(lua_State* lua, const char* name) {
    lua_getfield(lua, LUA_REGISTRYINDEX, entries_key);
    lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
}

template <class... Arguments>
void call_entry(lua_State* lua, const char* name, const Arguments&... arguments) {
    push_entry(lua, name);
    (push(lua, arguments), ...);
    lua_call(lua, sizeof...(arguments), 0);
}

void open_libraries(lua_State* lua, Host& host, std::uint64_t seed) {
    open_safe_library(lua);
    luaL_newmetatable(lua, vector_type);
    run_built_in(lua, "vectors.lua");
    lua_newtable(lua);
    add_body_functions(lua, host);
    add_scene_functions(lua, host);
    add_force_functions(lua, host);
    run_built_in(lua, "scene_library.lua");
    lua_setfield(lua, LUA_REGISTRYINDEX, entries_key);
    lua_getglobal(lua, "math");
    lua_getfield(lua, -1, "randomseed");
    lua_pushinteger(lua, static_cast<lua_Integer>(seed));
    lua_call(lua, 1, 0);
}

/// Compiles source text, never byte code, which could corrupt the interpreter.
bool compiles(lua_State* lua, const std::string& source, const char* chunk) {
    return luaL_loadbufferx(lua, source.data(), source.size(), chunk, "t") == LUA_OK;
}

/// Lua counts lines from the script's first, since where it stands in a file must not show in the heap. Only a syntax
/// error, whose words may name other lines, is made again behind blank lines.
int lines_before(const SceneScript& script) {
    return std::max(script.first_line - 1, 0);
}

void raise_syntax_error(lua_State* lua, const SceneScript& script) {
    compiles(lua, std::string(static_cast<std::size_t>(lines_before(script)), '\n') + script.source, "=file");
    lua_error(lua);
}

void push_impact(lua_State* lua, const SceneEvent& event) {
    lua_createtable(lua, 0, 5);
    set_field(lua, "time", event.time);
    set_field(lua, "point", event.point);
    set_field(lua, "normal", event.normal);
    set_field(lua, "speed", event.speed);
    set_field(lua, "impulse", event.impulse);
}

} // namespace

bool is_lua(const std::string& source) {
    Interpreter interpreter;
    interpreter.restart();
    bool compiled = false;
    interpreter.run([&](lua_State* lua) { compiled = compiles(lua, source, "=script"); });
    return compiled;
}

struct Script::Parts {
    Parts(LiveScene& live, std::function<void(const std::string&)> on_print) : host{live, std::move(on_print)} {}

    Host host;
    std::optional<Interpreter> interpreter; ///< Made when first needed, and then kept, since images are of its heap.
    bool running = false;
    bool failed = false;    ///< In this tick.
    unsigned listeners = 0; ///< A bit for each EventKind that has a handler.

    /// Returns the message of a failure.
    std::optional<std::string> run(const std::function<void(lua_State*)>& work) {
        const auto failure = interpreter->run([&](lua_State* lua) {
            work(lua);
            note_listeners(lua);
        });
        if (!failure)
            return std::nullopt;
        const SceneScript& script = host.live.setup().script;
        const std::string& origin = script.origin;
        const std::string file = origin.empty() ? "script" : origin, cause = printable(failure->cause);
        if (failure->line == 0 && cause.starts_with(syntax_chunk))
            return file + cause.substr(syntax_chunk.size() - 1);
        return failure->line > 0 ? fmt::format("{}:{}: {}", file, failure->line + lines_before(script), cause)
                                 : fmt::format("{}: {}", file, cause);
    }

    void note_listeners(lua_State* lua) {
        push_entry(lua, "listeners");
        lua_call(lua, 0, event_kinds);
        listeners = 0;
        for (int kind = 0; kind < event_kinds; ++kind)
            listeners |= lua_toboolean(lua, kind - event_kinds) ? 1U << static_cast<unsigned>(kind) : 0;
    }

    void boot(std::uint64_t seed) {
        if (!interpreter)
            interpreter.emplace();
        interpreter->restart();
        host.reading = std::make_unique<ReadContext>();
        host.reading->options.allow_files = false;
        host.reading->version = host.live.setup().script.version;
        if (const auto failure = run([&](lua_State* lua) { open_libraries(lua, host, seed); }))
            throw Error{*failure};
        running = true;
    }
};

Script::Script(LiveScene& live, std::function<void(const std::string&)> on_print)
    : parts_{std::make_unique<Parts>(live, std::move(on_print))} {}

Script::~Script() = default;

void Script::attempt(const std::function<void(lua_State*)>& work) {
    if (!parts_->running || parts_->failed)
        return;
    if (const auto failure = parts_->run(work)) {
        parts_->failed = true;
        parts_->host.live.print(ConsoleLine::Kind::error, *failure);
        fault_ = fault_.value_or(*failure);
    }
}

void Script::start(const SceneScript& script, std::uint64_t seed) {
    parts_->running = parts_->failed = false;
    parts_->listeners = 0;
    fault_.reset();
    if (script.source.empty())
        return;
    parts_->boot(seed);
    attempt([&](lua_State* lua) {
        if (!compiles(lua, script.source, "=script"))
            raise_syntax_error(lua, script);
        lua_call(lua, 0, 0);
        call_entry(lua, "start");
    });
}

bool Script::running() const {
    return parts_->running;
}

void Script::evaluate(const std::string& code) {
    LiveScene& live = parts_->host.live;
    if (!parts_->running)
        parts_->boot(live.setup().world.seed);
    renew_budget();
    live.print(ConsoleLine::Kind::input, code);
    const auto failure = parts_->run([&](lua_State* lua) {
        const bool is_expression = compiles(lua, "return " + code, "=console");
        if (!is_expression && !compiles(lua, code, "=console"))
            lua_error(lua);
        push_entry(lua, "show");
        lua_insert(lua, -2);
        const int show = lua_gettop(lua) - 1;
        lua_call(lua, 0, LUA_MULTRET);
        if (lua_gettop(lua) > show)
            lua_call(lua, lua_gettop(lua) - show, 0);
    });
    if (failure)
        live.print(ConsoleLine::Kind::error, *failure);
}

void Script::renew_budget() {
    parts_->failed = false;
    if (parts_->running)
        parts_->interpreter->renew_budget();
}

void Script::call(const std::string& function, double amount) {
    if (!parts_->running)
        fault_ = "a binding calls " + cited(function) + ", but the scene has no script";
    attempt([&](lua_State* lua) { call_entry(lua, "binding", function, amount); });
}

bool Script::handles(EventKind kind) const {
    return (parts_->listeners >> static_cast<unsigned>(kind) & 1U) != 0;
}

void Script::handle(const std::vector<SceneEvent>& events, const std::vector<Encounter>& alarms) {
    // Events that are only listed must leave no trace in the heap.
    if (std::none_of(events.begin(), events.end(), [&](const SceneEvent& event) { return handles(event.kind); }))
        return;
    attempt([&](lua_State* lua) {
        auto alarm = alarms.begin();
        for (const SceneEvent& event : events) {
            // A bounce off the valid area's wall is listed as an exit, but the body has not left.
            if (!handles(event.kind) || (event.kind == EventKind::exit && !parts_->host.live.state.walls.empty()))
                continue;
            push_entry(lua, "event");
            push(lua, word_for(event.kind));
            push(lua, event.a);
            push(lua, event.b.empty() ? std::nullopt : std::optional{event.b});
            if (event.kind == EventKind::impact)
                push_impact(lua, event);
            else if (event.kind == EventKind::risk)
                push(lua, *alarm++);
            else if (event.kind == EventKind::joint_break)
                push(lua, event.joint);
            else
                lua_pushnil(lua);
            lua_call(lua, 4, 0);
        }
    });
}

void Script::finish_tick() {
    const LiveScene& live = parts_->host.live;
    attempt([&](lua_State* lua) { call_entry(lua, "step", live.state.clock.time, live.setup().world.physics.step); });
}

ScriptImage Script::save() const {
    ScriptImage image;
    if (parts_->running)
        image.heap_ = parts_->interpreter->image();
    image.listeners_ = parts_->listeners;
    return image;
}

void Script::restore(const ScriptImage& image) {
    parts_->running = !image.heap_.empty();
    parts_->listeners = image.listeners_;
    if (parts_->running)
        parts_->interpreter->restore(image.heap_);
}

} // namespace carom::inline scripting
