// Carom at its default step against Bullet at a small one, where Bullet is sound. Its bounces do not converge as the
// step shrinks, so those are tested against closed forms alone.

#include "collision/base/random.h"
#include "tests/bullet/bullet_world.h"
#include "tests/support/bodies.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

/// Bullet finds one point a step against a plane, and a sliding box then rocks; against a box it finds all four.
Body slab() {
    return block({60, 1, 60}, {0, -0.5, 0}).fixed();
}

/// The greatest distance between a body's places in the two engines, looked at ten times a second.
double divergence(const std::vector<BodyDef>& bodies, double seconds, const Vec3& gravity = {0, -g, 0}) {
    Rig ours(bodies, {.gravity = gravity, .sleep = false});
    BulletWorld theirs(bodies, {.gravity = gravity, .step = 1.0 / 2000});
    double greatest = 0;
    while (ours.time() < seconds) {
        ours.run(0.1);
        theirs.run(0.1);
        for (std::size_t k = 0; k < bodies.size(); ++k)
            greatest = std::max(greatest, length(ours[k].position - theirs.states()[k].position));
    }
    return greatest;
}

} // namespace

TEST_CASE("flight agrees with Bullet") {
    CHECK(divergence({ball(0.1, Vec3{0}).moving({2, 9, 1}), block({1, 2, 3}, {9, 0, 0}).spinning({1, 2, 3})}, 2) <
          0.01);
}

TEST_CASE("sliding and rolling agree with Bullet") {
    CHECK(divergence({slab().rough(0.3), block({1, 0.4, 1}, {0, 0.2, 0}).rough(0.3).moving({3, 0, 1})}, 2) < 0.01);
    CHECK(divergence({slab().rough(0.3), ball(0.2, {0, 0.2, 0}).rough(0.3).moving({3, 0, 1}).spinning({9, 0, 0})}, 2) <
          0.01);
}

TEST_CASE("slopes agree with Bullet") {
    const Vec3 gravity = g * Vec3{std::sin(0.4), -std::cos(0.4), 0};
    for (const double mu : {0.05, 0.3, 0.6})
        CHECK(
            divergence({slab().rough(mu), block({1, 0.4, 1}, {0, 0.2, 0}).rough(mu), ball(0.2, {0, 0.2, 2}).rough(mu)},
                       2, gravity) < 0.01);
}

TEST_CASE("a stack agrees with Bullet") {
    std::vector<BodyDef> bodies{slab().rough(0.6)};
    for (int k = 0; k < 5; ++k)
        bodies.push_back(block(Vec3{1}, {0.08 * k, 0.5 + 1.01 * k, 0}).rough(0.6));
    CHECK(divergence(bodies, 2) < 0.01);
}

TEST_CASE("contact normals and depths agree with Bullet") {
    const ShapeTable table = ShapeTable::standard();
    Random random;
    int alike = 0;
    for (int trial = 0; trial < 200; ++trial) {
        const auto any = [&](bool round, const Vec3& at) {
            return (round ? ball(random.uniform(0.3, 0.8), at) : block(Vec3{1} + random.in_cube(0.4), at))
                .turned(random.orientation());
        };
        const Body a = any(trial % 2 == 0, Vec3{0});
        Body b = any(trial % 4 < 2, 3.0 * random.direction());
        const auto nearest = [&] { return *table.nearest({*a.shape, a.state.pose()}, {*b.shape, b.state.pose()}); };
        b.state.position -= nearest().normal * (nearest().separation + 0.01);
        const auto theirs = BulletWorld::deepest_contact(a, b);
        CAPTURE(trial);
        REQUIRE(theirs);
        // Bullet takes a face in place of a pair of edges that overlaps up to 5% less.
        CHECK(std::abs(theirs->separation - nearest().separation) < 6e-4);
        alike += length(theirs->normal - nearest().normal) < 0.02 ? 1 : 0;
        // Where two normals all but tie, Bullet's must part the shapes as ours does.
        b.state.position -= theirs->normal * theirs->separation;
        CHECK(std::abs(nearest().separation) < 6e-4);
    }
    CHECK(alike > 190);
}
