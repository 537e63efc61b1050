#include "tests/support/loads.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

TEST_CASE("a pendulum let go from the horizontal has the elliptic period and keeps its energy") {
    for (const JointKind kind : {JointKind::rod, JointKind::rope}) {
        Rig rig({ball(0.05, {1, 0, 0}).weighing(1)});
        rig.add_joint({.kind = kind, .a = rig.ids[0]});
        const double period = 4 * 1.8540746773013719 / std::sqrt(g);
        double drift = 0;
        rig.run(2.35, [&] { drift = std::max(drift, std::abs(rig.energy())); });
        rig.step(period - rig.time());
        CHECK(length(rig[0].velocity) < 1e-3);
        CHECK(drift < 1e-4 * g);
    }
}

TEST_CASE("a slack rope does nothing until it is taut") {
    Rig rig({ball(0.05, {0, -1, 0})});
    rig.add_joint({.kind = JointKind::rope, .a = rig.ids[0], .length = 3});
    CHECK(std::abs(rig.run(0.5)[0].position.y + 1 + g / 8) < 1e-12);
    CHECK(std::abs(rig.run(1)[0].position.y + 3) < 1e-6);
}

TEST_CASE("a spring oscillates at sqrt(k / m), and its damping decays as the formula says") {
    for (const double damping : {0.0, 0.8}) {
        Rig rig({ball(0.05, {1.2, 0, 0}).weighing(2)}, weightless);
        rig.add_joint({.kind = JointKind::spring, .a = rig.ids[0], .length = 1, .stiffness = 50, .damping = damping});
        const double decay = damping / 4, rate = std::sqrt(25 - decay * decay);
        const double stretch = 0.2 * std::exp(-4 * decay) * (std::cos(4 * rate) + decay / rate * std::sin(4 * rate));
        CHECK(std::abs(rig.run(4)[0].position.x - 1 - stretch) < 1e-3);
    }
}

TEST_CASE("a double pendulum on ball joints keeps its energy and stays together") {
    Rig rig({block({1, 0.1, 0.1}, {0.5, 0, 0}).weighing(1),
             block({1, 0.1, 0.1}, {1.5, 0, 0}).weighing(1).moving({0, 0, 1})});
    rig.add_joint({.kind = JointKind::ball, .a = rig.ids[0], .anchor_a = {-0.5, 0, 0}});
    const JointId knee = rig.add_joint({JointKind::ball, rig.ids[0], rig.ids[1], {0.5, 0, 0}, {-0.5, 0, 0}});
    const double energy = rig.energy();
    CHECK(std::abs(rig.run(10).energy() - energy) < 0.005 * 2 * g);
    CHECK(rig.joint_position(knee) < 1e-6);
}

TEST_CASE("a hinge turns about its axis alone, within its limits and under its motor") {
    Rig rig({block({1, 0.1, 0.2}, {0.5, 0, 0}).weighing(1)}, {.gravity = {0, -g, 3}});
    JointDef hinge{.kind = JointKind::hinge, .a = rig.ids[0], .anchor_a = {-0.5, 0, 0}, .lower = -0.5, .upper = 1};
    const JointId id = rig.add_joint(hinge);
    CHECK(std::abs(rig.run(1).joint_position(id) + 0.5) < 1e-5);
    CHECK(std::abs(rig[0].position.z) < 1e-6);

    hinge = rig.joint(id);
    hinge.motor_speed = 1;
    hinge.max_force = 2; // Too weak: gravity's torque is 4.3 N m.
    rig.set_joint(id, hinge);
    CHECK(std::abs(rig.run(1).joint_position(id) + 0.5) < 1e-5);
    hinge.max_force = 500;
    rig.set_joint(id, hinge);
    CHECK(std::abs(rig.run(1)[0].spin.z - 1) < 1e-6);
    CHECK(std::abs(rig.run(1).joint_position(id) - 1) < 1e-5);
}

TEST_CASE("a slider runs down its axis at g sin, to its limit") {
    Rig rig({block(Vec3{0.2}, Vec3{0})});
    const JointId id = rig.add_joint({.kind = JointKind::slider,
                                      .a = rig.ids[0],
                                      .anchor_a = {0, 0, 0.1},
                                      .anchor_b = {0, 0, 0.1},
                                      .axis = {4, -3, 0},
                                      .upper = 5});
    CHECK(std::abs(rig.run(1).joint_position(id) - 0.3 * g) < 1e-6);
    CHECK(length(rig.run(1)[0].position - Vec3{4, -3, 0}) < 1e-5);
}

TEST_CASE("welded bodies are struck as one") {
    Rig rig({block(Vec3{1}, Vec3{0}).weighing(1), block(Vec3{1}, {0.9, 0, 0}).weighing(3),
             ball(0.1, {-2, 0, 0}).weighing(1).moving({5, 0, 0})},
            weightless);
    rig.add_joint({JointKind::weld, rig.ids[0], rig.ids[1], {0.9, 0, 0}, Vec3{0}});
    for (const BodyState& state : rig.run(1).states())
        CHECK(length(state.velocity - Vec3{1, 0, 0}) < 1e-6);
}

TEST_CASE("a cradle on strings sends k balls out for k in") {
    for (int k = 1; k <= 3; ++k) {
        Rig rig({});
        for (int n = 0; n < 5; ++n) {
            const double angle = n < k ? -0.5 : 0;
            const Vec3 hook{0.2 * n, 0, 0};
            rig.ids.push_back(rig.add_body(ball(0.1, hook + Vec3{std::sin(angle), -std::cos(angle), 0}).bouncy(1)));
            for (const double side : {-0.4, 0.4})
                rig.add_joint({.kind = JointKind::rope, .a = rig.ids[n], .anchor_b = hook + Vec3{0, 0, side}});
        }
        // Five half swings: the far balls are at the top of theirs.
        rig.run(5.1);
        for (int n = 0; n < 5; ++n)
            CHECK(std::abs(rig[n].position.x - 0.2 * n - (n >= 5 - k ? std::sin(0.5) : 0)) < 2e-3);
    }
}

TEST_CASE("a grab carries a body, but not through a wall") {
    Rig rig({wall({-1, 0, 0}, {2, 0, 0}), block(Vec3{0.4}, Vec3{0}).weighing(2)});
    JointDef grab{.kind = JointKind::grab, .a = rig.ids[1], .anchor_b = {1, 1, 0}, .max_force = 400};
    const JointId id = rig.add_joint(grab);
    CHECK(length(rig.run(1)[1].position - grab.anchor_b) < 0.02);
    grab.anchor_b = {50, 1, 0};
    rig.set_joint(id, grab);
    CHECK(std::abs(rig.run(2)[1].position.x - 1.8) < 1e-4);
}

TEST_CASE("joints hold in a pile too") {
    Rig rig(binned(6, 5, false));
    const JointId rod = rig.add_joint({JointKind::rod, rig.ids[5], rig.ids[100]});
    const double span = rig.joint_position(rod);
    CHECK(std::abs(rig.run(2).joint_position(rod) - span) < 1e-3);
    rig.add_joint({.kind = JointKind::grab, .a = rig.ids[20], .anchor_b = {0, 3, 0}, .max_force = 2000});
    CHECK(length(rig.run(2)[20].position - Vec3{0, 3, 0}) < 0.05);
}

TEST_CASE("a ball that rolls off a bridge that is pulled straight goes on along the ground") {
    Linkage bridge{{ball(0.05, {0.5, 0.06, 0}).moving({0, 0, 0.3})}};
    for (int k = 0; k < 6; ++k) {
        bridge.bodies.push_back(block({0.18, 0.02, 0.2}, {0.2 * k + 0.1, 0, 0}));
        bridge.pins.push_back({k + 1, k == 0 ? -1 : k, {0.2 * k, 0, 0}});
    }
    bridge.pins.push_back({6, -1, {1.2, 0, 0}});
    bridge.bodies.push_back(wall({0, 1, 0}, {0, -0.4, 0}));
    Rig rig(bridge);
    rig.set_threads(1);
    CHECK(std::abs(rig.run(1.5)[0].position.y + 0.35) < 1e-9);
}
