#include "scenes/format/recording_file.h"
#include "tests/scenes/play.h"

using namespace carom;

namespace {

/// Something of each kind that a first course needs.
const std::string workshop = R"toml(version = 2
[world]
plane = "xy"
gravitational_constant = 1e-3
electric_field = [1, 0, 0]
magnetic_field = [0, 0, 0.5]
[[fluid]]
density = 1.2
velocity = [2, 0, 0]
[[fluid]]
density = 1000
level = -0.5
[[joint]]
kind = "gear"
joints = ["axle", "rail"]
ratio = 0.1
[[joint]]
name = "axle"
kind = "hinge"
bodies = ["wheel"]
stiffness = 2
damping = 0.1
rest = 30
friction = 0.01
[[joint]]
name = "rail"
kind = "slider"
bodies = ["rack"]
axis = [1, 0, 0]
motor_target = 0.05
max_force = 3
[[joint]]
name = "tackle"
kind = "pulley"
bodies = ["a", "b"]
over = [[-1, 5, 0], [1, 5, 0]]
ratio = 2
break_force = 1000
[[force]]
name = "wind"
body = "a"
force = ["sin(3 * t)", "0.1 * 'b'.velocity.y", 0]
torque = [0, 0, 0.001]
local = true
point = [0.05, 0, 0]
[[measure]]
name = "tension"
value = "tackle.force"
[[measure]]
name = "twice"
value = "2 * tension + 0 * a.speed"
[[plot]]
y = ["twice", "wheel.spin.z"]
[[meter]]
kind = "ruler"
points = [[0, 0, 0], [0, 0, 0]]
bodies = ["a", ""]
)toml" + ball("a", "[-1, 1, 0]", "charge = 1e-5\nlinear_drag = 0.1") +
                             ball("b", "[1, 1, 0]", "drag_coefficient = 0.3\nstatic_friction = 0.9") +
                             ball("wheel", "[4, 1, 0]") + ball("rack", "[6, 1, 0]");

std::string complaint_about(const std::string& text) {
    return refusal([&] { parse_scene(ball("a", "[0, 0, 0]") + ball("b", "[1, 0, 0]") + text, "test.toml"); });
}

double measured(const Play& play, std::size_t index) {
    return play.frame()->measures.at(index).value;
}

} // namespace

TEST_CASE("mechanics: every key is saved and read back") {
    const Scene scene = parse_scene(workshop, "test.toml");
    CHECK(parse_scene(scene_text(scene), "") == scene);
    CHECK_EQ(revised({"", workshop}, scene, "").bytes, workshop);

    Scene edited = scene;
    edited.joints[0].ratio = 0.2;
    edited.joints[3].over[1].y = 6;
    edited.forces[0].force[0] = "cos(3 * t)";
    edited.world.physics.fluids[1].level = -1;
    std::string expected = workshop;
    for (const auto& [from, to] : {std::pair<std::string, std::string>{"ratio = 0.1", "ratio = 0.2"},
                                   {"[1, 5, 0]", "[1, 6, 0]"},
                                   {"sin(3", "cos(3"},
                                   {"level = -0.5", "level = -1"}})
        expected.replace(expected.find(from), from.size(), to);
    CHECK_EQ(revised({"", workshop}, edited, "").bytes, expected);
}

TEST_CASE("mechanics: a bad value names its key") {
    const std::pair<const char*, const char*> cases[]{
        {"[world]\nplane = 'ab'", "plane: 'ab' is not one of"},
        {"[world]\ngravitational_constant = -1", "gravitational_constant: must not be negative"},
        {"[[fluid]]\nlevel = 0", "'density' is missing"},
        {"[[fluid]]\ndensity = -1", "density: must not be negative"},
        {"[[fluid]]\ndensity = 1\n[[fluid]]\ndensity = 2", "level: only one fluid can be without it"},
        {"[[force]]\nbody = 'c'", "body: there is no body named 'c'"},
        {"[[force]]\nbody = 'a'\nforce = [1, 2]", "force: expected a list of 3"},
        {"[[force]]\nbody = 'a'\ntorque = [0, 'b.positon.x', 0]",
         "torque: in the formula 'b.positon.x', column 1: a body has no 'positon'"},
        {"[[force]]\nbody = 'a'\nforce = ['a.force.x', 0, 0]", "a force can depend only on"},
        {"[[force]]\nbody = 'a'\nforce = ['1 / 0', 0, 0]", "force: in the formula '1 / 0'"},
        {"[[force]]\nbody = 'a'\nforce = ['t < 1', 0, 0]", "step(b - a)"},
        {"[[measure]]\nname = 'm'\nvalue = 'a.mass.x'",
         "value: in the formula 'a.mass.x', column 1: 'mass' is a number"},
        {"[[measure]]\nname = 'm'\nvalue = 'm'", "'m' is no parameter or earlier measure"},
        {"[[measure]]\nname = 'm'\nvalue = 'a'", "'a' is a body"},
        {"[[measure]]\nname = 'm'\nvalue = 1\nkeep = 'change'", "keep: a change"},
        {"[[plot]]\ny = ['c.speed']", "y: in the formula 'c.speed', column 1: there is no body or joint named 'c'"},
        {"[[joint]]\nkind = 'pulley'\nbodies = ['a', 'b']", "'over' is missing"},
        {"[[joint]]\nkind = 'rod'\nbodies = ['a', 'b']\nbreak_force = 0", "break_force: must be greater than zero"},
        {"[[joint]]\nkind = 'rod'\nbodies = ['a', 'b']\nfriction = 1", "friction: only a hinge or slider"},
        {"[[joint]]\nkind = 'hinge'\nbodies = ['a']\nmotor_target = 1", "motor_target: a motor also needs max_force"},
        {"[[joint]]\nkind = 'weld'\nbodies = ['a']\n[[joint]]\nkind = 'gear'\njoints = ['weld1', 'x']\nratio = 1",
         "joints: 'weld1' is no hinge or slider"}};
    for (const auto& [text, message] : cases)
        CHECK_SAYS(complaint_about(text), message);
}

TEST_CASE("mechanics: named materials have a static friction from version 2 on, in scripts and recordings too") {
    const std::string text =
        ball("a", "[0, 0, 0]", "material = 'wood'") + ball("b", "[1, 0, 0]", "material = 'wood'\nfriction = 0") +
        script("spawn {name = 'c', shape = 'sphere', radius = 1, position = {5, 0, 0}, material = 'wood'}");
    for (const int version : {1, 2}) {
        const Play play{"version = " + std::to_string(version) + "\n" + text};
        const Play replay{parse_recording(recording_text(play.recording()), "", {})};
        for (const Play* each : {&play, &replay}) {
            CHECK_EQ(each->body("a").material.static_friction, version == 1 ? 0 : 0.55);
            CHECK_EQ(each->body("c").material.static_friction, version == 1 ? 0 : 0.55);
            CHECK_EQ(each->body("b").material.static_friction, 0);
        }
    }
}

TEST_CASE("mechanics: a run repeats bit for bit after a rewind, on other threads and from a recording") {
    Play play{workshop}, threaded{workshop, {.threads = 3}};
    play.run(20);
    threaded.run(20);
    CHECK(threaded.states() == play.states());
    SceneWorld world = play.setup().world;
    world.physics.fluids[0].velocity.x = -3;
    play.apply(SetWorld{world});
    play.apply(RemoveForce{"wind"});
    play.apply(SetJoint{{.kind = JointKind::gear, .joints = {"rail", "axle"}, .ratio = 10}});
    play.run(20);
    const std::vector<BodyState> end = play.states();
    play.seek(5);
    play.run(35);
    CHECK(play.states() == end);
    Play replay{parse_recording(recording_text(play.recording()), "", {})};
    replay.run(40);
    CHECK(replay.states() == end);
    CHECK(replay.scene() == play.scene());
}

TEST_CASE("mechanics: formulas follow a renamed body, and go with a deleted one until that is undone") {
    Play play{workshop};
    SceneBody renamed = play.body("b");
    renamed.name = "big load";
    play.apply(EditBodies{{{"b", renamed}}});
    CHECK_EQ(play.scene().forces[0].force[1], "0.1 * 'big load'.velocity.y");
    play.run(2);
    const Scene whole = play.scene();

    play.apply(RemoveBodies{{"big load", "rack"}});
    for (const SceneSetup& setup : {SceneSetup{play.scene()}, play.setup()}) {
        CHECK(setup.forces.empty());
        CHECK(setup.measures.empty());
        CHECK_EQ(setup.joints.size(), 1);
        CHECK(setup.presentation.plots[0].y == std::vector<std::string>{"wheel.spin.z"});
    }
    play.run(2);
    CHECK(parse_scene(revised({"", workshop}, play.scene(), "").bytes, "") == play.scene());
    play.undo();
    CHECK(play.scene() == whole);
}

TEST_CASE("mechanics: a force's formula sees a change of mass") {
    Play play{ball("a", "[0, 0, 0]", "mass = 1") + "[[force]]\nbody = 'a'\nforce = [0, '9.81 * a.mass', 0]\n"};
    play.ask("body('a').mass = 5");
    play.run(30);
    CHECK_NEAR(play["a"].position, Vec3(0), 1e-12);
}

TEST_CASE("mechanics: a formula that fails in a run stops it, and is named") {
    Play play{weightless + ball("a", "[0, 0, 0]") +
              "[[force]]\nname = 'push'\nbody = 'a'\nforce = [0, 'sqrt(0.1 - t)', 0]\n"};
    CHECK_SAYS(refusal([&] { play.run(20); }), "'push' on 'a', with force.y = 'sqrt(0.1 - t)'");
    CHECK(is_finite(play["a"].position));
}

TEST_CASE("mechanics: a measure is taken at the true instant, and rewinds with the run") {
    Play play{floor_plane + ball("a", "[0, 2.1, 0]", "velocity = [3, 0, 0]\nrestitution = 0.5\nfriction = 0") + R"(
[[measure]]
name = "range"
value = "a.position.x"
when = "a.velocity.y"
keep = "first"
[[measure]]
name = "hop"
value = "t"
when = "a.velocity.y"
keep = "change"
[[measure]]
name = "highest"
value = "a.position.y"
keep = "max"
)"};
    const double fall = std::sqrt(4 / 9.81);
    play.run(30);
    CHECK(std::isnan(measured(play, 0)));
    play.run(50);
    CHECK_NEAR(measured(play, 0), 3 * fall, 1e-9);
    CHECK_NEAR(measured(play, 1), fall, 1e-9);
    CHECK_EQ(measured(play, 2), 2.1);
    play.seek(50);
    CHECK(std::isnan(measured(play, 1)));
}

TEST_CASE("mechanics: a script adds and changes forces, fluids and parameters, and reads forces") {
    Play play{"[[parameter]]\nname = 'k'\nvalue = 2\n" + std::string{weightless} + ball("a", "[0, 0, 0]", "mass = 1") +
              script("push = add_force {body = 'a', force = {'k', 0, 0}}")};
    play.run(60);
    CHECK_NEAR(play["a"].velocity.x, 2, 1e-12);
    play.ask("world.parameters.k = -1");
    play.run(60);
    CHECK_NEAR(play["a"].velocity.x, 1, 1e-12);
    CHECK_EQ(play.scene().parameters[0].value, 2);
    play.ask("push.force = {0, '3 * t', 0}");
    CHECK_EQ(play.ask("('%.3f'):format(reading('a.acceleration.y'))"), "6.000");
    CHECK_EQ(play.ask("(function() for _, f in ipairs(body('a'):forces()) do if f.kind == 'applied' then return f.from "
                      "end end end)()"),
             "force1");
    CHECK_SAYS(play.ask("push.force = {'q', 0, 0}"), "force: in the formula 'q'");
    play.ask("push:remove(); world.fluids = {{density = 5, velocity = {1, 0, 0}}}; body('a').charge = 2");
    CHECK_EQ(play.ask("applied_force('force1'), world.fluids[1].density, body('a').charge"), "nil  5.0  2.0");
}

TEST_CASE("mechanics: a joint that breaks is an event, for the script too, and stays broken through an edit") {
    Play play{ball("a", "[1, 0, 0]", "mass = 1") +
              "[[joint]]\nname = 'cord'\nkind = 'rope'\nbodies = ['a']\nanchors = [[1, 0, 0], [0, 0, 0]]\nbreak_force "
              "= 15\n" +
              script("function on_break(j) print(j.name, j.broken) end")};
    const std::vector<SceneEvent> events = play.run(40);
    REQUIRE_EQ(events.size(), 1);
    CHECK(events[0].kind == EventKind::joint_break);
    CHECK_EQ(events[0].joint, "cord");
    CHECK_EQ(play.frame()->console->back().text, "cord  true");
    play.ask("joint('cord').restitution = 0.5");
    CHECK(play.frame()->joints[0].broken);
    CHECK(play.present_scene().joints.empty());
    CHECK_EQ(play.scene().joints.size(), 1);
}
