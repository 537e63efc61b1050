#include "scenes/assembly/machine_elements.h"
#include "scenes/machine/machine_scene.h"
#include "scenes/simulation/simulation.h"
#include "tests/scenes/machine_checks.h"

#include <carom/error.h>
#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;
using namespace carom::test;
using kinematics::Response;

namespace {

AssemblyDocument gearbox_document() {
    Progress progress;
    return open_assembly(std::vector<std::string>{"worm_gearbox"}, {}, progress);
}

Parts one_planet_in_a_round_ring() {
    Parts parts = planetary_set(0.1);
    parts.erase(parts.begin() + 5, parts.begin() + 7);
    parts[3].mesh = build::extrude(build::circle(70, 96), {{involute_teeth(60, -0.1, 0, 0.7, 1.25)}}, 0, 8);
    return parts;
}

} // namespace

TEST_CASE("a machine of two spur gears has the ratio of their teeth and the backlash that was cut") {
    in_any_frame(spur_pair(18, 41, 0.1), {}, [](const MachineReport& report, double) {
        CHECK(report.mechanism->joints.size() == 2);
        CHECK(report.verdict().starts_with("pinion drives wheel: 2.278:1 reversed"));
        const Response wheel = response_of(report, "wheel");
        CHECK(wheel.rate == within(-18.0 / 41, 1e-5));
        CHECK(wheel.least_backlash == within(0.2 / 41, 0.03));
        CHECK(wheel.most_backlash == within(0.2 / 41, 0.06));
        CHECK(report.passes());
    });
}

TEST_CASE("a machine's backlash adds up along a compound train") {
    in_any_frame(compound_train(0.15), {}, [](const MachineReport& report, double) {
        const Response last = response_of(report, "last wheel");
        CHECK(last.rate == within(1.0 / 3, 1e-5));
        CHECK(last.least_backlash == within(0.3 / 30 + 0.3 / 36 * 20 / 30, 0.03));
        CHECK(report.passes());
    });
}

TEST_CASE("a machine can be driven from its slow end, and backwards") {
    const MachineReport report = tried(document_of(compound_train(0.15), {.input = 6}), -400);
    CHECK(response_of(report, "pinion").rate == within(3, 1e-4));
    CHECK(report.trial->travel == within(-400 * degree, 1e-9));
    CHECK(report.passes());
}

TEST_CASE("a machine's teeth that were cut with no backlash run with none") {
    const MachineReport report = tried(document_of(spur_pair(20, 30, 0)));
    INFO(machine_text(report));
    CHECK(response_of(report, "wheel").rate == within(-2.0 / 3, 1e-5));
    CHECK(response_of(report, "wheel").most_backlash < 0.015 / 30); // The chords of the flanks.
    CHECK(report.passes());
}

TEST_CASE("a machine's rack moves by the pitch circle, and jams at the angle that takes it to its stop") {
    in_any_frame(rack_and_pinion(0.1), {}, [](const MachineReport& report, double scale) {
        const kinematics::Trial& trial = *report.trial;
        const Response rack = response_of(report, "rack");
        CHECK(std::abs(rack.rate) == within(20 * scale, 1e-3));
        CHECK(rack.least_backlash == within(0.2 * scale, 0.03));
        CHECK(trial.clashes.empty());
        // The axis may point either way. The other way, the rack runs off the pinion.
        CHECK(trial.jam.has_value() != rack.lost_at.has_value());
    });
    const MachineReport report = tried(document_of(rack_and_pinion(0.1)));
    REQUIRE(report.trial->jam);
    CHECK(report.trial->jam->at == within((30 + 0.1) / 20, 3e-4));
    CHECK(report.verdict().ends_with("Jams at 86.2°: rack meets stop."));
    CHECK(response_of(tried(document_of(rack_and_pinion(0.1)), -720), "rack").rate == within(20, 1e-3));
}

TEST_CASE("a machine's crank moves its slider by twice its throw") {
    for (const bool piston : {false, true})
        in_any_frame(crank_and_slider(piston), {}, [](const MachineReport& report, double scale) {
            CHECK(report.mechanism->joints.size() == 4);
            CHECK(report.verdict().starts_with("crank drives slider"));
            const Response slider = response_of(report, "slider");
            CHECK(slider.kind == Response::Kind::to_and_fro);
            CHECK(slider.stroke == within(40 * scale, 1e-3));
            CHECK(slider.most_backlash == 0);
            CHECK(report.passes());
        });
}

TEST_CASE("a machine's four-bar jams where its links are stretched straight") {
    in_any_frame(short_four_bar(), {.input = 1}, [](const MachineReport& report, double) {
        REQUIRE(report.trial->jam);
        CHECK(report.trial->jam->in_joint);
        CHECK(report.trial->jam->at == within(std::acos((30 * 30 + 70 * 70 - 85 * 85) / (2.0 * 30 * 70)), 1e-3));
    });
}

TEST_CASE("a machine's planet carrier turns once for one plus ring over sun") {
    const MachineReport report = tried(document_of(planetary_set(0.1)));
    INFO(machine_text(report));
    CHECK(report.mechanism->links.size() == 6);
    // The carrier rides on the sun's shaft, but is reported against the frame.
    CHECK(report.verdict().starts_with("sun drives carrier: 4.333:1,"));
    CHECK(report.passes());
}

TEST_CASE("a machine's ring gear turns in a square housing, and a ratio that the parts leave open is in doubt") {
    Parts parts = one_planet_in_a_round_ring();
    parts.push_back(
        {"housing", build::extrude(build::rectangle({-80, -80}, {80, 80}), {{build::circle(70.5, 96)}}, -1, 8)});
    const MachineReport loose = tried(document_of(parts), 40);
    INFO(machine_text(loose));
    CHECK(loose.mechanism->link_of[3] > 0);
    CHECK(loose.verdict().find("(in doubt)") != std::string::npos);
    const MachineReport held = tried(document_of(parts, {.joints = {{5, -1, MateKind::fixed}}}), 400);
    CHECK(response_of(held, "ring").rate == within(-18.0 / 60, 1e-3));
    CHECK(held.doubts.empty());
}

TEST_CASE("a machine that only goes round as one block has its ratio in doubt") {
    const Parts parts = one_planet_in_a_round_ring();
    const MachineReport report =
        tried(document_of(parts, {.base = 0, .joints = {{3, 1, MateKind::fixed}}, .input = 1}), 100);
    INFO(machine_text(report));
    CHECK(report.verdict().find("1:1 (in doubt)") != std::string::npos);
    REQUIRE(report.doubts.size() == 1);
    CHECK(report.doubts[0].find("only goes round as one block") != std::string::npos);
}

TEST_CASE("a machine's Geneva cross is driven by its arm, and for a whole turn") {
    const MachineReport report = tried(document_of(geneva_drive()));
    INFO(machine_text(report));
    CHECK(report.verdict().starts_with("arm drives cross: 4:1 reversed on average"));
    CHECK(response_of(report, "cross").stroke >= 2 * pi);
    CHECK(report.passes());
    const MachineReport locked = tried(document_of(geneva_drive(), {.input = 2}));
    CHECK(locked.trial->jams_at_once());
    CHECK(response_of(locked, "arm").rate == 0);
}

TEST_CASE("a machine's Geneva cross may dwell for longer than a turn of the input") {
    Parts parts = geneva_drive();
    parts.push_back({"wheel", spur_gear(36, 0.1, pi + pi / 36, {0, 0, -22})});
    parts.push_back({"pinion", spur_gear(18, 0.1, 0, {-54, 0, -22})});
    parts.push_back({"pinion shaft", round_pin({-54, 0}, -22, -1)});
    const MachineReport report = tried(document_of(parts));
    INFO(machine_text(report));
    CHECK(report.verdict().starts_with("pinion drives cross: 8:1 on average"));
    CHECK(!response_of(report, "cross").lost_at);
}

TEST_CASE("a machine's Geneva cross may index a second") {
    Parts parts = geneva_drive();
    parts[0].mesh = bored_plate({{0, 0}, {60, 0}, {120, 0}});
    parts[4].mesh = round_pin({60, 0}, -13, 22);
    parts.push_back({"second arm", build::moved(parts[1].mesh, {60, 0, 12})});
    parts.push_back({"second cross", build::moved(parts[2].mesh, {60, 0, 12})});
    parts.push_back({"last shaft", round_pin({120, 0}, -13, 22)});
    const MachineReport report = tried(document_of(parts));
    INFO(machine_text(report));
    CHECK(report.verdict().starts_with("arm drives second cross: 16:1 on average"));
    CHECK(response_of(report, "cross").rate == within(-0.25, 1e-3));
    CHECK(report.passes());
}

TEST_CASE("a machine fails if a ring gear or a rack is out of mesh") {
    using namespace build;
    for (const double apart : {42.0, 36.0}) {
        const Parts parts{{"plate", bored_plate({{0, 0}, {apart, 0}})},
                          {"pinion", spur_gear(18, 0.1, 0, {apart, 0, 0})},
                          {"shaft", round_pin({apart, 0}, -13, 8)},
                          {"ring", joined({extrude(circle(70, 96), {{involute_teeth(60, -0.1, 0, 0.7, 1.25)}}, 0, 10),
                                           cylinder(70, 9, 12, 96), round_pin({0, 0}, -13, 10)})}};
        const MachineReport report = tried(document_of(parts));
        INFO(machine_text(report));
        CHECK(report.verdict().ends_with("ring is out of mesh.") == (apart < 42));
        CHECK(report.passes() == (apart == 42));
    }
    Parts parts = rack_and_pinion(0.1);
    parts.pop_back();
    for (const int part : {2, 4})
        parts[part].mesh = moved(parts[part].mesh, {0, -5, 0});
    CHECK(tried(document_of(parts)).verdict().ends_with("rack is out of mesh."));
    CHECK(tried(document_of(parts, {.input = 2})).verdict().ends_with("pinion is out of mesh."));
    parts.pop_back();
    CHECK(tried(document_of(parts)).verdict().ends_with("rack is out of mesh."));
}

TEST_CASE("a machine's frame is not its screw, however bulky that is") {
    using namespace build;
    const Parts parts{{"screw", joined({cylinder(8, 0, 100, 48), round_pin({0, 0}, -13, 113),
                                        moved(thread_ridge({8, 10, 3.4, 0.4, 4, 22, 24}), {0, 0, 4})})},
                      {"foot", extrude(rectangle({-20, -8}, {8, 8}), {{circle(4.05, 24)}}, -13, -1)},
                      {"head", extrude(rectangle({-20, -8}, {8, 8}), {{circle(4.05, 24)}}, 101, 113)}};
    const MachineReport report = tried(document_of(parts), 10);
    INFO(machine_text(report));
    CHECK(report.mechanism->link_of[0] > 0);
}

TEST_CASE("a machine fails if a gear is out of mesh, or comes out of it") {
    Parts parts = compound_train(0.1);
    parts[6].mesh = spur_gear(24, 0.1, 0, {104, 0, 8});
    const MachineReport apart = tried(document_of(parts));
    CHECK(apart.verdict().ends_with("last wheel is out of mesh."));
    CHECK(!apart.passes());

    parts = spur_pair(18, 36, 0.1);
    build::Outline outline = involute_teeth(36, 0.1, pi + pi / 36);
    constexpr std::ptrdiff_t points = 24;
    outline.erase(outline.begin() + 20 * points, outline.begin() + 23 * points);
    parts[2].mesh = build::moved(build::extrude(outline, {{build::circle(4, 32)}}, 0, 8), {54, 0, 0});
    const MachineReport broken = tried(document_of(parts));
    INFO(machine_text(broken));
    CHECK(response_of(broken, "wheel").rate == within(-0.5, 1e-3));
    CHECK(broken.verdict().ends_with("wheel comes out of mesh."));
    CHECK(!broken.passes());
}

TEST_CASE("a machine's nut moves by the lead of its screw") {
    const Parts parts = screw_and_nut();
    const MachineReport report = tried(document_of(parts));
    INFO(machine_text(report));
    CHECK(response_of(report, "nut").rate == within(-4 / (2 * pi), 1e-3));
    CHECK(report.passes());
}

TEST_CASE("a machine of bare gears gets its axles, and teeth drawn through each other are brought into mesh") {
    Parts parts = spur_pair(18, 36, 0.1, 4 * degree);
    in_any_frame({parts[1], parts[2]}, {}, [](const MachineReport& report, double) {
        REQUIRE(report.trial->rephasings.size() == 1);
        CHECK(std::abs(report.trial->rephasings[0].amount) == within(4 * degree, 0.15));
        CHECK(response_of(report, "wheel").rate == within(-0.5, 1e-5));
        CHECK(report.passes());
    });
}

TEST_CASE("a machine with one thick tooth clashes when that comes round, unless the overlap is accepted") {
    AssemblyDocument document = document_of(spur_pair(18, 36, 0.02));
    build::Outline outline = involute_teeth(36, 0.02, pi + pi / 36);
    const build::Outline thick = involute_teeth(36, -0.18, pi + pi / 36);
    constexpr std::ptrdiff_t points = 24, tooth = 9;
    std::copy_n(thick.begin() + tooth * points, points, outline.begin() + tooth * points);
    document.parts[2].mesh = build::moved(build::extrude(outline, {{build::circle(4, 32)}}, 0, 8), {54, 0, 0});
    const MachineReport report = tried(document);
    INFO(machine_text(report));
    REQUIRE(report.trial->clashes.size() == 1);
    const kinematics::Clash& clash = report.trial->clashes[0];
    // The tooth is 95 degrees of the wheel from the mesh, and too thick by 0.16, which its two flanks share.
    CHECK(clash.from > 160 * degree); // A tooth is in mesh for about a pitch either side of the line of centres.
    CHECK(std::abs(clash.at - 190 * degree) < 25 * degree);
    CHECK(clash.depth == within(0.08 * std::cos(pressure_angle), 0.35));
    CHECK(!report.trial->jam);
    document.options.accepted.push_back({1, 2, 0.15});
    CHECK(tried(document).passes());
}

TEST_CASE("a machine's shafts are found on meshes whose vertices lie off their circles") {
    Parts parts = spur_pair(18, 36, 0.1);
    // One end's ring is on the chords of the other's, so that no edge runs along the axis.
    for (const int shaft : {3, 4})
        parts[shaft].mesh = build::loft(2, 24, [&](int ring, int segment) {
            const double angle = (segment + 0.5 * ring) * pi / 12, radius = 4 * std::cos(ring * pi / 24);
            return Vec3{54 * (shaft - 3) + radius * std::cos(angle), radius * std::sin(angle), 21 * ring - 13};
        });
    const MachineReport report = tried(document_of(parts), 90);
    INFO(machine_text(report));
    REQUIRE(report.mechanism->joints.size() == 2);
    CHECK(report.mechanism->joints[0].reason == std::string_view{"a shaft in a bore"});
    CHECK(response_of(report, "wheel").rate == within(-0.5, 1e-3));
}

TEST_CASE("a machine's bearing may come as two rings and its balls") {
    using namespace build;
    Parts parts = spur_pair(18, 36, 0.1);
    parts[0].mesh = extrude(rectangle({-80, -80}, {190, 80}), {{circle(11, 32), circle(4.05, 24, {54, 0})}}, -13, -1);
    parts.push_back({"inner ring", tube(4, 6, -10, -4, 32)});
    parts.push_back({"outer ring", tube(9, 11, -10, -4, 32)});
    for (const Point& centre : bolt_circle(7.5, 7))
        parts.push_back({"ball " + std::to_string(parts.size()), moved(sphere(1.5, 12), {centre, -7})});
    const MachineReport report = tried(document_of(parts), 90);
    INFO(machine_text(report));
    REQUIRE(report.mechanism->links.size() == 3);
    CHECK(report.mechanism->links[report.mechanism->link_of[1]].parts == std::vector{1, 3, 5});
    CHECK(report.passes());
}

TEST_CASE("a machine's cycloidal disc turns back by one lobe for each turn of its eccentric") {
    using namespace build;
    constexpr int pins = 9;
    constexpr double ring = 40, throw_of = 2.5, pin = 4;
    Outline lobes;
    for (int k = 0; k < 480; ++k) {
        const double t = 2 * pi * k / 480;
        const Point own{std::cos(t), std::sin(t)}, fast{std::cos(pins * t), std::sin(pins * t)};
        lobes.push_back(ring * own - throw_of * fast - (pin + 0.05) * normalize(ring * own - pins * throw_of * fast));
    }
    Parts parts{{"plate", bored_plate({{0, 0}})},
                {"eccentric", joined({round_pin({0, 0}, -13, 1), round_pin({throw_of, 0}, 0, 8, 10)})},
                {"disc", moved(extrude(lobes, {{circle(10.05, 48)}}, 0, 8), {throw_of, 0, 0})}};
    for (int k = 0; k < pins; ++k)
        parts.push_back({"pin " + std::to_string(k),
                         round_pin(ring * Point{std::cos(2 * pi * k / pins), std::sin(2 * pi * k / pins)}, -1, 8)});
    const MachineReport report = tried(document_of(parts));
    INFO(machine_text(report));
    CHECK(response_of(report, "disc").rate == within(-1 - 1.0 / (pins - 1), 1e-3));
    CHECK(report.passes());
}

TEST_CASE("a machine's joints can be corrected, and the corrections are saved") {
    AssemblyDocument document = document_of(compound_train(0.15));
    declare_joint(document.options, {5, 4, MateKind::hinge});
    CHECK(response_of(tried(document, 200), "last wheel").kind == Response::Kind::still);
    declare_joint(document.options, {2, -1, MateKind::fixed});
    const MachineReport locked = tried(document);
    REQUIRE(locked.trial->jam);
    CHECK(locked.trial->jam->at == within(0.15 / 18, 0.05));
    REQUIRE(locked.doubts.size() == 1);
    CHECK(locked.doubts[0].starts_with("wheel is taken to be fixed to plate"));
    document.options.input = 2;
    CHECK_THROWS_WITH_AS(tried(document), doctest::Contains("'wheel' cannot be the input"), Error);

    AssemblyDocument gearbox = gearbox_document();
    gearbox.options.joints = {{10, 11, MateKind::hinge, Vec3{0, 0, 1}, Vec3{0, 0, 2}}, {13, -1, MateKind::fixed}};
    gearbox.options.input = 10;
    gearbox.options.friction = 0.04;
    Progress progress;
    CHECK(parse_assembly(assembly_text(gearbox, "a.toml"), "a.toml", {}, progress).options == gearbox.options);
}

TEST_CASE("the worm gearbox is a machine of three links, and reduces by 30") {
    const MachineReport report = tried(gearbox_document());
    INFO(machine_text(report));
    REQUIRE(report.mechanism->links.size() == 3);
    const std::vector<int>& link_of = report.mechanism->link_of;
    CHECK(report.mechanism->links[link_of[5]].parts == std::vector{5, 6, 7});
    CHECK(report.mechanism->links[link_of[10]].parts == std::vector{10, 11, 12, 13});
    CHECK(std::abs(response_of(report, "worm wheel").rate) == within(1.0 / 30, 1e-5));
    CHECK(report.passes());
    CHECK(std::abs(response_of(tried(gearbox_document(), 400), "worm wheel").rate) == within(1.0 / 30, 1e-4));
}

TEST_CASE("a machine that is dropped in the sandbox runs there on its joints") {
    const AssemblyDocument document = document_of(spur_pair(18, 36, 0.1));
    Drop drop{{0, 1, 2, 3, 4}, std::vector<Pose>(5), std::vector<Vec3>(5, Vec3{0.5}), tried(document, 1).mechanism};
    Progress progress;
    const Scene scene = sandbox_scene(document, drop, progress).scene;
    CHECK(scene.bodies.size() == 4);
    CHECK(scene.joints.size() == 2);
    Simulation simulation{scene};
    for (int tick = 0; tick < 60; ++tick)
        simulation.tick({});
    const auto turned = [&](std::string_view name) {
        const auto body = [&](const Scene& in) { return std::ranges::find(in.bodies, name, &SceneBody::name)->state; };
        return to_rotation_vector(body(simulation.present_scene()).orientation * conjugate(body(scene).orientation)).y;
    };
    CHECK(turned("pinion") > 2);
    CHECK(turned("wheel") == within(-turned("pinion") / 2, 0.02));
}
