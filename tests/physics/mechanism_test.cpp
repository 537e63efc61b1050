#include "tests/support/machines.h"

#include <carom/error.h>
#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

/// The greatest change in energy over a run.
double drift(Rig& rig, double seconds) {
    const double start = rig.energy();
    double worst = 0;
    rig.run(seconds, [&] { worst = std::max(worst, std::abs(rig.energy() - start)); });
    return worst;
}

} // namespace

TEST_CASE("a door comes back from its stop with e times its spin, wherever the stop is") {
    for (const double restitution : {0.4, 1.0})
        for (const double reach : {0.3, 0.5, 0.67, 0.9}) {
            Rig rig(door(restitution, reach), weightless);
            CHECK(std::abs(rig.run(0.6)[0].spin.y / (-2 * restitution) - 1) < 1e-6);
        }
}

TEST_CASE("an elastic ball on a rod or a taut rope keeps its speed at a wall, however fast") {
    for (const JointKind kind : {JointKind::rod, JointKind::rope})
        for (const double speed : {2.0, 150.0}) {
            // The rope is pulled by the impact, and the rod pushed.
            const Vec3 normal = kind == JointKind::rod ? Vec3{-1, 0, 0} : Vec3{1, 0, 0};
            Rig rig({wall(normal, {0.6, 0, 0}), ball(0.05, normal).bouncy(1).moving({0, speed, 0})}, weightless);
            rig.add_joint({.kind = kind, .a = rig.ids[1]});
            int impacts = 0;
            double deepest = 0;
            rig.run(2, [&] {
                impacts += rig.statistics().impacts;
                deepest = std::max(deepest, 0.05 - dot(rig[1].position - Vec3{0.6, 0, 0}, normal));
            });
            CHECK(impacts > 0);
            CHECK(deepest < 1e-6);
            CHECK(std::abs(length(rig[1].velocity) / speed - 1) < 1e-4);
        }
}

TEST_CASE("a shot gives a hinged bar the spin (1 + e) m v d / (I + m d^2)") {
    const double e = 0.6, d = 0.4, m = 0.5, v = 3, inertia = 2 * (1 + 0.02 * 0.02) / 12 + 0.5;
    Rig rig(Linkage{{block({0.02, 1, 0.02}, {0, -0.5, 0}).weighing(2),
                     ball(0.01, {-0.2, -d, 0}).weighing(m).bouncy(e).moving({v, 0, 0})},
                    {{0, -1, Vec3{0}, JointKind::hinge}}},
            weightless);
    CHECK(std::abs(rig.run(0.1)[0].spin.z * (inertia + m * d * d) / ((1 + e) * m * v * d) - 1) < 1e-6);
}

TEST_CASE("a rope going taut and a limit being reached are impacts, with the joint's restitution") {
    for (const double e : {0.0, 0.6, 1.0}) {
        CAPTURE(e);
        Rig roped({ball(0.05, {0.2, 0, 0}).moving({3, 0, 0})}, weightless);
        roped.add_joint({.kind = JointKind::rope, .a = roped.ids[0], .length = 1, .restitution = e});
        CHECK(std::abs(roped.run(0.5)[0].position.x - (1 - 0.7 * e)) < 1e-7);

        // Stops that are several turns apart.
        Rig wheel({block({1, 0.1, 1}, Vec3{0}).spinning({0, 40, 0})}, weightless);
        const JointId hinge = wheel.add_joint({.kind = JointKind::hinge,
                                               .a = wheel.ids[0],
                                               .axis = {0, 1, 0},
                                               .lower = -20,
                                               .upper = 30,
                                               .restitution = e});
        CHECK(std::abs(wheel.run(1).joint_position(hinge) - (30 - 10 * e)) < 1e-5);
    }
    Rig dropped({ball(0.05, {0, -0.5, 0})});
    dropped.add_joint({.kind = JointKind::rope, .a = dropped.ids[0], .length = 1, .restitution = 0.8});
    CHECK(std::abs(dropped.run(6)[0].position.y + 1) < 1e-6);
    CHECK(dropped.asleep(dropped.ids[0]));
}

TEST_CASE("10 kg swings on twenty links of 10 g") {
    Rig rig(heavy_on_light_chain());
    CHECK(drift(rig, 1.5) < 1e-3 * 10 * g * 1.025);
    CHECK(widest_joint(rig) < 1e-7);
}

TEST_CASE("the double four-bar follows its published path through the dead centres") {
    Rig rig(double_four_bar());
    CHECK(drift(rig, 10) < 1e-2);
    CHECK(length(2.0 * rig[0].position - Vec3{0.328457, 0.944519, 0}) < 1e-3);
}

TEST_CASE("Bricard's linkage keeps its energy, at any step and with its numbers rounded") {
    for (const auto& trial : {std::pair{60.0, 0.0}, {600.0, 0.0}, {60.0, 1e-7}}) {
        Rig rig(bricard(trial.second), {.step = 1 / trial.first});
        CAPTURE(trial.first);
        CAPTURE(trial.second);
        CHECK(length(rig.run(0.5)[2].velocity) > 0.5);
        CHECK(drift(rig, 3) < 1e-3);
    }
}

TEST_CASE("a chain that is stretched straight between two posts gives a little, and says so") {
    Linkage bridge = chain(12, {0.1, 0, 0});
    bridge.pins.push_back({11, -1, {1.2, 0, 0}});
    Rig rig(bridge, sleepless);
    double lowest = 0;
    rig.run(1, [&] { lowest = std::min(lowest, rig[6].position.y); });
    CHECK(lowest > -0.03);
    CHECK(rig.energy() < 0);
    CHECK(widest_joint(rig) < 1e-4);
    CHECK(rig.statistics().unresolved == 1); // Rigid links could not sag at all.
}

TEST_CASE("a ball whirled on a rod keeps its speed") {
    Rig rig({ball(0.05, {1, 0, 0}).moving({0, 100, 0})}, weightless);
    rig.add_joint({.kind = JointKind::rod, .a = rig.ids[0]});
    CHECK(std::abs(length(rig.run(10)[0].velocity) / 100 - 1) < 1e-6);
    CHECK(length(rig[0].position - Vec3{std::cos(1000), std::sin(1000), 0}) < 0.1);
}

TEST_CASE("stiff springs keep their energy") {
    for (const double stiffness : {1e4, 1e6, 1e8}) {
        Rig rig({ball(0.05, {1.01, 0, 0}).weighing(1)}, weightless);
        rig.add_joint({.kind = JointKind::spring, .a = rig.ids[0], .length = 1, .stiffness = stiffness});
        CAPTURE(stiffness);
        CHECK(drift(rig, 0.25) < 1e-3 * rig.energy());
    }
}

TEST_CASE("a ball on a turntable goes round a circle at 2/7 of its rate") {
    const double rate = 5, r = 0.05, radius = 0.2 * 3.5 / rate, angle = 4 * rate / 3.5;
    const Vec3 start{0.3, r, 0}, velocity{0, 0, -0.2}, up{0, 1, 0};
    Rig rig({block({4, 0.2, 4}, {0, -0.1, 0}).kinematic().rough(1).spinning(rate * up),
             ball(r, start).rough(1).moving(velocity).spinning(cross(cross(rate * up, start) - velocity, up) / r)});
    const Vec3 expected{0.3 - radius * (1 - std::cos(angle)), r, -radius * std::sin(angle)};
    CHECK(length(rig.run(4)[1].position - expected) < 1e-3 * radius);
}

TEST_CASE("a box on a turntable stays where it is") {
    Rig rig({block({4, 0.2, 4}, {0, -0.1, 0}).kinematic().rough(1).spinning({0, 3, 0}),
             block({0.2, 0.02, 0.2}, {0.5, 0.01, 0}).rough(1).moving({0, 0, -1.5}).spinning({0, 3, 0})});
    CHECK(length(rig.run(4)[0].pose().to_local(rig[1].position) - Vec3{0.5, 0.11, 0}) < 1e-3);
}

TEST_CASE("a press stops on a ball, and goes on once the ball is gone") {
    for (const double restitution : {0.0, 0.3, 1.0}) {
        CAPTURE(restitution);
        Rig rig({block({9, 0.1, 9}, {0, -0.05, 0}).fixed().rough(0.5),
                 block({2, 0.2, 2}, {0, 0.6, 0}).kinematic().rough(0.5).moving({0, -0.5, 0}),
                 ball(0.1, {0, 0.1, 0}).rough(0.5).bouncy(restitution)});
        int stalls = 0;
        rig.run(1.5, [&] { stalls += rig.statistics().stalls; });
        CHECK(stalls > 0);
        CHECK(length(rig[2].position - Vec3{0, 0.1, 0}) < 1e-4);
        CHECK(std::abs(rig[1].position.y - 0.3) < 1e-4);
        rig.remove_body(rig.ids[2]);
        CHECK(std::abs(rig.run(0.1)[1].position.y - 0.25) < 1e-4);
    }
}

TEST_CASE("a press stops on a heap") {
    std::vector<BodyDef> bodies = room(0.7, 0.05, 0);
    Random random;
    for (int k = 0; k < 144; ++k)
        bodies.push_back(
            ball(0.1, 0.22 * (Vec3{k % 6, k / 36, k / 6 % 6} - Vec3{2.5, 2.6, 2.5}) + random.in_cube(0.009))
                .rough(0.5));
    bodies.push_back(block({1.39, 0.2, 1.39}, {0, 0.5, 0}).kinematic().rough(0.5).moving({0, -0.5, 0}));
    Rig rig(bodies);
    rig.run(2.5);
    CHECK(rig.statistics().stalls == 1);
    CHECK(deepest_overlap(rig) < 0.01);
    for (int k = 6; k < 150; ++k)
        CHECK(rig[k].position.y > -0.61);
}

TEST_CASE("a state that is not finite stops the run") {
    Rig rig({ball(0.1, Vec3{0})}, {.gravity = {0, -1e308, 0}, .step = 10});
    CHECK_THROWS_AS(rig.run(100), Error);
}
