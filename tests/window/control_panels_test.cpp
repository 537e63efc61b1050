#include "app/sandbox/control/tracks/track_editing.h"
#include "tests/window/driver.h"
#include "tests/window/test_scenes.h"

#include <doctest/doctest.h>

using namespace carom;

namespace {

const std::string floating_pair = floor_scene + R"([[body]]
name = "ball"
shape = "sphere"
radius = 0.3
position = [-1.5, 2, 0]
[[body]]
name = "box"
shape = "box"
size = [1.2, 0.6, 0.6]
position = [1.5, 2, 0]
)";

const Track& only_track(Driver& user) {
    REQUIRE(user.frame().setup->tracks.size() == 1);
    return user.frame().setup->tracks[0];
}

const SceneJoint& only_joint(Driver& user) {
    REQUIRE(user.frame().setup->joints.size() == 1);
    return user.frame().setup->joints[0];
}

} // namespace

TEST_CASE("a rod drawn from a ball into the air makes a pendulum, and undo removes it") {
    Driver user;
    user.load(floating_pair);
    user.key("J");
    user.drag(user.place_of("ball") + Vec2{3, 2}, user.place_of({-0.5, 2.5, 0}));
    const SceneJoint joint = only_joint(user);
    CHECK(joint.b.empty());
    CHECK(length(joint.anchor_a) < 1e-9);
    const double span = distance(joint.anchor_b, Vec3{-1.5, 2, 0});
    CHECK(span == doctest::Approx(std::sqrt(1.25)).epsilon(0.05));
    user.key("Space");
    user.play(0.5);
    CHECK(user.body("ball").state.position.y < 1.7);
    CHECK(distance(joint.anchor_b, user.body("ball").state.position) == doctest::Approx(span).epsilon(1e-3));
    user.key("Ctrl+Z");
    CHECK(user.frame().setup->joints.empty());
}

TEST_CASE("a spring joins two bodies, and is tuned and removed in the inspector") {
    Driver user;
    user.load(floating_pair);
    user.key("J");
    user.choose("Kind", "Spring");
    user.drag(user.place_of("ball"), user.place_of("box"));
    CHECK(only_joint(user).b == "box");
    user.enter("Stiffness", "250");
    CHECK(only_joint(user).stiffness == 250);
    user.click("Remove joint");
    CHECK(user.frame().setup->joints.empty());
}

TEST_CASE("a rope's restitution is set in the inspector") {
    Driver user;
    user.load(floating_pair);
    user.key("J");
    user.choose("Kind", "Rope");
    user.drag(user.place_of("ball"), user.place_of("box"));
    user.click("Material"); // Folds away the body's own restitution.
    user.enter("Restitution", "0.75");
    CHECK(only_joint(user).restitution == 0.75);
}

TEST_CASE("a click pins a hinge through the face, and its motor turns the body") {
    Driver user;
    user.load(floating_pair);
    user.key("J");
    user.choose("Kind", "Hinge");
    user.click_at(user.place_of({1.1, 2, 0.3}));
    CHECK(distance(only_joint(user).axis, Vec3{0, 0, 1}) < 1e-9);
    user.click("Motor");
    user.key("Space");
    user.play(0.5);
    CHECK(user.body("box").state.spin.z == doctest::Approx(1).epsilon(0.02));
}

TEST_CASE("keys are added, dragged and played in the track editor") {
    Driver user;
    user.load(floating_pair);
    user.click_at(user.place_of("box"));
    user.click("Tracks");
    user.click("New track");
    user.click("Track at 2 s");
    user.drag(user.place_of("box"), user.place_of({0.5, 1, 0}));
    const Vec3 goal = user.body("box").state.position;
    user.click("Add key");
    REQUIRE(only_track(user).keys.size() == 2);
    CHECK(only_track(user).keys[1].time == 2);
    CHECK(only_track(user).keys[1].position == goal);

    const Vec2 key = user.find("Key 2").centre();
    user.drag(key, {user.find("Track at 1 s").centre().x, key.y});
    CHECK(only_track(user).keys[1].time == 1);
    user.click("Track at 0 s");
    user.click("Play track");
    user.play(0.5);
    CHECK(distance(user.body("box").state.position, 0.5 * (goal + Vec3{1.5, 2, 0})) < 1e-6);

    user.click("Add range");
    user.enter("Range name", "drop");
    user.enter("From", "0.25");
    CHECK(only_track(user).ranges.at(0) == TrackRange{"drop", 0.25, 1});
    user.click("Play range backwards");
    user.play(1);
    CHECK(distance(user.body("box").state.position, mix(Vec3{1.5, 2, 0}, goal, 0.25)) < 1e-6);
}

TEST_CASE("a body's motion is recorded as a track") {
    Driver user;
    user.load(floating_pair);
    user.click_at(user.place_of("ball"));
    user.click("Tracks");
    user.click("Record motion");
    user.play(0.5);
    user.click("Stop recording");
    CHECK(sample(only_track(user), 0.4).position->y == doctest::Approx(2 - 9.81 * 0.08).epsilon(0.01));
}

TEST_CASE("a new key turns the short way from the one before") {
    Track track{.keys = {{.time = 0, .rotation = Vec3{0, 440, 0}}}};
    SceneBody body;
    body.state.orientation = from_degrees({0, 120, 0});
    const TrackKey key = key_from(body, track, 1);
    CHECK(distance(*key.rotation, Vec3{0, 480, 0}) < 1e-6);
    CHECK_FALSE(key.position);
}

TEST_CASE("the console changes the running scene and recalls its lines") {
    Driver user;
    user.load(floating_pair);
    user.click("Script");
    user.click("Console");
    user.type("b = body('ball'); b.velocity = {b.velocity[1] + 2, 0, 0}");
    user.key("Return");
    CHECK(user.body("ball").state.velocity.x == 2);
    user.key("Up");
    user.key("Return");
    CHECK(user.body("ball").state.velocity.x == 4);
}

TEST_CASE("a script typed in the window runs, and its error pauses the scene and shows the line") {
    Driver user;
    user.load(floating_pair);
    user.click("Script");
    user.click("Script source");
    user.type("function on_step(time)");
    user.key("Return");
    user.type("if time > 0.2 then nothing() end end");
    user.click("Run script");
    user.click("Risk");
    user.play(0.5);
    CHECK_FALSE(user.sandbox().running());
    CHECK(user.frame().time < 0.25);
    CHECK(user.sandbox().bottom_panel == "Script");
    REQUIRE_FALSE(user.frame().console->empty());
    CHECK(user.frame().console->back().text.find("script:2:") != std::string::npos);
}

TEST_CASE("watching a body lists its encounters and shows where it will be hit") {
    Driver user;
    user.load(R"(version = 1
        world = { gravity = [0, 0, 0] }
        camera = { position = [0, 6, 8], target = [0, 0, 0] }
        body = [{ name = "own", shape = "sphere", radius = 0.5, position = [-3, 0, 0], velocity = [1, 0, 0] },
                { name = "other", shape = "sphere", radius = 0.5, position = [3, 0, 0], velocity = [-1, 0, 0] }])");
    user.click_at(user.place_of("own"));
    user.click("Risk");
    user.click("Watch the selection");
    REQUIRE(user.frame().encounters.size() == 1);
    CHECK(user.frame().encounters[0].impact_time.value() == doctest::Approx(2.5));
    const Rgba ghost = user.colour_at(user.picture(), user.place_of({-0.5, -0.3, 0.2}));
    CHECK(ghost.r > ghost.g + 20);
    user.click("own, other");
    CHECK(user.sandbox().selection.contains("other"));
}

TEST_CASE("a hinge's spring, motor and strength, and a body's charge, are set in the inspector and undone") {
    Driver user;
    user.load("[[body]]\nname = 'wheel'\nshape = 'sphere'\nradius = 0.5\nposition = [0, 1, 0]\nmass = 1\n"
              "[[joint]]\nkind = 'hinge'\nbodies = ['wheel']\nanchors = [[0, 1, 0]]\naxis = [0, 0, 1]\n");
    const SceneJoint plain = only_joint(user);
    user.click_at(user.place_of("wheel"));
    user.enter("Spring", "0.2");
    user.enter("Friction##joint", "0.1");
    user.click("Motor");
    user.click("Seeks a position");
    user.enter("Position##motor", "30");
    user.click("Breaks under force");
    CHECK(only_joint(user).axis_stiffness == 0.2);
    CHECK(only_joint(user).friction == 0.1);
    CHECK(only_joint(user).break_force == doctest::Approx(3 * 9.81));
    user.click("Drag and charge");
    user.enter("Charge", "2e-6");
    CHECK(user.scene().bodies[0].charge == 2e-6);
    for (int edit = 0; edit < 7; ++edit)
        user.key("Ctrl+Z");
    CHECK(only_joint(user) == plain);
    CHECK(user.scene().bodies[0].charge == 0);
    for (int edit = 0; edit < 7; ++edit)
        user.key("Ctrl+Shift+Z");
    user.key("Space");
    user.play(1.5);
    CHECK(to_rotation_vector(user.body("wheel").state.orientation).z == doctest::Approx(pi / 6).epsilon(1e-4));
}
