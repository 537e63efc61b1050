#include "scenes/assembly/worm_gearbox.h"

#include "scenes/assembly/machine_elements.h"

#include <algorithm>

namespace carom::inline scenes {
namespace {

using namespace build;

constexpr int segments = 48;
constexpr double gear_module = 2;
constexpr double worm_height = 41.5;
constexpr double cover_bolt_radius = 39.5, cap_bolt_radius = 17.5;

/// These carry a piece that was made along z to the worm's axis, to the far side of the box, and upright.
TriangleMesh on_worm_axis(TriangleMesh mesh) {
    return placed(std::move(mesh), {{0, worm_height, 0}, from_rotation_vector({0, pi / 2, 0})});
}
TriangleMesh turned_round(TriangleMesh mesh) {
    return placed(std::move(mesh), {.orientation = {0, 0, 1, 0}});
}
TriangleMesh upright(TriangleMesh mesh) {
    return placed(std::move(mesh), {.orientation = from_rotation_vector({-pi / 2, 0, 0})});
}

std::vector<Outline> bore_and_bolt_holes(double bore, int bore_segments, const Outline& bolts, double bolt_radius) {
    std::vector<Outline> holes{circle(bore, bore_segments)};
    for (const Point& centre : bolts)
        holes.push_back(circle(bolt_radius, 24, centre));
    return holes;
}

TriangleMesh with_screws(TriangleMesh plate, const Outline& bolts, const TriangleMesh& screw) {
    std::vector shells{std::move(plate)};
    for (const Point& centre : bolts)
        shells.push_back(moved(screw, {centre, 0}));
    return joined(shells);
}

TriangleMesh housing() {
    const Outline side = rounded_rectangle({-46, -48}, {46, 68}, 8, 6);
    const auto slab = [&](auto belongs) {
        Outline outline;
        std::copy_if(side.begin(), side.end(), std::back_inserter(outline), belongs);
        return extrude(outline, -16, 16);
    };
    const TriangleMesh wall =
        extrude(side, bore_and_bolt_holes(35, 2 * segments, bolt_circle(cover_bolt_radius, 6), 2), 16, 22);
    const TriangleMesh end_wall =
        joined({extrude(rectangle({-16, -40 - worm_height}, {16, 60 - worm_height}), {{circle(14, segments)}}, 40, 46),
                extrude(circle(21, segments), bore_and_bolt_holes(14, segments, bolt_circle(cap_bolt_radius, 4), 1.5),
                        46, 52)});
    std::vector<Outline> foot_holes;
    for (const Point& centre : rectangle({-54, -26}, {54, 26}))
        foot_holes.push_back(circle(3.5, 24, centre));

    std::vector shells{wall,
                       turned_round(wall),
                       on_worm_axis(end_wall),
                       on_worm_axis(turned_round(end_wall)),
                       slab([](const Point& p) { return p.y < 0; }),
                       slab([](const Point& p) { return p.y > 0; }),
                       upright(extrude(rounded_rectangle({-62, -34}, {62, 34}, 8, 6), foot_holes, -55, -47))};
    for (int rib = -2; rib <= 2; ++rib)
        shells.push_back(extrude({{-37, 67}, {37, 67}, {32, 74}, {-32, 74}}, 8 * rib - 1.5, 8 * rib + 1.5));
    return joined(shells);
}

/// Holds a bearing of the output shaft. `opening` is the radius of the hole for the shaft, or zero.
TriangleMesh cover(double opening) {
    const Outline profile{{21, 16}, {35, 16},      {35, 22},      {44, 22}, {44, 25.4}, {43.4, 26}, {29, 26},
                          {25, 33}, {opening, 33}, {opening, 28}, {17, 28}, {17, 26},   {21, 26}};
    return with_screws(revolve(profile, 2 * segments), bolt_circle(cover_bolt_radius, 6), hexagon_screw(2, 10, 26));
}

/// Closes a bore of the worm and holds its bearing in.
TriangleMesh cap(double opening) {
    const Outline profile{{11.5, 48}, {14, 48}, {14, 52},      {21, 52},      {21, 55.5}, {20.5, 56},
                          {12, 56},   {10, 59}, {opening, 59}, {opening, 53}, {11.5, 53}};
    return with_screws(revolve(profile, segments), bolt_circle(cap_bolt_radius, 4), hexagon_screw(1.5, 9, 56));
}

TriangleMesh wheel() {
    std::vector<Outline> web_holes{circle(14.5, segments)};
    for (const Point& centre : bolt_circle(19.25, 6))
        web_holes.push_back(circle(3.2, 24, centre));
    return joined({extrude(gear_outline(30, gear_module, 0.5), {{circle(23.5, segments)}}, -8, 8),
                   extrude(circle(24, segments), web_holes, -3, 3),
                   extrude(circle(15, segments), {{keyed_circle(10, segments, 6, 12.8)}}, -10, 10)});
}

TriangleMesh output_shaft() {
    const Outline rear{{0, -26},  {9.2, -26}, {10, -25.2}, {10, -16}, {13, -16},
                       {13, -10}, {10, -10},  {10, -8},    {0, -8}};
    return joined({revolve(rear, segments), extrude(keyed_circle(10, segments, 6, 6.5), -8, 8),
                   revolve({{0, 8}, {10, 8}, {10, 37}, {9, 38}, {9, 44}, {0, 44}}, segments),
                   extrude(keyed_circle(9, segments, 6, 5.5), 44, 68)});
}

TriangleMesh worm() {
    constexpr double pitch = pi * gear_module;
    const TriangleMesh ridge = thread_ridge({.root_radius = 9,
                                             .tip_radius = 13.5,
                                             .root_width = 4,
                                             .tip_width = 0.9,
                                             .pitch = pitch,
                                             .turns = 6,
                                             .segments = segments});
    // The ridge points straight down in the middle, into the gap at the top of the wheel.
    return joined({extrude(circle(9, segments), {{keyed_circle(6, segments, 4, 7.7)}}, -24, 40),
                   placed(ridge, {{0, 0, -3 * pitch}, from_rotation_vector({0, 0, -pi / 2})})});
}

TriangleMesh input_shaft() {
    const Outline rear{{0, -48}, {5.4, -48}, {6, -47.4}, {6, -40}, {9, -40}, {9, -24}, {6, -24}, {6, -12}, {0, -12}};
    return joined({revolve(rear, segments), extrude(keyed_circle(6, segments, 4, 3.5), -12, 12),
                   cylinder(6, 12, 68, segments), extrude(keyed_circle(6, segments, 4, 3.5), 68, 86)});
}

} // namespace

std::vector<Part> make_worm_gearbox() {
    const Vec3 cast{0.27, 0.47, 0.62}, painted{0.42, 0.63, 0.76}, bronze{0.85, 0.62, 0.28}, steel{0.72, 0.74, 0.77},
        hardened{0.47, 0.50, 0.55}, polished{0.86, 0.88, 0.90}, marked{0.85, 0.35, 0.25};
    const TriangleMesh large_bearing = ball_bearing(10, 21, 16, 26, segments);
    const TriangleMesh small_bearing = ball_bearing(6, 14, 40, 48, segments);
    return {{"housing", housing(), cast},
            {"front cover", cover(10.5), painted},
            {"rear cover", turned_round(cover(0)), painted},
            {"input cap", on_worm_axis(cap(6.5)), painted},
            {"end cap", on_worm_axis(turned_round(cap(0))), painted},
            {"worm", on_worm_axis(worm()), hardened},
            {"input shaft", on_worm_axis(input_shaft()), steel},
            {"worm key", on_worm_axis(box({-2, 3.5, -12}, {2, 7.5, 12})), marked},
            {"input bearing", on_worm_axis(small_bearing), polished},
            {"end bearing", on_worm_axis(turned_round(small_bearing)), polished},
            {"worm wheel", wheel(), bronze},
            {"output shaft", output_shaft(), steel},
            {"wheel key", box({-3, 6.5, -8}, {3, 12.5, 8}), marked},
            {"spacer", tube(10, 13, 10, 16, segments), hardened},
            {"front bearing", large_bearing, polished},
            {"rear bearing", turned_round(large_bearing), polished}};
}

} // namespace carom::inline scenes
