#include "tests/support/test_parts.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::build;

namespace {

Overlap only_overlap(std::vector<TriangleMesh> meshes) {
    const AssemblyAnalysis analysis = analysed(as_parts(std::move(meshes)), {.tolerance = 0.1});
    REQUIRE(analysis.overlaps.size() == 1);
    return analysis.overlaps[0];
}

doctest::Approx within_slack(double depth) {
    return doctest::Approx(depth).epsilon(0.03).scale(0);
}

} // namespace

TEST_CASE("overlaps have the right depth and place") {
    const TriangleMesh cube = box(Vec3{0}, Vec3{10});
    const Overlap faces = only_overlap({cube, moved(cube, {9.6, 0, 0})});
    CHECK(faces.depth == doctest::Approx(0.4));
    CHECK(std::abs(faces.point.x - 9.8) == doctest::Approx(0.2));

    const Overlap tip = only_overlap({cube, moved(revolve({{0, -1.5}, {2, 5}, {0, 5}}, 16), {3, 4, 10})});
    CHECK(tip.depth == within_slack(1.5));
    CHECK(distance(tip.point, {3, 4, 8.5}) < 0.1);

    CHECK(only_overlap(shaft_in_sleeve(5.25)).depth == within_slack(0.25));
    CHECK(only_overlap({cube, box({-5, 9.7, 4}, {15, 12, 6})}).depth == within_slack(0.3));
    CHECK(only_overlap({cube, moved(sphere(1, 12), {5, 5, 5})}).depth == within_slack(5));
    CHECK(only_overlap({cube, cube}).depth > 3);
}

TEST_CASE("parts that touch, or overlap by less than the tolerance, are not reported") {
    const TriangleMesh ring = revolve({{5, -2}, {9, -2}, {9, 2}, {5, 2}}, 100);
    const auto spool = [](double r) {
        return revolve({{0, -4}, {8, -4}, {8, -2}, {r, -2}, {r, 2}, {8, 2}, {8, 4}, {0, 4}}, 72);
    };
    CHECK(analysed(as_parts({ring, spool(5)}), {.tolerance = 0.01}).overlaps.empty());
    CHECK(analysed(as_parts({ring, spool(5.09)}), {.tolerance = 0.1}).overlaps.empty());
    CHECK(only_overlap({ring, spool(5.12)}).depth == within_slack(0.122));
}

TEST_CASE("a press fit is suggested, and once declared it slides along its axis only") {
    const Pose tilt{{3, 4, 5}, from_rotation_vector({0.4, 0.7, 0.2})};
    const std::vector<Part> parts = as_parts(shaft_in_sleeve(5.15), tilt);
    const AssemblyAnalysis before = analysed(parts, {.tolerance = 0.05});
    CHECK(before.stuck.size() == 1);
    REQUIRE(before.suggested_fastenings.size() == 1);
    CHECK(before.suggested_fastenings[0].kind == FasteningKind::press);

    const AssemblyAnalysis after = analysed(parts, {.tolerance = 0.05, .fastenings = {{1, 0, FasteningKind::press}}});
    CHECK(entries(after) == "222222");
    REQUIRE(after.sequence.size() == 1);
    CHECK(std::abs(dot(after.sequence[0].direction, tilt.orientation * Vec3{0, 0, 1})) == doctest::Approx(1));
    CHECK(after.matrices[6].at(0, 1) == Interference::contact);
    CHECK(after.matrices[7].at(0, 1) == Interference::contact);
    CHECK(after.overlaps.at(0).fastened);
    CHECK(after.suggested_fastenings.empty());
}

TEST_CASE("a plain bolt in a tapped hole is suggested as a thread, and its head still blocks") {
    const TriangleMesh bolt = revolve({{0, -12}, {3, -12}, {3, 0}, {5, 0}, {5, 4}, {0, 4}}, 32);
    const std::vector<Part> parts =
        as_parts({bolt, extrude(rectangle({-30, -9}, {9, 9}), {{circle(2.5, 32)}}, -10, 0)});
    const AssemblyAnalysis before = analysed(parts, {.tolerance = 0.05});
    REQUIRE(before.suggested_fastenings.size() == 1);
    CHECK(before.suggested_fastenings[0] == Fastening{0, 1, FasteningKind::thread, Vec3{0, 0, 1}});
    CHECK(entries(analysed(parts, {.tolerance = 0.05, .fastenings = before.suggested_fastenings})) == "222212");
}

TEST_CASE("a press fit is suggested even where coarse facets interrupt it") {
    const std::vector<Part> parts = as_parts({cylinder(5.02, -15, 15, 17), tube(5, 9, -6, 6, 13)});
    CHECK(analysed(parts, {.tolerance = 0.02}).suggested_fastenings.size() == 1);
}

TEST_CASE("a clash is not mistaken for a fit") {
    const TriangleMesh cube = box(Vec3{0}, Vec3{10});
    CHECK(analysed(as_parts({cube, moved(cube, {9.6, 0, 0})}), {.tolerance = 0.1}).suggested_fastenings.empty());
    const std::vector<Part> off_centre = as_parts({moved(cylinder(3, -5, 5, 32), {2.5, 0, 0}), tube(5, 9, -6, 6, 48)});
    CHECK(analysed(off_centre, {.tolerance = 0.1}).suggested_fastenings.empty());
}
