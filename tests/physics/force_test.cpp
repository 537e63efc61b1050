#include "collision/base/random.h"
#include "tests/support/bodies.h"

#include <carom/error.h>
#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;
using namespace carom::test;

namespace {

constexpr double coulomb = 8.9875517862e9;

WorldSettings attracting(double constant) {
    return {.gravity = Vec3{0}, .gravitational_constant = constant};
}

/// A ball of `count` bodies, of mass and radius one in all.
std::vector<BodyDef> cluster(int count, double radius, double restitution) {
    Random random;
    std::vector<BodyDef> bodies;
    while (std::ssize(bodies) < count) {
        const Vec3 at = random.in_cube(1);
        const auto near = [&](const BodyDef& other) { return length(other.state.position - at) < 2.2 * radius; };
        if (length(at) < 1 && std::ranges::none_of(bodies, near))
            bodies.push_back(ball(radius, at)
                                 .weighing(random.uniform(0.5, 1.5) / count)
                                 .moving(random.in_cube(0.6))
                                 .bouncy(restitution));
    }
    return bodies;
}

ForceFunction towards_origin(double stiffness) {
    return [=](double, std::span<const BodyState> states) { return Load{-stiffness * states[0].position}; };
}

} // namespace

TEST_CASE("a planet is back at its start after twenty eccentric orbits, whatever else is in the sky") {
    for (const int specks : {0, 100}) {
        const double constant = pi * pi / 4, speed = std::sqrt(constant * (2 / 1.6 - 1));
        std::vector<BodyDef> bodies{ball(0.05, {-0.16, 0, 0}).weighing(0.9).moving({0, 0, 0.1 * speed}),
                                    ball(0.02, {1.44, 0, 0}).weighing(0.1).moving({0, 0, -0.9 * speed})};
        for (int k = 0; k < specks; ++k)
            bodies.push_back(ball(0.01, {0, 500.0 + k, 0}).weighing(1e-12));
        Rig rig(bodies, attracting(constant));
        CHECK(length(rig.run(80)[1].position - Vec3{1.44, 0, 0}) < 1e-5);
    }
}

TEST_CASE("a box in orbit tumbles just as it does in empty space") {
    const Body box = block({0.01, 0.02, 0.04}, {1, 0, 0}).weighing(1e-6).moving({0, 0, 1}).spinning({3, 200, 5});
    Rig orbiting({box, ball(0.1, Vec3{0}).weighing(1)}, attracting(1)), alone({box}, weightless);
    CHECK(std::abs(length(orbiting.run(0.2)[0].position) - 1) < 1e-6);
    CHECK(length(orbiting[0].spin - alone.run(0.2)[0].spin) < 1e-6);
    CHECK(std::abs(dot(orbiting[0].orientation, alone[0].orientation)) > 1 - 1e-12);
}

TEST_CASE("attracting bodies that collide keep their momentum, and their energy if they are elastic") {
    for (const int count : {2, 20, 100, 520})
        for (const double restitution : {1.0, 0.3}) {
            CAPTURE(count);
            CAPTURE(restitution);
            Rig rig(cluster(count, count == 2 ? 0.4 : 0.25 / std::sqrt(count), restitution), attracting(1));
            const Totals before = rig.totals();
            const double energy = rig.energy();
            int impacts = 0;
            rig.run(count == 2 ? 20 : 2, [&] { impacts += rig.statistics().impacts; });
            CHECK(impacts > 0);
            // Heaps are solved in floats.
            CHECK(length(rig.totals().momentum - before.momentum) < (restitution == 1 ? 1e-12 : 1e-6));
            if (restitution == 1)
                CHECK(std::abs(rig.energy() - energy) <
                      (count <= 20 ? 1e-7 : (count <= 512 ? 1e-3 : 3e-3)) * std::abs(before.potential_energy));
        }
}

TEST_CASE("six hundred moons keep their quick orbits round a moving planet, and the momentum of all") {
    for (const double gravity : {0.0, 2.0}) {
        CAPTURE(gravity);
        Random random;
        const Vec3 drift{0.3, 0.1, -0.2};
        std::vector<BodyDef> bodies{ball(0.02, Vec3{0}).weighing(1).moving(drift)};
        for (int k = 0; k < 600; ++k) {
            const double radius = 0.05 + 0.0003 * k;
            const Vec3 out = random.direction();
            bodies.push_back(
                ball(1e-5, out * radius).weighing(1e-9).moving(drift + perpendicular(out) / std::sqrt(radius)));
        }
        if (gravity > 0)
            bodies.push_back(wall({0, 1, 0}, {0, -10, 0}));
        Rig rig(bodies, {.gravity = {0, -gravity, 0}, .gravitational_constant = 1});
        const Vec3 momentum = rig.totals().momentum + Vec3{0, -gravity * (1 + 600e-9), 0};
        rig.run(1);
        CHECK(length(rig.totals().momentum - momentum) < 1e-14);
        double worst = 0;
        for (int k = 1; k <= 600; ++k)
            worst = std::max(
                worst, std::abs(length(rig[k].position - rig[0].position) / length(bodies[k].state.position) - 1));
        CHECK(worst < 1e-3);
    }
}

TEST_CASE("a ring whose grains strike and stick keeps its momentum, and its angular momentum") {
    Random random;
    std::vector<BodyDef> bodies{ball(0.02, Vec3{0}).weighing(1)};
    for (int k = 0; k < 700; ++k) {
        const Vec3 out{std::cos(k), 0, std::sin(k)};
        const double radius = random.uniform(0.1, 0.14);
        bodies.push_back(
            ball(0.001, out * radius).weighing(1e-6).moving(cross(Vec3{0, 1, 0}, out) / std::sqrt(radius)).bouncy(0.3));
    }
    Rig rig(bodies, attracting(1));
    const Totals before = rig.totals();
    int impacts = 0;
    rig.run(0.5, [&] { impacts += rig.statistics().impacts; });
    CHECK(impacts > 100);
    CHECK(length(rig.totals().momentum - before.momentum) < 1e-10);
    CHECK(length(rig.totals().angular_momentum - before.angular_momentum) < 1e-3 * length(before.angular_momentum));
}

TEST_CASE("a heap of bricks on a large ball settles") {
    for (const double radius : {20.0, 60.0, 300.0}) {
        CAPTURE(radius);
        Random random{1};
        std::vector<BodyDef> bodies{ball(radius, {0, -radius, 0}).rough(0.7).fixed()};
        for (int k = 0; k < 216; ++k) {
            const int layer = k / 36;
            bodies.push_back(block({0.2, 0.12, 0.25}, 0.36 * Vec3{k % 6 - 2.5, 1 + layer, k / 6 % 6 - 2.5})
                                 .turned(random.orientation())
                                 .rough(0.7)
                                 .bouncy(0.3));
        }
        // A few may rock on, as rigid bodies do.
        const auto turns = [](const BodyState& state) { return length(state.spin) > 0.02; };
        CHECK(std::ranges::count_if(Rig(bodies).run(8).states(), turns) < 20);
    }
}

TEST_CASE("what lands on a planet of any size comes to rest, and bears on it with its weight") {
    for (const double radius : {30.0, 200.0, 700.0, 5e3, 1e5, 6.371e6}) {
        CAPTURE(radius);
        std::vector<BodyDef> bodies{ball(radius, {0, -radius, 0}).weighing(g * radius * radius / 6.674e-11).rough(0.5)};
        const std::vector<ShapePtr> shapes{std::make_shared<Box>(Vec3{0.2}), std::make_shared<Cylinder>(0.1, 0.2),
                                           std::make_shared<Sphere>(0.1)};
        for (const ShapePtr& shape : shapes) {
            const Quat place = from_rotation_vector(Vec3{0, 0, static_cast<double>(bodies.size())} / radius);
            bodies.push_back(
                Body{shape, place * Vec3{0, radius + 0.15, 0} - Vec3{0, radius, 0}}.turned(place).weighing(1).rough(
                    0.5));
        }
        WorldSettings settings = attracting(6.674e-11);
        settings.sleep = false;
        Rig rig(bodies, settings);
        rig.run(1);
        int normals = 0;
        for (const BodyForce& force : rig.readings().forces)
            if (force.kind == ForceKind::normal && force.from == rig.ids[0]) {
                ++normals;
                CHECK(std::abs(length(force.force) * std::pow(1 + 0.1 / radius, 2) / g - 1) < 1e-5);
            }
        CHECK(normals == 3);
        for (std::size_t k = 1; k < bodies.size(); ++k)
            CHECK(length(rig[k].spin) < 1e-4);
    }
}

TEST_CASE("the tree gives the forces of masses and of mixed charges to a few thousandths") {
    for (const std::string_view kind : {"cluster", "charges", "dense core", "star", "plates"}) {
        CAPTURE(kind);
        const bool charges = kind == "charges" || kind == "plates";
        std::vector<BodyDef> bodies = cluster(2000, 1e-5, 0);
        for (std::size_t k = 0; k < bodies.size(); ++k) {
            Vec3& at = bodies[k].state.position;
            at /= kind == "dense core" ? 1.02 - length(at) : 1;
            at.y = kind == "plates" ? (k % 2 == 0 ? 0.1 : -0.1) : at.y;
        }
        *bodies[0].mass *= kind == "star" ? 1e6 : 1;
        for (std::size_t k = 0; k < bodies.size() && charges; ++k)
            bodies[k].charge = k % 2 == 0 ? 1e-6 : -2e-6;
        const Rig rig(bodies, attracting(charges ? 0 : 1));
        const Readings readings = rig.readings();
        REQUIRE(readings.forces.size() == bodies.size());
        double error = 0, size = 0, energy = 0;
        for (std::size_t k = 0; k < bodies.size(); ++k) {
            Vec3 exact{0};
            for (const BodyDef& other : bodies)
                if (const Vec3 offset = other.state.position - bodies[k].state.position; offset != Vec3{0}) {
                    const double strength =
                        charges ? -coulomb * other.charge * bodies[k].charge : *other.mass * *bodies[k].mass;
                    exact += offset * (strength / std::pow(length(offset), 3));
                    energy -= 0.5 * strength / length(offset);
                }
            error += length_squared(readings.forces[k].force - exact);
            size += length_squared(exact);
        }
        CHECK(std::sqrt(error / size) < 3e-3);
        CHECK(std::abs(rig.totals().energy.fields / energy - 1) < 1e-3);
    }
}

TEST_CASE("a charge in crossed fields drifts at E / B while it circles") {
    const double rate = 5, drift = 0.5;
    Rig rig({ball(0.01, Vec3{0}).weighing(2).charged(2)},
            {.gravity = Vec3{0}, .electric_field = {0, drift * rate, 0}, .magnetic_field = {0, 0, rate}});
    const Vec3 expected = Vec3{10 - std::sin(10 * rate) / rate, (1 - std::cos(10 * rate)) / rate, 0} * drift;
    CHECK(length(rig.run(10)[0].position - expected) < 1e-7);
}

TEST_CASE("a proton follows its helix and its drift at the default step, in any field") {
    const double mass = 1.67e-27, charge = 1.6e-19, time = 0.5;
    for (const double field : {1e-4, 0.01, 1.0})
        for (const double drift : {0.0, 30.0}) {
            CAPTURE(field);
            CAPTURE(drift);
            Rig rig({ball(1e-7, Vec3{0}).weighing(mass).charged(charge).moving({1000, 0, 2})},
                    {.electric_field = {0, drift * field, 0}, .magnetic_field = {0, 0, field}});
            int unresolved = 0;
            rig.run(time, [&] { unresolved += rig.statistics().unresolved; });
            const double rate = charge * field / mass, along = drift - g / rate, radius = (1000 - along) / rate;
            const Vec3 expected{along * time + radius * std::sin(rate * time), radius * (std::cos(rate * time) - 1),
                                2 * time};
            CHECK(length(rig[0].position - expected) < 1e-5 * radius);
            CHECK(unresolved == 0);
        }
    Rig walled(
        {ball(1e-7, Vec3{0}).weighing(mass).charged(charge).moving({1000, 0, 0}), wall({0, 1, 0}, {0, -1e-5, 0})},
        {.magnetic_field = {0, 0, 1}});
    walled.step();
    CHECK(walled.statistics().unresolved > 0);
    const auto proton = [&](const Vec3& at, double speed) {
        return ball(1e-6, at).weighing(mass).charged(charge).moving({speed, 0, 0});
    };
    Rig crossing({proton(Vec3{0}, 1e6), proton({0, -0.015, 0}, -1e6)}, {.magnetic_field = {0, 0, 1}});
    crossing.step();
    CHECK(crossing.statistics().unresolved > 0);
}

TEST_CASE("a charge that circles into a wall strikes it at the true instant, and keeps its speed") {
    Rig rig({wall({0, 1, 0}, {0, -0.51, 0}), ball(0.01, Vec3{0}).weighing(1).charged(1).moving({10, 0, 0}).bouncy(1)},
            {.gravity = Vec3{0}, .magnetic_field = {0, 0, 20}});
    std::vector<double> times;
    rig.run(5, [&] {
        for (const Impact& impact : rig.impacts())
            times.push_back(impact.time);
    });
    REQUIRE(times.size() == 32);
    CHECK(std::abs(times[0] - pi / 40) < 1e-6);
    CHECK(std::abs(length(rig[1].velocity) - 10) < 1e-6);
}

TEST_CASE("a circling charge is met where it truly is, by a ball that turns towards it within the step") {
    // The ball rebounds from a wall 5 cm away, and then strikes the charge, all in the first step.
    const auto outcome = [](double step, double aim) {
        Rig rig({wall({1, 0, 0}, {-0.05, 0, 0}),
                 ball(0.002, Vec3{0}).weighing(1).charged(1).moving({0, 0, 0.3}).bouncy(1),
                 ball(0.002, {-0.03, 0, 0.003 + aim}).weighing(1).moving({-6, 0, 0}).bouncy(1)},
                {.gravity = Vec3{0}, .step = step, .magnetic_field = {0, 40, 0}});
        return rig.run(1.0 / 60)[2].velocity;
    };
    for (const double aim : {-0.002, 0.0, 0.002}) {
        CAPTURE(aim);
        const Vec3 fine = outcome(1.0 / 6000, aim);
        CHECK(fine.x < 5);
        CHECK(length(outcome(1.0 / 60, aim) - fine) < 2e-3);
    }
}

TEST_CASE("two charged balls on strings stand apart where the forces balance") {
    const double angle = 0.3, apart = 2 * std::sin(angle),
                 charge = apart * std::sqrt(0.1 * g * std::tan(angle) / coulomb);
    const auto bob = [&](double side) {
        return ball(0.02, {side * 0.1, -std::sqrt(0.99), 0}).weighing(0.1).charged(charge).damped(0.4);
    };
    Rig rig({bob(-1), bob(1)});
    for (const BodyId id : rig.ids)
        rig.add_joint({.kind = JointKind::rope, .a = id});
    CHECK(std::abs(rig.run(15)[1].position.x - apart / 2) < 1e-5);
    CHECK(rig.asleep(rig.ids[0]));
}

TEST_CASE("linear drag follows its exponential, however quick") {
    for (const double tau : {1.0, 1e-2, 1e-4}) {
        Rig rig({ball(0.1, Vec3{0}).weighing(2).damped(2 / tau).moving({10, 10, 0})});
        const double fade = tau * (1 - std::exp(-1 / tau));
        CHECK(length(rig.run(1)[0].position - Vec3{10 * fade, (10 + g * tau) * fade - g * tau, 0}) < 1e-8);
    }
}

TEST_CASE("a force from a function follows the body within the step, in flight and on a floor") {
    for (const bool on_floor : {false, true}) {
        Rig rig({ball(0.02, {1, 0, 0}).weighing(1).moving({0, 0, 0.7}), wall({0, 1, 0}, {0, on_floor ? -0.02 : -9, 0})},
                on_floor ? WorldSettings{} : weightless);
        rig.add_force({.body = rig.ids[0], .function = towards_origin(pi * pi / 4)});
        CHECK(length(rig.run(40)[0].position - Vec3{1, 0, 0}) < (on_floor ? 1e-4 : 1e-7));
    }
}

TEST_CASE("functions that read each other's bodies act together") {
    Rig rig({ball(0.02, {-1, 0, 0}).weighing(1), ball(0.02, {1, 0, 0}).weighing(1).moving({0, 1, 0})}, weightless);
    const auto pull = [](double, std::span<const BodyState> states) {
        return Load{2.0 * (states[1].position - states[0].position)};
    };
    rig.add_force({.body = rig.ids[0], .function = pull, .reads = {rig.ids[1]}});
    rig.add_force({.body = rig.ids[1], .function = pull, .reads = {rig.ids[0]}});
    CHECK(length(rig.run(5)[1].position - Vec3{std::cos(10), 2.5 + 0.25 * std::sin(10), 0}) < 1e-8);
    rig.remove_body(rig.ids[0]);
    const Vec3 velocity = rig[1].velocity;
    CHECK(rig.run(1)[1].velocity == velocity);
}

TEST_CASE("a pulse within one step gives its whole impulse, to a sleeper too") {
    for (const bool on_floor : {false, true})
        for (const double length : {0.002, 0.01}) {
            Rig rig({block(Vec3{0.2}, Vec3{0}).weighing(1), wall({0, 1, 0}, {0, on_floor ? -0.1 : -9, 0})},
                    on_floor ? WorldSettings{} : weightless);
            rig.add_force({.body = rig.ids[0], .function = [=](double t, auto) {
                               return Load{{t > 1.003 && t < 1.003 + length ? 10 / length : 0, 0, 0}};
                           }});
            CHECK(rig.run(0.9).asleep(rig.ids[0]));
            CHECK(std::abs(rig.run(0.2)[0].velocity.x / 10 - 1) < (on_floor ? 0.02 : 1e-6));
        }
}

TEST_CASE("a thruster turns with its body") {
    Rig rig({ball(0.5, Vec3{0}).weighing(1).spinning({0, 0, 3})}, weightless);
    rig.add_force({.body = rig.ids[0], .load = {{3, 0, 0}}, .local = true});
    CHECK(length(rig.run(2)[0].velocity - Vec3{std::sin(6), 1 - std::cos(6), 0}) < 1e-8);

    Rig offset({ball(0.5, Vec3{0}).weighing(1)}, weightless);
    offset.add_force({.body = offset.ids[0], .load = {{0, 0.2, 0}}, .local = true, .point = Vec3{0.5, 0, 0}});
    CHECK(std::abs(offset.run(2)[0].spin.z - 2) < 1e-9);
}

TEST_CASE("a driven, damped spring settles to its resonance") {
    Rig rig({ball(0.1, Vec3{0}).weighing(1)}, weightless);
    rig.add_joint({.kind = JointKind::spring, .a = rig.ids[0], .anchor_b = {-5, 0, 0}, .stiffness = 36, .damping = 1});
    rig.add_force({.body = rig.ids[0], .function = [](double t, auto) { return Load{{2 * std::sin(6 * t), 0, 0}}; }});
    CHECK(std::abs(rig.run(30)[0].position.x * 3 + std::cos(180)) < 2e-4);
}

TEST_CASE("a body sleeps against what a steady force presses it to, and wakes when that changes") {
    Rig rig({wall({-1, 0, 0}, {1, 0, 0}), block(Vec3{0.2}, Vec3{0}).weighing(1).bouncy(0.5)}, weightless);
    rig.add_force({.body = rig.ids[1], .function = [](double t, auto) { return Load{{t < 6.012 ? 5 : -5, 0, 0}}; }});
    CHECK(rig.run(5).asleep(rig.ids[1]));
    CHECK(std::abs(rig.run(2)[1].velocity.x + 5 * 0.988) < 5 * 0.003);
}

TEST_CASE("a heap that forces press down settles and sleeps as one under gravity does") {
    std::vector<BodyDef> bodies{ground().rough(0.6)};
    for (int layer = 0; layer < 4; ++layer)
        for (int row = layer; row < 11; ++row)
            for (int column = layer; column < 11; ++column)
                bodies.push_back(
                    block({0.19, 0.1, 0.19}, Vec3{row - 0.5 * layer, 0.26 + 0.51 * layer, column - 0.5 * layer} * 0.2)
                        .weighing(1)
                        .rough(0.6)
                        .bouncy(0.3));
    Rig fallen(bodies), pressed(bodies, weightless);
    for (std::size_t k = 1; k < bodies.size(); ++k)
        pressed.add_force({.body = pressed.ids[k], .load = {{0, -g, 0}}});
    fallen.run(3);
    pressed.run(3);
    CHECK(pressed.statistics().awake_bodies == 0);
    for (std::size_t k = 1; k < bodies.size(); ++k)
        REQUIRE(std::abs(pressed[k].position.y - fallen[k].position.y) < 1e-3);
}

TEST_CASE("a function that is not finite stops the step with its name") {
    Rig rig({ball(0.1, Vec3{0})});
    rig.add_force({.body = rig.ids[0],
                   .function =
                       [](double t, auto) {
                           return Load{{std::sqrt(0.5 - t), 0, 0}};
                       },
                   .name = "the thrust"});
    CHECK_THROWS_WITH_AS(rig.run(1), doctest::Contains("the thrust is not a finite number"), Error);
}

TEST_CASE("forces give the same bits on any number of threads, and after a restore") {
    std::vector<BodyDef> bodies = cluster(600, 0.03, 0.5);
    for (std::size_t k = 0; k < bodies.size(); k += 20) {
        bodies[k].charge = 1e-9;
        bodies[k + 1].shape = std::make_shared<Box>(Vec3{0.03});
    }
    const WorldSettings settings{.gravity = {0, -1, 0},
                                 .gravitational_constant = 1,
                                 .magnetic_field = {0, 1e6, 0},
                                 .fluids = {{20, -0.5, {0.1, 0, 0}}}};
    Rig one(bodies, settings), two(bodies, settings);
    two.set_threads(2);
    const Snapshot middle = one.run(0.25).snapshot();
    CHECK(one.run(0.25).states() == two.run(0.5).states());
    one.restore(middle);
    one.readings();
    CHECK(one.run(0.25).states() == two.states());
}
