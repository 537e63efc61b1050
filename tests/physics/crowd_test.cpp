#include "collision/solid/solid.h"
#include "tests/support/loads.h"

#include <doctest/doctest.h>
#include <hwy/targets.h>

using namespace carom;
using namespace carom::test;

namespace {

/// Bouncy balls, boxes and rings, some with rolling friction and some on joints, that fall into a bin beside a linkage.
/// They meet every part of the engine.
Rig lively(const WorldSettings& settings = {}) {
    static const ShapePtr ring = make_formula_solid("torus(0.07, 0.03)", {Vec3{-0.12}, Vec3{0.12}});
    Linkage scene{binned(7, 6, true, 0.4)};
    std::vector<BodyDef>& bodies = scene.bodies;
    for (std::size_t k = 5; k < bodies.size(); k += 5)
        bodies[k].material.rolling_friction = 0.05;
    for (int k = 10; k < 290; k += 70)
        bodies[k].shape = ring;
    for (int k = 12; k < 290; k += 21)
        for (const int next : {k, k + 1})
            scene.pins.push_back({next, next + 1, 0.5 * (bodies[next].state.position + bodies[next + 1].state.position),
                                  next == k ? JointKind::ball : JointKind::hinge});
    bodies.push_back(block({1.6, 0.08, 1.6}, {0, 0.04, 0}).rough(0.5)); // A hub.
    bodies.push_back(block({0.2, 0.1, 0.3}, {0, 2.5, 0}).spinning({3, 2, 1}));
    for (int k = 0; k < 3; ++k) {
        const auto bar = static_cast<int>(bodies.size());
        bodies.push_back(block({0.9, 0.1, 0.1}, {10.5 + k, 0, 0}).moving({0, 0, k}));
        scene.pins.push_back({bar, k == 0 ? -1 : bar - 1, {10 + k, 0, 0}});
    }
    return Rig(scene, settings);
}

} // namespace

TEST_CASE("a chaotic run is the same, bit for bit,") {
    static const std::vector<BodyState> reference = lively().run(1).states();
    SUBCASE("on several threads") {
        Rig rig = lively();
        rig.set_threads(3);
        CHECK((rig.run(1).states() == reference));
    }
    SUBCASE("with the brute-force broad phase") {
        CHECK((lively({.broad_phase = "brute_force"}).run(1).states() == reference));
    }
    SUBCASE("without SIMD") {
        hwy::SetSupportedTargetsForTest(HWY_STATIC_TARGET);
        const std::vector<BodyState> scalar = lively().run(1).states();
        hwy::SetSupportedTargetsForTest(0);
        CHECK((scalar == reference));
    }
    SUBCASE("when it goes on from a snapshot, in the same world or another") {
        Rig rig = lively(), other({ball(1, Vec3{0})});
        const Snapshot snapshot = rig.run(0.6).snapshot();
        rig.remove_body(rig.ids[40]);
        rig.run(0.2).restore(snapshot);
        CHECK((rig.run(0.4).states() == reference));
        other.restore(snapshot);
        other.ids = rig.ids;
        CHECK((other.run(0.4).states() == reference));
    }
}

TEST_CASE("a clump keeps its momentum wherever its contacts are divided among threads") {
    Random random;
    // Too few bodies for a cut, one cut between equal and unequal sides, and several cuts.
    for (const int side : {4, 6, 8, 9, 13}) {
        CAPTURE(side);
        std::vector<BodyDef> bodies;
        const auto inward = [&](Body body) {
            return body.moving(Vec3{0.3, 0.2, 0.1} - body.state.position + random.in_cube(0.1)).rough(0.5);
        };
        for (int n = 0; n < side * side * side; ++n) {
            const int layer = n / (side * side), row = n / side % side;
            const Vec3 at = 0.21 * (Vec3{n % side, layer, row} - 0.5 * (side - 1));
            bodies.push_back(inward(n % 3 == 0 ? block({0.2, 0.16, 0.18}, at) : ball(0.1, at)));
        }
        // A hub, which touches both sides.
        bodies.push_back(inward(block({0.21 * side, 0.1, 0.21 * side}, {0, 0.105 * side + 0.06, 0})));
        Rig one(bodies, weightless), two(bodies, weightless);
        two.set_threads(2);
        const Vec3 before = one.totals().momentum;
        int bulk = 0;
        one.run(0.3, [&] { bulk = std::max(bulk, one.statistics().bulk_bodies); });
        CHECK(bulk > side * side * side / 2);
        CHECK(length(one.totals().momentum - before) < 1e-5 * length(before));
        CHECK(two.run(0.3).states() == one.states());
    }
}

TEST_CASE("a face that twists on the bulk moves as it does on the ground") {
    for (const ShapePtr& shape :
         {ShapePtr{std::make_shared<Cylinder>(0.2, 0.1)}, block({0.4, 0.1, 0.4}, Vec3{0}).shape})
        for (const double torque : {0.9, 2.5}) {
            CAPTURE(torque);
            const Body top = Body{shape, {0, 0.95, 0}}.rough(0.5).weighing(1);
            std::vector<BodyDef> heap{top, block({1.4, 0.1, 1.4}, {0, 0.85, 0}).rough(0.5), ground().rough(0.5)};
            for (int layer = 0, side = 7; layer < 4; ++layer, --side)
                for (int n = 0; n < side * side; ++n) {
                    const int row = n / side;
                    const Vec3 at = 0.4 * (Vec3{n % side, 0, row} - Vec3{side - 1, 0, side - 1} / 2.0);
                    heap.push_back(block({0.4, 0.2, 0.4}, at + Vec3{0, 0.1 + 0.2 * layer, 0}).rough(0.5));
                }
            Rig bulk(heap, sleepless), alone({top, wall({0, 1, 0}, {0, 0.9, 0}).rough(0.5)}, sleepless);
            for (Rig* rig : {&bulk, &alone}) {
                rig->add_force({.body = rig->ids[0], .function = [=](double, auto) {
                                    return Load{Vec3{0}, {0, torque, 0}};
                                }});
                rig->run(1);
            }
            CHECK(bulk.statistics().bulk_bodies == 128);
            CHECK(std::abs(bulk[0].spin.y - alone[0].spin.y) < 0.005 * alone[0].spin.y + 1e-3);
            CHECK(length(bulk[0].position - alone[0].position) < 1e-3);
        }
}

TEST_CASE("a pile settles with little overlap and loses its energy, at any size") {
    for (const auto& trial : {std::pair{1.0, 0.0}, {1.0, 0.8}, {0.01, 0.0}, {1000.0, 0.0}}) {
        const double scale = trial.first, restitution = trial.second;
        std::vector<BodyDef> bodies = binned(6, 8, false, restitution);
        for (BodyDef& body : bodies) {
            body.state.position *= scale;
            body.shape = body.motion == Motion::dynamic
                             ? ball(0.1 * scale, Vec3{0}).shape
                             : block(static_cast<const Box&>(*body.shape).half_size() * (2 * scale), Vec3{0}).shape;
        }
        Rig rig(bodies, {.step = scale > 1 ? 0.5 : 1.0 / 60});
        const double start = rig.energy();
        double highest = 0;
        rig.run(4 * std::sqrt(scale), [&] { highest = std::max(highest, rig.energy()); });
        CAPTURE(scale);
        CAPTURE(restitution);
        CHECK(highest < (1 + 1e-6) * start);
        CHECK(deepest_overlap(rig) < 0.0003 * scale);
        CHECK(rig.totals().kinetic_energy < 1e-5 * start);
    }
}

TEST_CASE("the floor bears a slab and all the grains on it") {
    std::vector<BodyDef> bodies{ground().rough(0.5), block({4, 0.2, 4}, {0, 0.1, 0}).rough(0.5).weighing(300)};
    for (int k = 0; k < 400; ++k) {
        const int row = k / 20;
        bodies.push_back(ball(0.05, {0.15 * (k % 20 - 9.5), 0.26, 0.15 * (row - 9.5)})
                             .weighing(1)
                             .rough(0.5)
                             .rolling(0.1)
                             .moving({0.1, 0, 0}));
    }
    Rig rig(bodies, sleepless);
    double on_floor = 0;
    for (const RestingContact& contact : rig.run(3).resting_contacts())
        on_floor += contact.a == rig.ids[0] || contact.b == rig.ids[0] ? contact.force : 0;
    CHECK(on_floor == doctest::Approx(700 * g).epsilon(1e-6));
    CHECK(std::abs(rig[200].position.y - 0.25) < 1e-7);
    CHECK(rig.totals().kinetic_energy < 1e-12);

    // A slab far lighter than its load neither sinks nor starts to swing.
    bodies[1].mass = 15;
    Rig light(bodies, sleepless);
    CHECK(std::abs(light.run(3)[1].position.y - 0.1) < 1e-7);
    CHECK(light.totals().kinetic_energy < 1e-12);
}

TEST_CASE("a clump in the wide solver falls as a single ball does") {
    std::vector<BodyDef> bodies = pyramid(24);
    bodies[0] = ball(0.1, {100, 0, 0});
    Rig rig(bodies);
    CHECK(std::abs(rig.run(2).states().back().position.y - 23.5 - rig[0].position.y) <
          1e-5 * 2 * g); // It works in floats.
}

TEST_CASE("a fast shot into a pile throws nothing through the walls") {
    std::vector<BodyDef> bodies = binned(6, 5, false, 0.2);
    const std::vector<BodyDef> walls = room(0.95, 0.01, 0);
    bodies.erase(bodies.begin(), bodies.begin() + 5);
    for (BodyDef& body : bodies)
        body.state.position.y -= 1;
    bodies.insert(bodies.end(), walls.begin(), walls.end());
    Rig rig(bodies);
    const Snapshot settled = rig.run(1.5).snapshot();
    for (int shot = 0; shot < 12; ++shot) {
        rig.restore(settled);
        const double speed = 1000 - 50 * shot;
        rig.ids.push_back(rig.add_body(ball(0.1, {0.1 - 0.05 * shot, 0.8, 0}).weighing(20).moving({30, -speed, 10})));
        double furthest = 0;
        for (const BodyState& state : rig.run(0.5).states())
            if (state.velocity != Vec3{0} || state.spin != Vec3{0}) // Not the walls themselves.
                furthest = std::max(
                    {furthest, std::abs(state.position.x), std::abs(state.position.y), std::abs(state.position.z)});
        rig.ids.pop_back();
        CAPTURE(shot);
        CHECK(furthest < 0.86);
    }
}

TEST_CASE("a wall that would crush a ball stops short, and says so") {
    for (const double restitution : {1.0, 0.5}) {
        Rig rig({wall({1, 0, 0}, Vec3{0}), block({1, 4, 4}, {1, 0, 0}).kinematic().moving({-0.5, 0, 0}),
                 ball(0.1, {0.2, 0, 0}).bouncy(restitution)},
                weightless);
        CHECK(rig.run(1.2).statistics().stalls == 1);
        CHECK(std::abs(rig[1].position.x - 0.7) < 1e-4);
        CHECK(std::abs(rig[2].position.x - 0.1) < 1e-4);
    }
}

TEST_CASE("a box crushed by a kinematic one is not flung") {
    constexpr double speed = 2;
    for (const double angle : {0.0, 0.001, 0.007, 0.03, 0.2})
        for (const double friction : {0.0, 0.1, 0.6})
            for (const double aside : {0.0, 1.0, 1.87}) {
                BodyDef crushed = block({4.4, 1.2, 1.8}, {2.5, 0, 0}).rough(friction).bouncy(0.2);
                crushed.state.orientation = from_rotation_vector(Vec3{1e-5, angle, 1e-5});
                Rig rig({block({6, 2, 90}, {-3, 0, 0}).fixed().rough(friction),
                         block({4, 1.2, 2}, {7.2, 0, aside}).kinematic().moving({-speed, 0, 0}).rough(friction),
                         crushed},
                        weightless);
                double fastest = 0;
                rig.run(1.5, [&] { fastest = std::max(fastest, length(rig[2].velocity)); });
                CAPTURE(angle);
                CAPTURE(friction);
                CAPTURE(aside);
                CHECK(fastest < 15 * speed);
            }
}

TEST_CASE("a narrow heap that is pelted with balls does not sink into itself") {
    constexpr double radius = 0.04, width = 0.22, depth = 0.084;
    std::vector<BodyDef> bins{ground()};
    for (int k = 0; k < 4; ++k)
        bins.push_back(block({0.02, 6, 1}, {k * (width + 0.02), 3, 0}).fixed().rough(0.1));
    for (const double side : {-1, 1})
        bins.push_back(block({2, 6, 0.1}, {0, 3, side * (depth + 0.1) / 2}).fixed());
    Rig rig(bins);
    Congruential random;
    double deepest = 0;
    for (int n = 0; n < 150; ++n) {
        const Vec3 from{(n % 3 + 0.5) * (width + 0.02) + 0.1 * (random() - 0.5), 3, 0};
        rig.ids.push_back(rig.add_body(ball(radius, from).rough(0.05).bouncy(0.2)));
        deepest = std::max(deepest, deepest_overlap(rig.run(0.1)));
    }
    CHECK(deepest < 0.3 * radius);
    CHECK(deepest_overlap(rig.run(3)) < 0.02 * radius);
}

TEST_CASE("inelastic collapse ends, with the momentum kept and the relative motion gone") {
    std::vector<BodyDef> bodies;
    for (int k = 0; k < 30; ++k)
        bodies.push_back(ball(0.1, {0.21 * k, 0, 0}).bouncy(0.1).moving({k < 15 ? 2 : -1, 0, 0}));
    Rig rig(bodies, weightless);
    const Vec3 momentum = rig.totals().momentum;
    const std::vector<BodyState> end = rig.run(2).states();
    double relative = 0;
    for (std::size_t k = 0; k < end.size(); ++k) {
        relative += length_squared(end[k].velocity - Vec3{0.5, 0, 0});
        CHECK((k == 0 || end[k].position.x - end[k - 1].position.x > 0.1999));
    }
    CHECK(relative < 1e-10);
    CHECK(length(rig.totals().momentum - momentum) < 1e-12 * length(momentum));
}

TEST_CASE("bodies created in one spot part without gaining speed") {
    for (const int count : {10, 1000}) {
        Rig rig(std::vector<BodyDef>(count, ball(0.1, Vec3{0}).bouncy(0.9)), weightless);
        rig.run(count == 10 ? 1 : 3);
        CHECK(rig.totals().kinetic_energy == 0);
        CHECK(deepest_overlap(rig) < (count == 10 ? 1e-6 : 0.002));
    }
    Rig boxes(std::vector<BodyDef>(100, block(Vec3{0.2}, Vec3{0})), weightless);
    CHECK(boxes.run(1).totals().kinetic_energy == 0);
}

TEST_CASE("an explosion from one point keeps its speeds") {
    Random random;
    std::vector<BodyDef> bodies;
    for (int k = 0; k < 300; ++k)
        bodies.push_back(ball(0.1, Vec3{0}).bouncy(0.5).rough(0.5).moving(8.0 * random.direction()));
    Rig rig(bodies, weightless);
    const double energy = rig.energy();
    // Only the few that leave in nearly one direction need easing apart.
    const auto undisturbed = [](const BodyState& state) { return std::abs(length(state.position) - 8) < 1e-9; };
    CHECK(std::ranges::count_if(rig.run(1).states(), undisturbed) > 280);
    CHECK((rig.energy() <= energy * (1 + 1e-12) && rig.energy() > 0.999 * energy));
}

TEST_CASE("a change of the world's friction reaches a floor among many static bodies") {
    std::vector<BodyDef> bodies = pyramid(20);
    for (int k = 0; k < 300; ++k)
        bodies.push_back(block(Vec3{1}, {100 + 2 * k, 0, 0}).fixed());
    WorldSettings settings{.sleep = false};
    settings.material.friction = 0.8;
    Rig rig(bodies, settings), restored(bodies, settings);
    REQUIRE(rig.run(0.2).statistics().bulk_bodies > 0);
    settings.material.friction = 0.1;
    settings.gravity = tilted(12);
    rig.set_settings(settings);
    restored.restore(rig.snapshot());
    CHECK(rig.run(0.2).states() == restored.run(0.2).states());
    const double speed = rig.totals().momentum.x / (210 * rig.mass_properties(rig.ids[1]).mass);
    CHECK(speed > 0.2 * (tilted(12).x + 0.1 * tilted(12).y)); // Friction can hold it back no more than this.
}
