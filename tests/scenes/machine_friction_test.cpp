#include "tests/scenes/machine_checks.h"

using namespace carom;
using namespace carom::test;

namespace {

constexpr double worm_radius = 20;

/// A worm along z with straight flanks, and a thin wheel of 30 teeth about y. The tangent of the lead angle is `starts`
/// over 20.
AssemblyDocument worm_and_wheel(int starts, double friction, int input) {
    constexpr double pitch = pi * tooth_module;
    const int points = 4 * (24 / starts), per_pitch = points / 2, flank = points / 4;
    const double run = 2 * 1.1 * tooth_module * std::tan(pressure_angle) / pitch;
    const TriangleMesh worm = build::loft(4 * per_pitch + 1, starts * points, [&](int ring, int segment) {
        const std::array phases{-0.25 - run / 2, -0.25 + run / 2, 0.25 - run / 2, 0.25 + run / 2, 0.75 - run / 2};
        const std::array heights{-1.1, 1.1, 1.1, -1.1, -1.1};
        const int side = segment % points / flank, start = segment / points;
        const double share = static_cast<double>(segment % flank) / flank,
                     z = static_cast<double>(ring) / per_pitch - 2;
        const double angle = 2 * pi * (start + std::lerp(phases.at(side), phases.at(side + 1), share) + z) / starts;
        const double radius = worm_radius + tooth_module * std::lerp(heights.at(side), heights.at(side + 1), share);
        return Vec3{radius * std::cos(angle), radius * std::sin(angle), pitch * z};
    });
    const Vec3 hub{worm_radius + 30, 0, 0};
    const TriangleMesh wheel = build::placed(build::extrude(involute_teeth(30, 0.9, pi + pi / 30), -1, 1),
                                             {hub, from_rotation_vector({pi / 2, 0, 0})});
    return document_of({{"worm", worm}, {"wheel", wheel}}, {.joints = {{0, -1, MateKind::hinge, Vec3{0, 0, 1}, Vec3{0}},
                                                                       {1, -1, MateKind::hinge, Vec3{0, 1, 0}, hub}},
                                                            .input = input,
                                                            .friction = friction});
}

/// A wedge that slides along x, under a block that slides along y.
AssemblyDocument wedge_and_block(double angle, double friction, int input) {
    const auto on_slope = [&](double x) { return build::Point{x, x * std::tan(angle)}; };
    return document_of({{"wedge", build::extrude({{-100, -50}, {100, -50}, on_slope(100), on_slope(-100)}, 0, 10)},
                        {"block", build::extrude({on_slope(-10), on_slope(10), {10, 30}, {-10, 30}}, 2, 8)}},
                       {.joints = {{0, -1, MateKind::slider, Vec3{1, 0, 0}}, {1, -1, MateKind::slider, Vec3{0, 1, 0}}},
                        .input = input,
                        .friction = friction});
}

double lock_limit(const MachineReport& report) {
    INFO(machine_text(report));
    REQUIRE(report.trial->jam);
    REQUIRE(report.trial->jam->locks_above);
    CHECK(!report.passes());
    return *report.trial->jam->locks_above;
}

} // namespace

TEST_CASE("a machine's worm self-locks when friction passes tan(lead angle) cos(pressure angle)") {
    for (const int starts : {1, 2, 3, 6}) {
        CAPTURE(starts);
        const double lead = std::atan(starts / worm_radius);
        const double limit = std::tan(lead) * std::cos(std::atan(std::tan(pressure_angle) * std::cos(lead)));
        // The teeth meet up to a tenth nearer the worm's axis than the pitch line, or further from it.
        CHECK(lock_limit(tried(worm_and_wheel(starts, 1.5 * limit, 1), 20)) == within(limit, 0.1));
        const MachineReport free = tried(worm_and_wheel(starts, 0.85 * limit, 1), -20);
        CHECK(free.passes());
        CHECK(std::abs(response_of(free, "worm").rate) == within(30.0 / starts, 0.01));
        CHECK(tried(worm_and_wheel(starts, 0.5, 0), 200).passes());
    }
    const MachineReport usual = tried(worm_and_wheel(1, AssemblyOptions{}.friction, 1));
    CHECK(usual.verdict().starts_with("wheel drives nothing. Self-locks at "));
    CHECK(usual.verdict().find("wheel cannot push worm with friction above 0.0") != std::string::npos);
}

TEST_CASE("a machine's wedge self-locks below twice the angle of friction") {
    for (const double angle : {2 * degree, 6 * degree, 11 * degree})
        CHECK(lock_limit(tried(wedge_and_block(angle, 0.1, 1), -2)) == within(std::tan(angle / 2), 0.02));
    CHECK(tried(wedge_and_block(12 * degree, 0.1, 1), -5).passes());
    const MachineReport lifted = tried(wedge_and_block(6 * degree, 0.1, 0), -30);
    CHECK(response_of(lifted, "block").rate == within(-std::tan(6 * degree), 1e-3));
    CHECK(lifted.passes());
}

TEST_CASE("a machine's lead screw cannot be turned by its nut, unless it is slippery") {
    const double flank = std::atan(1.5 / 2);
    CHECK(lock_limit(tried(document_of(screw_and_nut(), {.input = 2}))) ==
          within(4 / (2 * pi * 9.1) * std::cos(flank), 0.15));
    const MachineReport free = tried(document_of(screw_and_nut(), {.input = 2, .friction = 0.03}), 5);
    CHECK(response_of(free, "screw").rate == within(-2 * pi / 4, 0.01));
    CHECK(free.passes());
}

TEST_CASE("a machine's fine thread self-locks, even if its facets are so coarse that they catch") {
    using namespace build;
    const auto ridge = [](double root, double tip, int turns, double z) {
        return moved(thread_ridge({root, tip, 1.1, 0.2, 1.25, turns, 16}), {0, 0, z});
    };
    const Outline holes[]{circle(4.12, 16), circle(4.05, 24, {30, 0}), circle(4.05, 24, {-30, 0})};
    Parts parts = screw_and_nut();
    parts[1].mesh = joined({cylinder(3.3, 0, 64, 16), round_pin({0, 0}, -13, 1), ridge(3.3, 4, 12, 20)});
    parts[2].mesh = joined({extrude(rectangle({-40, -14}, {40, 14}), holes, 24, 30), ridge(4.12, 3.42, 3, 25.625)});
    for (const double travel : {2, -2})
        CHECK(lock_limit(tried(document_of(parts, {.input = 2}), travel)) ==
              within(1.25 / (2 * pi * 3.7) * std::cos(std::atan(0.45 / 0.7)), 0.15));
}

TEST_CASE("a machine that self-locks anywhere along its train stands still") {
    AssemblyDocument document = worm_and_wheel(1, 0.1, 3);
    const Pose upright{{worm_radius + 30, 40, 0}, from_rotation_vector({pi / 2, 0, 0})};
    document.parts.push_back({"gear", build::placed(spur_gear(20, 0.1, 0, Vec3{0}), upright)});
    document.parts.push_back({"pinion", build::placed(spur_gear(18, 0.1, pi + pi / 18, {38, 0, 0}), upright)});
    document.options.joints.push_back({2, 1, MateKind::fixed});
    const MachineReport report = tried(document);
    CHECK(lock_limit(report) < 0.055);
    CHECK(report.trial->jam->parts == std::array{1, 0});
}

TEST_CASE("a machine's gears, racks and Geneva drives run with three times the usual friction") {
    CHECK(tried(document_of(compound_train(0.15), {.input = 6, .friction = 0.3}), 100).passes());
    CHECK(tried(document_of(spur_pair(20, 30, 0), {.friction = 0.3}), 100).passes());
    CHECK(tried(document_of(rack_and_pinion(0.1), {.input = 2, .friction = 0.3}), 20).passes());
    CHECK(tried(document_of(planetary_set(0.1), {.input = 7, .friction = 0.3}), 40).passes());
    CHECK(tried(document_of(geneva_drive(), {.input = 1, .friction = 0.3}), 400).passes());
}
