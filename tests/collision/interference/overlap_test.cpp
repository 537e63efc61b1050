#include "collision/mesh/rounding.h"
#include "tests/support/test_parts.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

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

/// As they would be read from text in this format, whose trailing zeros show `last_place`.
template <class Number>
std::vector<Part> written_as(std::vector<Part> parts, const char* format, double last_place = infinity) {
    for (Part& part : parts) {
        for (Vec3& vertex : part.mesh.vertices)
            for (int axis = 0; axis < 3; ++axis)
                vertex[axis] = std::stod(fmt::format(fmt::runtime(format), static_cast<Number>(vertex[axis])));
        part.rounding = rounding_of(part.mesh, last_place);
    }
    return parts;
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

TEST_CASE("by default, flat parts overlap by any depth that their numbers resolve, whatever their size") {
    Random random{21};
    for (int trial = 0; trial < 12; ++trial) {
        const double size = std::pow(10, random.uniform(-1, 4)), thick = size * std::pow(10, random.uniform(-4, -1));
        const double depth = std::max(2e-5 * size, thick * random.uniform(0.01, 0.4));
        const Pose pose{random.in_cube(size), trial % 3 == 0 ? Quat{1, 0, 0, 0} : random.orientation()};
        CAPTURE(trial);
        const auto overlaps = [&](const Vec3& min, const Vec3& max) {
            return analysed(in_single_precision(as_parts({box(Vec3{0}, {size, size, thick}), box(min, max)}, pose)),
                            {.find_directions = false})
                .overlaps;
        };
        for (const double inset : {0.0, 0.1 * size}) {
            CHECK(overlaps({inset, inset, thick}, {size, size, 2 * thick}).empty());
            CHECK(overlaps({inset, inset, thick - depth}, {size, size, 2 * thick}).at(0).depth ==
                  doctest::Approx(depth).epsilon(0.1).scale(0));
        }
        CHECK(overlaps({size / 2, 0.1 * size, -size / 3}, {size / 2 + thick, 0.9 * size, size / 3}).size() == 1);
        CHECK(overlaps(Vec3{0}, {size, size, thick}).size() == 1);
    }
}

TEST_CASE("by default, neither facets nor short numbers make an overlap") {
    Random random{22};
    for (int trial = 0; trial < 24; ++trial) {
        const double r = random.uniform(2, 50);
        const int segments = 8 + random.below(trial < 12 ? 16 : 120), shaft_segments = 12 + random.below(120);
        const Pose pose{random.in_cube(100), random.orientation()};
        CAPTURE(trial);
        const auto overlaps = [&](double radius, double sunk) {
            const TriangleMesh shaft =
                revolve({{0, -r}, {radius, -r}, {radius, r - sunk}, {2 * r, r - sunk}, {2 * r, 2 * r}, {0, 2 * r}},
                        shaft_segments);
            std::vector<Part> parts = as_parts({shaft, tube(r, 3 * r, 0, r, segments)}, pose);
            for (Part& part : parts)
                for (Vec3& vertex : part.mesh.vertices)
                    vertex = trial % 2 == 0 ? round(1000.0 * vertex) / 1000.0 : vertex;
            return analysed(parts, {}).overlaps;
        };
        CHECK(overlaps(r, 0).empty());
        CHECK(overlaps(r * (1 + 4 * (1 - std::cos(pi / std::min(segments, shaft_segments)))) + 0.005, 0).size() == 1);
        // The flat faces are exact, however coarse the bore beside them is.
        CHECK(overlaps(r, 0.01).at(0).depth == doctest::Approx(0.01).epsilon(0.3).scale(0));
    }
}

TEST_CASE("by default, a shallow crease is not taken for a coarse curve") {
    const TriangleMesh trough = extrude({{-500, 90}, {0, 0}, {500, 90}, {500, 89}, {0, -1}, {-500, 89}}, 0, 300);
    const TriangleMesh wedge = extrude({{-250, 45}, {0, 0}, {250, 45}}, 100, 200);
    CHECK(analysed(as_parts({trough, wedge}), {}).overlaps.empty());
    CHECK(analysed(as_parts({trough, moved(wedge, {0, -0.05, 0})}), {}).overlaps.size() == 1);
}

TEST_CASE("sheets that cross overlap, even if they are thinner than the tolerance or have no thickness") {
    const std::vector<Part> solid =
        as_parts({box({0, 0, 0}, {1000, 1000, 1.5}), box({500, 100, -400}, {501.5, 900, 400})});
    CHECK(analysed(solid, {}).overlaps.at(0).depth == within_slack(0.75));
    CHECK(analysed(solid, {.tolerance = 2}).overlaps.size() == 1);

    const TriangleMesh level{{{0, 0, 0}, {9, 0, 0}, {0, 9, 0}}, {{0, 1, 2}}},
        upright{{{1, 1, 0}, {4, 2, 0}, {2, 2, 5}}, {{0, 1, 2}}};
    CHECK(analysed(as_parts({level, upright}), {}).overlaps.empty());
    CHECK(analysed(as_parts({level, moved(upright, {0, 0, -1})}), {}).overlaps.size() == 1);
}

TEST_CASE("far from the origin, parts overlap by what their digits resolve, and floats in text make no overlap") {
    Random random{23};
    for (int trial = 0; trial < 16; ++trial) {
        const Pose pose = trial == 0 ? Pose{{5e4, 0, 0}}
                                     : Pose{Vec3{5e4, 0, 0} + random.in_cube(1e4),
                                            trial % 3 == 0 ? Quat{1, 0, 0, 0} : random.orientation()};
        CAPTURE(trial);
        const auto sheets = [&](double depth) {
            return as_parts({box(Vec3{0}, {1, 100, 100}), box({1 - depth, 10, 10}, {2, 90, 90})}, pose);
        };
        const auto count = [](const std::vector<Part>& parts) {
            return analysed(parts, {.find_directions = false}).overlaps.size();
        };
        CHECK(count(written_as<double>(sheets(0.002), "{:.9e}", 1e-5)) == 1);
        CHECK(count(written_as<double>(sheets(0), "{:.9e}", 1e-5)) == 0);
        CHECK(count(written_as<double>(sheets(0), "{:.6e}", 1e-2)) == 0);
        CHECK(count(written_as<double>(written_as<double>(sheets(0), "{:.6e}"), "{:.9e}", 1e-5)) == 0);
        for (const auto& [format, last_place] :
             {std::pair{"{:.9e}", 1e-5}, {"{:.6f}", 1e-6}, {"{:.6e}", 1e-2}, {"{:.17g}", infinity}, {"{}", infinity}}) {
            const std::string name = format;
            CAPTURE(name);
            CHECK(count(written_as<float>(sheets(0), format, last_place)) == 0);
            CHECK(count(written_as<float>(sheets(0.08), format, last_place)) == 1);
        }
    }
}

TEST_CASE("parts with flush faces overlap where they run into each other, with or without a tolerance") {
    Random random{24};
    for (int trial = 0; trial < 12; ++trial) {
        const Pose pose = trial < 6 ? Pose{} : Pose{random.in_cube(100), random.orientation()};
        const double thick = std::array{0.02, 0.15, 3.0}.at(trial % 3), wide = trial % 2 == 0 ? 100 : thick;
        CAPTURE(trial);
        const TriangleMesh first = box(Vec3{0}, {100, wide, thick}), pipe = tube(5, 5 + thick, 0, 20, 24);
        const auto overlaps = [&](const TriangleMesh& a, const Vec3& shift, std::optional<double> tolerance) {
            return analysed(in_single_precision(as_parts({a, moved(a, shift)}, pose)),
                            {.tolerance = tolerance, .find_directions = false})
                .overlaps;
        };
        for (const std::optional<double> tolerance : {std::optional{0.1}, std::optional<double>{}}) {
            CAPTURE(tolerance.has_value());
            for (const Vec3& shift : {Vec3{0}, Vec3{50, 0, 0}, Vec3{99.5, 0, 0}, Vec3{0.0003}})
                CHECK(overlaps(first, shift, tolerance).size() == 1);
            for (const Vec3& shift : {Vec3{100, 0, 0}, Vec3{50, wide, 0}, Vec3{0, 0, thick}})
                CHECK(overlaps(first, shift, tolerance).empty());
            CHECK(overlaps(pipe, Vec3{0}, tolerance).size() == 1);
            CHECK(overlaps(pipe, {0, 0, 10}, tolerance).size() == 1);
            CHECK(overlaps(pipe, {0, 0, 20}, tolerance).empty());
        }
        CHECK(overlaps(first, {99.91, 0, 0}, 0.1).empty());
        CHECK(overlaps(first, {0, 0, thick - std::min(0.09, thick / 2)}, 0.1).empty());
        CHECK(overlaps(pipe, {0, 0, 19.91}, 0.1).empty());
    }
    const TriangleMesh sheet = box(Vec3{0}, {100, 100, 0.15});
    CHECK(only_overlap({sheet, box({50, 10, 0}, {200, 90, 0.15})}).depth == within_slack(0.15));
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
