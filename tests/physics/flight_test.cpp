#include "collision/base/random.h"
#include "physics/motion/trajectory.h"
#include "tests/support/bodies.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

TEST_CASE("a thrown ball stays on its parabola, whatever the step") {
    for (const double step : {1.0 / 60, 0.25, 0.001}) {
        const Vec3 velocity{3, 12, -1}, gravity{1, -7, 2};
        Rig rig({ball(0.1, Vec3{0}).moving(velocity)}, {.gravity = gravity, .step = step});
        CHECK(length(rig.run(3)[0].position - (3.0 * velocity + 4.5 * gravity)) < 1e-10);
        CHECK(rig.time() == doctest::Approx(3).epsilon(1e-15));
    }
}

TEST_CASE("a box spun about its middle axis flips, and keeps its momentum and energy") {
    Rig rig({block({1, 2, 3}, Vec3{0}).spinning({0.05, 5, 0.05})}, weightless);
    const Totals start = rig.totals();
    double lowest = 0;
    rig.run(20, [&] { lowest = std::min(lowest, (conjugate(rig[0].orientation) * rig[0].spin).y); });
    CHECK(lowest < -4.9);
    CHECK(length(rig.totals().angular_momentum - start.angular_momentum) < 1e-11 * length(start.angular_momentum));
    CHECK(std::abs(rig.totals().kinetic_energy / start.kinetic_energy - 1) < 1e-6);
}

TEST_CASE("a symmetric top in flight precesses about its angular momentum at L / I") {
    Rig rig({block({1, 3, 1}, Vec3{0}).spinning({2, 7, 0})}, weightless);
    const Vec3 momentum = rig.totals().angular_momentum;
    const Vec3 expected =
        from_rotation_vector(momentum * (2 / rig.mass_properties(rig.ids[0]).inertia.x)) * Vec3{0, 1, 0};
    CHECK(length(rig.run(2)[0].orientation * Vec3{0, 1, 0} - expected) < 1e-10);
}

TEST_CASE("a force and a torque act for one step") {
    Rig rig({ball(1, Vec3{0}).weighing(5)}, weightless);
    rig.apply_force(rig.ids[0], {300, 0, 0}, {0, 120, 0});
    rig.run(1);
    CHECK(length(rig[0].velocity - Vec3{1, 0, 0}) < 1e-14);
    CHECK(length(rig[0].spin - Vec3{0, 1, 0}) < 1e-14);
    rig.apply_impulse(rig.ids[0], {-5, 0, 0}, rig[0].position + Vec3{0, 0, 0.4});
    CHECK(length(rig[0].velocity) + length(rig[0].spin) < 1e-13);
}

TEST_CASE("the bulk's correction of a whirling rod's angle adds no energy") {
    physics::Traits rod;
    rod.inverse_mass = 1;
    rod.inverse_inertia = {1, 100, 1};
    rod.isotropic = false;
    Random random{5};
    for (int trial = 0; trial < 50; ++trial) {
        const physics::Kinetics start{.spin = {3000, random.uniform(-100, 100), 0}};
        const physics::Trajectory trajectory{
            .spin_drift = 250.0 * random.direction(), .tumbles = true, .drift_adds_no_energy = true};
        CHECK(rod.kinetic_energy(trajectory.follow(rod, start, 1e-3)) <= rod.kinetic_energy(start) * (1 + 1e-12));
    }
}

TEST_CASE("a tumbling body that is followed on from where it was last seen gets where it would from the start") {
    const physics::Traits plate{.isotropic = false, .inverse_inertia = {500, 150, 220}};
    Random random{6};
    for (int trial = 0; trial < 20; ++trial) {
        const physics::Kinetics start{.spin = 2000.0 * random.direction(), .orientation = random.orientation()};
        const physics::Trajectory trajectory{.spin_rate = trial % 4 == 0 ? random.direction() : Vec3{0},
                                             .tumbles = true};
        physics::Tumbled so_far;
        for (double time = 0; time < 0.01; time = std::max(0.0, time + random.uniform(-3e-4, 1e-3)))
            CHECK(trajectory.follow(plate, start, time, &so_far).orientation ==
                  trajectory.follow(plate, start, time).orientation);
        CHECK(so_far.substeps > 10);
    }
}
