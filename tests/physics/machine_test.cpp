#include "tests/support/bodies.h"

#include <carom/error.h>
#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

/// With a moment of inertia of a tenth of its mass.
Body wheel(double x, double mass) {
    return ball(0.5, {x, 0, 0}).weighing(mass);
}

Rig atwood(double heavy, double ratio) {
    Rig rig({ball(0.1, {-0.3, 0, 0}).weighing(heavy), ball(0.1, {0.3, 0, 0}).weighing(1)});
    rig.add_joint({.kind = JointKind::pulley,
                   .a = rig.ids[1],
                   .b = rig.ids[0],
                   .over = {Vec3{0.3, 5, 0}, Vec3{-0.3, 5, 0}},
                   .ratio = ratio});
    return rig;
}

JointId add_gear(Rig& rig, JointId first, JointId second, double ratio) {
    return rig.add_joint({.kind = JointKind::gear, .joints = {first, second}, .ratio = ratio});
}

Rig on_axle(const std::function<void(JointDef&)>& change, double spin = 0) {
    Rig rig({wheel(0, 10).spinning({0, 0, spin})});
    JointDef joint = rig.joint_at({0, -1, Vec3{0}, JointKind::hinge});
    change(joint);
    rig.joints.push_back(rig.add_joint(joint));
    return rig;
}

std::vector<JointBreak> breaks_in(Rig& rig, double seconds) {
    std::vector<JointBreak> all;
    rig.run(seconds, [&] { all.insert(all.end(), rig.joint_breaks().begin(), rig.joint_breaks().end()); });
    return all;
}

} // namespace

TEST_CASE("Atwood's machine and a block and tackle have their accelerations and tensions") {
    for (const double falls : {1, 3}) {
        const double load = 2, sinking = g * (load - falls) / (load + falls * falls);
        Rig rig = atwood(load, falls);
        CHECK(std::abs(rig.run(1)[0].position.y + sinking / 2) < 1e-8);
        CHECK(std::abs(rig.readings().joints[0].load.force.y - (g + falls * sinking)) < 1e-7);
    }
}

TEST_CASE("a weight stops under its pulley, and a pulley's rope goes slack") {
    Rig rig = atwood(2, 1);
    CHECK(length(rig.run(6)[1].position - Vec3{0.3, 4.9, 0}) < 1e-4);

    Rig thrown = atwood(1, 1);
    thrown.apply_impulse(thrown.ids[0], {0, 0.8 * g, 0}, thrown[0].position);
    CHECK(std::abs(thrown.run(0.5)[1].velocity.y + g / 2) < 1e-9);
    // It is taut again after 0.8 s, and the two then share their momentum along the rope.
    CHECK(std::abs(thrown.run(0.5)[1].velocity.y + 0.4 * g) < 1e-5);
}

TEST_CASE("a train of gears meets the sum of its inertias, and keeps its phase at speed") {
    Rig rig(Linkage{{wheel(0, 10), wheel(2, 20), wheel(4, 5)},
                    {{0, -1, {0, 0, 0}, JointKind::hinge},
                     {1, -1, {2, 0, 0}, JointKind::hinge},
                     {2, -1, {4, 0, 0}, JointKind::hinge, {1, 0, 0}}}});
    const JointId gear = add_gear(rig, rig.joints[0], rig.joints[1], -0.37);
    add_gear(rig, rig.joints[1], rig.joints[2], 3);
    rig.add_force({.body = rig.ids[0], .load = {.torque = {0, 0, 100}}});
    const double gain = 100 / (1 + 2 * 0.37 * 0.37 + 0.5 * 1.11 * 1.11);
    CHECK(std::abs(rig.run(5)[2].spin.x / (-1.11 * 5 * gain) - 1) < 1e-8);
    CHECK(std::abs(rig.joint_position(gear) - 12.5 * gain) < 1e-5);
    CHECK(std::abs(std::remainder(rig.joint_position(rig.joints[1]) + 0.37 * 12.5 * gain, 2 * pi)) < 1e-5);
    rig.remove_joint(rig.joints[0]);
    CHECK(!rig.contains(gear));
}

TEST_CASE("gears that a torque starts from rest need no gravity to keep within their bounds") {
    Rig rig(Linkage{{wheel(0, 10), wheel(2, 20)},
                    {{0, -1, {0, 0, 0}, JointKind::hinge}, {1, -1, {2, 0, 0}, JointKind::hinge}}},
            weightless);
    add_gear(rig, rig.joints[0], rig.joints[1], -0.5);
    rig.add_force({.body = rig.ids[0], .load = {.torque = {0, 0, 0.3}}});
    int troubles = 0;
    rig.run(1, [&] { troubles += rig.statistics().unresolved + rig.statistics().retries; });
    CHECK(troubles == 0);
    CHECK(std::abs(rig[0].spin.z - 0.2) < 1e-8);
}

TEST_CASE("bodies that their hinges hold in each other or in the floor stay on those, and are reported") {
    for (const double overlap : {0.002, 0.05, 0.3})
        for (const bool floor : {false, true}) {
            CAPTURE(overlap);
            CAPTURE(floor);
            const Vec3 first{0, floor ? 0.5 - overlap : 1, 0}, second = first + Vec3{floor ? 2 : 1 - overlap, 0, 0};
            Rig rig(Linkage{{ball(0.5, first), ball(0.5, second).dense(8000), ground()},
                            {{0, -1, first, JointKind::hinge}, {1, -1, second, JointKind::hinge}}});
            rig.run(0.3);
            CHECK(length(rig[0].position - first) + length(rig[1].position - second) < 1e-6);
            CHECK(rig.statistics().unresolved > 0);
        }
}

TEST_CASE("a falling rack drives its pinion, through an impact too") {
    Rig rig(Linkage{{wheel(0, 10), ball(0.1, {2, 0, 0}).weighing(4), wall({0, 1, 0}, {0, -1.1, 0}).bouncy(1)},
                    {{0, -1, Vec3{0}, JointKind::hinge}, {1, -1, {2, 0, 0}, JointKind::slider, {0, 1, 0}}}});
    add_gear(rig, rig.joints[0], rig.joints[1], 0.5);
    const double bounce = std::sqrt(4 / g);
    CHECK(std::abs(rig.run(0.5)[0].spin.z + 0.5 * g) < 1e-8);
    CHECK(std::abs(rig.run(0.5)[0].spin.z - g * (2 * bounce - 1)) < 1e-5);
}

TEST_CASE("gears on a free frame keep its angular momentum") {
    Rig rig(Linkage{{wheel(0, 10), wheel(-2, 3), wheel(2, 5)},
                    {{1, 0, {-2, 0, 0}, JointKind::hinge}, {2, 0, {2, 0, 0}, JointKind::hinge, {0, 1, 0}}}},
            weightless);
    add_gear(rig, rig.joints[0], rig.joints[1], 2);
    JointDef motor = rig.joint(rig.joints[0]);
    motor.motor_speed = 8;
    motor.max_force = 5;
    rig.set_joint(rig.joints[0], motor);
    rig.run(3);
    CHECK(length(rig.totals().angular_momentum) < 1e-6);
    const auto turning = [&](std::size_t body) {
        return conjugate(rig[0].orientation) * (rig[body].spin - rig[0].spin);
    };
    CHECK(turning(1).z > 5);
    CHECK(std::abs(turning(2).y - 2 * turning(1).z) < 1e-6);
}

TEST_CASE("a torsion spring swings through any number of turns, and friction stops a wheel") {
    Rig sprung = on_axle([](JointDef& joint) { joint.axis_stiffness = 4; }, 30);
    CHECK(std::abs(sprung.run(4).joint_position(sprung.joints[0]) - 15 * std::sin(8)) < 1e-3);

    Rig rubbing = on_axle([](JointDef& joint) { joint.friction = 2; }, 3);
    CHECK(std::abs(rubbing.run(1)[0].spin.z - 1) < 1e-9);
    CHECK(std::abs(rubbing.run(1).joint_position(rubbing.joints[0]) - 2.25) < 1e-5);
}

TEST_CASE("a motor goes to its target without passing it, and holds it against a load") {
    Rig rig = on_axle([](JointDef& joint) {
        joint.motor_target = 10;
        joint.motor_speed = 4;
        joint.max_force = 20;
    });
    rig.add_force({.body = rig.ids[0], .load = {.torque = {0, 0, 5}}});
    rig.run(4, [&] {
        CHECK(rig[0].spin.z < 4 + 1e-9);
        CHECK(rig.joint_position(rig.joints[0]) < 10 + 1e-9);
    });
    CHECK(std::abs(rig.joint_position(rig.joints[0]) - 10) < 1e-6);
    CHECK(std::abs(rig.readings().joints[0].load.torque.z + 5) < 1e-5);
}

TEST_CASE("a pendulum's string breaks at the angle where its tension says") {
    for (double angle = 0.5; angle < 1.3; angle += 0.031) {
        Rig rig({ball(0.02, {1, 0, 0}).weighing(1)});
        const JointId rope =
            rig.add_joint({.kind = JointKind::rope, .a = rig.ids[0], .break_force = 3 * g * std::sin(angle)});
        const std::vector<JointBreak> breaks = breaks_in(rig, 1);
        REQUIRE(breaks.size() == 1);
        CHECK(breaks[0].joint == rope);
        CHECK(rig.joint(rope).broken);
        CHECK(std::abs(rig[0].velocity.x + std::sqrt(2 * g * std::sin(angle)) * std::sin(angle)) < 4e-3);
    }
}

TEST_CASE("a joint bears what is under its limit, and only the weakest link of a chain breaks") {
    for (const double limit : {1.99 * g, 2.01 * g}) {
        Rig rig({ball(0.1, {0, -1, 0}).weighing(1), ball(0.1, {0, -2, 0}).weighing(1)});
        rig.add_joint({.a = rig.ids[0], .break_force = limit});
        rig.add_joint({.a = rig.ids[1], .b = rig.ids[0], .break_force = limit});
        CHECK(breaks_in(rig, 1).size() == (limit < 2 * g ? 1 : 0));
        CHECK(std::abs(rig[1].velocity.y + (limit < 2 * g ? g : 0)) < 1e-8);
    }
}

TEST_CASE("a hard blow breaks a weld and a soft one does not") {
    for (const double speed : {0.4, 0.6}) {
        Rig rig({ball(0.1, Vec3{0}).weighing(1), ball(0.1, {-0.3, 0, 0}).weighing(1).bouncy(1).moving({speed, 0, 0})},
                weightless);
        rig.add_joint({.kind = JointKind::weld, .a = rig.ids[0], .break_force = 1 / JointDef::impact_time});
        CHECK(breaks_in(rig, 1).size() == (speed > 0.5 ? 1 : 0));
        CHECK(std::abs(rig[0].velocity.x - (speed > 0.5 ? speed : 0)) < 1e-9);
    }
}

TEST_CASE("machines refuse what makes no sense") {
    Rig rig = on_axle([](JointDef&) {});
    const JointId rod = rig.add_joint({.a = rig.ids[0], .anchor_b = {1, 0, 0}});
    CHECK_THROWS_AS(add_gear(rig, rig.joints[0], rod, 1), Error);
    CHECK_THROWS_AS(add_gear(rig, rig.joints[0], rig.joints[0], 1), Error);
    CHECK_THROWS_AS(rig.add_joint({.kind = JointKind::pulley, .a = rig.ids[0], .ratio = -1}), Error);
    CHECK_THROWS_AS(rig.add_joint({.a = rig.ids[0], .break_force = 0}), Error);
}
