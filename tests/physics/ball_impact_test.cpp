#include "collision/base/random.h"
#include "tests/support/bodies.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

/// A row of seven touching balls at `height`, the first two coming from the left at 2 m/s.
std::vector<BodyDef> cradle(double height, double radius = 0.125, const Vec3& origin = Vec3{0}) {
    std::vector<BodyDef> row;
    for (int k = 0; k < 7; ++k)
        row.push_back(ball(radius, origin + Vec3{radius * (2 * k - (k < 2 ? 8 : 0)), height, 0})
                          .bouncy(1)
                          .moving({k < 2 ? 16 * radius : 0, 0, 0}));
    return row;
}

double cradle_error(const Rig& rig, double speed) {
    double error = 0;
    for (int k = 0; k < 7; ++k)
        error = std::max(error, length(rig[k].velocity / speed - Vec3{k >= 5 ? 1 : 0, 0, 0}));
    return error;
}

} // namespace

TEST_CASE("bounces come at their true instants, and end with the ball at rest on the floor") {
    const double e = 0.8, height = 2;
    Rig rig({ground().bouncy(e), ball(0.1, {0, height + 0.1, 0})});
    std::vector<double> times;
    rig.run(8, [&] {
        for (const Impact& impact : rig.impacts())
            times.push_back(impact.time);
    });
    REQUIRE(times.size() > 20);
    double expected = std::sqrt(2 * height / g), flight = 2 * expected;
    for (int k = 0; k < 20; ++k, expected += flight *= e)
        CHECK(std::abs(times[k] - expected) < 1e-11);
    CHECK(std::abs(rig[1].position.y - 0.1) < 1e-9);
    CHECK(rig.asleep(rig.ids[1]));
}

TEST_CASE("two balls into a touching row send two out") {
    SUBCASE("in empty space") {
        CHECK(cradle_error(Rig(cradle(0), weightless).run(2), 2) < 1e-12);
    }
    SUBCASE("lying on a floor, even after the row has gone to sleep") {
        std::vector<BodyDef> bodies = cradle(0.125);
        bodies[0].state.position.x -= 3;
        bodies[1].state.position.x -= 3;
        bodies.push_back(ground());
        Rig rig(bodies);
        CHECK(rig.run(1.5).asleep(rig.ids[4]));
        CHECK(cradle_error(rig.run(1.5), 2) < 1e-9);
    }
    SUBCASE("at any size, and far from the origin") {
        for (const double radius : {0.0005, 500.0})
            for (const double offset : {0.0, 2e7 * radius}) {
                std::vector<BodyDef> bodies = cradle(radius, radius, {offset, 0, -offset});
                bodies.push_back(ground());
                CHECK(cradle_error(Rig(bodies).run(2), 16 * radius) < 1e-6);
            }
    }
}

TEST_CASE("friction in a bounce is mu times the normal impulse, or what stops the slip") {
    for (const double mu : {0.03, 0.9}) {
        const double e = 0.7, r = 0.1, kick = std::min(mu * (1 + e) * 4, 2.0 / 7 * (3 + 10 * r));
        Rig rig({ground().rough(mu), ball(r, {0, 1, 0}).bouncy(e).rough(mu).moving({3, -4, 0}).spinning({0, 0, 10})},
                weightless);
        CHECK(length(rig.run(1)[1].velocity - Vec3{3 - kick, 4 * e, 0}) < 1e-12);
        CHECK(std::abs(rig[1].spin.z - (10 - 2.5 * kick / r)) < 1e-11);
    }
}

TEST_CASE("a ball reflects about the true normal of a face, edge or corner of a turned box") {
    Random random;
    for (const Vec3 beyond : {Vec3{0, -0.2, -0.3}, Vec3{0, 0.05, -0.3}, Vec3{0, 0.04, 0.06}}) {
        const Quat turn = random.orientation();
        Vec3 normal = max(beyond, 0.0) / 0.1;
        normal.x = -std::sqrt(1 - length_squared(normal));
        Rig rig({block(Vec3{1}, Vec3{0}).turned(turn).fixed(),
                 ball(0.1, turn * (Vec3{-3, 0.5, 0.5} + beyond)).bouncy(1).moving(turn * Vec3{100, 0, 0})},
                weightless);
        CHECK(length(rig.run(0.5)[1].velocity - turn * (Vec3{100, 0, 0} - 200 * normal.x * normal)) < 1e-9);
    }
}

TEST_CASE("falling balls that barely graze are deflected, and those that barely miss are not") {
    for (const double speed : {1.0, 37.0, 1000.0})
        for (const double far : {0.0, 1e5})
            for (const double aside : {0.9999, 1.0001}) {
                const Vec3 origin{far, 0, -far};
                Rig rig({ball(0.1, origin + Vec3{-0.51 * speed, 0, 0}).bouncy(1).moving({speed, 0, 0}),
                         ball(0.1, origin + Vec3{0, 0, 0.2 * aside})});
                const double cosine = std::sqrt(std::max(1 - aside * aside, 0.0));
                CHECK(std::abs(rig.run(1)[1].velocity.z / speed - cosine * aside) < 1e-6);
            }
}

TEST_CASE("balls count the digits of pi") {
    for (const auto& [ratio, digits] : {std::pair{1e2, 31}, {1e4, 314}, {1e8, 31415}}) {
        Rig rig({wall({1, 0, 0}, Vec3{0}), ball(0.1, {0.7, 0, 0}).bouncy(1).weighing(1),
                 ball(0.1, {2, 0, 0}).weighing(ratio).moving({-1, 0, 0})},
                weightless);
        int impacts = 0;
        rig.run(20, [&] { impacts += rig.statistics().impacts; });
        CHECK(impacts == digits);
    }
}

TEST_CASE("elastic impacts stay elastic however slow they are") {
    for (const double speed : {1e-2, 1e-4, 1e-6}) {
        Rig rig({ground(), ball(0.1, {-0.2 - speed, 0.1, 0}).bouncy(1).moving({speed, 0, 0}), ball(0.1, {0, 0.1, 0})});
        CHECK(std::abs(rig.run(2)[2].velocity.x / speed - 1) < 1e-6);
    }
    Rig low({ground().bouncy(1), ball(0.1, {0, 0.1001, 0})});
    const double energy = low.energy();
    CHECK(std::abs(low.run(3).energy() / energy - 1) < 1e-12);
}

TEST_CASE("a billiard shot stuns, follows or draws by its spin") {
    // The cue ball stops dead and keeps its spin w; the cloth then turns that into rolling at 2/7 w r. The balls are
    // smooth against each other. Its spin at the impact follows from the time it has slid by then.
    const double r = 0.028, mu = 0.2, speed = 2, gap = 0.3;
    const double at_impact = std::sqrt(speed * speed - 2 * mu * g * gap), gained = 2.5 * (speed - at_impact);
    for (const double top : {-gained, 0.5, -3.0}) {
        Rig rig({ground().rough(mu),
                 ball(r, {-2 * r - gap, r, 0}).rough(mu).moving({speed, 0, 0}).spinning({0, 0, -top / r}),
                 ball(r, {0, r, 0}).rough(mu)});
        rig.set_pair(rig.ids[1], rig.ids[2], {.restitution = 1, .friction = 0});
        rig.run(2);
        CHECK(length(rig[1].velocity - Vec3{2.0 / 7 * (top + gained), 0, 0}) < 1e-6);
        CHECK(length(rig[2].velocity - Vec3{5.0 / 7 * at_impact, 0, 0}) < 1e-6);
    }
}

TEST_CASE("a break on a smooth table keeps its momentum and energy, and stays on the table") {
    const double r = 0.028;
    std::vector<BodyDef> bodies{ball(r, {-1, r, 0.003}).bouncy(1).moving({8, 0, 0})};
    for (int row = 0; row < 5; ++row)
        for (int k = 0; k <= row; ++k)
            bodies.push_back(ball(r, {row * r * std::sqrt(3.0), r, r * (2 * k - row)}).bouncy(1));
    bodies.push_back(ground());
    Rig rig(bodies);
    const Totals start = rig.totals();
    const Totals end = rig.run(1).totals();
    CHECK(std::abs(end.kinetic_energy / start.kinetic_energy - 1) < 1e-9);
    CHECK(length(end.momentum - start.momentum) < 1e-9 * length(start.momentum));
    CHECK(std::abs(end.potential_energy / start.potential_energy - 1) < 1e-6);
    CHECK(rig[0].velocity.x < 2);
}

TEST_CASE("a light ball dropped on top of a heavy one leaves at nearly three times the speed") {
    Rig rig({ground().bouncy(1), ball(0.2, {0, 1.2, 0}).weighing(100).bouncy(1), ball(0.05, {0, 1.45, 0}).weighing(1)});
    const double speed = std::sqrt(2 * g), since = 0.5 - speed / g;
    CHECK(std::abs(rig.run(0.5)[2].velocity.y + g * since - speed * 299 / 101) < 1e-9);
}

TEST_CASE("a kinematic wall strikes with its own velocity and is not slowed") {
    Rig rig({block({0.1, 1, 1}, Vec3{0}).kinematic().moving({1, 0, 0}), ball(0.1, {1, 0, 0}).bouncy(0.6)}, weightless);
    CHECK(std::abs(rig.run(2)[1].velocity.x - 1.6) < 1e-12);
    CHECK(length(rig[0].position - Vec3{2, 0, 0}) < 1e-12);
}
