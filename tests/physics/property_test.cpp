// Laws that must hold for any scene of joints, loops and contacts, tried on random ones.

#include "tests/support/loads.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

constexpr std::uint64_t seeds = 12;

struct Options {
    bool anchored = true, lossy = false;
    double joint_restitution = 1; ///< An elastic stop that chatters is chaotic, and no two runs of it agree.
};

/// A random tree of balls and bars on joints of every kind, and one more joint that may close a loop.
struct Machine {
    std::vector<BodyDef> bodies;
    std::vector<Pin> pins;
    double restitution;

    Machine(std::uint64_t seed, const Options& options) : restitution(options.joint_restitution) {
        Random random{seed};
        const int count = 3 + random.below(5);
        for (int k = 0; k < count; ++k) {
            const int parent = k == 0 ? -1 : random.below(k);
            const Vec3 from = k == 0 ? Vec3{0, 1.2, 0} : bodies[parent].state.position;
            Vec3 at{0};
            do
                at = from + random.uniform(0.45, 0.7) * random.direction();
            while (at.y < 0.3 || std::ranges::any_of(bodies, [&](const BodyDef& other) {
                       return length(other.state.position - at) < 0.42;
                   }));
            Body body =
                random.below(2) == 0 ? ball(random.uniform(0.05, 0.15), at) : block(random.in_cube(0.07) + 0.15, at);
            body.turned(random.orientation()).weighing(std::pow(10, random.uniform(-1, 1)));
            body.bouncy(options.lossy ? random.uniform(0, 0.9) : 1).rough(options.lossy ? random.uniform(0, 1) : 0);
            bodies.push_back(body.moving(random.in_cube(2)).spinning(random.in_cube(3)));
            if (k > 0 || options.anchored)
                pins.push_back({k, parent, 0.5 * (from + at) + random.in_cube(0.1),
                                static_cast<JointKind>(random.below(7)), random.direction()});
        }
        pins.push_back({count - 1, 0,
                        0.5 * (bodies[0].state.position + bodies.back().state.position) + random.in_cube(0.1),
                        random.below(2) == 0 ? JointKind::ball : JointKind::rod});
    }

    /// After a first short step, in which the joints take what the random velocities had against them.
    Rig build(const WorldSettings& settings, const std::vector<BodyDef>& others = {}, bool twice = false) const {
        std::vector<BodyDef> all = bodies;
        all.insert(all.end(), others.begin(), others.end());
        Rig rig(all, settings);
        for (const Pin& pin : pins) {
            JointDef joint = rig.joint_at(pin);
            if (pin.kind <= JointKind::spring) {
                joint.anchor_a *= 0.1;
                joint.anchor_b *= pin.b < 0 ? 1 : 0.1;
            }
            joint.restitution = restitution;
            if (pin.kind == JointKind::slider || (pin.kind == JointKind::hinge && pin.a % 2 == 0)) {
                joint.lower = -0.15;
                joint.upper = 0.15;
            }
            rig.joints.push_back(rig.add_joint(joint));
            if (twice && pin.kind != JointKind::spring)
                rig.add_joint(joint);
        }
        rig.step(1e-6);
        return rig;
    }

    /// J, about what is in play.
    double scale() const {
        double mass = 0;
        for (const BodyDef& body : bodies)
            mass += *body.mass;
        return mass * g;
    }
    double distance(const Rig& one, const Rig& other) const {
        double worst = 0;
        for (std::size_t k = 0; k < bodies.size(); ++k)
            worst = std::max(worst, length(one[k].position - other[k].position));
        return worst;
    }
};

} // namespace

TEST_CASE("the energy of a random machine never grows") {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        CAPTURE(seed);
        const Machine machine(seed, {.anchored = seed % 3 != 0, .lossy = seed % 2 == 0});
        Rig rig = machine.build({}, {ground()});
        double least = rig.energy(), gain = 0;
        rig.run(2, [&] {
            gain = std::max(gain, rig.energy() - least);
            least = std::min(least, rig.energy());
        });
        CHECK(gain < 2e-4 * machine.scale());
    }
}

TEST_CASE("a random machine in free space keeps its momentum and its angular momentum") {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        CAPTURE(seed);
        const Machine machine(seed, {.anchored = false, .lossy = seed % 2 == 0});
        Rig rig = machine.build(weightless);
        const Totals before = rig.totals(), after = rig.run(2).totals();
        CHECK(length(after.momentum - before.momentum) < 1e-9 * machine.scale());
        CHECK(length(after.angular_momentum - before.angular_momentum) < 1e-5 * machine.scale());
    }
}

TEST_CASE("a far-away crowd changes nothing for a random machine") {
    std::vector<BodyDef> crowd{ground()};
    Random random;
    for (int k = 0; k < 216; ++k) // Small enough to need several intervals.
        crowd.push_back(
            ball(0.005, 0.011 * Vec3{9000 + k % 6, 3 + k / 36, k / 6 % 6} + random.in_cube(0.0004)).rough(0.5));
    for (std::uint64_t seed = 0; seed < seeds / 2; ++seed) {
        CAPTURE(seed);
        const Machine machine(seed, {.lossy = true});
        Rig alone = machine.build({}, {ground()}), crowded = machine.build({}, crowd);
        CHECK(machine.distance(alone.run(0.5), crowded.run(0.5)) < 1e-6);
    }
}

TEST_CASE("halving the step never makes a random machine's error much worse") {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        CAPTURE(seed);
        const Machine machine(seed, {.joint_restitution = 0});
        const auto after = [&](double rate) { return std::move(machine.build({.step = 1 / rate}).run(0.4)); };
        const Rig reference = after(3840);
        double last = machine.distance(after(60), reference);
        CHECK(last < 1e-3);
        for (const double rate : {120, 240, 480}) {
            const double error = machine.distance(after(rate), reference);
            CHECK(error < 3 * last + 1e-5);
            last = error;
        }
    }
}

TEST_CASE("a joint that repeats another changes nothing") {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
        CAPTURE(seed);
        const Machine machine(seed, {.joint_restitution = 0});
        Rig once = machine.build({}), twice = machine.build({}, {}, true);
        CHECK(machine.distance(once.run(0.4), twice.run(0.4)) < 1e-4);
    }
}
