#include "tests/scenes/play.h"

using namespace carom;

namespace {

const std::string pendulum =
    ball("bob", "[1, 0, 0]") + "[[joint]]\nkind = 'rod'\nbodies = ['bob']\nanchors = [[1, 0, 0], [0, 0, 0]]\n";

} // namespace

TEST_CASE("commands: copies get free names, and their joints follow them") {
    Play play{pendulum};
    const Scene copied = play.scene();
    CHECK(play.apply(AddBodies{copied.bodies, copied.joints}) == std::vector<std::string>{"bob1"});
    CHECK(play.apply(AddBodies{{{}, {}}}) == std::vector<std::string>{"sphere1", "sphere2"});
    REQUIRE_EQ(play.setup().joints.size(), 2);
    CHECK_EQ(play.setup().joints[1].a, "bob1");
    CHECK_EQ(play.setup().joints[1].name, "rod2");
}

TEST_CASE("commands: a bad one changes nothing") {
    Play play{pendulum};
    const Scene before = play.scene();
    CHECK_SAYS(refusal([&] { play.apply(AddBodies{{{}, {.shape = sphere_shape(-1)}}}); }), "radius");
    CHECK_SAYS(refusal([&] { play.apply(SetStates{{{"bob", Vec3{1}}, {"nobody", Vec3{1}}}}); }), "nobody");
    CHECK_SAYS(refusal([&] { play.apply(SetScript{{"x = = 1"}}); }), "script:1:");
    CHECK(play.present_scene().bodies == before.bodies);
    CHECK(play.scene() == before);
    CHECK_FALSE(play.undo());
}

TEST_CASE("commands: renaming and removing reach all that names the body") {
    Play play{pendulum + "[[binding]]\ncontrol = 'key.a'\ntarget = 'force'\nbody = 'bob'\n[[watch]]\nbody = 'bob'"};
    SceneBody renamed = play.body("bob");
    renamed.name = "weight";
    play.run(10);
    const BodyState swinging = play["bob"];
    play.apply(EditBodies{{{"bob", renamed}}});
    CHECK(play["weight"] == swinging);
    CHECK_EQ(play.scene().joints[0].a, "weight");
    CHECK_EQ(play.setup().bindings[0].subject, "weight");
    play.apply(RemoveBodies{{"weight"}});
    CHECK(play.scene() == Scene{});
    CHECK(play.setup() == SceneSetup{});
}

TEST_CASE("commands: reset keeps the edits made while running, and forgets the rest") {
    Play play{weightless + ball("a", "[0, 0, 0]", "velocity = [1, 0, 0]")};
    play.run(30);
    play.apply(AddBodies{{{.name = "b", .state = {.position = {0, 5, 0}, .velocity = {0, 1, 0}}}}});
    play.apply(SetStates{{{.name = "a", .velocity = Vec3{2, 0, 0}}}});
    play.apply(ApplyImpulse{"a", {0, 0, 50}});
    play.run(30);
    play.reset();
    CHECK_EQ(play.time(), 0);
    CHECK(play["a"] == BodyState{.velocity = {2, 0, 0}});
    CHECK(play["b"].position == Vec3{0, 5, 0});
}

TEST_CASE("commands: a new body never takes the name of one that a reset would bring back") {
    Play play{"[world]\nbounds = [[-1, -1, -1], [1, 1, 1]]\n" + ball("a", "[0, 0, 0]")};
    play.run(60);
    REQUIRE_FALSE(play.has("a"));
    CHECK_EQ(play.apply(AddBodies{{{.name = "a"}}}).front(), "a1");
    CHECK_EQ(play.scene().bodies.size(), 2);
}

TEST_CASE("commands: lifting a bob keeps the length of its rod") {
    Play play{pendulum};
    play.apply(SetStates{{{"bob", Vec3{0, -1.2, 0}}}});
    CHECK_EQ(play.scene().joints[0].length.value(), 1);
}

TEST_CASE("commands: a scene edited at time 0 runs as it does once saved and loaded") {
    Play play{floor_plane + ball("b", "[0, 1, 0]", "grid = { count = [3, 3, 3], jitter = 0.03, spacing = 0.27 }")};
    play.apply(RemoveBodies{{"b2", "b9"}});
    play.apply(AddBodies{{{.shape = box_shape(Vec3{0.4}), .state = {{0.1, 1.8, 0}, from_degrees({11.1, 22.2, 3})}}}});
    Play loaded{scene_text(play.scene())};
    play.run(90);
    loaded.run(90);
    CHECK(play.states() == loaded.states());
}

TEST_CASE("commands: the hand draws a body, throws it, and cannot pull it through a wall") {
    Play play{weightless + ball("a", "[0, 0, 0]", "restitution = 0") + cube("wall", "[3, 0, 0]", "motion = 'static'")};
    play.apply(Grab{"a"});
    play.apply(MoveGrab{{9, 0, 0}});
    play.run(90);
    CHECK_NEAR(play["a"].position.x, 2.4, 0.01);
    for (int k = 1; k <= 60; ++k) {
        play.apply(MoveGrab{{2.4 - 0.05 * k, 0, 0}});
        play.tick();
    }
    play.apply(Release{});
    play.run(5);
    CHECK_NEAR(play["a"].velocity.x, -3, 0.3);
    CHECK_FALSE(play.frame()->grab);
}

TEST_CASE("frames: they share what has not changed, and never change themselves") {
    Play play{pendulum};
    const auto first = play.frame();
    play.run(5);
    CHECK(play.frame()->bodies == first->bodies);
    CHECK(play.frame()->setup == first->setup);
    play.apply(RemoveBodies{{"bob"}});
    CHECK(first->body(first->bodies->find("bob").value()).state.position == Vec3{1, 0, 0});
    CHECK_EQ(first->setup->joints.size(), 1);
}

TEST_CASE("frames: looking between two ticks is exact, and leaves the run alone") {
    const std::string text =
        floor_plane + ball("b", "[0, 1, 0]", "grid = { count = [2, 3, 2], jitter = 0.02, spacing = 0.25 }");
    Play watched{text}, left_alone{text};
    CHECK_NEAR(watched.peek(0.01)->states[1].velocity.y, -0.0981, 1e-15);
    for (int k = 0; k < 60; ++k) {
        watched.peek(0.007);
        watched.tick();
    }
    left_alone.run(60);
    CHECK(watched.states() == left_alone.states());
}

TEST_CASE("joints: a rope bounces by its restitution, which is saved") {
    Play play{weightless + ball("bob", "[0.5, 0, 0]", "velocity = [1, 0, 0]") +
              "[[joint]]\nkind = 'rope'\nbodies = ['bob']\nanchors = [[0.5, 0, 0], [0, 0, 0]]\nlength = 1\nrestitution "
              "= 0.5"};
    play.run(60);
    CHECK_NEAR(play["bob"].velocity.x, -0.5, 1e-6);
    CHECK(parse_scene(scene_text(play.scene()), "") == play.scene());
}
