#include "collision/base/random.h"
#include "tests/support/loads.h"

#include <carom/solid.h>
#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

const Quat on_its_side = from_rotation_vector({pi / 2, 0, 0});

Body drum(double radius, double height, const Vec3& position) {
    return {std::make_shared<Cylinder>(radius, height), position};
}

Body slab() {
    return block({40, 1, 40}, {0, -0.5, 0}).fixed();
}

WorldSettings on_a_slope(double angle, double heading = 0) {
    return {.gravity =
                g * Vec3{std::sin(angle) * std::cos(heading), -std::cos(angle), std::sin(angle) * std::sin(heading)},
            .sleep = false};
}

/// How far any point of any body has gone.
double drift(Rig& rig, double seconds) {
    const std::vector<BodyState> start = rig.states();
    double most = 0;
    rig.run(seconds, [&] {
        for (std::size_t k = 1; k < start.size(); ++k)
            most = std::max(most,
                            length(rig[k].position - start[k].position) +
                                rig.body(rig.ids[k]).shape->reach() *
                                    length(to_rotation_vector(rig[k].orientation * conjugate(start[k].orientation))));
    });
    return most;
}

/// A disc that rolls round on its rim at a steady tilt, with its centre still.
Body wobbling(const ShapePtr& coin, double radius, double height, double tilt) {
    const double sine = std::sin(tilt), cosine = std::cos(tilt), half = height / 2;
    const double about_axis = radius * radius / 2, across = radius * radius / 4 + height * height / 12;
    const Vec3 axis{sine, cosine, 0}, arm = radius * Vec3{cosine, -sine, 0} - half * axis;
    // It spins about the line to the contact, while its axis goes round the vertical at 1 rad/s.
    const Vec3 spin = arm * (-sine / radius);
    const Vec3 momentum = across * spin + (about_axis - across) * dot(spin, axis) * axis;
    const double rate = std::sqrt(-g * arm.x / momentum.x);
    return Body{coin, {0, -arm.y, 0}}.turned(from_rotation_vector({0, 0, -tilt})).spinning(rate * spin).rough(1);
}

} // namespace

TEST_CASE("a cylinder stands still on its end and on its side, and so do a cone and a capsule") {
    const double lean = std::atan(0.3);
    const Body cone{std::make_shared<Cone>(0.3, 1), {0, 0.5, 0}};
    Body fallen = cone;
    fallen.state.position.y = 0.5 * std::sin(lean);
    for (Body floor : {ground(), slab()})
        for (Body body :
             {drum(0.2, 0.6, {0, 0.3, 0}), drum(0.012, 0.002, {0, 0.001, 0}),
              drum(0.2, 0.6, {0, 0.2, 0}).turned(on_its_side), drum(0.012, 0.002, {0, 0.012, 0}).turned(on_its_side),
              cone, fallen.turned(from_rotation_vector({pi / 2 + lean, 0, 0})),
              Body{std::make_shared<Capsule>(0.2, 0.6), {0, 0.2, 0}}.turned(on_its_side)}) {
            Rig rig({floor.rough(0.5), body.rough(0.5).bouncy(0.3)}, sleepless);
            CHECK(drift(rig, 5) < 1e-6 * body.shape->reach());
        }
}

TEST_CASE("a crooked pile of coins and a pyramid of logs stand still") {
    Random random;
    std::vector<BodyDef> coins{slab().rough(0.5)};
    for (int k = 0; k < 12; ++k)
        coins.push_back(drum(0.1, 0.02, Vec3{0, 0.01 + 0.02 * k, 0} + Vec3{1, 0, 1} * random.in_cube(0.02)).rough(0.5));
    Rig pile(coins, sleepless);
    CHECK(drift(pile, 5) < 1e-5);
    Rig logs({slab().rough(0.8), drum(0.1, 1, {-0.1, 0.1, 0}).turned(on_its_side).rough(0.8),
              drum(0.1, 1, {0.1, 0.1, 0}).turned(on_its_side).rough(0.8),
              drum(0.1, 1, {0, 0.1 + 0.1 * std::sqrt(3), 0.1}).turned(on_its_side).rough(0.8)},
             sleepless);
    CHECK(drift(logs, 5) < 1e-5);
}

TEST_CASE("rolling friction slows a roller of any length alike, on a slope or on two rails") {
    constexpr double radius = 0.1, coefficient = 0.05, slope = 0.25;
    const double expected = g * (std::sin(slope) - coefficient * std::cos(slope)) / 1.5;
    for (const double height : {0.01, 0.3, 2.0})
        for (const bool on_rails : {false, true}) {
            CAPTURE(height);
            CAPTURE(on_rails);
            const Quat across = from_rotation_vector({pi / 2, 0, 0});
            std::vector<BodyDef> bodies{
                drum(radius, height, {0, radius, 0}).turned(across).rough(1).rolling(coefficient)};
            for (const double side : {-0.4, 0.4})
                if (on_rails)
                    bodies.push_back(block({10, 0.1, 0.1 * height}, {0, -0.05, side * height}).fixed().rough(1));
            if (!on_rails)
                bodies.push_back(ground().rough(1));
            Rig rig(bodies, {.gravity = tilted(slope * 180 / pi)});
            CHECK(std::abs(rig.run(1)[0].velocity.x / expected - 1) < 1e-3);
        }
}

TEST_CASE("rolling friction on a thin, loose board is that on the ground") {
    for (Body roller :
         {ball(0.1, {0, 0.11, 0}), drum(0.1, 0.3, {0, 0.11, 0}).turned(from_rotation_vector({pi / 2, 0, 0}))}) {
        roller.rough(1).rolling(0.05).moving({1, 0, 0}).spinning({0, 0, -10});
        Rig on_board({roller, block({4, 0.01, 1}, {0, 0.005, 0}).rough(1), ground().rough(1)});
        Rig on_ground({roller, wall({0, 1, 0}, {0, 0.01, 0}).rough(1)});
        CHECK(on_ground.run(1)[0].velocity.x < 0.7);
        CHECK(std::abs(on_board.run(1)[0].velocity.x - on_ground[0].velocity.x) < 1e-4);
    }
}

TEST_CASE("a cylinder on a slope tips when its weight passes its rim, whichever way that is") {
    for (const double heading : {0.0, 0.4, pi / 4}) {
        Rig stays({ground().rough(2), drum(0.1, 0.6, {0, 0.3, 0}).rough(2)}, on_a_slope(std::atan(0.98 / 3), heading));
        CHECK(drift(stays, 3) < 1e-4);
        Rig tips({ground().rough(2), drum(0.1, 0.6, {0, 0.3, 0}).rough(2)}, on_a_slope(std::atan(1.02 / 3), heading));
        CHECK(drift(tips, 3) > 0.3);
    }
}

TEST_CASE("a round foot with the weight near its rim stands without a tremor") {
    const ShapePtr post = std::make_shared<Cylinder>(0.1, 0.2);
    const ShapePtr in_halves = std::make_shared<Compound>(
        std::vector<Compound::Piece>{{std::make_shared<Cylinder>(0.1, 0.1), {{0, -0.05, 0}}},
                                     {std::make_shared<Cylinder>(0.1, 0.1), {{0, 0.05, 0}}}});
    for (const ShapePtr& shape : {post, in_halves})
        for (Body floor : {ground(), slab(), drum(0.5, 1, {0, -0.5, 0}).fixed()})
            for (const double heading : {0.4, pi / 4, 2.0, 4.1})
                for (const double share : {0.8, 0.9, 0.98}) {
                    CAPTURE(heading);
                    CAPTURE(share);
                    Rig rig({floor.rough(2), Body{shape, {0, 0.1, 0}}.rough(2)}, on_a_slope(std::atan(share), heading));
                    double tremor = 0;
                    rig.run(2, [&] { tremor = std::max(tremor, length(rig[1].spin)); });
                    CHECK(length(rig[1].position - Vec3{0, 0.1, 0}) < 1e-4);
                    if (share < 0.95)
                        CHECK(tremor < 1e-4);
                }
}

TEST_CASE("a cylinder and a capsule roll down a slope as their inertia says, without a bump") {
    for (Body floor : {ground(), slab()})
        for (const ShapePtr& shape :
             {ShapePtr{std::make_shared<Cylinder>(0.2, 0.5)}, ShapePtr{std::make_shared<Capsule>(0.2, 0.5)},
              make_formula_solid("cylinder(0.2, 0.5)", {Vec3{-0.3}, Vec3{0.3}})}) {
            Rig rig({floor.rough(1), Body{shape, {0, 0.2, 0}}.turned(on_its_side).rough(1)}, on_a_slope(0.3));
            double bump = 0;
            rig.run(3, [&] { bump = std::max(bump, std::abs(rig[1].position.y - 0.2)); });
            const VolumeProperties volume = shape->volume_properties();
            const double speed = 3 * g * std::sin(0.3) / (1 + volume.inertia[1][1] / (volume.volume * 0.04));
            CHECK(length(rig[1].velocity - Vec3{speed, 0, 0}) < 1e-6);
            CHECK(length(rig[1].spin - Vec3{0, 0, -speed / 0.2}) < 1e-5);
            CHECK(bump < 1e-7);
        }
}

TEST_CASE("a coin wobbles on its rim and keeps its energy") {
    for (const double radius : {0.012, 0.3})
        for (const double tilt : {0.1, 0.35, 0.9}) {
            CAPTURE(radius);
            CAPTURE(tilt);
            const double height = radius / 10;
            for (const double push : {1.0, 0.9}) {
                Body coin = wobbling(std::make_shared<Cylinder>(radius, height), radius, height, tilt);
                Rig rig({ground().rough(1), coin.spinning(push * coin.state.spin)});
                const double start = rig.energy();
                double error = 0, nod = 0;
                rig.run(3, [&] {
                    error = std::max(error, std::abs(rig.energy() / start - 1));
                    nod = std::max(nod, std::abs(std::acos((rig[1].orientation * Vec3{0, 1, 0}).y) / tilt - 1));
                });
                CHECK(error < 2e-3);
                CHECK((push < 1 || nod < 0.01));
            }
        }
}

TEST_CASE("convex shapes and compounds at 500 m/s bounce off a thin wall with their energy") {
    Random random;
    const ShapePtr rod = std::make_shared<Capsule>(0.01, 0.1);
    const std::vector<Vec3> corners{{0.05, 0, 0}, {0, 0.04, 0}, {0, 0, 0.06}, {-0.03, -0.03, -0.03}};
    for (const ShapePtr& shape : std::vector<ShapePtr>{
             std::make_shared<Cylinder>(0.05, 0.005), std::make_shared<Cone>(0.02, 0.1), rod,
             std::make_shared<Hull>(corners),
             std::make_shared<Compound>(std::vector<Compound::Piece>{{rod}, {rod, {{0, 0.06, 0}, on_its_side}, 2}})})
        for (int trial = 0; trial < 6; ++trial) {
            const Body wall = trial % 2 == 0 ? block({3, 0.001, 3}, Vec3{0}) : drum(2, 0.001, Vec3{0});
            Rig rig({Body{wall}.fixed(),
                     Body{shape, {0.1, 3, 0}}.turned(random.orientation()).moving({0, -500, 0}).bouncy(1)},
                    weightless);
            const double start = rig.energy();
            rig.run(0.05);
            CHECK(rig[1].position.y > 0);
            CHECK(std::abs(rig.energy() / start - 1) < 1e-6);
        }
}

TEST_CASE("a compound table stands on its legs, and a ball rolls through under it") {
    const ShapePtr leg = std::make_shared<Cylinder>(0.03, 0.7);
    std::vector<Compound::Piece> pieces{{std::make_shared<Box>(Vec3{1, 0.04, 1}), {{0, 0.72, 0}}}};
    for (const Vec3& at : {Vec3{0.4, 0.35, 0.4}, Vec3{-0.4, 0.35, 0.4}, Vec3{0.4, 0.35, -0.4}, Vec3{-0.4, 0.35, -0.4}})
        pieces.push_back({leg, {at}, 7});
    Rig rig({ground().rough(0.5), Body{std::make_shared<Compound>(pieces), Vec3{0}}.rough(0.5),
             drum(0.1, 0.2, {0.2, 0.84, 0}).rough(0.5), ball(0.2, {-2, 0.2, 0}).moving({2, 0, 0})},
            sleepless);
    CHECK(rig.mass_properties(rig.ids[1]).mass == doctest::Approx(40 + 28000 * pi * 0.0009 * 0.7).epsilon(1e-12));
    rig.run(2);
    CHECK(length(rig[1].position) + length(rig[2].position - Vec3{0.2, 0.84, 0}) < 1e-6);
    CHECK(length(rig[3].position - Vec3{2, 0.2, 0}) < 1e-6);
}

TEST_CASE("a heap of every convex shape settles with no deep overlap") {
    Random random;
    const std::vector<Vec3> corners{{0.2, 0, 0}, {0, 0.15, 0}, {0, 0, 0.2}, {-0.1, -0.1, -0.1}, {-0.15, 0.1, 0.1}};
    const std::vector<ShapePtr> shapes{std::make_shared<Cylinder>(0.15, 0.2), std::make_shared<Cylinder>(0.18, 0.04),
                                       std::make_shared<Cone>(0.12, 0.3),     std::make_shared<Capsule>(0.07, 0.25),
                                       std::make_shared<Hull>(corners),       std::make_shared<Box>(Vec3{0.2})};
    std::vector<BodyDef> bodies = room(0.7, 0.5, 0);
    for (int k = 0; k < 27; ++k)
        bodies.push_back(Body{shapes[k % shapes.size()], 0.45 * Vec3{glm::ivec3{k % 3, k / 3 % 3, k / 9} - 1}}
                             .turned(random.orientation())
                             .bouncy(0.3)
                             .rolling(0.02));
    for (BodyDef& body : bodies)
        body.material.friction = 0.5;
    Rig rig(bodies);
    rig.run(6);
    CHECK(rig.totals().kinetic_energy < 1e-3);
    const ShapeTable table = ShapeTable::standard();
    for (std::size_t i = 6; i < bodies.size(); ++i)
        for (std::size_t j = 0; j < i; ++j)
            CHECK(!table.nearest({*bodies[i].shape, rig[i].pose()}, {*bodies[j].shape, rig[j].pose()}, -1e-3));
}

TEST_CASE("a load of bricks, cylinders and rocks is poured into a bin without passing through itself") {
    std::vector<ShapePtr> shapes = rocks();
    shapes.resize(1);
    shapes.insert(shapes.end(), {std::make_shared<Box>(Vec3{0.36, 0.16, 0.24}), std::make_shared<Cylinder>(0.15, 0.2)});
    Rig one(poured(shapes, 4), sleepless), two(poured(shapes, 4), sleepless);
    two.set_threads(2);
    const double start = one.energy();
    double deepest = 0, most = start;
    for (int look = 0; look < 90; ++look) {
        deepest = std::max(deepest, deepest_contact(one.run(1.0 / 30)));
        most = std::max(most, one.energy());
    }
    CHECK(deepest < 0.05);
    CHECK(deepest_contact(one) < 0.002);
    CHECK(most < start * (1 + 1e-6));
    CHECK(two.run(3).states() == one.states());
}

TEST_CASE("a box comes to rest on a cylinder as large as a planet") {
    constexpr double radius = 6.371e6;
    Rig rig({block(Vec3{0.2}, {0, 0.3, 0}).turned(from_rotation_vector({0.5, 0.1, 0.2})).rough(0.7),
             Body{std::make_shared<Cylinder>(radius, radius), {0, -radius, 0}}
                 .turned(from_rotation_vector({pi / 2, 0, 0}))
                 .rough(0.7)
                 .fixed()});
    CHECK(std::abs(rig.run(2)[0].position.y - 0.1) < 1e-5);
    CHECK(length(rig[0].spin) < 1e-4);
}

TEST_CASE("a ring wobbles on a plane and keeps its energy") {
    const ShapePtr ring = make_formula_solid("torus(0.3, 0.02)", {Vec3{-0.4}, Vec3{0.4}});
    const Vec3 spoke{std::cos(0.4), -std::sin(0.4), 0};
    Rig rig({ground().rough(1), Body{ring, {0, 0.02 - 0.3 * spoke.y, 0}}
                                    .turned(from_rotation_vector({0, 0, -0.4}))
                                    .spinning(15.0 * (0.3 * spoke - Vec3{0, 0.02, 0}))
                                    .rough(1)});
    const double start = rig.energy();
    CHECK(std::abs(rig.run(3).energy() / start - 1) < 1e-3);
}

TEST_CASE("a hexagonal prism that spins down on one like it stays on its axis") {
    std::vector<Vec3> corners;
    for (int k = 0; k < 12; ++k)
        corners.emplace_back(0.5 * std::cos(k * pi / 3), k < 6 ? -0.15 : 0.15, 0.5 * std::sin(k * pi / 3));
    const ShapePtr prism = std::make_shared<Hull>(corners);
    Body top = Body{prism, {0, 0.3, 0}}.rough(0.02);
    top.state.spin.y = 20;
    Rig rig(std::vector<BodyDef>{Body{prism, Vec3{0}}.rough(0.5).fixed(), top});
    CHECK(length(rig.run(6)[1].position - top.state.position) < 0.005);
}

TEST_CASE("a packed heap of light and heavy shapes stays in the bulk as it settles") {
    const std::array<ShapePtr, 5> shapes{std::make_shared<Box>(Vec3{0.4, 0.02, 0.1}), std::make_shared<Cone>(0.12, 0.3),
                                         std::make_shared<Cylinder>(0.015, 0.4),
                                         std::make_shared<Cylinder>(0.12, 0.015), std::make_shared<Box>(Vec3{0.22})};
    Random random{2};
    std::vector<BodyDef> bodies;
    for (int k = 0; k < 256; ++k) {
        const ShapePtr& shape = shapes[random.below(5)];
        const Vec3 place = 0.43 * (Vec3{k % 4, k / 16, k / 4 % 4} + Vec3{-1.5, 0.7, -1.5});
        bodies.push_back(Body{shape, place}.turned(random.orientation()).bouncy(0.2).rough(0.5));
    }
    bodies.push_back(ground().rough(0.5));
    for (const Vec3& side : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}})
        bodies.push_back(wall(-side, side).rough(0.5));
    Rig rig(bodies, {.gravity = {7, -7, 0}, .sleep = false});
    rig.run(2).run(2.5, [&] { REQUIRE(rig.statistics().bulk_bodies > 200); });
    CHECK(deepest_contact(rig) < 0.002);
}
