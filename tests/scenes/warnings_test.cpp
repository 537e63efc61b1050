#include "scenes/format/scene_file.h"

#include <doctest/doctest.h>

using namespace carom;

namespace {

std::string warnings_about(const std::string& tables) {
    std::string warnings;
    ReadOptions options;
    options.on_warning = [&](const std::string& text) { warnings += text; };
    parse_scene(R"(version = 2
body = [{ name = "a", shape = "sphere", radius = 0.1 }, { name = "b", shape = "sphere", radius = 0.1, position = [1, 1, 0] }, { name = "floor", shape = "plane" }]
)" + tables,
                "scene.toml", options);
    return warnings;
}

} // namespace

TEST_CASE("a pulley whose rope cannot reach is warned of, at its length") {
    const std::string pulley =
        "[[joint]]\nkind = 'pulley'\nbodies = ['a', 'b']\nover = [[0, 3, 0], [1, 3, 0]]\nratio = 2\n";
    CHECK(warnings_about(pulley).empty());
    CHECK(warnings_about(pulley + "length = 7").empty());
    const std::string warning = warnings_about(pulley + "length = 5");
    CHECK(warning.starts_with("scene.toml:8:"));
    CHECK(warning.find("length of 'pulley1' is 5 m, but its rope needs 7 m") != std::string::npos);
}

TEST_CASE("a force on a body that cannot move is warned of, at its body") {
    CHECK(warnings_about("[[force]]\nbody = 'a'\nforce = [1, 0, 0]").empty());
    const std::string warning = warnings_about("[[force]]\nbody = 'floor'\nforce = [1, 0, 0]");
    CHECK(warning.starts_with("scene.toml:4:"));
    CHECK(warning.find("body 'floor' is static") != std::string::npos);
}
