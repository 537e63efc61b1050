#include "tests/support/loads.h"

#include <doctest/doctest.h>

#include <utility>

using namespace carom;
using namespace carom::test;

namespace {

Body any_body(Random& random, const Vec3& at) {
    const double size = std::pow(10, random.uniform(-1.3, -0.5));
    Body body = random.below(2) == 0 ? ball(size, at) : block(size * (Vec3{1.2} + random.in_cube(1)), at);
    body.density = std::pow(10, random.uniform(2, 4));
    return body.turned(random.orientation())
        .moving(random.in_cube(6))
        .spinning(random.in_cube(20))
        .bouncy(random.below(5) * 0.24)
        .rough(random.below(3) * 0.5)
        .rolling(random.below(2) * 0.05);
}

} // namespace

TEST_CASE("random bodies thrown about in a thin-walled room stay inside, and lose energy") {
    Random random{11};
    for (const int count : {3, 8, 8, 20, 20, 60, 150, 150, 150}) {
        Rig rig(room(2, 0.02, 0));
        while (static_cast<int>(rig.ids.size()) < 6 + count)
            if (const Body body = any_body(random, random.in_cube(1.5));
                rig.overlaps({*body.shape, body.state.pose()}).empty())
                rig.ids.push_back(rig.add_body(body));
        const double start = rig.energy(), scale = rig.totals().kinetic_energy;
        double least = start, gain = 0;
        rig.run(3, [&] {
            gain = std::max(gain, rig.energy() - least);
            least = std::min(least, rig.energy());
        });
        CAPTURE(count);
        CHECK(gain < 0.005 * scale);
        CHECK(rig.energy() < start - 0.5 * scale);
        for (std::size_t k = 6; k < rig.ids.size(); ++k)
            CHECK(Aabb{Vec3{-2}, Vec3{2}}.contains(rig[k].position));
    }
}

TEST_CASE("a body that a heavy shot pinches against a thin floor stays in the room") {
    const std::array<ShapePtr, 4> shapes{std::make_shared<Cone>(0.07, 0.14), std::make_shared<Cylinder>(0.06, 0.12),
                                         std::make_shared<Capsule>(0.04, 0.1), rocks()[0]};
    Random random;
    for (int trial = 0; trial < 600; ++trial) {
        Rig rig(room(1, 0.004, 0), {.material = {.friction = 0.5}});
        const ShapePtr& shape = shapes[trial % shapes.size()];
        const Vec3 at{0, shape->reach() - 0.98, 0}, aim = normalize(Vec3{0, -1, 0} + random.in_cube(0.2));
        const BodyId target = rig.add_body(Body{shape, at}.turned(random.orientation()).weighing(1));
        const BodyId shot =
            rig.add_body(ball(0.05, at - 0.6 * aim).weighing(50).moving(aim * random.uniform(100, 300)));
        rig.step();
        CAPTURE(trial);
        for (const BodyId id : {target, shot}) {
            const Vec3 position = abs(rig.state(id).position);
            CHECK(std::max({position.x, position.y, position.z}) < 1);
        }
    }
}

TEST_CASE("a shot that rolls off a tumbling body adds no energy") {
    const std::array<ShapePtr, 3> shapes{std::make_shared<Cone>(0.07, 0.14), std::make_shared<Cylinder>(0.075, 0.12),
                                         rocks()[0]};
    Random random;
    for (int trial = 0; trial < 300; ++trial) {
        const Vec3 aim = normalize(Vec3{0, -1, 0} + random.in_cube(0.2));
        Rig rig(
            {Body{shapes[trial % shapes.size()], Vec3{0}}.turned(random.orientation()).weighing(1).rough(0.5),
             ball(0.05, random.in_cube(0.03) - 0.6 * aim).weighing(0.2).rough(0.5).moving(aim * random.uniform(5, 60))},
            weightless);
        double before = rig.energy(), gain = 0;
        rig.run(0.25, [&] { gain = std::max(gain, rig.energy() / std::exchange(before, rig.energy()) - 1); });
        CAPTURE(trial);
        CHECK(gain < 2e-3);
    }
}

TEST_CASE("a whirling plate that is wedged between a wall and the floor gains no energy") {
    Random random;
    for (int trial = 0; trial < 40; ++trial) {
        Rig rig(room(2, 0.02, 0));
        rig.add_body(block({0.117, 0.0128, 0.116}, {random.uniform(-1.99, -1.96), -1.9937, -1.67})
                         .turned(from_rotation_vector({0.004, random.uniform(0, pi), 0}))
                         .moving({-22, 0, -24})
                         .spinning({0, random.uniform(200, 500), 0})
                         .bouncy(0.24));
        const double start = rig.totals().kinetic_energy;
        CHECK(rig.run(0.05).totals().kinetic_energy < 1.01 * start);
    }
}

TEST_CASE("a plate that whirls into a heap gains no energy there") {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        CAPTURE(seed);
        Random random{seed};
        std::vector<BodyDef> bodies = room(0.4, 0.02, 0);
        for (int k = 0; k < 192; ++k)
            bodies.push_back(
                ball(0.048, Vec3{k % 8, k / 64, k / 8 % 8} * 0.098 - 0.345 + random.in_cube(0.001)).rough(0.5));
        Rig rig(bodies);
        rig.run(0.3);
        rig.add_body(block({0.3, 0.02, 0.05}, {0, 0.15, 0})
                         .bouncy(0.96)
                         .moving({1, -5, 2})
                         .spinning(random.direction() * 400.0));
        double least = rig.energy(), gain = 0;
        const double scale = rig.totals().kinetic_energy;
        rig.run(0.5, [&] {
            gain = std::max(gain, rig.energy() - least);
            least = std::min(least, rig.energy());
        });
        CHECK(gain < 0.02 * scale);
    }
}

TEST_CASE("heaps of very unequal bodies gain no energy as they pass between the solvers") {
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
        CAPTURE(seed);
        Random random{seed};
        std::vector<BodyDef> bodies = room(1.5, 0.1, 0);
        const Material material{seed % 2 == 0 ? 0 : 0.3, random.uniform(0, 0.9)};
        double weight = 0;
        for (int k = 0; k < 140; ++k) {
            const Vec3 place = 0.42 * Vec3{k % 5 - 2, k / 25 - 3, k / 5 % 5 - 2} + random.in_cube(0.005);
            BodyDef& body = bodies.emplace_back(random.below(3) < static_cast<int>(seed % 3) + 1
                                                    ? block(random.in_cube(0.09) + 0.13, place)
                                                    : ball(random.uniform(0.05, 0.19), place));
            body.state.orientation = random.orientation();
            body.material = material;
            body.density = 100 * std::pow(100, random.uniform(0, 1));
            weight += g * body.density * body.shape->volume_properties().volume;
        }
        Rig rig(bodies);
        double least = rig.energy(), gain = 0;
        rig.run(1, [&] {
            least = std::min(least, rig.energy());
            gain = std::max(gain, rig.energy() - least);
        });
        CHECK(gain / weight < 0.005); // m: easing an overlap lifts bodies a little.
    }
}

TEST_CASE("random edits between steps, overlaps and contradictory joints included, never give NaN") {
    for (const std::uint64_t trial : {0, 1, 2, 15, 42, 68, 82, 123}) {
        Random random{trial};
        Rig rig({ground().rough(0.5)});
        const auto any_id = [&] { return rig.ids[random.below(static_cast<int>(rig.ids.size()))]; };
        rig.run(2, [&] {
            const BodyId a = any_id(), b = any_id();
            const int action = random.below(12);
            if (action < 3) {
                rig.ids.push_back(rig.add_body(any_body(random, random.in_cube(0.5))));
            } else if (action == 3 && a != rig.ids[0]) {
                rig.remove_body(a);
                std::erase(rig.ids, a);
            } else if (action == 4 && a != b) {
                rig.add_joint({.kind = static_cast<JointKind>(random.below(8)),
                               .a = a,
                               .b = b,
                               .anchor_a = random.in_cube(0.3),
                               .anchor_b = random.in_cube(0.3),
                               .axis = random.direction(),
                               .motor_speed = 3,
                               .max_force = 50});
            } else if (action == 5 && a != rig.ids[0]) {
                BodyDef body = rig.body(a);
                body.motion = static_cast<Motion>(random.below(3));
                rig.set_body(a, body);
            } else if (action == 6) {
                rig.step(std::pow(10, random.uniform(-12, -2)));
            }
        });
        CAPTURE(trial);
        CHECK(std::isfinite(rig.energy()));
    }
}
