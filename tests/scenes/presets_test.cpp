#include "scenes/format/presets.h"
#include "scenes/format/recording_file.h"
#include "tests/scenes/play.h"

using namespace carom;

namespace {

Play preset(const std::string& name) {
    return Play{load_recording(name)};
}

double speed_of(const Play& play, int ball) {
    return length(play["ball" + std::to_string(ball)].velocity);
}

} // namespace

TEST_CASE("presets: each has a title, a description and a camera, and is playable by gamepad and keyboard alike") {
    CHECK_EQ(presets().front().name, default_preset);
    for (const Preset& each : presets()) {
        CAPTURE(each.name);
        const Scene scene = load_scene(each.name);
        CHECK_FALSE(each.title.empty());
        CHECK_FALSE(each.description.empty());
        CHECK(scene.presentation.camera);
        CHECK(parse_scene(scene_text(scene), "") == scene);
        int balance = 0;
        for (const Binding& binding : scene.bindings)
            balance += binding.control.starts_with("key.") ? 1 : -1;
        CHECK_EQ(balance, 0);
        CHECK_EQ(scene.bindings.empty(), scene.presentation.controls.empty());
    }
    CHECK_SAYS(refusal([] { load_scene("pinbal"); }), "did you mean 'pinball'?");
}

TEST_CASE("presets: the explosion stays on a sphere whose centre flies like one stone") {
    Play play = preset("explosion");
    play.run(30);
    Vec3 sum{0};
    for (const BodyState& state : play.states())
        sum += state.position;
    CHECK_NEAR(sum / 500.0, Vec3(0, 6 - 9.81 / 8, 0), 0.01);
    int on_sphere = 0;
    for (const BodyState& state : play.states())
        on_sphere += std::abs(length(state.position - Vec3(0, 6 - 9.81 / 8, 0)) - 1.6) < 0.01 ? 1 : 0;
    CHECK(on_sphere > 450);
}

TEST_CASE("presets: the balls count pi") {
    Play play = preset("counting_pi");
    play.run(900);
    CHECK_EQ(play.body("counter").label.text, "314");
}

TEST_CASE("presets: the Galilean cannon fires its top ball at three times the speed of the fall") {
    Play play = preset("galilean_cannon");
    play.run(20);
    CHECK_NEAR(play["small"].velocity.y, 3 * std::sqrt(2 * 9.81 * 0.4) - 9.81 * (1 / 3.0 - std::sqrt(0.8 / 9.81)),
               0.05);
}

TEST_CASE("presets: the hanging cradle sends out as many balls as come in") {
    int count = 0;
    for (const char* button : {"pad1.a", "key.k", "pad1.y"}) {
        ++count;
        Play play = preset("hanging_cradle");
        play.run(36, holding(button));
        for (int ball = 1; ball <= 5; ++ball)
            CHECK((ball > 5 - count ? speed_of(play, ball) > 1.7 : speed_of(play, ball) < 0.05));
    }
}

TEST_CASE("presets: the dominoes all fall") {
    Play play = preset("dominoes");
    play.run(900);
    CHECK_LT(play["domino89"].position.y, 0.1);
}

TEST_CASE("presets: the marble maze can be solved") {
    Play play = preset("marble_maze");
    for (const char* key :
         {"key.right", "key.down", "key.left", "key.down", "key.right", "key.up", "key.right", "key.down"})
        for (int k = 0; k < 150 && play.body("timer").label.text.find("best") == std::string::npos; ++k)
            play.tick(holding(key));
    CHECK_SAYS(play.body("timer").label.text, "best");
}

TEST_CASE("presets: the elevator delivers a crate from the belt to the foot of the slide") {
    Play play = preset("elevator");
    play.run(600);
    CHECK_GT(play["crate"].position.x, 4);
}

TEST_CASE("presets: the harbour warns of a vessel, and the boat answers its helm") {
    Play play = preset("harbour");
    play.run(120, holding("key.up"));
    CHECK_NE(play.body("signal").label.text, "All clear");
    CHECK(play.frame()->encounters.front().alarm);
    play.run(120, holding("pad1.left_x"));
    CHECK_GT(play["you"].velocity.z, 1);
}

TEST_CASE("presets: a recorded game of pinball replays to the same score") {
    Play game = preset("pinball");
    for (int k = 0; k < 2400; ++k) {
        const BodyState ball = game["ball"];
        const bool at_the_flippers = ball.position.z > 1.1 && ball.position.x < 0.6 && k % 40 < 20;
        game.tick(holding(at_the_flippers ? ball.position.x < -0.07 ? "key.left" : "pad1.right_shoulder" : "pad1.a",
                          k % 40 < 20));
    }
    const std::string score = game.body("scoreboard").label.text;
    CHECK_GE(std::stoi(score), 500);

    Play replay{parse_recording(recording_text(game.recording()), "", {})}, unplayed = preset("pinball");
    replay.run(2400);
    unplayed.run(2400);
    CHECK_EQ(replay.body("scoreboard").label.text, score);
    CHECK(replay.states() == game.states());
    CHECK_NE(unplayed.body("scoreboard").label.text, score);
}
