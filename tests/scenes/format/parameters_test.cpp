#include "scenes/format/recording_file.h"
#include "tests/scenes/play.h"

using namespace carom;

namespace {

const std::string launch = R"toml(version = 2

[[parameter]] # The slider.
name = "angle"
value = 30
range = [0, 90]

[[parameter]]
name = "rise"
value = "10 * sin(radians(angle))"

[[body]]
name = "ball"
shape = "sphere"
radius = "angle / 300"
velocity = ['10 * cos(radians(angle))', "rise", 0] # Up and away.
rotation = [0, 0, "angle / 7"]

[[body]]
name = "peg"
shape = "box"
size = [0.1, 0.1, 0.1]
position = [0, -5, 0]
grid = { count = ["angle / 10", 1, 1] }
)toml";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
}

SetParameters with_angle(const Simulation& simulation, double angle) {
    SetParameters command{simulation.setup().parameters};
    command.parameters[0].value = angle;
    return command;
}

std::string saved(const Simulation& simulation, const std::string& original = launch) {
    return revised({"", original}, simulation.scene(), "").bytes;
}

std::string complaint(const std::string& text) {
    return refusal([&] { parse_scene(text, "test.toml"); });
}

} // namespace

TEST_CASE("parameters: any number may be a formula of them, and --set changes them") {
    const Scene scene = parse_scene(launch, "test.toml", {.overrides = {"parameter.angle.value=60"}});
    CHECK_NEAR(scene.bodies[0].state.velocity, Vec3(5, std::sqrt(75.0), 0), 1e-14);
    CHECK_EQ(scene.bodies[0].shape.radius, 0.2);
    CHECK_EQ(scene.bodies.size(), 7);
    CHECK_EQ(scene_text(scene, "test.toml"), replaced(launch, "value = 30", "value = 60"));
}

TEST_CASE("parameters: a mistake names its line, its key and its cause") {
    CHECK_EQ(complaint(replaced(launch, "angle / 300", "angel / 300")),
             "test.toml:15:10: radius: in the formula 'angel / 300', column 1: there is no parameter named 'angel'; "
             "did you mean 'angle'?");
    CHECK_SAYS(complaint(replaced(launch, "angle / 300", "sqrt(-angle)")), "radius: in the formula 'sqrt(-angle)'");
    CHECK_SAYS(complaint(replaced(launch, "angle / 300", "1 / (angle - 30)")), "infinite");
    CHECK_SAYS(complaint(replaced(launch, "angle / 300", "-angle")), "radius: must be greater than zero");
    CHECK_SAYS(complaint(replaced(launch, "angle / 300", "t")), "only a force or a measure");
    CHECK_SAYS(complaint(replaced(launch, "angle / 300", "sphere(1)")), "unknown function 'sphere'");
    CHECK_SAYS(complaint(replaced(launch, "angle / 10", "angle / 4")), "count: expected a whole number");
    CHECK_SAYS(complaint(replaced(launch, "value = 30", "value = 'rise'")), "no parameter named 'rise'");
    CHECK_SAYS(complaint(replaced(launch, "\"rise\"\nvalue", "\"angle\"\nvalue")), "also named 'angle'");
    CHECK_SAYS(complaint(replaced(launch, "\"rise\"\nvalue", "\"my rise\"\nvalue")), "name: must be one word");
    CHECK_SAYS(complaint(replaced(launch, "[0, 90]", "[90, 0]")), "range: must run from a lower");
}

TEST_CASE("parameters: names may be in any alphabet") {
    const Scene scene = parse_scene("parameter = [{name = 'θ0', value = 2}]\n" + ball("b", "['θ0×π', '−θ0', 0]"), "");
    CHECK_EQ(scene.bodies[0].state.position, Vec3(2 * pi, -2, 0));
}

TEST_CASE("parameters: a change starts the scene again, keeps its edits, saves as one line and can be undone") {
    Play play{launch};
    play.apply(SetStates{{{.name = "ball", .velocity = Vec3{0, 0, 3}, .axes = {false, false, true}}}});
    play.run(10);
    const std::vector<BodyState> before = play.states();
    play.apply(with_angle(play, 40), 7);
    play.apply(with_angle(play, 90), 7);
    CHECK_EQ(play.ticks(), 0);
    CHECK_EQ(play["ball"].velocity, Vec3(0, 10, 3));
    CHECK(play.has("peg9"));
    CHECK_EQ(saved(play), replaced(replaced(launch, "value = 30", "value = 90"), "\"rise\", 0]", "\"rise\", 3]"));

    play.undo();
    CHECK(play.states() == before);
    CHECK_EQ(play.setup().parameters[0].value, 30);
    play.redo();
    CHECK_EQ(play.setup().parameters[1].value, 10);
}

TEST_CASE("parameters: a value that spoils the scene is refused, and nothing changes") {
    Play play{launch};
    play.run(5);
    CHECK_SAYS(refusal([&] { play.apply(with_angle(play, 0)); }), "count: expected a whole number");
    CHECK_SAYS(refusal([&] { play.apply(SetParameters{}); }), "no parameter named 'angle'");
    CHECK_EQ(play.ticks(), 5);
    CHECK_EQ(saved(play), launch);
}

TEST_CASE("parameters: an edit replaces only the formula of the number that it changes") {
    Play play{launch};
    play.apply(SetStates{{{.name = "ball", .velocity = Vec3{0, 1, 0}, .axes = {false, true, false}}}});
    CHECK_EQ(saved(play), replaced(launch, "\"rise\", 0]", "1, 0]"));
}

TEST_CASE("parameters: formulas can be given to a scene that had none, and its comments stay") {
    const std::string text = "# Mine.\n" + ball("a", "[1, 2, 3]", "mass = 2 # Heavy.") + ball("b", "[0, 0, 0]");
    Play play{text};
    play.apply(SetParameters{{{.name = "p", .value = 0.5}}});
    play.apply(SetFormula{"body", "a", "position", 1, "4 * p"});
    play.apply(SetFormula{"body", "a", "density", {}, "1000 * p"});
    play.apply(SetFormula{"world", "", "gravity", 0, "p"});
    play.apply(SetFormula{"pair", "a\nb", "friction", {}, "p"});
    play.apply(SetParameters{{{.name = "p", .value = 2}}});
    CHECK_EQ(play["a"].position, Vec3(1, 8, 3));
    CHECK_EQ(play.body("a").density, 2000);
    CHECK_FALSE(play.body("a").mass);
    CHECK_EQ(play.setup().world.physics.gravity, Vec3(2, -9.81, 0));
    CHECK_EQ(play.setup().pairs.at(0).material.friction, 2);
    CHECK(saved(play, text).starts_with("# Mine.\n"));
    CHECK_SAYS(saved(play, text), "position = [1, \"4 * p\", 3]");
    CHECK(parse_scene(saved(play, text), "") == play.scene());
    CHECK_SAYS(refusal([&] { play.apply(SetFormula{"body", "a", "radius", {}, "-p"}); }), "radius: must be greater");
}

TEST_CASE("parameters: a recording keeps the formulas, and replays bit for bit") {
    Play play{launch};
    play.apply(with_angle(play, 50));
    play.run(5);
    play.apply(SetForce{{.body = "ball", .force = {"angle * sin(t)", "0", "-ball.position.z"}}});
    play.apply(SetMeasures{{{"far", "ball.position.x", "m", "", "-ball.velocity.y"}}});
    play.run(60);
    const std::string text = recording_text(play.recording());
    CHECK_SAYS(text, "'10 * cos(radians(angle))'");
    Play replay{parse_recording(text, "", {})};
    replay.run(65);
    CHECK(replay.states() == play.states());
    CHECK_EQ(replay.frame()->measures.at(0).value, play.frame()->measures.at(0).value);
}
