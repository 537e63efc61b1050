#include "scenes/machine/machine_scene.h"
#include "scenes/simulation/simulation.h"
#include "tests/scenes/machine_checks.h"

using namespace carom;
using namespace carom::test;
using kinematics::Response;

namespace {

constexpr double disc_radius = 25, disc_throw = 6;

/// An eccentric disc, whose centre lies at an angle from its shaft.
Parts disc_on_shaft(double angle) {
    const build::Point centre = disc_throw * build::Point{std::cos(angle), std::sin(angle)};
    return {{"plate", bored_plate({{0, 0}, {-60, 33}})},
            {"cam", build::extrude(build::circle(disc_radius, 180, centre), {{build::circle(4, 32)}}, 0, 8)},
            {"shaft", round_pin({0, 0}, -13, 8)}};
}

/// A round rod along x, with a flat foot or a point at `tip`, and a block that guides it.
void add_rod(Parts& parts, double tip, bool pointed) {
    const build::Outline foot{{0, tip},
                              {pointed ? 3 : 8, tip + (pointed ? 6 : 0)},
                              {pointed ? 3 : 8, tip + 7},
                              {3, tip + 8},
                              {3, tip + 70},
                              {0, tip + 70}};
    const Pose along{{0, 0, 7.5}, from_rotation_vector({0, pi / 2, 0})};
    parts[1].mesh = build::moved(parts[1].mesh, {0, 0, 3});
    parts.push_back({"rod", build::placed(build::revolve(foot, 32), along)});
    parts.push_back({"guide", build::placed(build::extrude(build::rectangle({-7, -9}, {8.5, 9}),
                                                           {{build::circle(3.05, 32)}}, 55, 75),
                                            along)});
}

Parts disc_and_rod(double angle) {
    Parts parts = disc_on_shaft(angle);
    add_rod(parts, disc_radius + disc_throw * std::cos(angle), false);
    return parts;
}

/// Its flat underside passes 8 below its pivot, and lies on the disc when that is at half lift.
Parts disc_and_lever() {
    Parts parts = disc_on_shaft(0);
    parts.push_back(
        {"lever", build::extrude(build::rectangle({-68, 25}, {45, 41}), {{build::circle(4.05, 32, {-60, 33})}}, 1, 7)});
    parts.push_back({"pivot", round_pin({-60, 33}, -13, 8, 4.05)});
    return parts;
}

double lever_angle(double turn) {
    const build::Point to_centre = disc_throw * build::Point{std::cos(turn), std::sin(turn)} - build::Point{-60, 33};
    return std::atan2(to_centre.y, to_centre.x) + std::asin((disc_radius + 8) / length(to_centre));
}

/// The greatest error of a part's joint over a turn and a half, either way.
double error_of(const MachineReport& report, int part, const std::function<double(double)>& expected) {
    double error = 0;
    kinematics::Drive drive{report.mechanism, {}};
    const int freedom = drive.linkage().first_freedom(report.mechanism->link_of[part] - 1);
    for (const double goal : {3 * pi, -pi})
        while (drive.advance(drive.input(), goal))
            error = std::max(error, std::abs(drive.positions()[freedom] - expected(drive.positions()[drive.input()])));
    CHECK(!drive.jam());
    return error;
}

/// Twelve teeth from radius 30 to 36, which a pawl lets turn anticlockwise.
Parts ratchet_and_pawl() {
    build::Outline teeth;
    for (int k = 0; k < 12; ++k)
        for (const double radius : {30, 36})
            teeth.emplace_back(radius * std::cos(k * pi / 6), radius * std::sin(k * pi / 6));
    return {{"plate", bored_plate({{0, 0}, {44, -42}})},
            {"ratchet", build::extrude(teeth, {{build::circle(4, 32)}}, 0, 8)},
            {"shaft", round_pin({0, 0}, -13, 8)},
            {"pawl", build::extrude({{30.8, -0.6}, {38, -14}, {37, -49}, {51, -49}, {51, -35}, {40, -0.6}},
                                    {{build::circle(4.05, 32, {44, -42})}}, 1, 7)},
            {"pivot", round_pin({44, -42}, -13, 8, 4.05)}};
}

} // namespace

TEST_CASE("a machine's sliding follower comes back, wherever its cam was drawn") {
    for (const double angle : {0.0, 2.0, pi}) {
        const MachineReport report = tried(document_of(disc_and_rod(angle)));
        INFO(machine_text(report));
        CHECK(report.verdict().starts_with("cam drives rod: to and fro by 12 mm. Nothing clashes"));
        CHECK(assumes(report, "rod is held against cam"));
        CHECK(error_of(report, 3,
                       [&](double turn) { return disc_throw * (std::cos(angle + turn) - std::cos(angle)); }) < 0.01);
    }
    in_any_frame(disc_and_rod(1), {}, [](const MachineReport& report, double scale) {
        CHECK(response_of(report, "rod").stroke == within(2 * disc_throw * scale, 1e-3));
    });
    CHECK(response_of(tried(document_of(disc_and_rod(0)), 90), "rod").stroke == within(disc_throw, 1e-3));
}

TEST_CASE("a machine's follower is not stopped by its spring, if that is drawn") {
    for (const double coils : {4.0, 6.5, 9.0}) {
        Parts parts = disc_and_rod(pi);
        parts.push_back({"spring", build::loft(static_cast<int>(24 * coils), 8, [&](int ring, int segment) {
                             const double turn = ring * pi / 12, round = segment * pi / 4,
                                          radius = 5 + 0.8 * std::sin(round);
                             return Vec3{27.9 + 26.2 * ring / (24 * coils) + 0.8 * std::cos(round),
                                         radius * std::cos(turn), 7.5 + radius * std::sin(turn)};
                         })});
        in_any_frame(parts, {}, [](const MachineReport& report, double scale) {
            CHECK(assumes(report, "spring is a coil spring"));
            CHECK(response_of(report, "rod").stroke == within(2 * disc_throw * scale, 1e-3));
            CHECK(report.passes());
        });
    }
}

TEST_CASE("a machine's pivoted follower comes back") {
    const MachineReport report = tried(document_of(disc_and_lever()));
    INFO(machine_text(report));
    CHECK(response_of(report, "lever").kind == Response::Kind::to_and_fro);
    CHECK(error_of(report, 3, lever_angle) < 2e-4);
    CHECK(report.passes());
}

TEST_CASE("a machine's follower may lift another") {
    Parts parts = disc_and_lever();
    const Pose upright{{30, 41, 4}, from_rotation_vector({-pi / 2, 0, 0})};
    parts.push_back({"valve", build::placed(build::revolve({{0, 0}, {2, 4}, {2, 60}, {0, 60}}, 32), upright)});
    parts.push_back(
        {"guide", build::placed(build::extrude(build::rectangle({-8, -5}, {8, 5}), {{build::circle(2.05, 32)}}, 22, 36),
                                upright)});
    const MachineReport report = tried(document_of(parts));
    INFO(machine_text(report));
    CHECK(assumes(report, "valve is held against lever"));
    const auto lift = [](double turn) {
        return 90 * std::tan(lever_angle(turn)) + 8 / std::cos(lever_angle(turn)) - 8;
    };
    CHECK(error_of(report, 5, lift) < 0.02);
}

TEST_CASE("a machine's follower drops off a snail cam, which jams if it is turned back") {
    Parts parts = disc_on_shaft(0);
    build::Outline snail;
    for (int k = 0; k <= 120; ++k)
        snail.push_back((20 + k / 12.0) * build::Point{std::cos(pi - k * pi / 60), std::sin(pi - k * pi / 60)});
    snail[0] = 20.0 * build::Point{std::cos(pi + 0.3), std::sin(pi + 0.3)}; // The step is undercut.
    parts[1].mesh = build::extrude(snail, {{build::circle(4, 32)}}, 0, 8);
    add_rod(parts, 25, true);
    const MachineReport report = tried(document_of(parts));
    INFO(machine_text(report));
    CHECK(response_of(report, "rod").stroke == within(10, 0.04));
    CHECK(report.passes());
    CHECK(tried(document_of(parts), -720).trial->jam);
}

TEST_CASE("a machine's pawl clicks over its ratchet one way, and stops it the other") {
    const MachineReport report = tried(document_of(ratchet_and_pawl(), {.input = 1}));
    INFO(machine_text(report));
    CHECK(response_of(report, "pawl").kind == Response::Kind::to_and_fro);
    CHECK(report.passes());
    const MachineReport back = tried(document_of(ratchet_and_pawl(), {.input = 1}), -90);
    REQUIRE(back.trial->jam);
    CHECK(back.trial->jam->at > -2 * degree);
}

TEST_CASE("a machine's pawl on a rocking lever indexes its ratchet by a tooth a turn") {
    using namespace build;
    Parts parts = ratchet_and_pawl();
    const Point pivot{44, -42}, shaft{130, 30}, pin{147, 44};
    parts[0].mesh = bored_plate({{0, 0}, shaft});
    parts[2].mesh = round_pin({0, 0}, -13, 15);
    parts[4].mesh = round_pin(pivot, 1, 22, 4);
    parts.push_back({"lever", extrude({{-12, 0}, {0, 12}, {60, -40}, {45, -56}},
                                      {{circle(4.1, 32), circle(4, 32, pivot)}}, 9, 15)});
    parts.push_back({"crank", link_bar(shaft, pin, 0, 15, 4)});
    parts.push_back({"crank shaft", round_pin(shaft, -13, 15)});
    parts.push_back({"crank pin", round_pin(pin, 0, 22)});
    parts.push_back({"rod", link_bar(pin, pivot, 16, 22, 4.1)});
    const MachineReport report = tried(document_of(parts));
    INFO(machine_text(report));
    CHECK(report.verdict().starts_with("crank drives ratchet: 12:1 on average, free"));
    CHECK(report.passes());
}

TEST_CASE("a machine's follower may have a roller that turns on it") {
    using namespace build;
    Parts parts = disc_and_lever();
    parts[3].mesh = moved(parts[3].mesh, {0, 0, 8});
    parts[4].mesh = round_pin({-60, 33}, -13, 16, 4.05);
    const Point axle{disc_throw, 33};
    parts.push_back({"axle", round_pin(axle, 1, 10, 3)});
    parts.push_back({"bush", moved(tube(3, 5, 1, 7, 32), {axle, 0})});
    parts.push_back({"roller", moved(tube(5, 8, 1, 7, 64), {axle, 0})});
    const MachineReport report = tried(document_of(parts, {.groups = {{3, 5}}}));
    INFO(machine_text(report));
    const auto swing = [](double turn) {
        const Point to_centre = disc_throw * Point{std::cos(turn), std::sin(turn)} - Point{-60, 33};
        const double apart = length(to_centre);
        return std::atan2(to_centre.y, to_centre.x) + std::acos((apart * apart + 66 * 66 - 33 * 33) / (2 * apart * 66));
    };
    CHECK(error_of(report, 3, swing) < 4e-4);
    CHECK(response_of(report, "roller").kind == Response::Kind::still);
}

TEST_CASE("a machine's geared camshaft lifts its follower once for each of its own turns") {
    Parts parts = disc_and_rod(1);
    parts[0].mesh = bored_plate({{0, 0}, {-72, 0}});
    parts[2].mesh = round_pin({0, 0}, -24, 8);
    parts.push_back({"wheel", spur_gear(54, 0.1, pi + pi / 54, {0, 0, -24})});
    parts.push_back({"pinion", spur_gear(18, 0.1, 0, {-72, 0, -24})});
    parts.push_back({"pinion shaft", round_pin({-72, 0}, -24, -1)});
    const MachineReport report = tried(document_of(parts));
    INFO(machine_text(report));
    CHECK(report.verdict().starts_with("pinion drives rod: to and fro by 12 mm. Nothing"));
    CHECK(response_of(report, "wheel").rate == within(-1.0 / 3, 1e-4));
}

TEST_CASE("a machine's cam does not stand still for being larger than its base") {
    Parts parts = disc_and_rod(0);
    parts[0].mesh = build::extrude(build::rectangle({-8, -8}, {75, 8}), {{build::circle(4.05, 32)}}, -5, -1);
    parts[1].mesh = build::extrude(build::circle(disc_radius, 180, {disc_throw, 0}), {{build::circle(4, 32)}}, 3, 23);
    in_any_frame(parts, {}, [](const MachineReport& report, double scale) {
        CHECK(report.mechanism->link_of[0] == 0);
        CHECK(response_of(report, "rod").stroke == within(2 * disc_throw * scale, 1e-3));
    });
    // On a block, which stands on a foot that carries the guide too.
    Parts upright = parts;
    upright[0].mesh = build::extrude(build::rectangle({-8, -40}, {8, 8}), {{build::circle(4.05, 32)}}, -9, -1);
    upright[4].mesh = build::extrude(build::rectangle({-7, -40}, {7, 9}), {{build::circle(3.05, 32)}}, 55, 75);
    upright[4].mesh = build::placed(upright[4].mesh, {{0, 0, 7.5}, from_rotation_vector({0, pi / 2, 0})});
    upright.push_back({"foot", build::extrude(build::rectangle({-8, -43}, {75, -40}), -9, 15)});
    CHECK(tried(document_of(upright)).verdict().starts_with("cam drives rod: to and fro by 12 mm"));
    parts[3].mesh = build::moved(parts[3].mesh, {5, 0, 0});
    parts[1].mesh = build::extrude(build::circle(disc_radius, 180), {{build::circle(4, 32)}}, 3, 11);
    parts[0].mesh = bored_plate({{0, 0}, {-60, 33}});
    const MachineReport idle = tried(document_of(parts));
    INFO(machine_text(idle));
    REQUIRE(idle.doubts.size() == 1);
    CHECK(idle.doubts[0].starts_with("Nothing is driven."));
}

TEST_CASE("a machine's round table stands still under a crank, and a crank disc turns on its base") {
    const auto linkage = [](Part table, Part arm, double bore) {
        const build::Point end{40, std::sqrt(50.0 * 50 - 25 * 25)};
        return Parts{std::move(table),
                     std::move(arm),
                     {"pin", round_pin({15, 0}, 0, 20)},
                     {"shaft", round_pin({0, 0}, -13, 6)},
                     {"coupler", link_bar({15, 0}, end, 14, 20, bore)},
                     {"wrist", round_pin(end, 7, 20)},
                     {"rocker", link_bar({65, 0}, end, 7, 13, 4.05)},
                     {"pivot", round_pin({65, 0}, -13, 13)}};
    };
    const auto disc = [](double radius, double hole, double bottom, double top) {
        return build::extrude(build::circle(radius, 64),
                              std::vector{build::circle(4, 32), build::circle(4, 32, {hole, 0})}, bottom, top);
    };
    for (const Parts& parts :
         {linkage({"base", disc(100, 65, -13, -1)}, {"crank", link_bar({0, 0}, {15, 0}, 0, 6, 4.05)}, 4),
          linkage({"base", link_bar({0, 0}, {65, 0}, -13, -1, 4.05)}, {"crank", disc(40, 15, 0, 6)}, 4.05)}) {
        const MachineReport report = tried(document_of(parts));
        INFO(machine_text(report));
        CHECK(report.verdict().starts_with("crank drives rocker: to and fro"));
    }
}

TEST_CASE("a machine's crank under a slotted lever is no plunger, and the lever no follower") {
    const auto quick_return = [](double slot_end) {
        const build::Outline slot = build::rectangle({-4.05, -24}, {4.05, slot_end});
        return Parts{{"plate", bored_plate({{0, 0}, {0, -45}})},
                     {"crank", link_bar({0, 0}, {0, -18}, 0, 6, 4)},
                     {"shaft", round_pin({0, 0}, -13, 6)},
                     {"pin", round_pin({0, -18}, 0, 14)},
                     {"lever", build::extrude(build::rectangle({-9, -54}, {9, 30}),
                                              std::vector{slot, build::circle(4, 32, {0, -45})}, 8, 14)},
                     {"pivot", round_pin({0, -45}, -13, 14)}};
    };
    in_any_frame(quick_return(24), {}, [](const MachineReport& report, double) {
        CHECK(report.passes());
        CHECK(response_of(report, "lever").stroke == within(2 * std::asin(18.0 / 45), 0.01));
    });
    Parts on_a_bar = quick_return(24);
    on_a_bar[0].mesh = link_bar({0, 0}, {0, -45}, -5, -1, 4.05);
    const std::vector<std::string> doubts = tried(document_of(on_a_bar)).doubts;
    CHECK(
        std::ranges::any_of(doubts, [](const std::string& d) { return d.find("lever is taken to stand") != d.npos; }));
    CHECK(tried(document_of(on_a_bar, {.base = 0})).passes());
    // A slot that is too short stops it within 34 degrees.
    const MachineReport stopped = tried(document_of(quick_return(-11.5), {.input = 1}));
    INFO(machine_text(stopped));
    CHECK(stopped.trial->jam);
    CHECK(stopped.mechanism->followers.empty());
    CHECK(response_of(stopped, "lever").most_backlash < 0.5 * degree);
}

TEST_CASE("a machine's plunger that only butts against its crosshead leaves the motion in doubt") {
    Parts pump{{"plate", bored_plate({{0, 0}, {150, 30}})},
               {"crank", link_bar({0, 0}, {-20, 0}, 0, 6, 4)},
               {"shaft", round_pin({0, 0}, -13, 6)},
               {"pin", round_pin({-20, 0}, 0, 20)},
               {"link", link_bar({-20, 0}, {50, 0}, 14, 20, 4.05)},
               {"wrist", round_pin({50, 0}, 2, 20)},
               {"head", build::extrude(build::rectangle({40, -7}, {58, 7}), {{build::circle(4, 32, {50, 0})}}, 2, 13)}};
    const Part crank = pump[1];
    add_rod(pump, 58, false);
    pump[1] = crank;
    pump.back().mesh = build::moved(pump.back().mesh, {55, 0, 0});
    const MachineReport report = tried(document_of(pump));
    INFO(machine_text(report));
    CHECK(report.verdict().find("(in doubt)") != std::string::npos);
}

TEST_CASE("a machine's gears, racks and crosses are not taken for followers") {
    for (const Parts& parts : {spur_pair(18, 36, 0.6), rack_and_pinion(0.5), geneva_drive()})
        CHECK(tried(document_of(parts), -720).mechanism->followers.empty());
}

TEST_CASE("a machine's follower has a spring in the sandbox") {
    const AssemblyDocument document = document_of(disc_and_rod(0));
    const Drop drop{{0, 1, 2, 3, 4}, std::vector<Pose>(5), std::vector<Vec3>(5, Vec3{0.5}), tried(document).mechanism};
    Progress progress;
    const Scene scene = sandbox_scene(document, drop, progress).scene;
    const auto place = [](const Scene& in) {
        return std::ranges::find(in.bodies, "rod", &SceneBody::name)->state.position.x;
    };
    Simulation simulation{scene};
    for (int tick = 0; tick < 63; ++tick) // Half a turn.
        simulation.tick({});
    Aabb whole;
    for (const Part& part : document.parts)
        whole.include(part.mesh.bounds());
    CHECK(place(simulation.present_scene()) - place(scene) ==
          within(-2 * disc_throw * dropped_size / length(whole.size()), 0.05));
}
