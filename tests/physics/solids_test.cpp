#include "collision/base/random.h"
#include "collision/mesh/builders.h"
#include "collision/solid/solid.h"
#include "tests/support/gearing.h"

#include <carom/world.h>
#include <doctest/doctest.h>
#include <hwy/targets.h>

using namespace carom;
using doctest::Approx;

namespace {

ShapePtr bake(std::string_view formula) {
    return make_formula_solid(formula, {Vec3{-1.2}, Vec3{1.2}});
}

World on_a_floor(const WorldSettings& settings = {}) {
    World world(settings);
    world.add_body({.shape = std::make_shared<Plane>(Vec3{0, 1, 0}), .motion = Motion::fixed, .material = {0, 0.8}});
    return world;
}

void run(World& world, double seconds) {
    for (long k = std::lround(60 * seconds); k > 0; --k)
        world.step();
}

BodyState thrown(const ShapePtr& shape, const BodyState& start, double seconds) {
    World world = on_a_floor();
    const BodyId body = world.add_body({.shape = shape, .state = start, .material = {0.5, 0.4}});
    run(world, seconds);
    return world.state(body);
}

} // namespace

TEST_CASE("a formula ball bounces, skids and rolls as a true ball does") {
    const BodyState start{.position = {0, 1, 0}, .velocity = {2, 0, 0}, .spin = {3, 0, 10}};
    const BodyState own = thrown(bake("x^2 + y^2 + z^2 - 0.09"), start, 3);
    const BodyState expected = thrown(std::make_shared<Sphere>(0.3), start, 3);
    CHECK(length(own.position - expected.position) < 2e-3);
    CHECK(length(own.velocity - expected.velocity) < 1e-3);
    CHECK(length(own.spin - expected.spin) < 3e-3);
}

TEST_CASE("a formula box and a mesh box tumble as a true box does") {
    const BodyState start{{0, 0.8, 0}, from_rotation_vector({0.3, 0.2, 0.4}), {1, 0, 0}};
    const BodyState expected = thrown(std::make_shared<Box>(Vec3{1, 0.4, 0.6}), start, 2);
    for (const ShapePtr& box :
         {bake("box(1, 0.4, 0.6)"), ShapePtr{Solid::from_mesh(build::box({-0.5, -0.2, -0.3}, {0.5, 0.2, 0.3}))}}) {
        const BodyState own = thrown(box, start, 2);
        CHECK(length(own.position - expected.position) < 2e-3);
        CHECK(length(to_rotation_vector(own.orientation * conjugate(expected.orientation))) < 5e-3);
    }
}

TEST_CASE("solids come to rest without jitter, and go to sleep") {
    const std::pair<const char*, double> cases[] = {{"torus(0.5, 0.1)", 0.1},
                                                    {"cylinder(0.5, 0.4)", 0.2},
                                                    {"cone(0.5, 0.6)", 0.3},
                                                    {"offset(box(0.8, 0.3, 0.5), 0.05)", 0.2}};
    for (const auto& each : cases) {
        CAPTURE(std::string(each.first));
        const ShapePtr shape = bake(each.first);
        const double height = each.second;
        const bool stacks = height < 0.3;
        World world = on_a_floor({.sleep = false});
        BodyId top = world.add_body({shape, {{0, height + 0.05, 0}, from_rotation_vector({0.03, 0, 0.02})}});
        run(world, 1);
        if (const Vec3 above = world.state(top).position + Vec3{0, 2 * height + 0.05, 0}; stacks)
            top = world.add_body({shape, {above, from_rotation_vector({0, 0.4, 0})}});
        run(world, 2);
        const Vec3 settled = world.state(top).position;
        CHECK(std::abs(settled.y - (stacks ? 3 : 1) * height) < 2e-3);
        run(world, 1);
        CHECK(length(world.state(top).position - settled) < 1e-4);
        CHECK(length(world.state(top).spin) < 1e-3);
        world.set_settings({});
        run(world, 2);
        CHECK(world.asleep(top));
    }
}

TEST_CASE("a solid tube rolls down a slope as its inertia says") {
    World world = on_a_floor({.gravity = {2, -9.6, 0}});
    const BodyId tube = world.add_body({bake("difference(cylinder(0.5, 0.6), cylinder(0.4, 1))"),
                                        {{0, 0.5, 0}, from_rotation_vector({pi / 2, 0, 0})}});
    run(world, 2);
    CHECK(world.state(tube).velocity.x == Approx(4 / 1.82).epsilon(1e-3));
    CHECK(std::abs(world.state(tube).position.y - 0.5) < 1e-4);
}

TEST_CASE("a car on four cylinders gathers speed as its torque says, in a straight line") {
    World world = on_a_floor();
    const BodyId car =
        world.add_body({.shape = std::make_shared<Box>(Vec3{2.6, 0.3, 1.2}), .state = {{0, 0.45, 0}}, .mass = 600});
    const ShapePtr cylinder = bake("cylinder(0.3, 0.2)");
    for (const double x : {-1, 1})
        for (const double z : {-0.8, 0.8}) {
            const BodyId wheel = world.add_body(
                {.shape = cylinder, .state = {{x, 0.3, z}, from_rotation_vector({pi / 2, 0, 0})}, .mass = 20});
            world.add_joint({.kind = JointKind::hinge,
                             .a = wheel,
                             .b = car,
                             .anchor_b = {x, -0.15, z},
                             .axis = {0, 1, 0},
                             .motor_speed = -60,
                             .max_force = x < 0 ? 200.0 : 0});
        }
    run(world, 2);
    // The wheels' inertia counts as half their mass again.
    CHECK(length(world.state(car).position - Vec3{2 * (400 / 0.3) / 720, 0.45, 0}) < 1e-4);
}

TEST_CASE("a solid link dropped inside another hangs from it") {
    const ShapePtr ring = bake("torus(0.5, 0.1)");
    World world;
    world.add_body({ring, {Vec3{0}, from_rotation_vector({pi / 2, 0, 0})}, Motion::fixed});
    const BodyId link = world.add_body({ring, {{0, -0.6, 0}, from_rotation_vector({0, 0, pi / 2})}});
    run(world, 2);
    CHECK(length(world.state(link).position - Vec3{0, -0.8, 0}) < 1e-3);
}

TEST_CASE("a puck that slides with its peg in a countersunk or a thin hole stays in it") {
    const Aabb bounds{Vec3{-0.7}, Vec3{0.7}};
    const ShapePtr puck = make_formula_solid("union(box(0.2, 0.3, 0.2), move(box(0.7, 0.1, 0.7), 0, 0.05, 0))", bounds);
    for (const char* formula : {"difference(move(box(1.2, 0.2, 1.2), 0, -0.1, 0), move(sphere(0.25), 0, -0.15, 0))",
                                "difference(move(box(1.2, 0.01, 1.2), 0, -0.005, 0), cylinder(0.2, 1))"}) {
        const ShapePtr plate = make_formula_solid(formula, bounds);
        for (const double speed : {0.3, 1.0, 3.0})
            for (const double heading : {0.0, 0.3}) {
                const Vec3 velocity = speed * Vec3{std::cos(heading), 0, std::sin(heading)};
                test::Rig rig({test::Body{puck, Vec3{0}}.moving(velocity), test::Body{plate, Vec3{0}}.fixed()});
                double farthest = 0;
                rig.run(0.2 / speed, [&] { farthest = std::max(farthest, length(rig[0].position * Vec3{1, 0, 1})); });
                CAPTURE(speed);
                CHECK(farthest < std::sqrt(0.03) - 0.1 + 0.002);
            }
    }
}

TEST_CASE("a low key stops at the end of its slot, wherever in a step it gets there") {
    const Aabb bounds{Vec3{-0.35}, Vec3{0.35}};
    const ShapePtr plate =
        make_formula_solid("difference(move(box(0.5, 0.04, 0.3), 0, -0.02, 0), box(0.24, 0.04, 0.05))", bounds);
    const ShapePtr slider =
        make_formula_solid("union(move(box(0.2, 0.02, 0.16), 0, 0.01, 0), box(0.04, 0.016, 0.04))", bounds);
    for (const double speed : {0.5, 1.19, 1.76, 2.0, 3.0, 4.7}) {
        test::Rig rig({test::Body{slider, Vec3{0}}.moving({speed, 0, 0}), test::Body{plate, Vec3{0}}.fixed()});
        CAPTURE(speed);
        CHECK(std::abs(rig.run(0.1 / speed + 0.04)[0].position.x - 0.1) < 0.002);
    }
}

TEST_CASE("a chain of 48 rings holds together when it whips, and gains no energy") {
    const ShapePtr ring = bake("torus(0.1, 0.02)");
    World world;
    std::vector<BodyId> links;
    for (int k = 0; k <= 48; ++k)
        links.push_back(world.add_body({ring,
                                        {{0.157 * k, 0, 0}, from_rotation_vector({k % 2 == 0 ? pi / 2 : 0, 0, 0})},
                                        k == 0 ? Motion::fixed : Motion::dynamic,
                                        {0, 0.4}}));
    double highest = 0; // J/kg of one link, without the spin.
    for (int step = 0; step < 120; ++step) {
        world.step();
        double energy = 0;
        for (const BodyId link : links)
            energy += 0.5 * length_squared(world.state(link).velocity) + 9.81 * world.state(link).position.y;
        highest = std::max(highest, energy);
    }
    CHECK(highest < 1e-3);
    for (std::size_t k = 1; k < links.size(); ++k) // Further apart than their diameter, they could not be linked.
        CHECK(length(world.state(links[k]).position - world.state(links[k - 1]).position) < 0.2);
}

TEST_CASE("rings that crash onto a heap do not go through each other") {
    const ShapePtr ring = bake("torus(0.5, 0.1)");
    World world = on_a_floor();
    Random random;
    for (int k = 0; k < 90; ++k)
        world.add_body({ring, {1.25 * Vec3{k % 3, 1 + k / 9, k / 3 % 3}, random.orientation()}});
    double deepest = 0;
    for (int step = 0; step < 120; ++step) {
        world.step();
        for (const RestingContact& contact : world.resting_contacts())
            deepest = std::max(deepest, -world.nearest(contact.a, contact.b).value_or(Contact{}).separation);
    }
    CHECK(deepest < 0.05);
}

TEST_CASE("small rings that land at many times their thickness in a step never come to be linked") {
    using namespace test;
    constexpr double radius = 0.01;
    const ShapePtr ring = make_formula_solid("torus(0.01, 0.002)", {Vec3{-0.013}, Vec3{0.013}});
    // They are if one's circle goes through the other's disc once.
    const auto linked = [&](const Pose& a, const Pose& b) {
        const auto at = [&](int k) {
            return a.to_local(b.to_world(radius * Vec3{cos(k * pi / 32), 0, sin(k * pi / 32)}));
        };
        bool odd = false;
        for (int k = 0; k < 64; ++k)
            if (const Vec3 p = at(k), q = at(k + 1); (p.y > 0) != (q.y > 0))
                odd = odd != (length(mix(p, q, p.y / (p.y - q.y))) < radius);
        return odd;
    };
    for (std::uint64_t seed = 1; seed <= 24; ++seed) {
        CAPTURE(seed);
        Random random{seed};
        const double drop = seed % 4 < 2 ? 0.5 : 2;
        std::vector<BodyDef> bodies;
        for (int k = 0; k < 12; ++k)
            bodies.push_back(
                Body{ring, 0.028 * Vec3{k % 2, k / 4, k / 2 % 2} + random.in_cube(0.001) + Vec3{0, drop, 0}}
                    .turned(random.orientation())
                    .bouncy(seed % 2 == 0 ? 0.9 : 0.3)
                    .rough(0.4));
        bodies.push_back(ground().rough(0.5));
        Rig rig(bodies);
        rig.run(std::sqrt(2 * drop / g) + 0.1);
        for (std::size_t i = 0; i < 12; ++i)
            for (std::size_t j = 0; j < i; ++j)
                CHECK(!linked(rig[i].pose(), rig[j].pose()));
    }
}

TEST_CASE("fast shots of every kind stay inside a thin solid shell") {
    const ShapePtr shell = bake("shell(sphere(1), 0.04)");
    for (const ShapePtr& shot : std::initializer_list<ShapePtr>{
             std::make_shared<Sphere>(0.03), std::make_shared<Box>(Vec3{0.06}), bake("torus(0.05, 0.02)")}) {
        World world({.gravity = Vec3{0}});
        world.add_body({.shape = shell, .motion = Motion::fixed});
        const BodyId body =
            world.add_body({shot, {.position = {0.2, 0, 0}, .velocity = {120, 90, 40}}, Motion::dynamic, {1, 0}});
        run(world, 0.2);
        CHECK(length(world.state(body).position) < 0.98);
    }
}

TEST_CASE("two dozen different solids land in a heap without sinking into each other") {
    for (const std::uint64_t seed : {4, 7}) {
        test::Rig rig(test::solid_heap(seed));
        double deepest = 0, least = rig.energy(), gain = 0;
        rig.run(2.5, [&] {
            deepest = std::max(deepest, test::deepest_share(rig));
            gain = std::max(gain, rig.energy() / least - 1);
            least = std::min(least, rig.energy());
        });
        CHECK(deepest < 0.6);
        CHECK(gain < 0.02);
        CHECK(test::deepest_share(rig.run(2)) < 0.02);
    }
}

TEST_CASE("a heap of solids lands alike with SIMD and without") {
    const std::vector<BodyState> reference = test::Rig(test::solid_heap(2)).run(1).states();
    hwy::SetSupportedTargetsForTest(HWY_STATIC_TARGET);
    const std::vector<BodyState> scalar = test::Rig(test::solid_heap(2)).run(1).states();
    hwy::SetSupportedTargetsForTest(0);
    CHECK((scalar == reference));
}

TEST_CASE("a light chain keeps its links when heavy solids land on it") {
    using namespace test;
    const ShapePtr link = make_formula_solid("torus(0.1, 0.008)", {Vec3{-0.13}, Vec3{0.13}}),
                   weight = bake("union(box(0.6, 0.15, 0.15), box(0.15, 0.6, 0.15))");
    for (const std::uint64_t seed : {1, 2}) {
        Random random{seed};
        std::vector<BodyDef> bodies;
        for (int k = 0; k < 12; ++k)
            bodies.push_back(
                Body{link, {0.15 * k - 0.8, 0.15, 0}}.turned(from_rotation_vector({k % 2 * pi / 2, 0, 0})));
        for (int k = 0; k < 6; ++k) {
            const int layer = k / 3;
            bodies.push_back(
                Body{weight, {0.7 * (k % 3 - 1), 3 + 0.7 * layer, 0}}.turned(random.orientation()).weighing(150));
        }
        bodies.push_back(ground());
        for (BodyDef& body : bodies)
            body.material = {0.3, 0.5};
        Rig rig(bodies);
        double widest = 0;
        rig.run(1.3, [&] {
            for (std::size_t k = 1; k < 12; ++k)
                widest = std::max(widest, length(rig[k].position - rig[k - 1].position));
        });
        CHECK(widest < 0.2);
    }
}

TEST_CASE("solids that scatter in space keep their angular momentum, however many they are") {
    using namespace test;
    const ShapePtr cross = bake("union(box(0.6, 0.15, 0.15), box(0.15, 0.6, 0.15))");
    Random random{4};
    std::vector<BodyDef> bodies;
    for (int k = 0; k < 8; ++k) {
        const Vec3 place = Vec3{k & 1, k >> 1 & 1, k >> 2} - 0.5;
        bodies.push_back(Body{cross, 0.7 * place}
                             .turned(random.orientation())
                             .moving(random.in_cube(0.5) - 3.0 * place)
                             .bouncy(0.9));
    }
    Rig rig(bodies, weightless);
    const Totals before = rig.totals();
    int impacts = 0;
    rig.run(0.7, [&] { impacts += rig.statistics().impacts; });
    CHECK(impacts > 10);
    CHECK(length(rig.totals().angular_momentum - before.angular_momentum) < 1e-9 * length(before.angular_momentum));
}
