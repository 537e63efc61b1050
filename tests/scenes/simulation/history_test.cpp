#include "collision/base/random.h"
#include "scenes/format/recording_file.h"
#include "tests/scenes/play.h"

using namespace carom;

namespace {

/// Chaotic, and with a script whose closures, coroutine and random numbers all bear on the motion.
const std::string busy =
    "[world]\nbounds = [[-1, 0, -1], [1, 9, 1]]\nexit = 'bounce'\n" +
    ball("b", "[0, 1, 0]", "restitution = 0.8\ngrid = { count = [2, 3, 2], spacing = 0.3, random_speed = 2 }") +
    "[[binding]]\ncontrol = 'pad.left_x'\ntarget = 'gravity'\ngain = 9\n" + script(R"(
local hits = {}
local kicker = coroutine.wrap(function()
    for round = 1, math.huge do
        for b, count in pairs(hits) do
            if b.exists then b:apply_impulse {0, (round + count) % 5 * math.random(), 0} end
            coroutine.yield()
        end
        coroutine.yield()
    end
end)
function on_impact(a) hits[a] = (hits[a] or 0) + 1 end
function on_step() kicker() end
every(0.7, function() spawn {shape = "sphere", radius = 0.05, position = {0, 3, math.random() - 0.5}} end))");

/// Plays with the stick and the hand, and returns the states after each tick.
std::vector<std::vector<BodyState>> play_with(Play& play, int ticks) {
    std::vector<std::vector<BodyState>> states{play.states()};
    for (int k = 1; k <= ticks; ++k) {
        play.tick(holding("pad1.left_x", std::sin(k * 0.1)));
        if (k % 40 == 10)
            play.apply(Grab{"b1"});
        if (k % 40 == 11)
            play.apply(MoveGrab{{0, 2, 0}});
        if (k % 40 == 25)
            play.apply(Release{});
        if (k % 50 == 0)
            play.apply(AddBodies{{{.shape = box_shape(Vec3{0.2}), .state = {{0.3, 4, 0}}}}});
        states.push_back(play.states());
    }
    return states;
}

} // namespace

TEST_CASE("history: any tick can be reached, and going on from it repeats the run") {
    for (const std::size_t budget : {std::size_t{64} << 20U, std::size_t{1} << 20U}) {
        Play play{busy, {.threads = 1, .history_budget = budget}};
        const auto states = play_with(play, 240);
        CHECK_LE(play.frame()->history.bytes, budget);
        for (const int tick : {100, 3, 239, 150, 0, 51}) {
            play.seek(tick);
            CHECK(play.states() == states[tick]);
        }
        play.run(189);
        CHECK(play.states() == states.back());
    }
}

TEST_CASE("history: a recording replays bit for bit from its text") {
    Play play{busy};
    const auto states = play_with(play, 200);
    Play replay{parse_recording(recording_text(play.recording()), "", {})};
    replay.run(200);
    CHECK(replay.states() == states.back());
}

TEST_CASE("history: reset repeats a scripted run") {
    Play play{busy};
    play.run(150);
    const auto first = play.states();
    play.reset();
    play.run(150);
    CHECK(play.states() == first);
}

TEST_CASE("history: pressing a bound control, or an edit, drops what lay ahead") {
    Play play{busy};
    play.run(60);
    play.seek(20);
    play.tick(holding("pad1.right_x"));
    CHECK_EQ(play.frame()->history.last_tick, 60);
    play.tick(holding("pad1.left_x"));
    CHECK_EQ(play.frame()->history.last_tick, 22);
    play.seek(5);
    play.apply(RemoveBodies{{"b1"}});
    CHECK_EQ(play.frame()->history.last_tick, 5);
}

TEST_CASE("history: when the inputs outgrow the budget, the beginning is given up and the rest stays exact") {
    constexpr std::size_t budget = 600'000;
    Play play{weightless + ball("a", "[0, 0, 0]") + "[[binding]]\ncontrol = 'pad.left_x'\ntarget = 'force'\nbody = 'a'",
              {.threads = 1, .history_budget = budget}};
    play.run(1);
    play.apply(AddBodies{{{.name = "late", .state = {{0, 5, 0}}}}});
    std::vector<BodyState> states(2);
    for (int k = 2; k <= 3000; ++k) {
        play.tick(holding("pad1.left_x", std::sin(k)));
        states.push_back(play["a"]);
    }
    const HistoryView history = play.frame()->history;
    CHECK_LE(history.bytes, budget);
    REQUIRE_GT(history.first_tick, 1);
    play.seek(0);
    CHECK(play["a"] == states[history.first_tick]);
    play.seek(3000);
    CHECK(play["a"] == states.back());
    CHECK_EQ(play.scene().bodies.size(), 2);
    CHECK_SAYS(refusal([&] { play.recording(); }), "no longer in memory");
}

TEST_CASE("undo: a gesture is one step, and redo returns to where undo was asked for") {
    Play play{floor_plane + ball("a", "[0, 1, 0]")};
    play.run(10);
    const auto before = play.frame();
    for (int k = 1; k <= 5; ++k)
        play.apply(SetStates{{{"a", Vec3{k, 1, 0}}}}, 7);
    play.run(10);
    const auto after = play.frame();
    CHECK_EQ(after->history.undo, "Move a");
    CHECK_NE(after->history.revision, before->history.revision);

    REQUIRE(play.undo());
    CHECK(play.states() == before->states);
    CHECK_EQ(play.frame()->history.revision, before->history.revision);
    CHECK_FALSE(play.undo());
    play.run(3);
    REQUIRE(play.redo());
    CHECK(play.states() == after->states);
    CHECK_EQ(play.time(), after->time);
}

TEST_CASE("undo: after any mixture of edits, ticks, seeks and resets, undoing all gives the first scene") {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        Random random{seed};
        Play play{busy};
        const Scene first = play.scene();
        const auto first_states = play.states();
        play.apply(SetPresentation{{.title = "Changed"}});
        for (int action = 0; action < 120; ++action) {
            const auto frame = play.frame();
            SceneBody body =
                frame->body(static_cast<std::size_t>(random.below(static_cast<int>(frame->states.size()))));
            body.shape.radius = random.uniform(0.05, 0.15);
            const std::function<void()> actions[]{
                [&] { play.run(random.below(12)); },
                [&] { play.apply(AddBodies{{body}}); },
                [&] { play.apply(RemoveBodies{{body.name}}), play.apply(AddBodies{{body}}); },
                [&] {
                    play.apply(EditBodies{{{body.name, body}}});
                },
                [&] {
                    play.apply(SetJoint{{.kind = JointKind::spring, .a = body.name, .anchor_b = {0, 2, 0}}});
                },
                [&] { play.seek(random.below(static_cast<int>(frame->history.last_tick) + 1)); },
                [&] { play.reset(); },
                [&] { play.undo(), play.redo(), CHECK(play.states() == frame->states); }};
            actions[random.below(std::size(actions))]();
        }
        CHECK(parse_scene(scene_text(play.scene()), "").bodies == play.scene().bodies);
        while (play.undo()) {
        }
        CHECK(play.scene() == first);
        CHECK(play.states() == first_states);
    }
}
