#include "tests/scenes/play.h"

using namespace carom;

namespace {

std::string tracked(const std::string& keys, const std::string& more = "") {
    return weightless + cube("c", "[0, 0, 0]") + "[[track]]\nname = 't'\nbody = 'c'\nkeys = [" + keys + "]\n" + more +
           "\n";
}

const std::string along_x = "{ time = 0, position = [0, 0, 0] }, { time = 2, position = [2, 0, 0] }";

} // namespace

TEST_CASE("tracks: a body follows its keys, strikes with its true speed, and stops at the end") {
    Play play{tracked(along_x) + ball("a", "[1, 0, 0]", "restitution = 0.5")};
    play.run(60);
    CHECK_NEAR(play["c"].position.x, 1, 1e-12);
    CHECK_NEAR(play["a"].velocity.x, 1.5, 1e-9);
    play.run(90);
    CHECK_NEAR(play["c"].position.x, 2, 1e-12);
    CHECK(play["c"].velocity == Vec3{0});
    CHECK_FALSE(play.frame()->playheads[0].playing);
}

TEST_CASE("tracks: smooth keys are met without overshoot, and stepped ones are held") {
    Track track{.keys = {{0, Vec3{0}}, {1, Vec3{1}}, {3, Vec3{1}}, {4, Vec3{5}}},
                .interpolation = Interpolation::smooth};
    CHECK_NEAR(sample(track, 0.5).position->x, 0.5, 1e-15);
    CHECK_LT(sample(track, 0.01).position->x, 0.001);
    CHECK_EQ(sample(track, 2.2).position->x, 1);
    CHECK_EQ(sample(track, 9).position->x, 5);
    track.interpolation = Interpolation::stepped;
    CHECK_EQ(sample(track, 3.9).position->x, 1);
    CHECK_FALSE(sample(track, 1).orientation);
}

TEST_CASE("tracks: rotation keys count whole turns, and scale keys resize the body") {
    Play play{
        tracked("{ time = 0, rotation = [0, 0, 0], scale = 1 }, { time = 2, rotation = [0, 720, 0], scale = 3 }")};
    play.run(15);
    CHECK_NEAR(play["c"].spin, Vec3(0, 2 * pi, 0), 1e-9);
    CHECK_NEAR(play["c"].orientation * Vec3(1, 0, 0), Vec3(0, 0, -1), 1e-9);
    CHECK_NEAR(play.body("c").shape.scale, 1.25, 1e-12);
}

TEST_CASE("tracks: a loop starts over without sweeping back, and a bounce turns round") {
    Play repeat{tracked(along_x, "loop = true")}, bounce{tracked(along_x, "loop = 'bounce'")};
    for (int k = 0; k < 150; ++k) {
        repeat.tick();
        CHECK_NEAR(repeat["c"].velocity.x, 1, 1e-9);
    }
    bounce.run(150);
    CHECK_NEAR(repeat["c"].position.x, 0.5, 1e-9);
    CHECK_NEAR(bounce["c"].position.x, 1.5, 1e-9);
    CHECK_NEAR(bounce["c"].velocity.x, -1, 1e-9);
}

TEST_CASE("tracks: a range plays backwards at another speed, by command or by button") {
    const std::string text =
        tracked(along_x, "playing = false\nspeed = 2\nranges = [{ name = 'r', from = 0.5, to = 1.5 }]") +
        "[[binding]]\ncontrol = 'pad.a'\ntarget = 'track'\ntrack = 't'\naction = 'backward'\nrange = 'r'";
    Play commanded{text}, pressed{text};
    commanded.apply(ControlTrack{.track = "t", .speed = -2, .range = "r", .playing = true});
    commanded.run(15);
    pressed.run(15, holding("pad1.a"));
    CHECK_NEAR(commanded["c"].position.x, 1, 1e-9);
    CHECK(pressed["c"] == commanded["c"]);
    commanded.run(60);
    CHECK_NEAR(commanded["c"].position.x, 0.5, 1e-9);
    commanded.apply(ControlTrack{.track = "t", .time = 1.75});
    CHECK_EQ(commanded["c"].position.x, 1.75);
}

TEST_CASE("tracks: a recorded throw plays back along its path, with fewer keys than ticks") {
    Play play{cube("c", "[0, 0, 0]", "velocity = [1, 5, 0]\nspin = [0, 0, 1]")};
    play.begin_track_recording("c");
    play.run(30);
    const BodyState halfway = play["c"];
    play.run(30);
    const std::string name = play.end_track_recording();
    CHECK_LT(play.setup().tracks[0].keys.size(), 40);
    play.apply(ControlTrack{.track = name, .time = 0, .playing = true});
    play.run(30);
    CHECK_NEAR(play["c"].position, halfway.position, 0.002);
    CHECK_NEAR(to_degrees(play["c"].orientation), to_degrees(halfway.orientation), 0.2);
}

TEST_CASE("tracks: one waits while its body would crush another, and then goes on at its own speed") {
    Play play{floor_plane + ball("a", "[0, 0.1, 0]") + cube("press", "[0, 1, 0]") +
              "[[track]]\nbody = 'press'\nkeys = [{ time = 0, position = [0, 1, 0] }, { time = 0.5, position = [0, "
              "0.5, 0] }]"};
    play.run(120);
    CHECK_NEAR(play["press"].position.y, 0.7, 0.02);
    play.apply(RemoveBodies{{"a"}});
    for (int k = 0; k < 20; ++k) {
        play.tick();
        CHECK_LE(length(play["press"].velocity), 1.001);
    }
    CHECK_NEAR(play["press"].position.y, 0.5, 1e-3);
}
