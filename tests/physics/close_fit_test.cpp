#include "tests/support/gearing.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

/// An upright rod of one shell with a V thread or, with an `outer` radius, a nut. Its thread runs out in flat ends.
ShapePtr threaded(double root, double pitch, int first_turn, int last_turn, double outer = 0) {
    constexpr int sides = 128;
    const int first_row = 2 * first_turn - 3, rows = 2 * (last_turn - first_turn) + 5;
    const auto point = [&](int row, int side) {
        const double round = static_cast<double>(side) / sides;
        const double turns = std::clamp<double>(0.5 * (first_row + row - 1) + round, first_turn, last_turn);
        const double phase = turns - round - std::floor(turns - round);
        const double radius = row == 0 || row == rows + 1 ? outer : root + pitch * std::min(phase, 1 - phase);
        return Vec3{radius * std::cos(2 * pi * round), pitch * turns, -radius * std::sin(2 * pi * round)};
    };
    TriangleMesh mesh;
    const auto add = [&](const std::array<Vec3, 4>& corners) {
        const auto n = static_cast<std::uint32_t>(mesh.vertices.size());
        mesh.vertices.insert(mesh.vertices.end(), corners.begin(), corners.end());
        mesh.triangles.push_back({n, n + 1, n + 2});
        mesh.triangles.push_back({n, n + 2, n + 3});
    };
    for (int side = 0; side < sides; ++side) {
        for (int row = 0; row <= rows; ++row)
            add({point(row, side), point(row, side + 1), point(row + 1, side + 1), point(row + 1, side)});
        add({point(rows + 1, side), point(rows + 1, side + 1), point(0, side + 1), point(0, side)});
    }
    return make_mesh_solid(mesh.vertices, mesh.triangles);
}

} // namespace

TEST_CASE("a pin falls through a formula's bore untouched, however little play it has") {
    for (const char* bore : {"0.01003", "0.010005", "0.010001"})
        for (const double height : {0.04, 0.2}) {
            const ShapePtr bush =
                make_formula_solid(std::string("difference(cylinder(0.02, 0.03), cylinder(") + bore + ", 1))",
                                   {Vec3{-0.021}, Vec3{0.021}});
            Rig rig({Body{std::make_shared<Cylinder>(0.01, 0.04), {0, height, 0}}, Body{bush, Vec3{0}}.fixed()});
            CAPTURE(std::string(bore));
            CHECK(length(rig.run(0.25)[0].position - Vec3{0, height - 0.5 * g * 0.25 * 0.25, 0}) < 1e-9);
        }
}

TEST_CASE("a finely meshed, smooth nut gathers speed down its bolt as its inertia says, and stays upright") {
    constexpr double pitch = 0.002, lead = pitch / (2 * pi), seconds = 0.75;
    Rig rig(
        {Body{threaded(0.0081, pitch, 0, 3, 0.016), Vec3{0}}, Body{threaded(0.008, pitch, -4, 4), Vec3{0}}.fixed()});
    const MassProperties nut = rig.mass_properties(rig.ids[0]);
    const double moment = std::max({nut.inertia.x, nut.inertia.y, nut.inertia.z});
    const double ideal = g * seconds / (lead + moment / (nut.mass * lead));
    double tilt = 0;
    rig.run(seconds, [&] { tilt = std::max(tilt, length(cross(rig[0].orientation * Vec3{0, 1, 0}, Vec3{0, 1, 0}))); });
    // It loses some at each facet.
    CHECK(-rig[0].spin.y > 0.8 * ideal);
    CHECK(-rig[0].spin.y < ideal);
    CHECK(tilt < 0.01);
}
