#include "collision/base/random.h"
#include "tests/support/bodies.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <utility>

using namespace carom;
using namespace carom::test;

TEST_CASE("a box that lands flat bounces flat, to e squared of its height") {
    for (const Body& floor : {ground(), block({9, 1, 9}, {0, -0.5, 0}).fixed()}) {
        Rig rig({Body{floor}.rough(0.5), block({1, 0.5, 2}, {0, 2.25, 0}).bouncy(0.6).rough(0.5)});
        const double speed = std::sqrt(4 * g);
        CHECK(std::abs(rig.run(1)[1].velocity.y - (0.6 * speed - g * (1 - speed / g))) < 1e-6);
        CHECK(length(rig[1].spin) < 1e-7);
    }
}

TEST_CASE("a box that lands on an edge gets the impulse of its effective mass") {
    const double tilt = 0.4, e = 0.5, arm = 0.5 * (std::sin(tilt) - std::cos(tilt));
    const double impulse = (1 + e) * 3 / (1 + 6 * arm * arm); // For unit mass, whose moment is 1/6.
    Rig rig({ground(),
             block(Vec3{1}, {0, 0.69, 0}).turned(from_rotation_vector({0, 0, tilt})).bouncy(e).moving({0, -3, 0})},
            weightless);
    rig.step();
    CHECK(length(rig[1].velocity - Vec3{0, impulse - 3, 0}) < 1e-7);
    CHECK(length(rig[1].spin - Vec3{0, 0, 6 * arm * impulse}) < 1e-7);
}

TEST_CASE("a tumbling box never gains energy on the floor, and comes to lie flat") {
    Random random;
    for (int trial = 0; trial < 12; ++trial) {
        const Vec3 size = Vec3{0.6} + random.in_cube(0.4);
        const double mu = trial % 4 * 0.4, e = trial % 3 * 0.35;
        Rig rig({trial % 2 == 0 ? ground().rough(mu) : block({200, 1, 200}, {0, -0.5, 0}).fixed().rough(mu),
                 block(size, {0, 2, 0}).turned(random.orientation()).spinning(random.in_cube(5)).rough(mu).bouncy(e)});
        const double start = rig.energy();
        double least = start, gain = 0;
        rig.run(8, [&] {
            gain = std::max(gain, rig.energy() - least);
            least = std::min(least, rig.energy());
        });
        CAPTURE(trial);
        CHECK(gain < 1e-4 * start);
        const Vec3 misfit = abs(size / 2.0 - rig[1].position.y);
        CHECK((mu == 0 || std::min({misfit.x, misfit.y, misfit.z}) < 1e-5));
    }
}

TEST_CASE("smooth elastic boxes and balls in a room keep their energy") {
    Random random;
    std::vector<BodyDef> bodies = room(1.5, 0.1, 1);
    for (int k = 0; k < 8; ++k) {
        const Vec3 at{k % 2 - 0.5, k % 4 < 2 ? -0.5 : 0.5, k < 4 ? -0.5 : 0.5};
        Body body = k < 6 ? block(Vec3{0.35} + random.in_cube(0.15), at) : ball(0.25, at);
        bodies.push_back(
            body.bouncy(1).turned(random.orientation()).moving(random.in_cube(4)).spinning(random.in_cube(6)));
    }
    Rig rig(bodies, weightless);
    const double energy = rig.energy();
    int impacts = 0;
    rig.run(5, [&] { impacts += rig.statistics().impacts; });
    CHECK(impacts > 100);
    CHECK(std::abs(rig.energy() / energy - 1) < 1e-5);
}

TEST_CASE("impacts among free bodies keep momentum and angular momentum, and never add energy") {
    Random random{7};
    for (int trial = 0; trial < 20; ++trial) {
        std::vector<BodyDef> bodies;
        for (int k = 0; k < 6; ++k) {
            Vec3 at = random.in_cube(0.2);
            at[k / 2] += k % 2 == 0 ? 2 : -2;
            Body body =
                (k + trial) % 3 == 0 ? ball(random.uniform(0.2, 0.5), at) : block(Vec3{0.6} + random.in_cube(0.3), at);
            bodies.push_back(body.turned(random.orientation())
                                 .moving(-3.0 * at)
                                 .spinning(random.in_cube(4))
                                 .bouncy(random.uniform())
                                 .rough(random.uniform()));
        }
        Rig rig(bodies, weightless);
        const Totals start = rig.totals();
        double energy = start.kinetic_energy, gain = 0;
        rig.run(1, [&] { gain = std::max(gain, rig.energy() - std::exchange(energy, rig.energy())); });
        const double scale = start.kinetic_energy / 6; // A typical momentum, and angular momentum at 1 m.
        CAPTURE(trial);
        CHECK(energy < 0.99 * start.kinetic_energy);
        CHECK(gain < 1e-6 * start.kinetic_energy);
        CHECK(length(rig.totals().momentum - start.momentum) < 1e-10 * scale);
        CHECK(length(rig.totals().angular_momentum - start.angular_momentum) < 1e-5 * scale);
    }
}

TEST_CASE("nothing passes through a thin plate at up to 1 km/s and 1,000 rad/s") {
    Random random;
    for (int trial = 0; trial < 60; ++trial) {
        const Vec3 at{-random.uniform(1, 2), 0, 0};
        Body shot = trial % 4 == 0 ? ball(0.01, at) : block(Vec3{0.06} + random.in_cube(0.05), at);
        shot.turned(random.orientation()).bouncy(trial % 5 * 0.25).rough(trial % 2 * 0.5);
        shot.moving({std::pow(10, random.uniform(1, 3)), 0, 0})
            .spinning(random.direction() * std::pow(10, random.uniform(0, 3)));
        Body plate = trial % 3 == 0 ? wall({-1, 0, 0}, Vec3{0}) : block({0.01, 900, 900}, Vec3{0});
        plate.motion = trial % 3 == 1 ? Motion::dynamic : Motion::fixed;
        Rig rig({plate.rough(0.5), shot}, weightless);
        CAPTURE(trial);
        CHECK(rig.run(0.4)[1].position.x < rig[0].position.x);
    }
}

TEST_CASE("a blade at 1,000 rad/s strikes what it would jump over between steps") {
    for (const Body& target : {ball(0.02, {0, 0, -0.8}), block(Vec3{0.04}, {0, 0, -0.8})}) {
        Rig rig({block({2, 0.2, 0.01}, Vec3{0}).kinematic().spinning({0, 1000, 0}), Body{target}.bouncy(1)},
                weightless);
        rig.step();
        REQUIRE(!rig.impacts().empty());
        CHECK(std::abs(1000 * rig.impacts()[0].time - (pi / 2 - 0.025 / 0.8)) < 2e-3);
        CHECK(length(rig[1].velocity) > 400);
    }
}

TEST_CASE("two thin boxes shot at each other both come back") {
    Rig rig({block({0.01, 1, 1}, {-3, 0, 0}).bouncy(1).moving({1000, 0, 0}),
             block({0.01, 1, 1}, {4, 0, 0}).moving({-700, 0, 0})},
            weightless);
    CHECK(length(rig.run(0.1)[0].velocity - Vec3{-700, 0, 0}) < 1e-6);
    CHECK(length(rig[1].velocity - Vec3{1000, 0, 0}) < 1e-6);
}
