#include "tests/scenes/machine_checks.h"

using namespace carom;
using namespace carom::test;

namespace {

/// Under the plate, and screwed to it. It has a shaft, or screw holes for the pinion in a raised face.
Parts motor_and_gears(bool shaft) {
    using namespace build;
    const auto holes = [](double circle_radius, std::vector<Outline> others = {}) {
        for (const Point& centre : bolt_circle(circle_radius, 4))
            others.push_back(circle(1.5, 24, centre));
        return others;
    };
    Parts parts = spur_pair(18, 36, 0.1);
    parts[0].mesh =
        extrude(rectangle({-80, -80}, {190, 80}), holes(21, {circle(16, 32), circle(4.05, 24, {54, 0})}), -13, -1);
    parts[3] = {"motor", joined({extrude(circle(25, 48), holes(21), -60, -13),
                                 shaft ? round_pin({0, 0}, -14, 8, 4.02) : extrude(circle(12, 48), holes(8), -14, 0)})};
    if (!shaft)
        parts[1].mesh = extrude(involute_teeth(18, 0.1, 0), holes(8), 0, 8);
    return parts;
}

/// The pinion's shaft turns in a seat of that radius.
Parts gears_with_seat(double radius) {
    using namespace build;
    Parts parts = spur_pair(18, 36, 0.1);
    parts[0].mesh =
        extrude(rectangle({-80, -80}, {190, 80}), {{circle(radius, 48), circle(4.05, 24, {54, 0})}}, -13, -1);
    return parts;
}

void add_rollers(Parts& parts, const TriangleMesh& roller, int count) {
    for (int k = 0; k < count; ++k)
        parts.push_back({"roller " + std::to_string(k),
                         build::placed(roller, {.orientation = from_rotation_vector({0, 0, 2 * pi * k / count})})});
}

void check_bearing(const Parts& parts, const std::vector<int>& turning) {
    in_any_frame(parts, {}, [&](const MachineReport& report, double) {
        REQUIRE(report.mechanism->links.size() == 3);
        const int link = report.mechanism->link_of[1];
        CHECK(report.mechanism->links[link].parts == turning);
        CHECK(report.mechanism->joints[link - 1].reason == std::string_view{"in a bearing"});
        CHECK(report.verdict().starts_with("pinion drives wheel: 2:1 reversed"));
        CHECK(report.passes());
    });
}

} // namespace

TEST_CASE("a machine's motor may be drawn as one solid") {
    for (const bool shaft : {true, false}) {
        in_any_frame(motor_and_gears(shaft), {}, [](const MachineReport& report, double) {
            CHECK(report.verdict().starts_with("pinion drives wheel: 2:1 reversed"));
            CHECK(assumes(report, "motor is a motor that was drawn as one solid, and turns pinion"));
            CHECK(report.passes());
        });
        for (const int input : {1, 3})
            CHECK(tried(document_of(motor_and_gears(shaft), {.input = input}), 90)
                      .verdict()
                      .starts_with("pinion drives"));
        CHECK(tried(document_of(motor_and_gears(shaft), {.joints = {{1, 3, MateKind::fixed}}})).trial->jams_at_once());
    }
}

TEST_CASE("a machine's motor may have its screws drawn") {
    Parts parts = motor_and_gears(false);
    for (const build::Point& centre : build::bolt_circle(8, 4))
        parts.push_back({"screw " + std::to_string(parts.size()), round_pin(centre, -8, 8, 1.5)});
    for (const build::Point& centre : build::bolt_circle(21, 4))
        parts.push_back({"screw " + std::to_string(parts.size()), round_pin(centre, -20, -1, 1.5)});
    const MachineReport report = tried(document_of(parts), 90);
    INFO(machine_text(report));
    CHECK(report.mechanism->links[report.mechanism->link_of[1]].parts == std::vector{1, 5, 6, 7, 8});
    CHECK(response_of(report, "wheel").rate == within(-0.5, 1e-3));
}

TEST_CASE("a machine's motor may have a flat on its shaft") {
    using namespace build;
    Outline shaft = circle(4, 32);
    for (Point& point : shaft)
        point.y = std::min(point.y, 3.2);
    Parts parts = motor_and_gears(true);
    parts[1].mesh = extrude(involute_teeth(18, 0.1, 0), {{shaft}}, 0, 8);
    parts[3].mesh = joined(
        {moved(extrude(circle(25, 48),
                       {{circle(1.5, 24, bolt_circle(21, 4)[0]), circle(1.5, 24, bolt_circle(21, 4)[2])}}, 0, 47),
               {0, 0, -60}),
         extrude(shaft, -14, 8)});
    const MachineReport report = tried(document_of(parts));
    INFO(machine_text(report));
    CHECK(report.verdict().starts_with("pinion drives wheel: 2:1 reversed"));
    CHECK(report.passes());
}

TEST_CASE("a machine's pillar is no motor if the machine runs as it is") {
    Parts parts = motor_and_gears(false);
    parts[0].mesh = build::joined({parts[0].mesh, build::moved(bored_plate({{0, 0}}), {54, -161, 0})});
    parts[2].mesh = spur_gear(18, 0.1, 0, {54, 0, 0});
    parts.push_back({"far wheel", spur_gear(18, 0.1, pi + pi / 18, {90, 0, 0})});
    const MachineReport report = tried(document_of(parts, {.joints = {{5, -1, MateKind::hinge}}}), 90);
    INFO(machine_text(report));
    CHECK(report.mechanism->link_of[1] == 0);
    CHECK(report.mechanism->assumptions.empty());
}

TEST_CASE("a machine's bearing may come as rings, rollers and a cage") {
    using namespace build;
    Parts parts = gears_with_seat(13);
    parts.push_back({"inner ring", tube(4, 7, -11, -3, 48)});
    parts.push_back({"outer ring", tube(11, 13, -11, -3, 48)});
    std::vector<TriangleMesh> cage{tube(8.4, 9.6, -11, -10.1, 48)};
    for (const Point& centre : bolt_circle(9, 9))
        cage.push_back(round_pin(centre, -10.5, -4, 0.6));
    parts.push_back({"cage", joined(cage)});
    add_rollers(parts, round_pin({9, 0}, -10, -4, 2), 9);
    check_bearing(parts, {1, 3, 5});
}

TEST_CASE("a machine's needles may run straight on a shaft and in a housing") {
    Parts parts = gears_with_seat(6);
    add_rollers(parts, round_pin({5, 0}, -12, -2, 1), 14);
    check_bearing(parts, {1, 3});
}

TEST_CASE("a machine's rollers may be tapered") {
    using namespace build;
    // All the cones have their tip at z = -47.
    const double lean = 0.25, half = 0.04;
    const auto cone = [&](double angle, double z) { return Point{(z + 47) * std::tan(angle), z}; };
    Parts parts = gears_with_seat(16);
    parts.push_back({"cone", revolve({{4, -12}, cone(lean - half, -12), cone(lean - half, -2), {4, -2}}, 48)});
    parts.push_back({"cup", revolve({cone(lean + half, -12), {16, -12}, {16, -2}, cone(lean + half, -2)}, 48)});
    add_rollers(parts,
                placed(revolve({{0, 38}, {38 * std::tan(half), 38}, {45 * std::tan(half), 45}, {0, 45}}, 24),
                       {{0, 0, -47}, from_rotation_vector({0, lean, 0})}),
                15);
    check_bearing(parts, {1, 3, 5});
}
