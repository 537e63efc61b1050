#include "scenes/io/input_file.h"
#include "tests/scenes/play.h"
#include "tests/support/source_path.h"

using namespace carom;

namespace {

/// The fenced blocks of one language in a page of the manual.
std::vector<std::string> examples(const std::string& page, const std::string& language) {
    const std::string text = read_text_file(source_path(page), mebibyte), fence = "```" + language + "\n";
    std::vector<std::string> blocks;
    for (std::size_t at = text.find(fence); at != std::string::npos; at = text.find(fence, at + 1))
        blocks.push_back(text.substr(at + fence.size(), text.find("```", at + 1) - at - fence.size()));
    return blocks;
}

/// What an example says it prints, in comments that begin "-->".
std::string promised(const std::string& example) {
    std::string lines;
    for (std::size_t at = example.find("--> "); at != std::string::npos; at = example.find("--> ", at + 1))
        lines += example.substr(at + 4, example.find('\n', at) - at - 3);
    return lines;
}

} // namespace

TEST_CASE("manual: every example of the scripting reference runs, and prints what it says") {
    const std::vector<std::string> tables = examples("docs/scripting.md", "toml");
    std::string scene;
    for (const std::string& part : tables)
        scene += part;
    const std::vector<std::string> scripts = examples("docs/scripting.md", "lua");
    REQUIRE_GE(scripts.size(), 8);
    for (const std::string& example : scripts) {
        CAPTURE(example);
        std::string printed;
        Play play{scene + script(example),
                  {.threads = 1, .on_print = [&](const std::string& line) { printed += line + "\n"; }}};
        play.run(120);
        play.run(120, holding("pad1.a"));
        CHECK_EQ(printed, promised(example));
        CHECK_FALSE(printed.empty());
    }
}

TEST_CASE("manual: the examples of the scene format make one scene that runs") {
    std::string scene;
    for (const std::string& part : examples("docs/scene-format.md", "toml"))
        scene += part;
    Play play{scene};
    play.run(30);
    CHECK_NEAR(play["ball"].position.y, 2 - 9.81 / 8, 1e-9);
}

TEST_CASE("scripts: a pair's handler gets its bodies in its own order, with the normal between them") {
    Play play{weightless +
              (floor_plane + ball("a", "[0, 0.2, 0]", "velocity = [0, -1, 0]\nmass = 2\nrestitution = 1")) +
              ball("b", "[1, 0.2, 0]", "velocity = [0, -1, 0]") +
              script("on_pair('a', 'floor', function(a, b, hit) print(a, b, hit.normal.y, hit.impulse) end)")};
    play.run(30);
    REQUIRE_EQ(play.frame()->console->size(), 1);
    CHECK_EQ(play.frame()->console->back().text, "a  floor  -1.0  4.0");
}

TEST_CASE("scripts: a removed body keeps its name and nothing else") {
    Play play{ball("a", "[0, 0, 0]")};
    play.ask("a = body('a') a:remove() a:remove() spawn {name = 'a', shape = 'sphere', radius = 1}");
    CHECK_EQ(play.ask("a.name, a.exists, a == body('a'), body('a') == body('a')"), "a  false  false  true");
    CHECK_SAYS(play.ask("a.position"), "has been removed");
}

TEST_CASE("scripts: random numbers follow the scene's seed") {
    const auto first = [](const char* seed) {
        return Play{std::string{"[world]\nseed = "} + seed}.ask("math.random()");
    };
    CHECK_EQ(first("5"), first("5"));
    CHECK_NE(first("5"), first("6"));
}

TEST_CASE("scripts: what a script does is no edit of the document") {
    Play play{ball("a", "[0, 0, 0]") + script("function on_step() spawn {shape = 'plane', position = {0, -9, 0}} "
                                              "body('a').colour = '#ff0000' world.gravity = {0, 0, 0} end")};
    const Scene before = play.scene();
    play.run(3);
    CHECK(play.scene() == before);
    CHECK_EQ(play.present_scene().bodies.size(), 4);
}
