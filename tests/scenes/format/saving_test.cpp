#include "collision/base/random.h"
#include "scenes/format/recording_file.h"
#include "tests/scenes/play.h"
#include "tests/support/source_path.h"
#include "tests/support/temporary_folder.h"

using namespace carom;

TEST_CASE("saving: any numbers and any text come back to the bit") {
    Random random;
    Scene scene;
    for (int k = 0; k < 200; ++k) {
        const double magnitude = std::pow(10, random.uniform(-300, 11));
        scene.bodies.push_back(
            {.name = "b \"" + std::to_string(k) + "\\ é",
             .shape = box_shape(random.in_cube(1) + 2.0),
             .state = {random.in_cube(magnitude), random.orientation(), random.in_cube(9), random.in_cube(9)},
             .mass = std::pow(10, random.uniform(-20, 29)),
             .colour = random.in_cube(0.5) + 0.5});
        if (k > 0)
            scene.joints.push_back(joint_between(JointKind::hinge, scene.bodies[k], &scene.bodies[k - 1],
                                                 random.in_cube(1), random.in_cube(1), random.direction()));
        if (k > 0)
            scene.joints.back().name = std::to_string(k);
    }
    for (const char* source : {"a = '''\n", "\n\tb = \"\\n\"\r\n", "ends with\n'", "bell \a"}) {
        scene.script.source = source;
        const Scene read = parse_scene(scene_text(scene), "");
        CHECK(read == scene);
    }
}

TEST_CASE("saving: what a person typed is written as they typed it") {
    const std::string typed =
        "version = 2\n\n[world]\ngravity = [0, -9.81, 0]\n\n[[body]]\nname = \"ramp\"\nshape = \"box\"\n"
        "size = [2, 0.1, 1]\nposition = [0, 0.3, 0]\nrotation = [0, 0, -20]\nmaterial = \"wood\"\n"
        "colour = \"#c8975a\"\n\n[[joint]]\nname = \"pivot\"\nkind = \"hinge\"\nbodies = [\"ramp\"]\n"
        "anchors = [[0.7, 0.1, 0], [0.7, 0.1, 0]]\naxis = [0, 0, 1]\nlimits = [-30, 30]\n";
    CHECK_EQ(scene_text(parse_scene(typed, "")), typed);
}

TEST_CASE("version 1: the scene with every feature opens, saves and runs") {
    const Scene scene = load_scene(source_path("tests/fixtures/version1/scene.toml"));
    CHECK_EQ(scene.bodies.size(), 25);
    CHECK_EQ(scene.joints.size(), 7);
    CHECK_EQ(scene.bindings.size(), 10);
    const TemporaryFolder folder;
    save_scene(scene, folder.path("copy.toml"));
    CHECK(load_scene(folder.path("copy.toml"),
                     {.allow_script = [&](const std::string& path) { return path == scene.script.file; }}) == scene);

    Play play{Recording{scene}};
    play.run(50);
    CHECK_NEAR(play["ball"].position, Vec3(0.5, 0.75, 0), 1e-9);
    play.run(25, holding("pad1.a"));
    CHECK_NEAR(play["platform"].position, Vec3(0, 3, -10), 1e-9);
    CHECK_EQ(play.body("sign").label.text, "presses 1");
    CHECK_EQ(play.ask("entries, alarms > 0, impacts > 0, body('spawned').exists"), "1  true  true  true");
}

TEST_CASE("version 1: the recording with every kind of input replays") {
    const Recording recording = load_recording(source_path("tests/fixtures/version1/run.replay.toml"));
    for (Recording version : {recording, parse_recording(recording_text(recording), "", {})}) {
        Play play{std::move(version)};
        play.run(16);
        CHECK_EQ(play.time(), 2.25);
        CHECK_NEAR(play["puck"].position, Vec3(2.25, 0, 2.0625), 1e-12);
        CHECK_NEAR(play["alpha"].position, Vec3(0, 31.75, 0), 1e-12);
        CHECK_NEAR(play["cart"].position, Vec3(2, 10, 0), 1e-12);
        CHECK_EQ(play.body("cart").label.text, "1");
        CHECK_EQ(play.setup().presentation.title, "Done");
        CHECK_FALSE(play.has("b"));
    }
}

TEST_CASE("recording: one that does not fit its scene is refused") {
    const std::string start = ball("a", "[0, 0, 0]") + "[recording]\nticks = 5\n";
    CHECK_SAYS(refusal([&] { parse_recording(start + "input = [{ tick = 6, devices = {} }]", "r", {}); }), "r:9:");
    Play play{parse_recording(start + "input = [{ tick = 2, command = 'remove_joint', name = 'x' }]", "r", {})};
    CHECK_SAYS(refusal([&] { play.run(5); }), "at tick 2: there is no joint named 'x'");
}
