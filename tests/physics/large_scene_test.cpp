// The laws of small scenes, in large ones.

#include "tests/support/machines.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

TEST_CASE("a kinematic body pushes a row of any length along a rough floor as one") {
    for (const int count : {20, 50, 100}) {
        CAPTURE(count);
        std::vector<BodyDef> bodies{ground().rough(0.3),
                                    block({0.2, 0.1, 0.2}, {-0.2, 0.1, 0}).kinematic().moving({0.1, 0, 0})};
        for (int k = 0; k < count; ++k)
            bodies.push_back(block(Vec3{0.2}, {0.2 * k, 0.1, 0}).rough(0.3).weighing(1));
        Rig rig(bodies);
        rig.run(0.5, [&] { REQUIRE(rig.statistics().stalls + rig.statistics().unresolved == 0); });
        CHECK(length(rig[count + 1].position - bodies.back().state.position - Vec3{0.05, 0, 0}) < 1e-5);
    }
}

TEST_CASE("each of 1,000 pendulums swings as one does alone") {
    const Linkage many = pendulums(1000);
    Rig rig(many), alone(Linkage{{many.bodies[0]}, {many.pins[0]}});
    const Vec3 expected = alone.run(0.5)[0].velocity;
    double worst = 0;
    for (const BodyState& state : rig.run(0.5).states())
        worst = std::max(worst, length(state.velocity - expected));
    CHECK(worst < 1e-6);
}

TEST_CASE("a long chain holds a great weight, and swings without a change in its energy") {
    Rig hanging(chain(400, {0, -0.1, 0}, 1000), sleepless);
    CHECK(std::abs(hanging.run(0.5)[399].position.y + 39.95) < 1e-6);

    const double lean = 0.35;
    Rig swinging(chain(300, 0.02 * Vec3{std::sin(lean), -std::cos(lean), 0}));
    const double energy = swinging.energy();
    CHECK(std::abs(swinging.run(1.5).energy() - energy) < 1e-3 * 300 * g * 3 * (1 - std::cos(lean)));
    CHECK(widest_joint(swinging) < 1e-7);
}

TEST_CASE("a tower of 300 cubes stands, and takes a blow on its top") {
    const std::vector<BodyDef> bodies = tower(300);
    Rig rig(bodies, sleepless);
    CHECK(length(rig.run(2)[300].position - bodies[300].state.position) < 1e-5);

    Rig low(tower(80), sleepless);
    const Vec3 top = low[80].position;
    low.add_body(block(Vec3{0.5}, top + Vec3{0, 1, 0}).rough(0.6));
    CHECK(length(low.run(1)[80].position - top) < 1e-3);
}

TEST_CASE("a tower of 240 crossed planks stands, however far apart they lie") {
    Random random;
    for (int trial = 0; trial < 8; ++trial) {
        const double inset = trial == 0 ? 0.04487 : random.uniform(0.02, 0.046);
        const std::vector<BodyDef> bodies = plank_tower(120, inset);
        Rig rig(bodies, sleepless);
        CAPTURE(inset);
        CHECK(length(rig.run(0.2)[240].position - bodies[240].state.position) < 1e-7);
    }
}

TEST_CASE("a dead weight lands on a pyramid of 136 bricks, and nothing moves") {
    std::vector<BodyDef> bodies = pyramid(16);
    bodies.push_back(ball(0.5, {0, 16.8, 0}).weighing(20000).rough(0.6));
    Rig rig(bodies);
    rig.run(0.35);
    bodies.back().state.position.y = 16.5;
    for (std::size_t k = 0; k < bodies.size(); ++k)
        CHECK(length(rig[k].position - bodies[k].state.position) < 1e-5);
}

TEST_CASE("a stack of 60 plates slides as one, just past the friction angle") {
    std::vector<BodyDef> bodies{ground().rough(0.19)};
    for (int k = 0; k < 60; ++k)
        bodies.push_back(block({1, 0.02, 1}, {0, 0.01 + 0.02 * k, 0}).rough(k == 0 ? 0.19 : 1));
    Rig rig(bodies, {.gravity = {0.2 * g, -g, 0}});
    CHECK(length(rig.run(1)[60].position - Vec3{0.005 * g, 1.19, 0}) < 1e-5);
}

TEST_CASE("a weightless rack keeps its energy") {
    std::vector<BodyDef> rack{ball(0.5, {-2, 0, 0}).bouncy(1).moving({10, 0, 0})};
    for (int i = 0; i < 12; ++i)
        for (int j = 0; j <= i; ++j)
            rack.push_back(ball(0.5, 0.5 * Vec3{std::sqrt(3) * i, 0, 2 * j - i}).bouncy(1));
    Rig rig(rack, weightless);
    const double energy = rig.energy();
    CHECK(std::abs(rig.run(0.3).energy() / energy - 1) < 1e-9);
}

TEST_CASE("an impact runs through a row of 200, and a rack of 210 keeps its energy") {
    std::vector<BodyDef> row{ground(), ball(0.125, {-0.3, 0.125, 0}).bouncy(1).moving({1, 0, 0})}, rack{ground()};
    for (int k = 0; k < 200; ++k)
        row.push_back(ball(0.125, {0.25 * k, 0.125, 0}).bouncy(1));
    Rig line(row);
    CHECK(std::abs(line.run(0.2)[201].velocity.x - 1) < 1e-9);

    rack.push_back(ball(0.03, {-0.1, 0.03, 0.002}).bouncy(1).moving({3, 0, 0}));
    for (int i = 0; i < 20; ++i)
        for (int j = 0; j <= i; ++j)
            rack.push_back(ball(0.03, 0.03 * Vec3{std::sqrt(3) * i, 1, 2 * j - i}).bouncy(1));
    Rig table(rack);
    const double energy = table.totals().kinetic_energy;
    CHECK(std::abs(table.run(0.3).totals().kinetic_energy / energy - 1) < 1e-6);
}

TEST_CASE("a stack and an elastic pair do not notice a heap that lands far away") {
    std::vector<BodyDef> near = tower(20);
    for (const double side : {-1, 1})
        near.push_back(ball(0.05, {side * 15, 50, 0}).bouncy(1).moving({-side * 50, 0, 0}));
    std::vector<BodyDef> crowded = near;
    Random random;
    for (int k = 0; k < 1000; ++k)
        crowded.push_back(
            ball(0.1, 0.22 * (Vec3{k % 10, k / 100, k / 10 % 10} + Vec3{500, 1.5, 0}) + random.in_cube(0.005))
                .rough(0.5)
                .bouncy(0.3));
    Rig alone(near, sleepless), rig(crowded, sleepless);
    bool busy = false;
    rig.run(0.8, [&] { busy = busy || rig.statistics().event_budget_hit; });
    alone.run(0.8);
    CHECK(busy);
    for (std::size_t k = 0; k < near.size(); ++k)
        CHECK(length(rig[k].position - alone[k].position) < 1e-9);
}

TEST_CASE("a net keeps its joints shut, and never gains energy") {
    for (const JointKind kind : {JointKind::ball, JointKind::rod}) {
        Linkage knots = net(18);
        Rig rig(knots.bodies, sleepless);
        for (const Pin& pin : knots.pins)
            rig.joints.push_back(rig.add_joint(
                kind == JointKind::ball ? rig.joint_at(pin) : JointDef{kind, rig.ids[pin.a], rig.ids[pin.b]}));
        const double scale = 18 * 17 * rig.mass_properties(rig.ids[20]).mass * g * 9;
        double gain = 0, widest = 0;
        rig.run(1.5, [&] {
            gain = std::max(gain, rig.energy());
            for (const JointId id : rig.joints)
                widest = std::max(widest, std::abs(rig.joint_position(id) - *rig.joint(id).length));
        });
        CHECK(widest < 0.005);
        CHECK(gain < 1e-3 * scale);
        CHECK(rig.energy() > -0.02 * scale);
    }
}

TEST_CASE("a spring on a heap keeps its energy") {
    Rig rig(binned(8, 4, false), sleepless);
    const double stiffness = 4, sag = 0.01 * g / stiffness;
    rig.run(2);
    // It is tied to the heap by a rope that never goes taut, and so is solved with it.
    const BodyId weight = rig.add_body(ball(0.1, {0, 3 - sag, 0}).weighing(0.01).moving({0, 1, 0}));
    rig.add_joint({.kind = JointKind::spring, .a = weight, .anchor_b = {0, 4, 0}, .length = 1, .stiffness = stiffness});
    rig.add_joint({.kind = JointKind::rope, .a = weight, .b = rig.ids[40], .length = 10});
    rig.run(4);
    const BodyState end = rig.state(weight);
    CHECK(std::abs(std::hypot(end.velocity.y, 20 * (end.position.y - 3 + sag)) - 1) < 0.005);
}

TEST_CASE("a bed of balls bears a block ten thousand times as heavy as each") {
    std::vector<BodyDef> bodies = room(0.62, 0.1, 0);
    Random random;
    for (int k = 0; k < 125; ++k)
        bodies.push_back(
            ball(0.1, 0.22 * Vec3{k % 5 - 2, k / 25 - 2, k / 5 % 5 - 2} + random.in_cube(0.009)).rough(0.5));
    Rig rig(bodies, sleepless);
    const ShapePtr slab = std::make_shared<Box>(Vec3{1.2, 0.1, 1.2});
    const auto landing = rig.run(2).sweep({*slab, {{0, 0.55, 0}}}, {0, -1, 0});
    rig.add_body(Body(slab, {0, 0.55 - landing->distance, 0}).weighing(40000).rough(0.5));
    CHECK(deepest_overlap(rig.run(2)) < 0.002);
}

TEST_CASE("a great weight that is set on a lattice of balls does not ring") {
    std::vector<BodyDef> bodies = room(1, 0.5, 0);
    for (int k = 0; k < 400; ++k)
        bodies.push_back(ball(0.1, 0.2 * (Vec3{k % 10, k / 100, k / 10 % 10} - 4.5)).rough(0.5));
    bodies.push_back(block({1.98, 0.5, 1.98}, {0, 0.05, 0}).weighing(42000).rough(0.5));
    Rig rig(bodies, sleepless);
    double lowest = 0;
    rig.run(1, [&] { lowest = std::min(lowest, rig[406].position.y - 0.05); });
    CHECK(lowest > -0.001);
}

TEST_CASE("chains that fall in a heap do not go deep enough into each other to lodge between two links") {
    Rig rig(chains(10));
    double deepest = 0;
    rig.run(1, [&] {
        for (const RestingContact& contact : rig.resting_contacts())
            deepest = std::max(deepest, -rig.nearest(contact.a, contact.b).value_or(Contact{}).separation);
    });
    CHECK(deepest < 0.05);
    CHECK(widest_joint(rig) < 0.002);
}

TEST_CASE("fine chains that land at many times their thickness in a step keep their joints shut") {
    constexpr int links = 12;
    constexpr double pitch = 0.02;
    const Body link = Body{std::make_shared<Capsule>(0.003, 0.013), Vec3{0}}.bouncy(0.6).rough(0.4);
    for (std::uint64_t seed = 1; seed <= 16; ++seed) {
        CAPTURE(seed);
        Random random{seed};
        Linkage chains{{ground().rough(0.5)}};
        for (int c = 0; c < 16; ++c) {
            const int layer = c / 4;
            const Vec3 along = layer % 2 == 0 ? Vec3{1, 0, 0} : Vec3{0, 0, 1};
            const Vec3 start = Vec3{0, 1 + 0.06 * layer, 0} - 0.5 * links * pitch * along +
                               random.uniform(-0.02, 0.02) * cross(along, {0, 1, 0}) +
                               0.05 * (c % 4 - 1.5) * cross(along, {0, 1, 0});
            for (int k = 0; k < links; ++k) {
                const auto place = static_cast<int>(chains.bodies.size());
                chains.bodies.push_back(link);
                chains.bodies.back().state = {start + (k + 0.5) * pitch * along, Quat{Vec3{0, 1, 0}, along}};
                if (k > 0)
                    chains.pins.push_back({place, place - 1, start + k * pitch * along});
            }
        }
        Rig rig(chains);
        double widest = 0;
        rig.run(0.7, [&] { widest = std::max(widest, widest_joint(rig)); });
        CHECK(widest < 0.1 * pitch);
    }
}
