#include "scenes/format/recording_file.h"
#include "tests/scenes/play.h"

using namespace carom;

TEST_CASE("editing a run: only the coordinates that are meant change, now and at the start") {
    Play play{floor_plane + ball("a", "[0, 3, 0]", "velocity = [0, 1, 2]\nspin = [4, 5, 6]\nrotation = [10, 20, 30]")};
    play.run(120);
    const BodyState landed = play["a"];
    const Vec3 typed{1, 77, 77};
    play.apply(SetStates{{{.name = "a",
                           .position = typed,
                           .velocity = typed,
                           .spin = typed,
                           .rotation = typed,
                           .axes = {true, false, false}}}});
    CHECK(play["a"].position == Vec3{1, landed.position.y, landed.position.z});
    const BodyState start{{1, 3, 0}, from_degrees({1, 20, 30}), {1, 1, 2}, {1, 5, 6}};
    CHECK(play.scene().bodies[1].state == start);

    Play replay{parse_recording(recording_text(play.recording()), "", {})};
    replay.run(120);
    CHECK(replay.states() == play.states());
    CHECK(replay.scene().bodies[1].state == start);
}

TEST_CASE("editing a run: what a script has changed stays out of the start") {
    Play play{
        ball("a", "[1, 0, 0]") + ball("b", "[5, 0, 0]") +
        "[[joint]]\nname = 'j'\nkind = 'spring'\nbodies = ['a', 'b']\n" +
        script("function on_step(t)\n body('a').scale = 1 + t\n world.gravity = {t, 0, 0}\n joint('j').damping = t\n"
               " set_pair('a', 'b', {friction = t})\n watch{body = 'a'}\nend")};
    Scene wanted = play.scene();
    play.run(5);
    SceneBody body = play.body("a");
    const SceneBody shown = body;
    play.run(5);
    wanted.bodies[0].opacity = body.opacity = 0.5;
    play.apply(EditBodies{{{"a", body, shown}}});
    CHECK_GT(play.body("a").shape.scale, shown.shape.scale);

    SceneSetup live = play.setup();
    wanted.world.physics.gravity.z = live.world.physics.gravity.z = 2;
    wanted.joints[0].stiffness = live.joints[0].stiffness = 7;
    live.pairs[0].material.restitution = 1;
    wanted.pairs = {{"a", "b", {.restitution = 1}}};
    live.watches.push_back(wanted.watches.emplace_back(RiskWatch{.body = "b"}));
    for (const Command& command : std::vector<Command>{SetWorld{live.world}, SetJoint{live.joints[0]},
                                                       SetPair{live.pairs[0]}, SetWatches{live.watches}})
        play.apply(command);
    CHECK(play.setup() == live);
    CHECK_EQ(scene_text(play.scene()), scene_text(wanted));

    Play replay{parse_recording(recording_text(play.recording()), "", {})};
    replay.run(10);
    CHECK(replay.scene() == wanted);
}

TEST_CASE("editing a run: a new joint moves no start, and is whole at the start") {
    Play play{weightless + ball("a", "[0, 0, 0]", "velocity = [1, 0, 0]") + ball("b", "[2, 1, 0]", "spin = [0, 0, 1]")};
    const std::vector<SceneBody> bodies = play.scene().bodies;
    play.run(60);
    const SceneBody b = play.body("b");
    play.apply(SetJoint{joint_between(JointKind::hinge, play.body("a"), &b, {1, 1, 0}, {1, 1, 0})});
    SceneJoint joint = play.setup().joints[0];
    joint.upper = 30;
    play.apply(SetJoint{joint});
    CHECK(play.scene().bodies == bodies);
    play.reset();
    CHECK_EQ(play.setup().joints[0].upper, 30);
    CHECK_NEAR(play.frame()->joints[0].anchor_a, Vec3(0, 1, 0), 1e-12);
    CHECK_NEAR(play.frame()->joints[0].anchor_b, Vec3(0, 1, 0), 1e-12);
}

TEST_CASE("editing a run: a new joint does not take the place of one that the run has lost") {
    Play play{ball("a", "[0, 0, 0]") + "[[joint]]\nkind = 'hinge'\nbodies = ['a']\n" +
              script("joint('hinge1'):remove()")};
    play.run(5);
    play.apply(SetJoint{{.kind = JointKind::hinge, .a = "a"}});
    CHECK_EQ(play.scene().joints.size(), 2);
}

TEST_CASE("a scene whose script fails can be opened, mended and run") {
    const Scene scene = parse_scene(ball("a", "[0, 0, 0]") + script("body('gone').mass = 1"), "s.toml");
    CHECK_SAYS(refusal([&] { Simulation{scene}; }), "s.toml:9:");
    Simulation simulation{scene, {.keep_failed_script = true}};
    CHECK_SAYS(simulation.start_fault().value(), "s.toml:9:");
    CHECK(simulation.frame()->console->back().kind == ConsoleLine::Kind::error);
    CHECK(simulation.scene() == scene);
    simulation.apply(AddBodies{{{.name = "gone", .state = {.position = {5, 0, 0}}}}});
    simulation.tick();
    CHECK_EQ(simulation.frame()->body(1).mass.value(), 1);
}

TEST_CASE("replay: it says at which tick it parts from the original") {
    Play play{floor_plane + ball("a", "[0, 1, 0]", "restitution = 0.5")};
    const std::vector<SceneEvent> events = play.run(90);
    const std::string text = recording_text(play.recording());
    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& warning) { warnings.push_back(warning); };

    Simulation same{parse_recording(text, "", {.on_warning = warn}), {.on_warning = warn}};
    same.seek(90);
    CHECK(warnings.empty());

    const auto bounce = static_cast<std::int64_t>(std::ceil(events.at(0).time * 60));
    Simulation other{parse_recording(text, "", {.overrides = {"body.a.restitution=0.6"}}), {.on_warning = warn}};
    other.seek(bounce - 1);
    CHECK_FALSE(other.frame()->history.parted_at);
    for (const int tick : {90, 0, 90})
        other.seek(tick);
    CHECK(other.frame()->history.parted_at == bounce);
    CHECK(warnings == std::vector{parted_message(bounce)});

    // What it has become is a sound recording, and so is a run that was taken over half way.
    play.seek(40);
    play.apply(ApplyImpulse{"a", {1, 0, 0}});
    play.run(50);
    for (const Recording& recording : {other.recording(), play.recording()}) {
        Play again{parse_recording(recording_text(recording), "", {.on_warning = warn})};
        again.run(90);
        CHECK_FALSE(again.frame()->history.parted_at);
    }
    CHECK_EQ(warnings.size(), 1);
}

TEST_CASE("replay: an older recording says that it may differ") {
    std::string warning;
    parse_recording(ball("a", "[0, 0, 0]") + "[recording]\nticks = 5", "r",
                    {.on_warning = [&](const std::string& text) { warning = text; }});
    CHECK_SAYS(warning, "its replay may differ");
}
