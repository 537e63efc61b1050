#include "app/sandbox/control/devices/devices.h"
#include "scenes/format/presets.h"
#include "scenes/format/recording_file.h"
#include "tests/window/driver.h"
#include "tests/window/test_scenes.h"
#include "tests/window/virtual_device.h"

#include <doctest/doctest.h>

using namespace carom;

namespace {

/// A ball of 2 kg, adrift.
std::string drifting_ball(const std::string& more) {
    return "version = 1\nworld = { gravity = [0, 0, 0] }\n"
           "body = [{ name = 'ball', shape = 'sphere', radius = 0.2, mass = 2 }]\n" +
           more;
}

std::string force_from(const std::string& control, const std::string& more = "") {
    return "[[binding]]\ntarget = 'force'\nbody = 'ball'\ngain = 6\ncontrol = '" + control + "'\n" + more + "\n";
}

void start(Driver& user, const std::string& scene) {
    user.load(scene);
    user.key("Pause");
}

/// The ball's mean acceleration over the next half second.
Vec3 acceleration(Driver& user) {
    const Vec3 before = user.body("ball").state.velocity;
    user.play(0.5);
    return (user.body("ball").state.velocity - before) / 0.5;
}

void tap(Driver& user, VirtualDevice& device, int button) {
    user.settle();
    device.tap(button);
    user.settle();
}

} // namespace

TEST_CASE("a stick pushes a body through its dead zone and curve, and unplugging lets go on the next tick") {
    Driver user;
    start(user, drifting_ball(force_from("pad.left_y", "axis = [0, 1, 0]\ndead_zone = 0.25\ncurve = 2")));
    VirtualDevice pad;
    pad.set_axis(SDL_CONTROLLER_AXIS_LEFTY, -0.2);
    CHECK(acceleration(user) == Vec3{0});
    pad.set_axis(SDL_CONTROLLER_AXIS_LEFTY, -0.625);
    CHECK(acceleration(user).y == doctest::Approx(0.75));
    pad.set_axis(SDL_CONTROLLER_AXIS_LEFTY, -1);
    CHECK(acceleration(user).y == doctest::Approx(3));
    pad.unplug();
    CHECK(acceleration(user) == Vec3{0});
    CHECK(user.sandbox().devices.readings().empty());
}

TEST_CASE("several devices keep their numbers, and a new one takes the lowest that is free") {
    Driver user;
    start(user, drifting_ball(force_from("pad1.a") + force_from("pad2.a", "axis = [0, 0, 1]")));
    VirtualDevice first, second;
    user.settle();
    first.unplug();
    second.set_button(SDL_CONTROLLER_BUTTON_A, true);
    CHECK(distance(acceleration(user), Vec3{0, 0, 3}) < 1e-9);
    VirtualDevice third;
    third.set_button(SDL_CONTROLLER_BUTTON_A, true);
    CHECK(distance(acceleration(user), Vec3{3, 0, 3}) < 1e-9);
    CHECK(user.frame().bodies->size() == 1); // A is the scene's now, and spawns nothing.
}

TEST_CASE("a plain joystick gives its raw axes, buttons and hat") {
    Driver user;
    start(user, drifting_ball(force_from("joystick.axis2") + force_from("joystick.button3", "axis = [0, 1, 0]") +
                              force_from("joystick1.hat0_y", "axis = [0, 0, 1]")));
    VirtualDevice stick(VirtualDevice::Kind::joystick);
    stick.set_axis(2, -1);
    stick.set_button(3, true);
    stick.set_hat(SDL_HAT_UP);
    CHECK(distance(acceleration(user), Vec3{-3, 3, 3}) < 1e-9);
}

TEST_CASE("a press shorter than a frame still reaches one tick") {
    Driver user;
    start(user, drifting_ball(force_from("pad.x")));
    VirtualDevice pad;
    tap(user, pad, SDL_CONTROLLER_BUTTON_X);
    user.play(0.5);
    CHECK(user.body("ball").state.velocity.x == doctest::Approx(3.0 / 60));
}

TEST_CASE("a bound key drives its body in place of its shortcut") {
    Driver user;
    start(user, drifting_ball(force_from("key.space", "opposite = 'key.left'")));
    user.set_key("Space", true);
    CHECK(acceleration(user).x == doctest::Approx(3));
    user.set_key("Space", false);
    user.set_key("Left", true);
    CHECK(acceleration(user).x == doctest::Approx(-3));
    user.set_key("Left", false);
}

TEST_CASE("keys have the names that scene files use") {
    CHECK(key_control(SDL_SCANCODE_W) == "key.w");
    CHECK(key_control(SDL_SCANCODE_LSHIFT) == "key.left_shift");
    CHECK(key_control(SDL_SCANCODE_LEFTBRACKET) == "key.left_bracket");
    CHECK(key_control(SDL_SCANCODE_KP_PLUS) == "key.keypad_plus");
    CHECK(key_control(SDL_SCANCODE_UNKNOWN).empty());
}

TEST_CASE("an impact rumbles the gamepad") {
    Driver user;
    start(user, floor_scene + "[[body]]\nshape = 'sphere'\nradius = 0.1\nposition = [0, 1, 0]\nrumble = 0.1");
    VirtualDevice pad;
    user.play(0.3);
    CHECK(pad.strongest_rumble == 0);
    user.play(0.3);
    CHECK(pad.strongest_rumble == doctest::Approx(0.1 * std::sqrt(2 * 9.81 * 0.9)).epsilon(0.01));
}

TEST_CASE("with no set-up a gamepad plays, selects, pushes, spawns and moves the camera") {
    Driver user;
    user.load(ball_and_box);
    VirtualDevice pad;
    tap(user, pad, SDL_CONTROLLER_BUTTON_START);
    CHECK(user.sandbox().running());
    tap(user, pad, SDL_CONTROLLER_BUTTON_DPAD_RIGHT);
    CHECK(user.sandbox().selection.contains("ball"));
    pad.set_axis(SDL_CONTROLLER_AXIS_LEFTY, -1);
    user.play(0.3);
    pad.set_axis(SDL_CONTROLLER_AXIS_LEFTY, 0);
    CHECK(user.body("ball").state.velocity.z < -1);

    const Camera before = user.sandbox().view.camera;
    pad.set_axis(SDL_CONTROLLER_AXIS_RIGHTX, 1);
    pad.set_axis(SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1);
    user.play(0.2);
    CHECK(user.sandbox().view.camera.eye().x > before.eye().x + 1);
    CHECK(user.sandbox().view.camera.distance < 0.9 * before.distance);

    tap(user, pad, SDL_CONTROLLER_BUTTON_A);
    CHECK(user.frame().bodies->size() == 4);
    tap(user, pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER);
    CHECK(user.window.shell().messages.asking());
    tap(user, pad, SDL_CONTROLLER_BUTTON_Y);
    CHECK(user.sandbox().source == presets().at(0).name);
    tap(user, pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER);
    CHECK(user.sandbox().source == presets().at(1).name);
}

TEST_CASE("a binding is made and remade by pressing the control") {
    Driver user;
    user.load(drifting_ball(""));
    VirtualDevice stick(VirtualDevice::Kind::joystick);
    stick.set_axis(0, -1); // A throttle at rest.
    user.click_at(user.place_of("ball"));
    user.click("Controls");
    user.click("Add binding");
    CHECK(user.frame().setup->bindings.empty());
    stick.set_axis(1, 1);
    user.settle();
    REQUIRE(user.frame().setup->bindings.size() == 1);
    CHECK(user.frame().setup->bindings[0].control == "joystick.axis1");

    user.enter("Gain", "8");
    user.click("None##Opposite");
    user.key("S");
    CHECK(user.frame().setup->bindings[0].opposite == "key.s");
    CHECK(user.sandbox().tool() == user.sandbox().features.tools.front().name);
    user.key("Pause");
    CHECK(acceleration(user).x == doctest::Approx(4));
}

TEST_CASE("a run that is saved from the window replays to the same state, until the player takes over") {
    Driver user;
    start(user, drifting_ball(force_from("pad.left_x")));
    VirtualDevice pad;
    for (const double tilt : {0.8, -0.3, 0.55}) {
        pad.set_axis(SDL_CONTROLLER_AXIS_LEFTX, tilt);
        user.play(0.2);
    }
    pad.unplug();
    user.key("Pause");
    const BodyState end = user.body("ball").state;
    user.choose("File", "Save a recording of this run…");
    user.key("Return");
    const std::string path = user.folder.path("scene.replay.toml");
    CHECK(load_recording(path).ticks == 36);

    user.drop({path});
    user.sandbox().set_running(true);
    user.play(0.3);
    CHECK(user.shows("Take over"));
    SUBCASE("to the end") {
        user.play(0.3);
        CHECK(user.body("ball").state == end);
    }
    SUBCASE("taken over") {
        user.click("Take over");
        CHECK(acceleration(user) == Vec3{0});
    }
}
