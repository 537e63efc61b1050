#include "tests/support/loads.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

/// Balls and bricks of unequal masses on a grid about `centre`, turning about the vertical through the origin.
std::vector<BodyDef> turning_grains(int side, const Vec3& centre, double rate, double friction = 0.5) {
    Random random{2};
    std::vector<BodyDef> bodies;
    for (int k = 0; k < side * side * side; ++k) {
        const glm::ivec3 cell{k % side, k / side % side, k / side / side};
        const Vec3 place = centre + 0.23 * (Vec3{cell} - 0.5 * (side - 1)) + random.in_cube(0.003);
        Body grain = k % 2 == 0 ? ball(0.1, place) : block({0.16, 0.1, 0.12}, place).turned(random.orientation());
        bodies.push_back(grain.rough(friction).dense(random.uniform(300, 2000)).moving(cross(Vec3{0, rate, 0}, place)));
    }
    return bodies;
}

/// Grains in an open box, which turns with them on a hinge just above the ground.
Linkage loaded_drum(double rate) {
    Linkage drum{turning_grains(5, {0, 0.7, 0}, rate), {{125, -1, Vec3{0}, JointKind::hinge, {0, 1, 0}}}};
    drum.bodies.push_back(Body{open_box(1.3, 2), Vec3{0}}.rough(0.5).weighing(200).spinning({0, rate, 0}));
    drum.bodies.push_back(wall({0, 1, 0}, {0, -0.11, 0}).rough(0.5));
    return drum;
}

double change(const Vec3& before, const Vec3& after) {
    return length(after - before) / length(before);
}

} // namespace

TEST_CASE("a spinning pile that its own gravity holds together keeps its angular momentum") {
    for (const int side : {3, 5}) {
        Rig rig(turning_grains(side, Vec3{0}, 3), {.gravity = Vec3{0}, .gravitational_constant = 0.05});
        const Vec3 start = rig.totals().angular_momentum;
        const double energy = rig.run(2).energy();
        const Vec3 collapsed = rig.totals().angular_momentum;
        CHECK(change(start, collapsed) < 0.02);
        CHECK(rig.run(3).statistics().bulk_bodies > side * side);
        CHECK(change(collapsed, rig.totals().angular_momentum) < 1e-4);
        CHECK(rig.energy() < energy + 0.01 * rig.totals().kinetic_energy);
    }
}

TEST_CASE("a swirling crowd that collapses on itself keeps its angular momentum, and no smooth ball starts to spin") {
    for (const double friction : {0.0, 0.5}) {
        std::vector<BodyDef> bodies = turning_grains(7, Vec3{0}, 1, friction);
        for (BodyDef& body : bodies)
            body.state.velocity -= 2.0 * body.state.position;
        Rig rig(bodies, weightless);
        const Totals before = rig.totals();
        int bulk = 0;
        rig.run(1, [&] { bulk = std::max(bulk, rig.statistics().bulk_bodies); });
        CHECK(bulk > 300);
        CHECK(change(before.angular_momentum, rig.totals().angular_momentum) < 1e-3);
        CHECK(length(rig.totals().momentum - before.momentum) < 0.01);
        CHECK((length(rig[170].spin) < 1e-4) == (friction == 0));
    }
}

TEST_CASE("a loaded drum turns on for ever on a free hinge with far limits, and slows by the friction of another") {
    for (const double friction : {0.0, 100.0}) {
        Rig rig(loaded_drum(4));
        JointDef hinge = rig.joint(rig.joints[0]);
        hinge.friction = friction;
        hinge.lower = -1000;
        hinge.upper = 1000;
        rig.set_joint(rig.joints[0], hinge);
        const double before = rig.run(1).totals().angular_momentum.y;
        CHECK(rig.run(2).statistics().bulk_bodies > 100);
        CHECK(std::abs(before - rig.totals().angular_momentum.y - 2 * friction) < 1e-5 * before + 0.2 * friction);
    }
}

TEST_CASE("a heap that a turntable carries does not creep outwards") {
    for (const bool hinged : {false, true}) {
        const Vec3 spin{0, 2, 0};
        Linkage scene;
        for (int k = 0; k < 128; ++k) {
            const glm::ivec3 cell{k % 8, k / 64, k / 8 % 8};
            const Vec3 place = 0.08 * (Vec3{cell} - Vec3{3.5, -0.5, 3.5});
            scene.bodies.push_back(block(Vec3{0.08}, place).rough(0.5).moving(cross(spin, place)).spinning(spin));
        }
        Body table = block({1.5, 0.1, 1.5}, {0, -0.05, 0}).rough(0.5).spinning(spin);
        scene.bodies.push_back(hinged ? table : table.kinematic());
        if (hinged)
            scene.pins.push_back({128, -1, Vec3{0}, JointKind::hinge, {0, 1, 0}});
        Rig rig(scene);
        const auto radius = [&] { return length(rig[0].position * Vec3{1, 0, 1}); };
        const double before = radius();
        CHECK(rig.run(3).statistics().bulk_bodies >= 128);
        CHECK(radius() < 1.02 * before);
    }
}

TEST_CASE("a spinning lattice of any joints keeps its energy and its shape") {
    const auto spin_lattice = [](const glm::ivec3& counts, JointKind kind, Flat flat, double seconds) {
        CAPTURE(kind);
        const Vec3 spin{0, 8, 0};
        Linkage lattice;
        const glm::ivec3 strides{1, counts.x, counts.x * counts.y};
        for (int k = 0; k < counts.x * counts.y * counts.z; ++k) {
            const glm::ivec3 cell = k / strides % counts;
            const Vec3 place = 0.2 * (Vec3{cell} - 0.5 * Vec3{counts - 1});
            lattice.bodies.push_back(ball(0.06, place).moving(cross(spin, place)).spinning(spin));
            for (int axis = 0; axis < 3; ++axis)
                if (cell[axis] > 0)
                    lattice.pins.push_back({k, k - strides[axis], place - 0.1 * Mat3{1}[axis], kind, {0, 1, 0}});
        }
        Rig rig(lattice, {.gravity = Vec3{0}, .flat = flat});
        const double energy = rig.energy(), radius = length(rig[0].position);
        double worst = 0;
        rig.run(seconds, [&] { worst = std::max(worst, std::abs(rig.energy() / energy - 1)); });
        CHECK(rig.statistics().bulk_bodies == lattice.bodies.size());
        CHECK(worst < 0.02);
        CHECK(std::abs(length(rig[0].position) / radius - 1) < 0.005);
    };
    spin_lattice({7, 7, 7}, JointKind::ball, Flat::no, 5);
    spin_lattice({18, 1, 18}, JointKind::ball, Flat::no, 5);
    spin_lattice({18, 1, 18}, JointKind::ball, Flat::xz, 1);
    spin_lattice({18, 1, 18}, JointKind::hinge, Flat::no, 1);
    spin_lattice({6, 6, 6}, JointKind::weld, Flat::no, 1);
}

TEST_CASE("a sheet of tiles that cracks like a whip gains no energy when they strike each other") {
    constexpr int side = 18;
    Linkage sheet = net(side);
    for (BodyDef& tile : sheet.bodies)
        tile.shape = std::make_shared<Box>(Vec3{0.7, 0.14, 0.7});
    Rig rig(sheet, sleepless);
    const double scale = side * side * rig.mass_properties(rig.ids.back()).mass * g * side / 2, start = rig.energy();
    double gain = 0;
    int contacts = 0;
    rig.run(2.2, [&] {
        gain = std::max(gain, rig.energy() - start);
        contacts += rig.statistics().contacts;
    });
    CHECK(contacts > 0);
    CHECK(gain < 0.005 * scale);
}
