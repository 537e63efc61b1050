#pragma once

#include "collision/base/random.h"
#include "tests/support/bodies.h"

#include <carom/solid.h>

#include <algorithm>

// The crowded scenes that the benchmarks time and the tests check in smaller sizes.
namespace carom::test {

/// The benchmark's own random numbers in [0, 1), from a plain congruential generator that any engine can repeat.
struct Congruential {
    std::uint32_t seed = 12345;

    double operator()() {
        seed = 1664525 * seed + 1013904223;
        return (seed >> 8U) * 0x1p-24;
    }
};

/// Layers of `side` x `side` balls of radius 0.1, or balls and cubes in turn, above the floor of a bin.
inline std::vector<BodyDef> binned(int side, int layers, bool with_cubes, double restitution = 0) {
    const double width = 0.22 * side + 2.5, height = std::max(8.0, 0.5 * layers);
    std::vector<BodyDef> bodies{block({width, 1, width}, {0, -0.5, 0}).fixed().rough(0.5)};
    for (const double at : {0.5 - width / 2, width / 2 - 0.5}) {
        bodies.push_back(block({1, height, width}, {at, height / 2, 0}).fixed().rough(0.5));
        bodies.push_back(block({width, height, 1}, {0, height / 2, at}).fixed().rough(0.5));
    }
    const Body sphere = ball(0.1, Vec3{0}).rough(0.5).bouncy(restitution);
    const Body cube = block(Vec3{0.2}, Vec3{0}).rough(0.5).bouncy(restitution);
    const double middle = (side - 1) / 2.0;
    Congruential random;
    for (int j = 0; j < layers; ++j)
        for (int i = 0; i < side; ++i)
            for (int k = 0; k < side; ++k)
                bodies.emplace_back(with_cubes && (i + j + k) % 2 == 1 ? cube : sphere).state.position =
                    Vec3{0.22 * (i - middle) + 0.05 * (j % 2) + 0.01 * (random() - 0.5), 0.2 + 0.22 * j,
                         0.22 * (k - middle) + 0.03 * (j % 3) + 0.01 * (random() - 0.5)};
    return bodies;
}

/// Layers of a hundred bodies at random angles above the floor of a bin. They take the shapes in turn.
inline std::vector<BodyDef> poured(const std::vector<ShapePtr>& shapes, int layers = 10) {
    std::vector<BodyDef> bodies = binned(25, 0, false);
    Congruential random;
    for (int n = 0; n < 100 * layers; ++n) {
        const int j = n / 100, i = n / 10 % 10, k = n % 10;
        const Quat turn{random() - 0.5, random() - 0.5, random() - 0.5, random() - 0.5};
        const Vec3 at{0.5 * (i - 4.5) + 0.05 * random(), 0.3 + 0.5 * j, 0.5 * (k - 4.5) + 0.05 * random()};
        bodies.push_back(Body{shapes[n % shapes.size()], at}.turned(normalize(turn)).bouncy(0.3).rough(0.5));
    }
    return bodies;
}

/// Icosahedra as meshes, stretched in eight ways.
inline std::vector<ShapePtr> rocks() {
    const double golden = (1 + std::sqrt(5)) / 2;
    std::vector<Vec3> corners;
    for (const double a : {-1.0, 1.0})
        for (const double b : {-golden, golden})
            corners.insert(corners.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
    const auto joined = [&](std::uint32_t i, std::uint32_t j) { return distance(corners[i], corners[j]) < 2.01; };
    std::vector<std::array<std::uint32_t, 3>> faces;
    for (std::uint32_t n = 0; n < 12 * 12 * 12; ++n)
        if (const std::uint32_t i = n / 144, j = n / 12 % 12, k = n % 12;
            i < j && j < k && joined(i, j) && joined(j, k) && joined(i, k))
            faces.push_back({i, j, k});
    std::vector<ShapePtr> shapes;
    for (const double depth : {0.09, 0.098, 0.106, 0.114})
        for (const double height : {0.085, 0.095}) {
            std::vector<Vec3> vertices = corners;
            for (Vec3& vertex : vertices)
                vertex *= Vec3{0.08, height, depth};
            shapes.push_back(make_mesh_solid(vertices, faces));
        }
    return shapes;
}

/// 10,000 elastic balls at 5 m/s in a room 6 m wide.
inline std::vector<BodyDef> gas() {
    std::vector<BodyDef> bodies = room(3, 0.1, 1);
    Body molecule = ball(0.05, Vec3{0}).bouncy(1);
    Congruential random;
    for (int n = 0; n < 10000; ++n) {
        const int j = n / 625, i = n / 25 % 25, k = n % 25;
        const double z = 2 * random() - 1, turn = 2 * pi * random(), flat = 5 * std::sqrt(1 - z * z);
        molecule.state.position = {0.22 * (i - 12), 0.35 * (j - 7.5), 0.22 * (k - 12)};
        bodies.push_back(molecule.moving({flat * std::cos(turn), flat * std::sin(turn), 5 * z}));
    }
    return bodies;
}

/// A wall of unit cubes, `height` at the base and one at the top, which comes last.
inline std::vector<BodyDef> pyramid(int height) {
    std::vector<BodyDef> bodies{block({2 * height, 1, 2 * height}, {0, -0.5, 0}).fixed().rough(0.6)};
    for (int j = 0; j < height; ++j)
        for (int i = 0; i < height - j; ++i)
            bodies.push_back(block(Vec3{1}, {i - (height - 1 - j) / 2.0, 0.5 + j, 0}).rough(0.6));
    return bodies;
}

/// `grains` balls 1 cm across, strewn in heaps over four slabs 10 m across, among balls of 10 cm to 10 m.
inline std::vector<BodyDef> mixed_sizes(int grains) {
    std::vector<BodyDef> bodies{ground().rough(0.5)};
    Random random;
    for (int slab = 0; slab < 4; ++slab) {
        const Vec3 top{12.0 * slab, 1, 0};
        bodies.push_back(block({10, 1, 10}, top - Vec3{0, 0.5, 0}).rough(0.5));
        bodies.push_back(ball(5, top + Vec3{0, 4.5, 11}).rough(0.5));
        for (int k = 0; k < 12; ++k)
            bodies.push_back(ball(0.05 * (1 + k % 10), top + Vec3{k % 4 * 2 - 3, 0.6, 1.2 * (k % 3) + 2}).rough(0.5));
        for (int n = 0; n < grains / 4; ++n) {
            const int layer = n / 625, row = n / 25 % 25;
            bodies.push_back(ball(0.005, top + 0.012 * Vec3{n % 25, layer + 1, row} + random.in_cube(0.0009))
                                 .rough(0.5)
                                 .rolling(0.05));
        }
    }
    return bodies;
}

/// A net of `side` x `side` balls 1 m apart, level and held along one edge.
inline Linkage net(int side) {
    Linkage net;
    for (int i = 0; i < side; ++i)
        for (int k = 0; k < side; ++k) {
            Body knot = ball(0.3, {k, 0, i}).rough(0.5);
            net.bodies.push_back(i == 0 ? knot.fixed() : knot);
            if (i > 0)
                net.pins.push_back({i * side + k, (i - 1) * side + k, {k, 0, i - 0.5}});
            if (i > 0 && k > 0)
                net.pins.push_back({i * side + k, i * side + k - 1, {k - 0.5, 0, i}});
        }
    return net;
}

/// Layers of twenty chains of ten bars, crossed, above the floor of a bin.
inline Linkage chains(int layers) {
    Linkage chains{binned(25, 0, false)};
    Congruential random;
    for (int c = 0; c < 20 * layers; ++c) {
        const int j = c / 20, i = c / 10 % 2, k = c % 10;
        const double start = 2.6 * i - 2.5 + 0.1 * random(), across = 0.5 * (k - 4.5) + 0.1 * random();
        const auto crossed = [&](const Vec3& p) { return j % 2 == 1 ? Vec3{p.z, p.y, p.x} : p; };
        for (int n = 0; n < 10; ++n) {
            const auto bar = static_cast<int>(chains.bodies.size());
            const Vec3 joint{start + 0.24 * n, 0.3 + 0.3 * j, across};
            chains.bodies.push_back(
                block(crossed({0.2, 0.1, 0.1}), crossed(joint + Vec3{0.12, 0, 0})).bouncy(0.3).rough(0.5));
            if (n > 0)
                chains.pins.push_back({bar, bar - 1, crossed(joint)});
        }
    }
    return chains;
}

/// `links` balls of 1 kg on ball joints, in a line from the origin. The last weighs `load`.
inline Linkage chain(int links, const Vec3& pitch, double load = 1) {
    Linkage chain;
    for (int k = 0; k < links; ++k) {
        chain.bodies.push_back(ball(0.4 * length(pitch), (k + 0.5) * pitch).weighing(k + 1 < links ? 1 : load));
        chain.pins.push_back({k, k - 1, static_cast<double>(k) * pitch});
    }
    return chain;
}

/// A column of unit cubes on the ground, each up to 1% off centre.
inline std::vector<BodyDef> tower(int height) {
    std::vector<BodyDef> bodies{ground().rough(0.6)};
    Random random;
    for (int k = 0; k < height; ++k)
        bodies.push_back(
            block(Vec3{1}, {random.uniform(-0.01, 0.01), k + 0.5, random.uniform(-0.01, 0.01)}).rough(0.6));
    return bodies;
}

/// How far the ball joints of a rig have opened, at most.
inline double widest_joint(const Rig& rig) {
    double widest = 0;
    for (const JointId id : rig.joints)
        widest = std::max(widest, rig.joint_position(id));
    return widest;
}

/// The deepest overlap between any two bodies, of which one is dynamic. It tries every pair.
inline double deepest_contact(const Rig& rig) {
    const ShapeTable table = ShapeTable::standard();
    std::vector<BodyDef> bodies;
    std::vector<Aabb> boxes;
    double deepest = 0;
    for (const BodyId id : rig.ids) {
        const BodyDef& body = bodies.emplace_back(rig.body(id));
        const Placed placed{*body.shape, body.state.pose()};
        boxes.push_back(body.shape->bounds(placed.pose));
        for (std::size_t k = 0; k + 1 < bodies.size() && body.motion == Motion::dynamic; ++k)
            if (boxes[k].overlaps(boxes.back()))
                if (const auto contact = table.nearest(placed, {*bodies[k].shape, bodies[k].state.pose()}, -deepest))
                    deepest = -contact->separation;
    }
    return deepest;
}

/// The deepest overlap between two dynamic balls, by sorting along x.
inline double deepest_overlap(const Rig& rig) {
    std::vector<std::pair<Vec3, double>> balls;
    double largest = 0, deepest = 0;
    for (const BodyId id : rig.ids)
        if (const BodyDef body = rig.body(id);
            body.motion == Motion::dynamic && body.shape->kind() == ShapeKind::sphere)
            largest = std::max(largest, balls.emplace_back(body.state.position, body.shape->reach()).second);
    std::ranges::sort(balls, {}, [](const auto& entry) { return entry.first.x; });
    for (auto p = balls.begin(); p != balls.end(); ++p)
        for (auto q = p + 1; q != balls.end() && q->first.x - p->first.x < p->second + largest; ++q)
            deepest = std::max(deepest, p->second + q->second - length(q->first - p->first));
    return deepest;
}

} // namespace carom::test
