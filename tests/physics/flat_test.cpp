#include "collision/base/random.h"
#include "tests/support/bodies.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

TEST_CASE("a flat heap of any size keeps to its plane, though its bodies lie at different depths and angles") {
    for (const int count : {30, 400}) {
        Random random;
        std::vector<BodyDef> bodies{ground().rough(0.4), wall({1, 0, 0}, {-2.2, 0, 0}), wall({-1, 0, 0}, {2.2, 0, 0})};
        const int columns = count / 25;
        for (int k = 0; k < count; ++k) {
            const int row = k / columns;
            const Vec3 at = Vec3{0.27 * (k % columns - 0.5 * (columns - 1)), 0.2 + 0.28 * row, 0} +
                            random.in_cube(0.004) + Vec3{0, 0, 0.03 * (k % 3)};
            Body body = k % 2 == 0 ? ball(0.1, at)
                                   : block(Vec3{0.15}, at).turned(k % 5 == 0 ? random.orientation() : Quat{1, 0, 0, 0});
            bodies.push_back(body.bouncy(0.4).rough(0.4).moving(random.in_cube(0.2)).spinning(random.in_cube(1)));
        }
        Rig rig(bodies, {.flat = Flat::xy});
        const double energy = rig.energy();
        rig.run(4, [&] { REQUIRE(rig.energy() < energy * (1 + 1e-9)); });
        for (std::size_t k = 3; k < bodies.size(); ++k) {
            const Quat turn = rig[k].orientation * conjugate(bodies[k].state.orientation);
            CHECK(rig[k].position.z == bodies[k].state.position.z);
            CHECK(std::hypot(turn.x, turn.y) < 1e-12);
            CHECK(rig[k].position.y > 0.07);
        }
    }
}

TEST_CASE("two balls at different depths meet as the discs that their plane leaves") {
    Rig rig({ball(0.5, Vec3{0}).bouncy(1).moving({1, 0, 0}), ball(0.5, {2, 0, 0.6})},
            {.gravity = Vec3{0}, .flat = Flat::xy});
    CHECK(length(rig.run(2)[0].position - Vec3{1.2, 0, 0}) < 1e-9);
    CHECK(length(rig[1].velocity - Vec3{1, 0, 0}) < 1e-12);
}

TEST_CASE("a tilted body on a pin at its front face swings with its moment about the normal") {
    const Quat turn = from_rotation_vector({0.4, 0.7, 0});
    const Vec3 size{0.2, 0.4, 0.8}, normal = conjugate(turn) * Vec3{0, 0, 1};
    Rig rig(Linkage{{block(size, {1, 0, 0}).turned(turn).weighing(1)}, {{0, -1, {0, 0, 0.5}}}}, {.flat = Flat::xy});
    const double inertia = 1 + dot(normal * normal, length_squared(size) - size * size) / 12;
    rig.run(0.5);
    CHECK(std::abs(0.5 * inertia * rig[0].spin.z * rig[0].spin.z + g * rig[0].position.y) < 1e-4);
    CHECK(rig[0].position.y < -0.5);
}

TEST_CASE("a plane takes the part of any force that is across it") {
    Rig rig({ball(0.1, {0, 3, 0}).weighing(1)}, {.gravity = {1, -g, 0}, .flat = Flat::xz});
    rig.add_force({.body = rig.ids[0], .load = {{0, 7, 2}, {1, 0, 1}}});
    CHECK(length(rig.run(1)[0].position - Vec3{0.5, 3, 1}) < 1e-12);
    CHECK(rig[0].spin == Vec3{0});
}
