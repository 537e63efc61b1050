#include "tests/support/loads.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

TEST_CASE("sleepers wake when their support or gravity changes") {
    Rig rig({block({2, 1, 2}, {0, -0.5, 0}).kinematic().rough(0.5), block(Vec3{1}, {0, 0.5, 0}).rough(0.5),
             block(Vec3{1}, {0, 1.5, 0}).rough(0.5)});
    REQUIRE(rig.run(1).asleep(rig.ids[2]));
    CHECK(rig.statistics().awake_bodies == 0);
    double expected = -g / 2;
    SUBCASE("it is removed") {
        rig.remove_body(rig.ids[0]);
    }
    SUBCASE("it is put elsewhere") {
        rig.set_state(rig.ids[0], {{9, 0, 0}});
    }
    SUBCASE("the body between is removed") {
        rig.remove_body(rig.ids[1]);
        rig.set_state(rig.ids[0], {{0, -5, 0}});
    }
    SUBCASE("it starts to rise, however slowly") {
        rig.set_state(rig.ids[0], {.position = {0, -0.5, 0}, .velocity = {0, expected = 1e-4, 0}});
    }
    SUBCASE("gravity turns over") {
        rig.set_settings({.gravity = {0, 2, 0}});
        expected = 1;
    }
    CHECK(std::abs(rig.run(0.5)[2].velocity.y - expected) < 1e-8);
}

TEST_CASE("nothing that drifts or gathers speed falls asleep, however slowly") {
    SUBCASE("a ball all but balanced on another") {
        Rig rig({ball(1, Vec3{0}).fixed(), ball(0.1, {1e-8, 1.1, 0})});
        CHECK(rig.run(9)[1].position.y < 0);
    }
    SUBCASE("a ball on the slightest slope") {
        Rig rig({ground(), ball(0.1, {0, 0.1, 0})}, {.gravity = {1e-6, -g, 0}});
        CHECK(rig.run(10)[1].position.x == doctest::Approx(5e-5).scale(0));
    }
    SUBCASE("one that passes through rest on such a slope") {
        Rig rig({ground(), ball(0.1, {0, 0.1, 0}).moving({-2e-6, 0, 0})}, {.gravity = {1e-6, -g, 0}});
        CHECK(rig.run(10)[1].velocity.x == doctest::Approx(8e-6).scale(0));
    }
    SUBCASE("a drifting ball") {
        Rig rig({ball(0.1, Vec3{0}).moving({1e-9, 0, 0})}, weightless);
        CHECK(rig.run(10)[0].position.x == doctest::Approx(1e-8).scale(0));
    }
}

TEST_CASE("a ball that spins on the spot spins on in its sleep") {
    Rig rig({ground().rough(0.5), ball(0.1, {0, 0.1, 0}).rough(0.5).spinning({0, 1, 0})});
    CHECK(rig.run(3).asleep(rig.ids[1]));
    CHECK(length(to_rotation_vector(rig[1].orientation) - Vec3{0, 3, 0}) < 1e-9);
}

TEST_CASE("a large wall of boxes sleeps, and a shot wakes it") {
    Rig rig(pyramid(24));
    CHECK(rig.run(6).statistics().awake_bodies == 0);
    const BodyId shot = rig.add_body(ball(0.4, {0, 4.5, -5}).weighing(5000).moving({0, 0, 40}));
    rig.run(1);
    CHECK(rig.statistics().awake_bodies > 100);
    CHECK(rig.state(shot).velocity.z < 36);
    CHECK(rig.totals().momentum.z > 0.5 * 5000 * 40);
}
