#include "scenes/format/scene_file.h"
#include "tests/support/gearing.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

TEST_CASE("gears drive each other at the ratio of their teeth, either way round and however bouncy") {
    for (const double speed : {2.5, -12.0}) {
        Drive drive = gear_train({18, 24, 36}, speed, speed > 0 ? 0 : 0.5);
        drive.turn(1);
        // The backlash and the facets of two meshes come to 0.008 rad of the last wheel.
        CHECK(std::abs(drive.angles[0] - speed) < 0.02);
        CHECK(std::abs(drive.angles[2] - drive.angles[0] / 2) < 0.01);
        CHECK(deepest_share(drive) < 0.01);
    }
}

TEST_CASE("a motor that is weaker than the brake beyond its gears stalls, and no tooth slips") {
    Drive drive = gear_train({18, 36}, 5);
    JointDef brake = drive.joint(drive.joints[1]);
    brake.max_force = 15;
    drive.set_joint(drive.joints[1], brake);
    CHECK(std::abs(drive.turn(0.5).angles[0]) < 0.02);
    CHECK(deepest_share(drive) < 0.01);
}

TEST_CASE("a worm turns its wheel by one tooth for each turn") {
    Drive drive = worm_drive(8 * pi);
    const std::vector<double> before = drive.turn(0.5).angles, after = drive.turn(0.5).angles;
    CHECK(after[0] - before[0] == doctest::Approx(4 * pi).epsilon(1e-3));
    CHECK(std::abs(after[1] - before[1]) == doctest::Approx(4 * pi / 30).epsilon(1e-3));
}

TEST_CASE("a smooth nut runs down its bolt by a pitch for each turn, and gains no energy") {
    Rig rig(nut_and_bolt());
    const double start = rig.energy(), weight = g * rig.mass_properties(rig.ids[0]).mass;
    rig.run(0.25); // It has fallen through its play.
    BodyState last = rig[0];
    const double height = last.position.y;
    double angle = 0;
    rig.run(0.5, [&] {
        angle += to_rotation_vector(rig[0].orientation * conjugate(last.orientation)).y;
        last = rig[0];
    });
    CHECK(angle < -4);
    CHECK(std::abs(last.position.y - height - thread_pitch * angle / (2 * pi)) < 1e-4);
    CHECK(rig.energy() < start);
    CHECK(start - rig.energy() < -0.4 * weight * last.position.y);
}

TEST_CASE("a rough nut stays where it is, and goes to sleep") {
    std::vector<BodyDef> bodies = nut_and_bolt();
    bodies[0].material = bodies[1].material = {0.3, 0.3};
    Rig rig(bodies);
    CHECK(length(to_rotation_vector(rig.run(3)[0].orientation * conjugate(bodies[0].state.orientation))) < 0.02);
    CHECK(rig.asleep(rig.ids[0]));
}

TEST_CASE("a gearbox that is dropped stays in one piece") {
    Rig rig(dropped_gearbox(from_rotation_vector({0.05, 0, 0.03})));
    rig.run(1);
    // Every part has its origin at the housing's. Those that turn do so about an axis, and their centres stay.
    for (std::size_t k = 1; k + 1 < rig.ids.size(); ++k) {
        const Vec3 centre = rig.mass_properties(rig.ids[k]).centre;
        CHECK(length(rig[0].pose().to_local(rig[k].pose().to_world(centre)) - centre) < 0.03);
    }
    // It rocks from foot to foot for a while.
    CHECK(rig.run(1.5)[0].position.y == doctest::Approx(55 * 0.009).epsilon(0.001));
}

TEST_CASE("a heap of formula solids lands alike on any threads and after a restore, and none sinks into another") {
    Rig rig(solid_heap(1)), threaded(solid_heap(1));
    threaded.set_threads(3);
    const Snapshot landing = rig.run(0.9).snapshot();
    const std::vector<BodyState> landed = rig.run(0.3).states();
    CHECK(threaded.run(1.2).states() == landed);
    rig.restore(landing);
    CHECK(rig.run(0.3).states() == landed);
    CHECK(deepest_share(rig.run(1.5)) < 0.05);
}

TEST_CASE("a solid that is given another shape loses the contacts of its old one") {
    const Body ring = machined(build::tube(300, 400, -100, 100, 24), {0, 0, 0.2});
    Rig rig({machined(build::tube(200, 500, -100, 100, 24)).fixed(), ring}, {.gravity = {0, 0, -g}, .sleep = false});
    CHECK(rig.run(0.2)[1].position.z == doctest::Approx(0.2));
    BodyDef narrow = rig.body(rig.ids[1]);
    narrow.shape = machined(build::tube(100, 150, -100, 100, 24)).shape;
    rig.set_body(rig.ids[1], narrow);
    CHECK(rig.run(0.2)[1].position.z == doctest::Approx(0.2 - 0.5 * g * 0.04));
}

TEST_CASE("a mesh with a small hole is a dynamic body with a warning, and stays open as a static one") {
    // A cube that lacks one triangle.
    const std::string cube = R"([[body]]
shape = "mesh"
position = [0, 0.5, 0]
vertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1]]
triangles = [[0, 2, 1], [1, 2, 3], [4, 5, 6], [5, 7, 6], [0, 1, 4], [2, 6, 3], [3, 6, 7], [0, 4, 2], [2, 4, 6],
             [1, 3, 5], [3, 7, 5]]
)";
    std::vector<std::string> warnings;
    ReadOptions options;
    options.on_warning = [&](const std::string& text) { warnings.push_back(text); };
    parse_scene(cube + "motion = 'static'", "", options);
    CHECK(warnings.empty());
    const SceneBody body = parse_scene(cube, "", options).bodies[0];
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].ends_with("the mesh has a small hole, which is filled to give it a mass"));

    const BodyDef open{make_shape(body.shape), body.state};
    Rig rig({ground(), open, {open.shape, {{5, 0, 0}}, Motion::fixed}});
    CHECK(rig.mass_properties(rig.ids[1]).mass == doctest::Approx(1000));
    CHECK(rig.mass_properties(rig.ids[2]).mass == 0);
    CHECK(std::abs(rig.run(2)[1].position.y) < 1e-5);
}
