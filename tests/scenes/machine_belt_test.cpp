#include "scenes/machine/machine_scene.h"
#include "tests/scenes/machine_checks.h"

using namespace carom;
using namespace carom::test;

namespace {

using build::Point;

/// A circle that a belt goes round: anticlockwise, or clockwise if its radius is negative.
struct Turn {
    Point centre;
    double radius;
};

/// `offset` to the right of the line that is drawn taut round them.
build::Outline belt_path(const std::vector<Turn>& turns, double offset = 0) {
    const auto leaving = [&](std::size_t k) {
        const Turn &from = turns[k % turns.size()], &to = turns[(k + 1) % turns.size()];
        const Point run = to.centre - from.centre;
        return std::atan2(run.y, run.x) - std::acos((from.radius - to.radius) / length(run));
    };
    build::Outline path;
    for (std::size_t k = 0; k < turns.size(); ++k) {
        const double from = leaving(k + turns.size() - 1), way = turns[k].radius > 0 ? 1 : -1;
        const double sweep = way * std::fmod(way * (leaving(k) - from) + 8 * pi, 2 * pi);
        for (int step = 0; step <= 40; ++step)
            path.push_back(turns[k].centre + (turns[k].radius + offset) * Point{std::cos(from + sweep * step / 40),
                                                                                std::sin(from + sweep * step / 40)});
    }
    return path;
}

/// Two thick, round the wheels' own radii.
Part flat_belt(const std::vector<Turn>& wheels) {
    std::vector<Turn> middle = wheels;
    for (Turn& turn : middle)
        turn.radius += std::copysign(1, turn.radius);
    return {"belt", build::extrude(belt_path(middle, 1), {{belt_path(middle, -1)}}, 1, 7)};
}

/// "wheel 1" and so on, each on its shaft.
Parts wheels_on_plate(const std::vector<Turn>& wheels, const std::function<build::Outline(double)>& outline) {
    Parts parts{{"plate"}};
    build::Outline places;
    for (const Turn& wheel : wheels) {
        places.push_back(wheel.centre);
        const std::string number = std::to_string(places.size());
        parts.push_back({"wheel " + number,
                         build::moved(build::extrude(outline(std::abs(wheel.radius)), {{build::circle(4, 32)}}, 0, 8),
                                      {wheel.centre, 0})});
        parts.push_back({"shaft " + number, round_pin(wheel.centre, -13, 8)});
    }
    parts[0].mesh = bored_plate(places);
    return parts;
}

build::Outline smooth(double radius) {
    return build::circle(radius, 72);
}

Parts belt_drive(const std::vector<Turn>& wheels) {
    Parts parts = wheels_on_plate(wheels, smooth);
    parts.push_back(flat_belt(wheels));
    return parts;
}

/// Of pitch 2 pi, so that it has as many teeth as its pitch radius.
build::Outline sprocket(double radius) {
    build::Outline outline;
    for (int k = 0; k < 8 * radius; ++k)
        outline.push_back((radius - 0.3 + 1.6 * std::cos(k * pi / 4)) *
                          Point{std::cos(k * pi / 4 / radius), std::sin(k * pi / 4 / radius)});
    return outline;
}

/// Rollers and plates, evenly along a path.
Parts chain_along(const build::Outline& path) {
    std::vector<double> lengths{0};
    for (std::size_t k = 0; k < path.size(); ++k)
        lengths.push_back(lengths.back() + distance(path[k], path[(k + 1) % path.size()]));
    const int count = 2 * static_cast<int>(std::round(lengths.back() / (4 * pi)));
    const auto pin = [&](int index) {
        const double along = lengths.back() * (index % count) / count;
        const auto k = static_cast<std::size_t>(std::ranges::upper_bound(lengths, along) - lengths.begin() - 1);
        return mix(path[k], path[(k + 1) % path.size()], (along - lengths[k]) / (lengths[k + 1] - lengths[k]));
    };
    Parts parts;
    for (int k = 0; k < count; ++k) {
        const Point run = pin(k + 1) - pin(k);
        parts.push_back({"roller " + std::to_string(k), round_pin(pin(k), -0.9, 10.2, 1.7)});
        parts.push_back({"plate " + std::to_string(k),
                         build::placed(build::box({-2, -2.4, 8.2}, {2 * pi + 2, 2.4, 9.2}),
                                       {{pin(k), k % 2}, from_rotation_vector({0, 0, std::atan2(run.y, run.x)})})});
    }
    return parts;
}

} // namespace

TEST_CASE("a machine's flat belt drives by the diameters of its middle line") {
    in_any_frame(belt_drive({{{0, 0}, 15}, {{120, 0}, 47}}), {}, [](const MachineReport& report, double) {
        CHECK(report.verdict().starts_with("wheel 1 drives wheel 2: 3:1, no backlash"));
        CHECK(assumes(report, "belt bends"));
        CHECK(report.passes());
    });
}

TEST_CASE("a machine's belt turns an idler on its back the other way") {
    const MachineReport report =
        tried(document_of(belt_drive({{{0, 0}, 19}, {{60, -18}, -9}, {{140, 0}, 39}, {{60, 55}, 24}})));
    INFO(machine_text(report));
    CHECK(report.verdict().starts_with("wheel 1 drives wheel 3: 2:1,"));
    CHECK(response_of(report, "wheel 2").rate == within(-2, 5e-3));
    CHECK(response_of(report, "wheel 4").rate == within(0.8, 5e-3));
}

TEST_CASE("a machine's crossed belt reverses, and a quarter-turn belt is given no ratio") {
    const std::vector<Turn> wheels{{{0, 0}, 19}, {{130, 0}, -39}}, middle{{{0, 0}, 20}, {{130, 0}, -40}};
    const std::array sides{belt_path(middle, -1), belt_path(middle, 1)};
    Parts parts = wheels_on_plate(wheels, smooth);
    parts.push_back({"belt", build::loft(
                                 std::ssize(sides[0]), 4,
                                 [&](int ring, int corner) {
                                     return Vec3{sides.at(corner / 2)[ring], corner == 1 || corner == 2 ? 7 : 1};
                                 },
                                 true)});
    CHECK(tried(document_of(parts)).verdict().starts_with("wheel 1 drives wheel 2: 2:1 reversed"));

    parts = belt_drive({{{0, 0}, 19}, {{170, 0}, 39}});
    for (const int part : {3, 4, 5})
        for (Vec3& vertex : parts[part].mesh.vertices)
            vertex = vertex.x > 80 ? from_rotation_vector({pi / 2, 0, 0}) * vertex : vertex;
    parts.erase(parts.begin());
    const MachineReport twisted = tried(document_of(parts));
    CHECK(twisted.verdict().starts_with("belt runs round wheel"));
    CHECK(!twisted.trial);
    CHECK(!twisted.passes());
}

TEST_CASE("a machine's chain drives by its sprockets' teeth, whether it is one part or many") {
    const std::vector<Turn> wheels{{{0, 0}, 13}, {{100, 10}, 31}};
    const Parts chain = chain_along(belt_path(wheels));
    Parts loose = wheels_on_plate(wheels, sprocket), fused = loose;
    std::vector<TriangleMesh> shells;
    for (const Part& part : chain)
        shells.push_back(loose.emplace_back(part).mesh);
    fused.push_back({"chain", build::joined(shells)});
    for (const Parts& parts : {loose, fused}) {
        const MachineReport report = tried(document_of(parts));
        INFO(machine_text(report));
        CHECK(response_of(report, "wheel 2").rate == within(13.0 / 31, 1e-6));
        CHECK(assumes(report, "wheel 1 (13 teeth)"));
        CHECK(report.passes());
    }
}

TEST_CASE("a machine's belt moves a carriage that is clamped to it, and joins its wheels in the sandbox") {
    Parts parts = belt_drive({{{0, 0}, 19}, {{150, 0}, 19}});
    parts.push_back({"carriage", build::box({40, -35, 0}, {60, -21, 8})});
    const AssemblyDocument document =
        document_of(parts, {.joints = {{6, -1, MateKind::slider, Vec3{1, 0, 0}}}, .input = 1});
    const MachineReport report = tried(document, 90);
    INFO(machine_text(report));
    CHECK(response_of(report, "carriage").rate == within(20, 1e-3));

    const Drop drop{{0, 1, 2, 3, 4, 5, 6}, std::vector<Pose>(7), std::vector<Vec3>(7, Vec3{0.5}), report.mechanism};
    Progress progress;
    const Scene scene = sandbox_scene(document, drop, progress).scene;
    REQUIRE(std::ranges::count(scene.joints, JointKind::gear, &SceneJoint::kind) == 2);
    CHECK(std::ranges::find(scene.joints, JointKind::gear, &SceneJoint::kind)->ratio == within(1, 1e-3));
}

TEST_CASE("a machine's belt drives gears, and jams if a wheel is fixed") {
    Parts parts = spur_pair(18, 36, 0.1, 4 * degree);
    parts[0].mesh = bored_plate({{0, 0}, {54, 0}, {150, 0}});
    parts[4].mesh = round_pin({54, 0}, -13, 18);
    const Parts drive = belt_drive({{{54, 0}, 14}, {{150, 0}, 29}});
    for (const int part : {1, 3, 5})
        parts.push_back({drive[part].name, build::moved(drive[part].mesh, {0, 0, 10})});
    parts.push_back({"last shaft", round_pin({150, 0}, -13, 18)});
    const MachineReport report = tried(document_of(parts));
    INFO(machine_text(report));
    CHECK(report.verdict().starts_with("pinion drives wheel 2: 4:1 reversed"));
    CHECK(report.passes());
    CHECK(tried(document_of(parts, {.joints = {{6, -1, MateKind::fixed}}})).trial->jams_at_once());
}

TEST_CASE("a machine's belt may have a tensioner inside it, which is not the input") {
    const std::vector<Turn> wheels{{{0, 0}, 19}, {{120, 0}, 39}, {{50, 70}, 11}};
    Parts parts = wheels_on_plate({wheels[0], wheels[1]}, smooth);
    parts.push_back(flat_belt(wheels));
    parts.push_back(
        {"roller", build::extrude(build::circle(11, 72, {50, 70}), {{build::circle(4.05, 32, {50, 70})}}, 0, 8)});
    parts.push_back({"stud", round_pin({50, 70}, 0, 15)});
    Parts fixed = parts;
    fixed[0].mesh = bored_plate({{0, 0}, {120, 0}, {50, 70}});
    fixed.back().mesh = round_pin({50, 70}, -13, 8, 4.05);
    fixed[6].mesh = build::extrude(build::circle(11, 72, {50, 70}), {{build::circle(4.1, 32, {50, 70})}}, 0, 8);
    parts[0].mesh = bored_plate({{0, 0}, {120, 0}, {0, 70}});
    parts.push_back({"arm", link_bar({0, 70}, {50, 70}, 9, 15, 4)});
    parts.push_back({"pivot", round_pin({0, 70}, -13, 15)});
    for (const Parts& machine : {parts, fixed})
        in_any_frame(machine, {}, [](const MachineReport& report, double) {
            CHECK(report.verdict().starts_with("wheel 1 drives wheel 2: 2:1,"));
            CHECK(report.passes());
        });
}

TEST_CASE("a machine's gasket or cover round two collars is no belt") {
    const auto with_band = [](double gap, double thickness, double bottom, double top) {
        Parts parts = spur_pair(18, 36, 0.1);
        const std::vector<Turn> collars{{{0, 0}, 14}, {{54, 0}, 16}};
        for (Part& part : parts)
            if (part.name.find("shaft") != std::string::npos)
                part.mesh = round_pin(part.mesh.vertices[0].x < 27 ? collars[0].centre : collars[1].centre, -20, 20);
        for (const Turn& collar : collars)
            parts.push_back({collar.radius < 15 ? "small collar" : "large collar",
                             build::moved(build::extrude(smooth(collar.radius), {{build::circle(4, 32)}}, 10, 18),
                                          {collar.centre, 0})});
        parts.push_back(
            {"band", build::extrude(belt_path(collars, gap + thickness), {{belt_path(collars, gap)}}, bottom, top)});
        parts.push_back({"lid", build::extrude(belt_path(collars, 5), {{belt_path(collars, 0.4)}}, 19, 21)});
        return tried(document_of(parts), 90);
    };
    for (const MachineReport& report : {with_band(0.1, 3, 13, 14), with_band(0.5, 2, 11, 19)}) {
        INFO(machine_text(report));
        CHECK(report.mechanism->bending.empty());
        CHECK(report.passes());
    }
    const MachineReport belted = with_band(0, 2, 11, 17);
    INFO(machine_text(belted));
    CHECK(!belted.passes());
    CHECK(belted.doubts == std::vector<std::string>{"band is taken to be a belt. If it is none, fix it to the frame."});
}

TEST_CASE("a machine's guard or casing is no belt") {
    Parts guarded = belt_drive({{{0, 0}, 15}, {{120, 0}, 47}});
    guarded.push_back({"guard", flat_belt({{{0, 0}, 19}, {{120, 0}, 49.5}}).mesh});
    CHECK(tried(document_of(guarded)).mechanism->bending == std::vector{5});
    Parts pump = spur_pair(18, 18, 0.1);
    pump.push_back({"casing", flat_belt({{{0, 0}, 20.2}, {{36, 0}, 20.2}}).mesh});
    CHECK(tried(document_of(pump), 30).mechanism->bending.empty());
}

TEST_CASE("a machine with a strain wave gear is named as one, round or bent, and a spline is not") {
    const auto with_cup = [](int teeth, double ovality) {
        build::Outline cup = involute_teeth(teeth, 0.3, 0);
        for (Point& point : cup)
            point *= Point{1 + ovality, 1 - ovality};
        return tried(
            document_of({{"ring", build::extrude(build::rectangle({-80, -80}, {80, 80}),
                                                 {{involute_teeth(62, -0.1, 0, 1, 1.25)}}, 0, 8)},
                         {"cup", build::joined({build::extrude(cup, {{build::circle(54, 96)}}, 0, 8),
                                                build::tube(54, 55, 7, 40, 96), build::tube(4, 55, 39, 41, 96)})}}),
            10);
    };
    for (const double ovality : {0.0, 0.033}) {
        const MachineReport report = with_cup(60, ovality);
        CHECK(report.verdict().starts_with("cup (60 teeth) and ring (62 teeth) are a strain wave gear"));
        CHECK(report.verdict().find("30:1, reversed") != std::string::npos);
        CHECK(!report.passes());
    }
    CHECK(with_cup(62, 0).mechanism->obstacle.empty());
}
