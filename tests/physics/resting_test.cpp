#include "collision/base/random.h"
#include "tests/support/bodies.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

TEST_CASE("a sliding ball ends up rolling at 5/7 of its speed, at any size") {
    for (const double r : {0.0005, 0.1, 500.0}) {
        const Vec3 velocity = std::sqrt(r) * Vec3{0.9, 0, -0.5};
        Rig rig({ground().rough(0.3), ball(r, {0, r, 0}).rough(0.3).moving(velocity)});
        CHECK(length(rig.run(3)[1].velocity - velocity * (5.0 / 7)) < 1e-7 * length(velocity));
    }
}

TEST_CASE("a box slides v^2 / 2 mu g in a straight line, in every heading") {
    for (int k = 0; k < 8; ++k) {
        const Vec3 heading{std::cos(0.8 * k), 0, std::sin(0.8 * k)};
        Rig rig({ground().rough(0.4), block({1, 0.2, 1}, {0, 0.1, 0}).rough(0.4).moving(4.0 * heading)});
        CHECK(length(rig.run(2)[1].position - Vec3{0, 0.1, 0} - heading * (16 / (0.8 * g))) < 1e-4);
    }
}

TEST_CASE("static friction does not creep just below the friction angle") {
    const double slope = std::atan(0.5 * 0.99);
    Rig rig({ground().rough(0.5), block({1, 0.3, 1}, {0, 0.15, 0}).rough(0.5)},
            {.gravity = g * Vec3{0.6 * std::sin(slope), -std::cos(slope), 0.8 * std::sin(slope)}, .sleep = false});
    CHECK(length(rig.run(20)[1].position - Vec3{0, 0.15, 0}) < 1e-6);
}

TEST_CASE("friction acts under any pressing force") {
    // A 2 kg box is pushed against a wall; it holds if mu F exceeds its weight, and else falls at g - mu F / m.
    for (const double force : {50.0, 20.0}) {
        Rig rig({wall({-1, 0, 0}, Vec3{0}).rough(0.5), block({0.1, 1, 1}, {-0.05, 0, 0}).rough(0.5).weighing(2)});
        for (int step = 0; step < 60; ++step) {
            rig.apply_force(rig.ids[1], {force, 0, 0});
            rig.step();
        }
        CHECK(std::abs(rig[1].position.y + 0.5 * std::max(0.0, g - force / 4)) < 1e-6);
    }
}

TEST_CASE("rolling friction stops a ball in 7 v^2 / 10 c g, and stops its spin too") {
    Rig rig({ground().rough(0.5),
             ball(0.1, {0, 0.1, 0}).rough(0.5).rolling(0.02).moving({2, 0, 0}).spinning({0, 0, -20}),
             ball(0.1, {0, 0.1, 1}).rough(0.5).rolling(0.02).spinning({0, 20, 0})});
    CHECK(std::abs(rig.run(2)[2].spin.y - (20 - 2 * 2.5 * 0.02 * g / 0.1)) < 1e-6);
    CHECK(std::abs(rig.run(14)[1].position.x - 2.8 / (0.02 * g)) < 1e-4);
    CHECK(rig.asleep(rig.ids[1]));
    CHECK(rig.asleep(rig.ids[2]));
}

TEST_CASE("a ball dropped on a ball neither hovers nor jitters") {
    Rig rig({ground(), ball(0.2, {0, 0.2, 0}).bouncy(0.4), ball(0.1, {0, 0.8, 0}).bouncy(0.4)}, sleepless);
    double worst = 0;
    rig.run(2).run(3, [&] { worst = std::max({worst, std::abs(rig[2].position.y - 0.5), length(rig[2].velocity)}); });
    CHECK(worst < 1e-6);
}

TEST_CASE("a ball rolls over a table's edge, and leaves it where the cosine is 10/17") {
    const double r = 0.1, speed = 0.05, mu = 1000;
    Rig rig({block(Vec3{2}, {-1, -1, 0}).fixed().rough(mu),
             ball(r, {-0.02, r, 0}).rough(mu).moving({speed, 0, 0}).spinning({0, 0, -speed / r})});
    const double energy = rig.energy();
    int impacts = 0;
    rig.run(1.5, [&] { impacts += rig.statistics().impacts; });
    const double cosine = (10 + 7 * speed * speed / (g * r)) / 17;
    CHECK(impacts == 0);
    CHECK(std::abs(rig[1].velocity.x / (std::sqrt(g * r * cosine) * cosine) - 1) < 2e-3);
    CHECK(std::abs(rig.energy() / energy - 1) < 2e-3);
}

TEST_CASE("a box and a ball cross the seams of a tiled floor") {
    for (const double speed : {0.3, 3.0, 4.8, 17.0}) {
        std::vector<BodyDef> bodies{block(Vec3{0.4}, {0, 0.2, -1}).moving({speed, 0, 0}),
                                    ball(0.2, {0, 0.2, 1}).moving({speed, 0, 0})};
        for (int k = 0; k < 40; ++k)
            bodies.push_back(block({1, 1, 4}, {k, -0.5, 0}).fixed());
        Rig rig(bodies);
        CAPTURE(speed);
        CHECK(length(rig.run(2)[0].velocity - Vec3{speed, 0, 0}) < 1e-4 * speed);
        CHECK(length(rig[1].velocity - Vec3{speed, 0, 0}) < 1e-4 * speed);
    }
}

TEST_CASE("a tall, crooked stack stands, at any size and far from the origin") {
    for (const auto& trial : {std::pair{1.0, 0.0}, {0.001, 0.0}, {1000.0, 0.0}, {1.0, 1e7}}) {
        const double size = trial.first, offset = trial.second;
        Random random;
        std::vector<BodyDef> bodies{ground().rough(0.6)};
        for (int k = 0; k < 12; ++k)
            bodies.push_back(
                block(Vec3{size}, {offset + size * random.uniform(-0.05, 0.05), size * (k + 0.5), offset}).rough(0.6));
        Rig rig(bodies, sleepless);
        CAPTURE(size);
        CHECK(length(rig.run(size < 1 ? 0.5 : 3)[12].position - bodies[12].state.position) < 1e-5 * size);
    }
}

TEST_CASE("a heavy box lands on a light one without crushing it, and the floor bears both") {
    Rig rig({ground().rough(0.6), block(Vec3{1}, {0, 0.5, 0}).rough(0.6).weighing(1),
             block(Vec3{1}, {0.1, 1.7, 0}).rough(0.6).weighing(1e4).bouncy(0.2)},
            sleepless);
    CHECK(length(rig.run(3)[2].position - Vec3{0.1, 1.5, 0}) < 5e-3);
    CHECK(std::abs(rig[2].position.y - 1.5) < 1e-5);
    double on_floor = 0;
    for (const RestingContact& contact : rig.resting_contacts())
        on_floor += contact.a == rig.ids[0] || contact.b == rig.ids[0] ? contact.force : 0;
    CHECK(on_floor == doctest::Approx(10001 * g).epsilon(1e-5));
}

TEST_CASE("a box rides a kinematic platform") {
    Rig rig({block({4, 0.2, 4}, {0, -0.1, 0}).kinematic().rough(0.5).moving({1, 0.5, 0}),
             block(Vec3{0.4}, {0, 0.2, 0}).rough(0.5)});
    CHECK(length(rig.run(3)[1].velocity - Vec3{1, 0.5, 0}) < 1e-7);
    CHECK(std::abs(rig[1].position.y - 1.7) < 1e-5);
}
