#include "collision/interference/probe.h"
#include "tests/support/test_parts.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::build;

namespace {

/// A surface of no thickness, cut into a grid of this many squares each way.
TriangleMesh grid_sheet(const Vec3& corner, const Vec3& across, const Vec3& up, std::uint32_t cells) {
    TriangleMesh mesh;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            mesh.vertices.push_back(corner + (1.0 * column * across + 1.0 * row * up) / (1.0 * cells));
            if (const std::uint32_t k = row * (cells + 1) + column; row < cells && column < cells)
                mesh.triangles.insert(mesh.triangles.end(),
                                      {{k, k + 1, k + cells + 2}, {k, k + cells + 2, k + cells + 1}});
        }
    }
    return mesh;
}

TriangleMesh turned_about_z(TriangleMesh mesh, double angle) {
    return placed(std::move(mesh), {.orientation = from_rotation_vector({0, 0, angle})});
}

/// A fin along x with a vertex at its middle, which stands out of a block at x = -10.
TriangleMesh finned_block(double thickness, double tip, double bottom) {
    const double h = thickness / 2, middle = tip > 1 ? 0 : -5;
    return extrude(
        {{-14, -2}, {-10, -2}, {-10, -h}, {middle, -h}, {tip, -h}, {tip, h}, {middle, h}, {-10, h}, {-10, 2}, {-14, 2}},
        bottom, bottom + 5);
}

} // namespace

TEST_CASE("fins thinner than the tolerance block where they cross edge on, however wide their parts are elsewhere") {
    for (const double thickness : {0.004, 0.05, 0.19}) {
        for (const double angle : {pi / 2, 0.7, 2.4}) {
            CAPTURE(thickness);
            CAPTURE(angle);
            const auto pair = [&](double tip, double bottom) {
                return as_parts(
                    {finned_block(thickness, 5, 0), turned_about_z(finned_block(thickness, tip, bottom), angle)});
            };
            const std::vector<Part> apart = pair(5, 12);
            const AssemblyAnalysis analysis = analysed(apart, {.tolerance = 0.1});
            CHECK(entries(analysis).substr(4) == "20");
            CHECK(analysis.overlaps.empty());
            CHECK(AssemblyProbe{apart, analysis}.slide_limit(std::array{0}, std::array{1}, {0, 0, 1}).distance ==
                  doctest::Approx(7).epsilon(0.01));
            CHECK(entries(analysed(pair(0.01 - thickness, 12), {.tolerance = 0.1})).substr(4) == "10");

            const AssemblyAnalysis through = analysed(pair(5, 2), {.tolerance = 0.1, .find_directions = false});
            CHECK(entries(through) == "222222");
            CHECK(through.overlaps.size() == 1);
        }
    }
}

TEST_CASE("thin sheets that are slit to take each other slide apart, and jam if the slits are too short") {
    const auto slit_sheet = [](double slit) {
        const Outline outline{{-5, -5}, {-0.02, -5}, {-0.02, slit - 5}, {0.02, slit - 5}, {0.02, -5}, {5, -5},
                              {5, 5},   {-5, 5}};
        return joined({extrude(outline, -0.02, 0.02), box({5, -5, -1}, {7, 5, 1})});
    };
    const Pose crosswise{.orientation = from_rotation_vector({0, pi / 2, 0}) * from_rotation_vector({pi, 0, 0})};
    const auto crate = [&](double slit) {
        return analysed(as_parts({slit_sheet(slit), placed(slit_sheet(slit), crosswise)}), {.tolerance = 0.1});
    };
    CHECK(entries(crate(5)).substr(2, 2) == "12");
    CHECK(crate(5).overlaps.empty());
    CHECK(entries(crate(4)).substr(2, 2) == "22");
    CHECK(crate(4).overlaps.size() == 1);
}

TEST_CASE("surfaces of no thickness overlap where they cross on their mesh lines, or lie on each other") {
    Random random{31};
    for (int trial = 0; trial < 4; ++trial) {
        const Pose pose = trial < 2 ? Pose{} : Pose{random.in_cube(20), random.orientation()};
        const std::optional<double> tolerance = trial % 2 == 0 ? std::optional{0.1} : std::nullopt;
        CAPTURE(trial);
        const auto overlaps = [&](const TriangleMesh& other) {
            const TriangleMesh level = grid_sheet({-4, -4, 0}, {8, 0, 0}, {0, 8, 0}, 4);
            return analysed(in_single_precision(as_parts({level, other}, pose)),
                            {.tolerance = tolerance, .find_directions = false})
                .overlaps.size();
        };
        CHECK(overlaps(grid_sheet({0, -4, -4}, {0, 8, 0}, {0, 0, 8}, 4)) == 1);
        CHECK(overlaps(grid_sheet({0, -4, 0}, {0, 8, 0}, {0, 0, 8}, 4)) == 0);
        CHECK(overlaps(grid_sheet({-4, -4, 0}, {8, 0, 0}, {0, 8, 0}, 4)) == 1);
        CHECK(overlaps(grid_sheet({1, -3, 0}, {0, 8, 0}, {8, 0, 0}, 3)) == 1);
        CHECK(overlaps(grid_sheet({4, -4, 0}, {8, 0, 0}, {0, 8, 0}, 3)) == 0);
        CHECK(overlaps(grid_sheet({-4, -4, 0.05}, {8, 0, 0}, {0, 8, 0}, 3)) == 0);
        CHECK(overlaps(box({-2, -2, 0}, {2, 2, 3})) == 0);
    }
}

TEST_CASE("a press fit far shallower than the facets' error is measured from the radii") {
    Random random{32};
    for (int trial = 0; trial < 12; ++trial) {
        const double r = random.uniform(3, 40), grip = std::array{0.002, 0.01, 0.03}.at(trial % 3);
        const int bore_facets = 9 + random.below(50), shaft_facets = trial < 3 ? bore_facets : 9 + random.below(50);
        const Pose pose{random.in_cube(50), random.orientation()};
        CAPTURE(trial);
        const auto fit = [&](double radius, double sunk, std::vector<Fastening> declared = {}) {
            const TriangleMesh shaft =
                revolve({{0, -r}, {radius, -r}, {radius, r - sunk}, {2 * r, r - sunk}, {2 * r, 2 * r}, {0, 2 * r}},
                        shaft_facets);
            return analysed(in_single_precision(as_parts({shaft, tube(r, 3 * r, 0, r, bore_facets)}, pose)),
                            {.find_directions = false, .fastenings = std::move(declared)});
        };
        CHECK(fit(r, 0).overlaps.empty());
        CHECK(fit(r - grip, 0).overlaps.empty());
        const AssemblyAnalysis tight = fit(r + grip, 0);
        REQUIRE(tight.overlaps.size() == 1);
        CHECK(tight.overlaps[0].depth == doctest::Approx(grip).epsilon(0.05).scale(0));
        REQUIRE(tight.suggested_fastenings.size() == 1);
        CHECK(tight.suggested_fastenings[0].kind == FasteningKind::press);
        const AssemblyAnalysis declared = fit(r + grip, 0, tight.suggested_fastenings);
        CHECK(declared.overlaps.at(0).fastened);
        CHECK(declared.stuck.empty());
        CHECK_FALSE(fit(r + grip, 0.05, tight.suggested_fastenings).overlaps.at(0).fastened);
    }
}

TEST_CASE("a shaft that is off centre by less than the facets' error overlaps, and is no fit") {
    const AssemblyAnalysis analysis =
        analysed(as_parts({moved(cylinder(10, -5, 15, 31), {0.02, 0, 0}), tube(10, 14, 0, 10, 18)}), {});
    CHECK(analysis.overlaps.at(0).depth == doctest::Approx(0.02).epsilon(0.05).scale(0));
    CHECK(analysis.suggested_fastenings.empty());
}

TEST_CASE("an overlap in a hole of five to seven sides is listed, with a note that the hole may be meant round") {
    const auto notes = [](double radius, int sides) {
        const AssemblyAnalysis analysis = analysed(as_parts({cylinder(radius, -5, 15, 40), tube(5, 9, 0, 10, sides)}),
                                                   {.method = InterferenceMethod::geometric});
        CHECK(analysis.overlaps.size() == 1);
        return analysis.notes.size();
    };
    for (const int sides : {5, 6, 7}) {
        CHECK(notes(5, sides) == 1);
        CHECK(notes(5.5, sides) == 0);
    }
}

TEST_CASE("a screw fails in the tapping hole of the next size down, unless its pitch is given") {
    const auto passes = [](double diameter, double hole, std::optional<double> pitch = {}) {
        const double r = diameter / 2;
        const std::vector<Part> parts = as_parts({cylinder(r, -r, 3 * r, 36), tube(hole / 2, 3 * r, 0, 2 * r, 28)});
        return analysed(parts, {.fastenings = {{0, 1, FasteningKind::thread, {}, pitch}}}).overlaps.at(0).fastened;
    };
    // The diameter, its own root diameter, and the tapping hole of the size below.
    for (const auto& [diameter, root, smaller] : {std::array{4.0, 3.15, 2.9},
                                                  {8.0, 6.47, 6.0},
                                                  {14.0, 11.55, 10.2},
                                                  {20.0, 16.94, 15.5},
                                                  {0.5, 0.406, 0.368},
                                                  {0.008, 0.00647, 0.006}}) {
        const double size = diameter;
        CAPTURE(size);
        CHECK(passes(diameter, root));
        CHECK_FALSE(passes(diameter, smaller));
    }
    CHECK(passes(8, 6, 2));
}

TEST_CASE("a ball in a seat of its own size does not overlap it, however evenly or unevenly the seat is meshed") {
    Random random{33};
    for (const double unevenness : {0.0, 0.3, 0.45}) {
        CAPTURE(unevenness);
        constexpr int rings = 10, segments = 20;
        const TriangleMesh seat = loft(
            rings + 2, segments,
            [&](int ring, int k) {
                const double jitter = ring > 0 && ring < rings - 1 ? unevenness : 0;
                const double turn = 2 * pi * (k + random.uniform(-jitter, jitter)) / segments;
                const double rise = 0.2 * ((ring < rings    ? ring
                                            : ring == rings ? rings - 1
                                                            : 0) -
                                           4.5 + random.uniform(-jitter, jitter));
                const double radius = ring < rings ? 10 * std::cos(rise) : 15;
                return Vec3{radius * std::cos(turn), radius * std::sin(turn), 10 * std::sin(rise)};
            },
            true);
        CHECK(analysed(as_parts({seat, sphere(10, 90)}), {.find_directions = false}).overlaps.empty());
        CHECK(analysed(as_parts({seat, sphere(10.8, 90)}), {.find_directions = false}).overlaps.size() == 1);
    }
}

TEST_CASE("a wall that a bore faces from afar is not in that bore") {
    Random random{34};
    const TriangleMesh tray = extrude({{-20, -5}, {25, -5}, {25, 20}, {20, 20}, {20, 0}, {-20, 0}}, -20, 20);
    const TriangleMesh spacer = placed(tube(3, 6, 0, 8, 24), {.orientation = from_rotation_vector({-pi / 2, 0, 0})});
    for (int trial = 0; trial < 6; ++trial) {
        const Pose pose{random.in_cube(20), random.orientation()};
        CHECK(
            analysed(in_single_precision(as_parts({tray, spacer}, pose)), {.find_directions = false}).overlaps.empty());
    }
}
