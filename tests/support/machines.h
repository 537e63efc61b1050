#pragma once

#include "tests/support/loads.h"

// Machines and structures whose answers are known, for the tests and the table of errors.
namespace carom::test {

/// A door 1 m wide that swings at 2 rad/s towards a stop, `reach` from its hinge.
inline Linkage door(double restitution, double reach) {
    return {{block({1, 2, 0.04}, {0.5, 0, 0}).bouncy(restitution).moving({0, 0, -1}).spinning({0, 2, 0}),
             ball(0.02, reach * Vec3{std::cos(0.5), 0, -std::sin(0.5)}).fixed().bouncy(restitution)},
            {{0, -1, Vec3{0}, JointKind::hinge, {0, 1, 0}}}};
}

/// 10 kg on twenty links of 10 g, held out level.
inline Linkage heavy_on_light_chain() {
    Linkage links = chain(21, {0.05, 0, 0}, 1000);
    for (BodyDef& link : links.bodies)
        *link.mass *= 0.01;
    return links;
}

/// Side by side, each 1 m long and held out level.
inline Linkage pendulums(int count) {
    Linkage many;
    for (int k = 0; k < count; ++k) {
        many.bodies.push_back(ball(0.05, {1, 0, 0.2 * k}).weighing(1));
        many.pins.push_back({k, -1, {0, 0, 0.2 * k}});
    }
    return many;
}

/// Two planks to a layer, `inset` from the middle, and each layer across the last.
inline std::vector<BodyDef> plank_tower(int layers, double inset) {
    std::vector<BodyDef> bodies{ground().rough(0.5)};
    for (int layer = 0; layer < layers; ++layer)
        for (const double side : {-inset, inset}) {
            const Quat turn = from_rotation_vector({0, layer % 2 * pi / 2, 0});
            bodies.push_back(
                block({0.117, 0.0078, 0.0234}, turn * Vec3{0, 0.0078 * (layer + 0.5), side}).turned(turn).rough(0.5));
        }
    return bodies;
}

/// Three cranks and two links, all 1 m and 1 kg, side by side. Twice in each turn they all lie in one line.
inline Linkage double_four_bar() {
    Linkage bars;
    for (int k = 0; k < 3; ++k) {
        bars.bodies.push_back(
            block({0.001, 1, 0.001}, {k, 0.5, 0.02 * k}).weighing(1).moving({0.5, 0, 0}).spinning({0, 0, -1}));
        bars.pins.push_back({k, -1, {k, 0, 0.02 * k}, JointKind::hinge});
    }
    for (int k = 0; k < 2; ++k) {
        bars.bodies.push_back(block({1, 0.001, 0.001}, {k + 0.5, 1, 0.02 * k + 0.01}).weighing(1).moving({1, 0, 0}));
        for (const int crank : {k, k + 1})
            bars.pins.push_back({3 + k, crank, {crank, 1, 0.02 * crank}, JointKind::hinge});
    }
    return bars;
}

/// Five bars on six hinges, one constraint too many. Each hinge is moved by up to `misfit`.
inline Linkage bricard(double misfit) {
    const std::array<Vec3, 6> corners{{{0, 0, 0}, {1, 0, 0}, {1, -1, 0}, {1, -1, 1}, {0, -1, 1}, {0, 0, 1}}};
    const auto side = [&](int k) { return corners[(k + 7) % 6] - corners[(k + 6) % 6]; };
    Linkage bars;
    Random random;
    for (int k = 0; k < 6; ++k) {
        if (k < 5)
            bars.bodies.push_back(block(0.01 + 0.9 * abs(side(k)), corners[k] + 0.5 * side(k)).weighing(1));
        bars.pins.push_back({k < 5 ? k : 4, k < 5 ? k - 1 : -1, corners[k] + random.in_cube(misfit), JointKind::hinge,
                             cross(side(k - 1), side(k))});
    }
    return bars;
}

} // namespace carom::test
