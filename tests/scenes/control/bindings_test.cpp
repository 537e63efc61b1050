#include "tests/scenes/play.h"

using namespace carom;

namespace {

std::string bound(const std::string& target, const std::string& more) {
    return "[[binding]]\ncontrol = 'pad.left_x'\ntarget = '" + target + "'\ndead_zone = 0\n" + more + "\n";
}

const std::string paddle = cube("c", "[0, 0, 0]", "motion = 'kinematic'");
const DeviceInput full = holding("pad1.left_x");

} // namespace

TEST_CASE("bindings: the response has a dead zone, a curve and an opposite") {
    const Binding binding{.control = "pad.left_x", .opposite = "key.left", .dead_zone = 0.2, .curve = 2};
    CHECK_EQ(response(binding, holding("pad1.left_x", 0.2)), 0);
    CHECK_NEAR(response(binding, holding("pad2.left_x", -0.6)), -0.25, 1e-15);
    CHECK_EQ(response(binding, holding("key.left")), -1);
    CHECK_EQ(response({.control = "pad1.left_x"}, holding("pad2.left_x")), 0);
}

TEST_CASE("bindings: force, torque and gravity act by their gains") {
    Play play{weightless + cube("c", "[0, 0, 0]", "mass = 6") + bound("force", "body = 'c'\ngain = 12") +
              bound("torque", "body = 'c'\naxis = [0, 1, 0]\ngain = 3") +
              bound("gravity", "axis = [0, 0, 2]\ngain = 4")};
    play.run(60, holding("pad1.left_x", 0.5));
    play.run(10);
    CHECK_NEAR(play["c"].velocity, Vec3(1, 0, 2), 1e-9);
    CHECK_NEAR(play["c"].spin, Vec3(0, 1.5, 0), 1e-9);
}

TEST_CASE("bindings: a driven body pushes with its true velocity, and stops the tick after it is unplugged") {
    Play play{weightless + paddle + ball("a", "[1, 0, 0]", "restitution = 1") +
              bound("velocity", "body = 'c'\ngain = 2")};
    play.run(30, full);
    CHECK_NEAR(play["a"].velocity.x, 4, 1e-9);
    play.tick();
    CHECK_NEAR(play["c"].position.x, 1, 1e-12);
    CHECK(play["c"].velocity == Vec3{0});
}

TEST_CASE("bindings: position and tilt go to their place at their rate, and come home") {
    Play play{weightless + paddle + bound("position", "body = 'c'\ngain = 2\nrate = 4") +
              bound("tilt", "body = 'c'\naxis = [0, 0, 1]\ngain = 30\nrate = 60")};
    play.run(15, full);
    CHECK_NEAR(play["c"].position.x, 1, 1e-9);
    CHECK_NEAR(to_degrees(play["c"].orientation).z, 15, 1e-9);
    play.run(45, full);
    CHECK_NEAR(to_degrees(play["c"].orientation).z, 30, 1e-9);
    play.run(45);
    CHECK_NEAR(play["c"].position.x, 0, 1e-9);
    CHECK(play["c"].spin == Vec3{0});
}

TEST_CASE("bindings: a motor's speed is added to") {
    Play play{weightless + cube("c", "[0, 0, 0]", "mass = 1") +
              "[[joint]]\nname = 'j'\nkind = 'hinge'\nbodies = ['c']\nmotor_speed = 1\nmax_force = 100\n" +
              bound("motor", "joint = 'j'\ngain = 2")};
    play.run(20, full);
    CHECK_NEAR(play["c"].spin.z, 3, 1e-3);
    play.run(20);
    CHECK_NEAR(play["c"].spin.z, 1, 1e-3);
}

TEST_CASE("driven bodies: they stop at static bodies and the valid area, and slide along them") {
    Play play{"[world]\nbounds = [[-9, -9, -9], [9, 9, 2]]\n" + paddle +
              "[[body]]\nshape = 'box'\nsize = [0.01, 50, 50]\nposition = [3, 0, 0]\nmotion = 'static'\n" +
              bound("velocity", "body = 'c'\naxis = [1, 0, 0.1]\ngain = 500")};
    play.run(30, full);
    CHECK_NEAR(play["c"].position, Vec3(2.495, 0, 1.5), 1e-3);
    play.tick(holding("pad1.left_x", -0.01));
    CHECK_LT(play["c"].position.x, 2.45);
}

TEST_CASE("driven bodies: a turn stops where it meets a static body") {
    Play play{floor_plane + cube("c", "[0, 0.6, 0]", "motion = 'kinematic'") +
              bound("spin", "body = 'c'\naxis = [0, 0, 1]")};
    play.run(120, full);
    CHECK_NEAR(play["c"].orientation * Vec3(-0.5, -0.5, 0) * Vec3(0, 1, 0), Vec3(0, -0.6, 0), 1e-3);
}

TEST_CASE("driven bodies: one that is welded to another rides on it") {
    Play play{paddle + cube("rider", "[2, 0, 0]", "motion = 'kinematic'") +
              "[[joint]]\nkind = 'weld'\nbodies = ['rider', 'c']\n" +
              bound("tilt", "body = 'c'\naxis = [0, 0, 1]\ngain = 90\nrate = 180")};
    play.run(40, full);
    CHECK_NEAR(play["rider"].position, Vec3(0, 2, 0), 1e-9);
}

TEST_CASE("rumble: it follows the speed of an impact, and dies away") {
    Play play{weightless + (floor_plane + ball("a", "[0, 0.11, 0]", "velocity = [0, -2, 0]\nrumble = 0.25"))};
    play.tick();
    CHECK_NEAR(play.frame()->rumble, 0.5, 1e-9);
    play.run(15);
    CHECK_EQ(play.frame()->rumble, 0);
}
