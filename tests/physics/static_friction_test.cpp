#include "tests/support/bodies.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

Body sticky(Body body) {
    return body.rough(0.3).sticking(0.6);
}

Rig on_slope(double degrees, const Body& body) {
    return Rig({sticky(ground()), sticky(body)}, {.gravity = tilted(degrees), .sleep = false});
}

double sliding(double degrees, double direction) {
    return tilted(degrees).x + direction * 0.3 * tilted(degrees).y;
}

} // namespace

TEST_CASE("a block holds up to the static angle, and slides by the kinetic coefficient beyond it or once pushed") {
    const Body slab = block({1, 0.2, 1}, {0, 0.1, 0});
    CHECK(std::abs(on_slope(30.9, slab).run(2)[1].position.x) < 1e-7);
    CHECK(std::abs(on_slope(31, slab).run(2)[1].position.x - 2 * sliding(31, 1)) < 1e-6);
    CHECK(std::abs(on_slope(25, Body{slab}.moving({0.001, 0, 0})).run(2)[1].position.x - 0.002 - 2 * sliding(25, 1)) <
          1e-6);
}

TEST_CASE("a block that is sent up a slope sticks where it stops, whenever in a step that is") {
    for (double speed = 1; speed < 1.12; speed += 0.007) {
        Rig rig = on_slope(28, block({1, 0.2, 1}, {0, 0.1, 0}).moving({-speed, 0, 0}));
        CHECK(std::abs(rig.run(1)[1].position.x + speed * speed / (2 * sliding(28, -1))) < 2e-5);
    }
}

TEST_CASE("a ball rolls where only static friction is enough") {
    CHECK(std::abs(on_slope(60, ball(0.1, {0, 0.1, 0})).run(1)[1].velocity.x - tilted(60).x * 5 / 7) < 1e-6);
}

TEST_CASE("a block keeps its place on a turntable up to the static limit") {
    for (const double rate : {3.0, 3.3}) {
        Rig rig(
            {sticky(Body{std::make_shared<Cylinder>(1, 0.1), {0, -0.05, 0}}).kinematic().spinning({0, rate, 0}),
             sticky(block({0.05, 0.01, 0.05}, {0.6, 0.005, 0})).moving({0, 0, -0.6 * rate}).spinning({0, rate, 0})});
        const Vec3 end = rig.run(1)[1].position;
        CHECK((std::abs(std::hypot(end.x, end.z) - 0.6) < 2e-3) == (0.6 * rate * rate < 0.6 * g));
    }
}

TEST_CASE("a block does not creep on a turntable") {
    Rig rig({block({2, 0.1, 2}, {0, -0.05, 0}).rough(1).kinematic().spinning({0, 2, 0}),
             block({0.05, 0.02, 0.05}, {0.5, 0.01, 0}).rough(1).moving({0, 0, -1}).spinning({0, 2, 0})});
    const Vec3 end = rig.run(15)[1].position;
    CHECK(std::abs(std::hypot(end.x, end.z) - 0.5) < 1e-3);
}

TEST_CASE("a growing pull moves a block at the static limit") {
    Rig rig = on_slope(0, block({1, 0.2, 1}, {0, 0.1, 0}).weighing(1));
    rig.add_force({.body = rig.ids[1], .function = [](double t, auto) { return Load{{0.6 * g * t / 1.004, 0, 0}}; }});
    CHECK(std::abs(rig.run(1)[1].position.x) < 1e-8);
    CHECK(std::abs(rig.run(1)[1].velocity.x - (0.3 * g * (4 / 1.004 - 1.004) - 0.3 * g * 0.996)) < 0.01);
}

TEST_CASE("a pair has the geometric mean of the static coefficients, and a friction set for it replaces both") {
    Rig rig({ground().rough(0.4), ball(1, {0, 1, 0}).rough(0.1).sticking(0.9)});
    CHECK(rig.pair_material(rig.ids[0], rig.ids[1])->static_friction == doctest::Approx(0.6));
    rig.set_pair(rig.ids[0], rig.ids[1], {.friction = 0.05});
    CHECK(rig.pair_material(rig.ids[0], rig.ids[1])->static_friction == 0.05);
}

TEST_CASE("a large pile of bricks holds by static friction too") {
    std::vector<BodyDef> bodies{sticky(ground())};
    for (int layer = 0; layer < 3; ++layer)
        for (int row = layer; row < 14; ++row)
            for (int column = layer; column < 14; ++column)
                bodies.push_back(
                    sticky(block({0.98, 0.2, 0.98}, {row - 0.5 * layer, 0.1 + 0.2 * layer, column - 0.5 * layer})));
    Rig rig(bodies, {.gravity = tilted(24), .sleep = false});
    rig.run(2);
    CHECK(rig.statistics().bulk_bodies > 400);
    for (std::size_t k = 0; k < bodies.size(); ++k)
        CHECK(length(rig[k].position - bodies[k].state.position) < 0.005);
}
