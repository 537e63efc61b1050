#pragma once

// Small machines whose ratios, backlash and strokes are known on paper. Their axes are along z, unless it is said.

#include "collision/mesh/builders.h"
#include "collision/mesh/part.h"
#include "scenes/assembly/machine_elements.h"

#include <algorithm>
#include <vector>

namespace carom::test {

using Parts = std::vector<Part>;

inline constexpr double tooth_module = 2, pressure_angle = 20 * pi / 180;

/// Involute teeth, one of them pointing along `phase`, each thinner at the pitch circle by `thinning`.
inline build::Outline involute_teeth(int teeth, double thinning, double phase, double below = 1.25, double above = 1) {
    constexpr int points = 12;
    const double pitch = tooth_module * teeth / 2, base = pitch * std::cos(pressure_angle);
    const auto involute = [](double angle) { return std::tan(angle) - angle; };
    build::Outline outline;
    for (int tooth = 0; tooth < teeth; ++tooth)
        for (int k = 0; k < 2 * points; ++k) {
            const double share = std::min(k, 2 * points - 1 - k) / (points - 1.0);
            const double radius = pitch + tooth_module * std::lerp(-below, above, share);
            const double half = (pi * tooth_module / 2 - thinning) / (2 * pitch) + involute(pressure_angle) -
                                involute(std::acos(std::min(1.0, base / radius)));
            const double angle = phase + 2 * pi * tooth / teeth + (k < points ? -half : half);
            outline.emplace_back(radius * std::cos(angle), radius * std::sin(angle));
        }
    return outline;
}

/// With a bore of radius 4.
inline TriangleMesh spur_gear(int teeth, double thinning, double phase, const Vec3& at) {
    return build::moved(build::extrude(involute_teeth(teeth, thinning, phase), {{build::circle(4, 32)}}, 0, 8), at);
}

inline TriangleMesh round_pin(build::Point at, double bottom, double top, double radius = 4) {
    return build::moved(build::cylinder(radius, bottom, top, 32), {at, 0});
}

/// Below z = -1, with a running fit for a pin at each place.
inline TriangleMesh bored_plate(const build::Outline& places) {
    std::vector<build::Outline> holes;
    for (const build::Point& place : places)
        holes.push_back(build::circle(4.05, 24, place));
    return build::extrude(build::rectangle({-80, -80}, {190, 80}), holes, -13, -1);
}

/// A pinion at the origin, and a wheel on +x.
inline Parts spur_pair(int small, int large, double thinning, double phase_error = 0) {
    const double apart = tooth_module * (small + large) / 2;
    return {{"plate", bored_plate({{0, 0}, {apart, 0}})},
            {"pinion", spur_gear(small, thinning, 0, Vec3{0})},
            {"wheel", spur_gear(large, thinning, pi + pi / large + phase_error, {apart, 0, 0})},
            {"pinion shaft", round_pin({0, 0}, -13, 8)},
            {"wheel shaft", round_pin({apart, 0}, -13, 8)}};
}

/// 18 teeth drive 36, and on their shaft 20 drive 30. The two layers rub.
inline Parts compound_train(double thinning) {
    Parts parts = spur_pair(18, 36, thinning);
    parts[0].mesh = bored_plate({{0, 0}, {54, 0}, {104, 0}});
    parts[4].mesh = round_pin({54, 0}, -13, 16);
    parts.push_back({"second pinion", spur_gear(20, thinning, 0, {54, 0, 8})});
    parts.push_back({"last wheel", spur_gear(30, thinning, pi + pi / 30, {104, 0, 8})});
    parts.push_back({"last shaft", round_pin({104, 0}, -13, 16)});
    return parts;
}

/// Along z from `from` to `to`, turned to lie along x. The outline's x becomes -z.
inline TriangleMesh along_x(const build::Outline& outline, double from, double to) {
    return build::placed(build::extrude(outline, from, to), {.orientation = from_rotation_vector({0, pi / 2, 0})});
}

/// A pinion of 20 teeth over a rack, which lies in a channel and has 30 to go along +x before it meets a stop.
inline Parts rack_and_pinion(double thinning) {
    constexpr double pitch = pi * tooth_module;
    build::Outline rack{{2.5 * pitch, -22.5}, {2.5 * pitch, -30}, {-9.5 * pitch, -30}};
    for (int tooth = -9; tooth <= 2; ++tooth)
        for (const auto& [side, height] : {std::pair{-1, -1.25}, {-1, 1}, {1, 1}, {1, -1.25}})
            rack.emplace_back(tooth * pitch +
                                  side * (pitch / 4 - thinning / 2 - height * tooth_module * std::tan(pressure_angle)),
                              height * tooth_module - 20);
    const build::Outline channel{{1, -25},    {0.1, -25}, {0.1, -30}, {-8.1, -30},
                                 {-8.1, -25}, {-11, -25}, {-11, -34}, {1, -34}};
    return {{"plate", bored_plate({{0, 0}})},        {"pinion", spur_gear(20, thinning, -pi / 2 + pi / 20, Vec3{0})},
            {"rack", build::extrude(rack, 0, 8)},    {"shaft", round_pin({0, 0}, -13, 8)},
            {"channel", along_x(channel, -75, 100)}, {"stop", build::box({2.5 * pitch + 30, -24.5, -1}, {60, -20, 8})}};
}

/// A bar with a bore at each end.
inline TriangleMesh link_bar(build::Point from, build::Point to, double bottom, double top, double bore) {
    const build::Point along = 8.0 * normalize(to - from), across{-along.y, along.x};
    return build::extrude({from - along - across, to + along - across, to + along + across, from - along + across},
                          {{build::circle(bore, 32, from), build::circle(bore, 32, to)}}, bottom, top);
}

/// A crank of 20, pointing along y, and a rod of 70. The slider is a block in a channel, or a piston in a bore.
inline Parts crank_and_slider(bool piston) {
    const build::Point end{std::sqrt(70 * 70 - 20 * 20), 0};
    Parts parts{{"plate", bored_plate({{0, 0}})},
                {"crank", link_bar({0, 0}, {0, 20}, 0, 12, 4)},
                {"rod", link_bar({0, 20}, end, 13, 19, 4.05)},
                {"shaft", round_pin({0, 0}, -13, 12)},
                {"crank pin", round_pin({0, 20}, 0, 19)}};
    if (piston) {
        const TriangleMesh tube =
            build::placed(build::extrude(build::rectangle({-7, -9}, {7, 9}), {{build::circle(5.55, 32)}}, 105, 130),
                          {{0, 0, 6}, from_rotation_vector({0, pi / 2, 0})});
        parts.push_back({"slider", build::joined({along_x(build::circle(5.5, 32, {-6, 0}), end.x, end.x + 90),
                                                  round_pin(end, 6, 19)})});
        parts.push_back({"guide", tube});
    } else {
        const build::Outline channel{{1, -12},  {1, 12},    {-8, 12},   {-8, 8.1},
                                     {-2, 8.1}, {-2, -8.1}, {-8, -8.1}, {-8, -12}};
        parts.push_back(
            {"slider", build::extrude(build::rectangle(end - build::Point{12, 8}, end + build::Point{12, 8}),
                                      {{build::circle(4, 32, end)}}, 2, 12)});
        parts.push_back({"guide", along_x(channel, 35, 110)});
        parts.push_back({"wrist pin", round_pin(end, 3, 19)});
    }
    return parts;
}

/// A crank of 30 along +x, a coupler of 40 and a rocker of 45, on pivots 70 apart. The crank cannot go all round.
inline Parts short_four_bar() {
    const double x = (40 * 40 + 40 * 40 - 45 * 45) / 80.0;
    const build::Point knee{30 + x, std::sqrt(40 * 40 - x * x)};
    return {{"plate", bored_plate({{0, 0}, {70, 0}})},
            {"crank",
             build::joined({link_bar({0, 0}, {30, 0}, 0, 6, 2), round_pin({0, 0}, -13, 3), round_pin({30, 0}, 3, 13)})},
            {"coupler", link_bar({30, 0}, knee, 7, 13, 4.05)},
            {"rocker",
             build::joined({link_bar({70, 0}, knee, 0, 6, 2), round_pin({70, 0}, -13, 3), round_pin(knee, 3, 13)})}};
}

/// A sun of 18 teeth, three planets of 21 and a ring of 60 that stands still.
inline Parts planetary_set(double thinning) {
    Parts parts{{"plate", bored_plate({{0, 0}})},
                {"sun", spur_gear(18, thinning, 0, Vec3{0})},
                {"sun shaft", round_pin({0, 0}, -13, 15)},
                {"ring", build::extrude(build::rectangle({-70, -70}, {70, 70}),
                                        {{involute_teeth(60, -thinning, 0, 0.7, 1.25)}}, -1, 8)}};
    std::vector shells{build::tube(4.05, 46, 9, 15, 48)};
    for (int k = 0; k < 3; ++k) {
        const Pose round{.orientation = from_rotation_vector({0, 0, 2 * pi * k / 3})};
        parts.push_back(
            {"planet " + std::to_string(k + 1), build::placed(spur_gear(21, thinning, 0, {39, 0, 0}), round)});
        shells.push_back(build::placed(round_pin({39, 0}, 0, 10, 3.95), round));
    }
    parts.push_back({"carrier", build::joined(shells)});
    return parts;
}

/// An arm at the origin, whose pin indexes a cross of four slots and whose disc locks it in between.
inline Parts geneva_drive() {
    using build::Point;
    const double reach = 60 / std::sqrt(2.0);
    const auto polar = [](double radius, double angle) { return radius * Point{std::cos(angle), std::sin(angle)}; };
    build::Outline quarter{{reach, -3.1}, {14, -3.1}, {14, 3.1}, {reach, 3.1}}, cross, lock{{-10, 0}};
    for (int k = 0; k <= 16; ++k)
        quarter.push_back(Point{reach} + polar(32.2, -pi / 2 - k * pi / 32));
    for (int slot = 0; slot < 4; ++slot)
        for (const Point& p : quarter)
            cross.push_back(polar(length(p), std::atan2(p.y, p.x) + pi / 4 + slot * pi / 2));
    for (int k = 0; k <= 48; ++k)
        lock.push_back(polar(32, (k - 24) * pi / 32));
    const build::Outline bore[]{build::circle(4, 32)};
    return {{"plate", bored_plate({{0, 0}, {60, 0}, {-54, 0}})},
            {"arm", build::joined({build::tube(4, 48, 0, 3, 48), build::extrude(lock, bore, 2.5, 10),
                                   round_pin({-reach, 0}, 2, 10, 3)})},
            {"cross", build::moved(build::extrude(cross, bore, 4, 10), {60, 0, 0})},
            {"arm shaft", round_pin({0, 0}, -22, 10)},
            {"cross shaft", round_pin({60, 0}, -13, 10)}};
}

/// A screw of lead 4, whose flanks are 8.2 to 10 from its axis, and a nut on two rods.
inline Parts screw_and_nut() {
    using namespace build;
    const auto ridge = [](double root, double tip, int turns, double z) {
        return moved(thread_ridge({root, tip, 3.4, 0.4, 4, turns, 48}), {0, 0, z});
    };
    const Outline holes[]{circle(4.05, 24), circle(4, 24, {30, 0}), circle(4, 24, {-30, 0})};
    const Outline nut_holes[]{circle(10.2, 48), circle(4.05, 24, {30, 0}), circle(4.05, 24, {-30, 0})};
    return {{"plate", extrude(rectangle({-80, -80}, {80, 80}), holes, -13, -1)},
            {"screw", joined({cylinder(8, 0, 64, 48), round_pin({0, 0}, -13, 1), ridge(8, 10, 14, 4)})},
            {"nut", joined({extrude(rectangle({-40, -14}, {40, 14}), nut_holes, 24, 40), ridge(10.2, 8.2, 3, 26)})},
            {"left rod", round_pin({-30, 0}, -13, 64)},
            {"right rod", round_pin({30, 0}, -13, 64)}};
}

/// As a file of single precision would hold them, after they are placed and scaled.
inline Parts as_exported(Parts parts, const Pose& pose, double scale) {
    for (Part& part : parts)
        for (Vec3& vertex : part.mesh.vertices)
            vertex = glm::vec3{scale * pose.to_world(vertex)};
    return parts;
}

} // namespace carom::test
