#include "tests/scenes/play.h"

using namespace carom;

namespace {

/// The message with which a script fails to start. Its first line is the third of the file.
std::string failure_of(const std::string& source) {
    return refusal([&] { Play{ball("a", "[0, 0, 0]").insert(0, script(source))}; });
}

} // namespace

TEST_CASE("sandbox: nothing reaches files, processes, native code or the collector") {
    Play play{weightless};
    CHECK_EQ(
        play.ask(
            "io or os or require or package or debug or load or loadfile or dofile or string.dump or collectgarbage"),
        "nil");
    CHECK_SAYS(play.ask("spawn {shape = 'mesh', file = 'part.stl'}"), "files cannot be used");
    CHECK_SAYS(play.ask("setmetatable({}, {__gc = print})"), "not available");
    CHECK_SAYS(play.ask("\x1bLua"), "binary");
}

TEST_CASE("sandbox: an error names the file and the line") {
    CHECK_SAYS(failure_of("x = 1\nx = = 2"), "test.toml:4: unexpected symbol");
    CHECK_SAYS(failure_of("\n\nbody('nobody').mass = 1"), "test.toml:5: attempt to index a nil value");
    CHECK_EQ(failure_of("body('a').velocty = {0, 0, 0}"),
             "test.toml:3: this body has no 'velocty'; did you mean 'velocity'?");
    CHECK_SAYS(failure_of("body('a').position = {0, 0 / 0, 0}"), "test.toml:3: expected a finite number");
    CHECK_SAYS(failure_of("spawn {shape = 'sphere', radius = -1}"), "test.toml:3: radius: must be greater");
    CHECK_SAYS(failure_of("error({})"), "test.toml:3: an error was raised with a table");
    CHECK_SAYS(failure_of("local function f() return 1 + f() end f()"), "test.toml:3:");
}

TEST_CASE("sandbox: the time budget cannot be dodged") {
    for (const char* source : {
             "while true do end",
             "while true do pcall(function() while true do end end) end",
             "xpcall(function() while true do end end, function() while true do end end)",
             "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
             ("coroutine.wrap(function() local x <close> = setmetatable({}, {__close = function() while true do end "
              "end}) while true do end end)()"),
             "local function f() local x <close> = setmetatable({}, {__close = f}) while true do end end pcall(f)",
             "pcall(string.find, ('a'):rep(200), ('a*'):rep(20) .. 'b')",
             "('a'):rep(1e6):find(('a'):rep(1e4) .. 'b', 1, true)",
             "table.move({}, 1, math.maxinteger - 1, 2)",
             "table.insert(setmetatable({}, {__len = function() return 2^60 end}), 1, 0)",
             "table.concat(setmetatable({}, {__index = table.concat, __len = rawlen}), '', 1, 2^60)",
             "while true do spawn {shape = 'plane'}:remove() end",
         }) {
        CAPTURE(source);
        CHECK_SAYS(failure_of(std::string{"local _;"} + source), "test.toml:3: the script ran too long");
    }
    CHECK_EQ(failure_of("assert((''):rep(2^60) == '')"), "");
}

TEST_CASE("sandbox: the memory budget cannot be dodged") {
    for (const char* source :
         {"local s = 'x' while true do s = s .. s end", "local s = ('x'):rep(2^30)", "pcall(string.rep, 'x', 2^30)",
          "local t = {} for k = 1, 1e9 do t[k] = ('x'):rep(1e5) end"}) {
        CAPTURE(source);
        CHECK_SAYS(failure_of(source), "test.toml:3: the script needs too much memory");
    }
}

TEST_CASE("sandbox: after a failure the tick is complete and the scene goes on") {
    Play play{ball("a", "[0, 0, 0]") + script("function on_step(time) while time > 0.1 and not mended do end end")};
    CHECK_SAYS(refusal([&] { play.run(60); }), "test.toml:9: the script ran too long");
    CHECK_EQ(play.ticks(), 7);
    CHECK_NEAR(play["a"].velocity.y, -9.81 * 7 / 60, 1e-12);
    play.ask("mended = true");
    CHECK_EQ(refusal([&] { play.run(5); }), "");
}

TEST_CASE("sandbox: order and text do not depend on addresses") {
    Play play{weightless};
    CHECK_EQ(
        play.ask(
            "local a, b, seen = {'a'}, {'b'}, '' for k, v in pairs {z = 3, [b] = 6, y = 2, [a] = 5, [true] = 4, 1} "
            "do seen = seen .. v end return seen"),
        "123456");
    CHECK_EQ(play.ask("next({b = 1, a = 2, c = 3}, 'a')"), "b  1");
    CHECK_EQ(play.ask("tostring({}), ('%s'):format(print)"), "table  function");
    CHECK_EQ(
        play.ask("local t = {'b1', 'a1', 'b0', 'a0', 'c'} table.sort(t, function(x, y) return x:byte() < y:byte() end) "
                 "return table.concat(t)"),
        "a1a0b1b0c");
}

TEST_CASE("sandbox: the rewritten library answers as Lua's own does") {
    Play play{weightless};
    const std::pair<const char*, const char*> cases[]{
        {"('hello world'):find('o w')", "5  7"},
        {"('a.b'):find('.', 1, true)", "2  2"},
        {"('abc'):find('b', -1)", "nil"},
        {"('abc'):find('', 10)", "nil"},
        {"('key = 42'):match('^(%w+)%s*=%s*(%d+)$')", "key  42"},
        {"('abc'):match('()b()')", "2  3"},
        {"('f(a(b)c)d'):match('%b()')", "(a(b)c)"},
        {"('say \"hi\" now'):match('([\"])(.-)%1')", "\"  hi"},
        {"('THE (quick) fox'):find('%f[%a]%l+')", "6  10"},
        {"('a]-z'):match('[]-]+'), ('xyz1'):match('[^a-y]%d?')", "]-  z1"},
        {"('hello world'):gsub('(%w+) (%w+)', '%2 %1 %%%0')", "world hello %hello world  1"},
        {"('abc'):gsub('%w*', '-')", "-  1"},
        {"('abc'):gsub('', '-')", "-a-b-c-  4"},
        {"('aaa'):gsub('^a', 'b')", "baa  1"},
        {"('a b c'):gsub('%a', {a = 1, b = false}, 2)", "1 b c  2"},
        {"('ab'):gsub('.', string.upper)", "AB  2"},
        {"local s = '' for k, v in ('a=1, b=2'):gmatch('(%w)=(%d)') do s = s .. v .. k end return s", "1a2b"},
        {"local t = {1, 2, 3} table.insert(t, 2, 9) return table.remove(t, 1), table.remove(t), table.concat(t, ',')",
         "1  3  9,2"},
        {"table.remove({}), ('%5.2f|%%p'):format(1)", "nil   1.00|%p"},
        {"select(2, xpcall(error, string.upper, 'oops'))", "OOPS"},
    };
    for (const auto& [code, answer] : cases)
        CHECK_EQ(play.ask(code), answer);
    CHECK_SAYS(play.ask("('a'):find('[a')"), "malformed pattern");
}

TEST_CASE("sandbox: next walks a large table in order, within one tick's budget") {
    Play play{script(R"(
        local t, order = {}, {}
        for k = 1, 20000 do t['k' .. k] = k end
        for key in pairs(t) do order[#order + 1] = key end
        count = 0
        for key, value in next, t do
            count = count + 1
            assert(key == order[2 * count - 1] and t[key] == value)
            t[key], t[order[2 * count]] = nil, nil
            for _ in next, {1, 2, 3} do end
            next({1, 2, 3}, 1)
        end)")};
    CHECK_EQ(play.ask("count"), "10000");
}

TEST_CASE("sandbox: where keys collide is the same in every interpreter") {
    // The length of a list with holes depends on when its table last grew, and so on the hashes of its other keys.
    const std::string text = floor_plane + ball("a", "[0, 0.2, 0]") + script(R"(
        function on_enter() end
        function trace()
            local sum, functions = 0, {math.sin, math.cos, math.tan, math.abs, string.len, string.byte, rawlen}
            for round = 1, 300 do
                local t, keys = {}, {}
                for k = 1, 40 do
                    keys[k] = round % 3 == 0 and {} or round % 3 == 1 and 'k' .. round .. k or functions[k % 7 + 1]
                    t[keys[k]], t[math.random(12)], t[math.random(12)] = k, true, nil
                    if k > 3 then t[keys[k - 3]] = nil end
                    sum = sum * 31 + #t
                end
            end
            return sum
        end)");
    Play first{text}, far_down{std::string(500, '\n') + text}, unlisted{text, {.threads = 1}};
    for (Play* play : {&first, &far_down, &unlisted})
        play->run(30);
    const std::string trace = first.ask("trace()");
    CHECK_EQ(trace.find_first_not_of("-0123456789"), std::string::npos);
    CHECK_EQ(far_down.ask("trace()"), trace);
    CHECK_EQ(unlisted.ask("trace()"), trace);
}
