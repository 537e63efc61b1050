#include "collision/base/random.h"
#include "tests/support/bodies.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

Vec3 sum_of(const Rig& rig, std::size_t body, std::optional<ForceKind> kind) {
    Vec3 sum{0};
    for (const BodyForce& force : rig.readings().forces)
        sum += force.body == rig.ids[body] && force.kind == kind.value_or(force.kind) ? force.force : Vec3{0};
    return sum;
}

const WorldSettings counted{.keep_accounts = true};

} // namespace

TEST_CASE("a block on a slope shows its three forces before the first step, awake, asleep and sliding") {
    for (const double degrees : {15, 45}) {
        Rig rig({ground().rough(0.5), block({1, 0.2, 1}, {0, 0.1, 0}).rough(0.5).weighing(3)},
                {.gravity = tilted(degrees)});
        const Vec3 weight = 3.0 * tilted(degrees);
        for (const double seconds : {0.0, 0.1, 3.0}) {
            rig.run(seconds);
            CHECK(length(sum_of(rig, 1, ForceKind::weight) - weight) < 1e-12);
            CHECK(length(sum_of(rig, 1, ForceKind::normal) + Vec3{0, weight.y, 0}) < 1e-5);
            CHECK(length(sum_of(rig, 1, ForceKind::friction) + Vec3{std::min(weight.x, -0.5 * weight.y), 0, 0}) < 1e-5);
        }
        CHECK(rig.asleep(rig.ids[1]) == (degrees == 15));
    }
}

TEST_CASE("friction that keeps a block from turning shows its torque") {
    for (const double rolling : {0.0, 0.01}) {
        CAPTURE(rolling);
        Rig rig({ground().rough(0.5), block({1, 0.2, 0.6}, {0, 0.1, 0}).rough(0.5).rolling(rolling).weighing(3)});
        rig.add_force({.body = rig.ids[1], .function = [](double, auto) { return Load{{2, 0, 0}, {0, 3, 0}}; }});
        for (const double seconds : {0.0, 0.1, 1.0}) {
            CAPTURE(seconds);
            rig.run(seconds);
            Vec3 moment{0};
            for (const BodyForce& force : rig.readings().forces)
                moment += force.torque + cross(force.point - rig[1].position, force.force);
            CHECK(length(moment) < 1e-4);
        }
    }
}

TEST_CASE("the torque that slows a cylinder spinning on its end is the one shown, at any speed") {
    for (const double spin : {10.0, 80.0, 160.0}) {
        CAPTURE(spin);
        Rig rig(
            {ground().rough(0.5),
             Body{std::make_shared<Cylinder>(0.2, 0.1), {0, 0.05, 0}}.rough(0.5).weighing(1).spinning({0, spin, 0})});
        const double before = rig.run(0.05)[1].spin.y;
        double shown = 0;
        for (const BodyForce& force : rig.readings().forces)
            shown += force.torque.y;
        const double torque = 0.5 * 0.2 * 0.2 * (rig.run(0.05)[1].spin.y - before) / 0.05;
        CHECK(std::abs(shown / torque - 1) < 0.02);
    }
}

TEST_CASE("a swinging pendulum's tension is that of the very instant") {
    Rig rig({ball(0.02, {1, 0, 0}).weighing(1)});
    rig.add_joint({.kind = JointKind::rope, .a = rig.ids[0]});
    rig.run(1, [&] {
        const double tension = length_squared(rig[0].velocity) - g * rig[0].position.y;
        CHECK(length(rig.readings().joints[0].load.force + tension * rig[0].position) < 1e-3);
    });
}

TEST_CASE("the forces on a body add up to its acceleration") {
    Rig rig({ground().rough(0.2), block(Vec3{0.2}, {0, 0.1, 0}).rough(0.2).charged(1e-4).moving({1, 0, 0}).dense(3000),
             ball(0.1, {1, 1, 0}).charged(-1e-4).fixed()},
            {.gravitational_constant = 0.1,
             .electric_field = {1e5, 0, 0},
             .magnetic_field = {0, 1e5, 0},
             .fluids = {{1000, 0.15}}});
    rig.add_joint({.kind = JointKind::spring, .a = rig.ids[1], .anchor_b = {2, 0.1, 0}, .length = 1, .damping = 5});
    rig.add_force({.body = rig.ids[1], .function = [](double t, auto) { return Load{{0, 0, 50 * t}}; }});
    rig.run(0.2);
    CHECK(rig.readings().forces.size() == 11);
    const Vec3 force = sum_of(rig, 1, std::nullopt), velocity = rig[1].velocity;
    rig.step(1e-4);
    CHECK(length((rig[1].velocity - velocity) * (24 / 1e-4) - force) < 1e-3 * length(force));
}

TEST_CASE("each loss and each gain of energy has its own account") {
    Rig slid({ground().rough(0.5), block(Vec3{1}, {0, 0.5, 0}).rough(0.5).weighing(2).moving({3, 0, 0})}, counted);
    CHECK(std::abs(slid.run(2).accounts().friction - 9) < 1e-6);

    Rig dropped({ground(), ball(0.1, {0, 1.1, 0}).weighing(2).bouncy(0.5)}, counted);
    CHECK(std::abs(dropped.run(3).accounts().impacts - 2 * g) < 1e-6);
    dropped.apply_impulse(dropped.ids[1], {2, 0, 0}, dropped[1].position);
    CHECK(std::abs(dropped.accounts().edits - 1) < 1e-9);

    Rig batted({ball(0.1, Vec3{0}).weighing(2).bouncy(1).damped(20),
                block(Vec3{1}, {-0.7, 0, 0}).kinematic().moving({1, 0, 0})},
               {.gravity = Vec3{0}, .keep_accounts = true});
    CHECK(std::abs(batted.run(0.2).accounts().drivers - 4) < 1e-6);
    CHECK(std::abs(batted.accounts().drag - (4 - batted.energy())) < 1e-6);

    Rig lifted({ball(0.1, Vec3{0}).weighing(2)}, counted);
    lifted.add_joint(
        {.kind = JointKind::slider, .a = lifted.ids[0], .axis = {0, 1, 0}, .motor_speed = 1, .max_force = 30});
    lifted.run(2);
    CHECK(std::abs(lifted.accounts().motors - lifted.energy()) < 1e-5 * lifted.energy());
}

TEST_CASE("the books of random scenes balance with little error, and keeping them changes no motion") {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        CAPTURE(seed);
        Random random{seed};
        std::vector<BodyDef> bodies{ground().rough(0.5)};
        for (int k = 0; k < 5; ++k) {
            const Vec3 at = Vec3{0.5 * k, 1, 0} + random.in_cube(0.1);
            Body body = k % 2 == 0 ? ball(0.1, at) : block(Vec3{0.15} + random.in_cube(0.03), at);
            bodies.push_back(body.dense(random.uniform(500, 3000))
                                 .rough(0.3)
                                 .sticking(0.5)
                                 .bouncy(random.uniform(0, 0.9))
                                 .charged(random.uniform(-1e-5, 1e-5))
                                 .moving(random.in_cube(1))
                                 .spinning(random.in_cube(3)));
        }
        const auto build = [&](bool keep) {
            Rig rig(
                bodies,
                {.electric_field = {1e5, 0, 0}, .fluids = {{1000, 0.4, {0.3, 0, 0}}, {1.2}}, .keep_accounts = keep});
            rig.add_joint(
                {.kind = JointKind::spring, .a = rig.ids[1], .b = rig.ids[2], .damping = 3, .break_force = 25});
            rig.add_joint({.kind = JointKind::pulley,
                           .a = rig.ids[3],
                           .b = rig.ids[4],
                           .over = {Vec3{1, 2, 0}, Vec3{1.5, 2, 0}}});
            rig.add_force({.body = rig.ids[5], .function = [](double t, auto) {
                               return Load{{0, 0, 9 * std::sin(4 * t)}};
                           }});
            return rig;
        };
        Rig rig = build(true), plain = build(false);
        const double before = rig.energy();
        CHECK(rig.run(2).states() == plain.run(2).states());
        const Accounts accounts = rig.accounts();
        CHECK(std::abs(rig.energy() - before - accounts.gained() + accounts.lost() - accounts.error) < 1e-9);
        CHECK(std::abs(accounts.error) < 1e-3 * accounts.lost());
    }
}
