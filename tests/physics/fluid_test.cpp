#include "collision/base/random.h"
#include "collision/mesh/builders.h"
#include "collision/solid/solid.h"
#include "tests/support/bodies.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <utility>

using namespace carom;
using namespace carom::test;

namespace {

const WorldSettings water{.fluids = {{1000, 0}}};

BodyForce reading(const Rig& rig, ForceKind kind) {
    const std::vector<BodyForce> forces = rig.readings().forces;
    const auto found = std::ranges::find(forces, kind, &BodyForce::kind);
    return found == forces.end() ? BodyForce{} : *found;
}

} // namespace

TEST_CASE("a ball falls through air by the hyperbolic tangent") {
    const double r = 0.02, m = 0.003, pull = g * (1 - 1.2 * 4 / 3 * pi * r * r * r / m);
    const double terminal = std::sqrt(2 * m * pull / (1.2 * 0.47 * pi * r * r));
    Rig rig({ball(r, Vec3{0}).weighing(m)}, {.fluids = {{1.2}}});
    CHECK(std::abs(-rig.run(1)[0].velocity.y / (terminal * std::tanh(pull / terminal)) - 1) < 1e-9);
}

TEST_CASE("drag goes by the frontal area, in any pose and for a shape that shelters itself") {
    const WorldSettings wind{.gravity = Vec3{0}, .fluids = {{2, infinity, {3, 0, 0}}}};
    Random random;
    for (int k = 0; k < 10; ++k) {
        const Quat turn = random.orientation();
        const Rig rig({block({1, 2, 3}, Vec3{0}).turned(turn).dragged(0.8)}, wind);
        const double area = dot(abs(conjugate(turn) * Vec3{1, 0, 0}), Vec3{6, 3, 2});
        CHECK(length(reading(rig, ForceKind::drag).force - Vec3{0.8 * area * 9, 0, 0}) < 1e-9);
        CHECK(length(reading(rig, ForceKind::drag).torque) < 1e-9);
    }
    const TriangleMesh pair = build::joined({build::box({-2, 0, 0}, {-1, 1, 1}), build::box({1, 0, 0}, {2, 1, 1})});
    const Rig rig({Body{Solid::from_mesh(pair), Vec3{0}}.dragged(1)}, wind);
    CHECK(std::abs(reading(rig, ForceKind::drag).force.x - 9) < 1e-6);
}

TEST_CASE("drag slows the turning of any shape, and never adds energy") {
    for (Body body : {ball(0.1, Vec3{0}), block({0.1, 0.2, 0.3}, Vec3{0})}) {
        Rig rig({body.spinning({9, 4, 2})}, {.gravity = Vec3{0}, .fluids = {{1000}}});
        const double first = rig.energy();
        double last = first;
        rig.run(2, [&] {
            const double before = std::exchange(last, rig.energy());
            CHECK(last < before);
        });
        CHECK(last < 0.8 * first);
    }
}

TEST_CASE("buoyancy is the weight of what a body displaces, at the centre of that") {
    Random random;
    for (int k = 0; k < 10; ++k) {
        const Body body = block({1, 0.6, 0.4}, {0, random.uniform(-0.2, 0.2), 0}).turned(random.orientation());
        constexpr int cells = 60;
        Vec3 moment{0};
        double under = 0;
        for (int n = 0; n < cells * cells * cells; ++n) {
            const glm::ivec3 cell{n % cells, n / cells % cells, n / (cells * cells)};
            const Vec3 point =
                body.state.pose().to_world(((Vec3{cell} + 0.5) / double{cells} - 0.5) * Vec3{1, 0.6, 0.4});
            under += point.y < 0 ? 1 : 0;
            moment += point.y < 0 ? point : Vec3{0};
        }
        const BodyForce buoyancy = reading(Rig({body}, water), ForceKind::buoyancy);
        CHECK(std::abs(buoyancy.force.y / (1000 * g * 0.24) - under / (cells * cells * cells)) < 1e-3);
        CHECK(length(buoyancy.point - moment / under) < 1e-3);
    }
}

TEST_CASE("a steel bowl floats until its rim is under, a sealed tin floats, and a ring lets the water through") {
    const auto upright = [](const build::Outline& profile) {
        return Solid::from_mesh(
            build::placed(build::revolve(profile, 64), {Vec3{0}, from_rotation_vector({-pi / 2, 0, 0})}));
    };
    const double disc = 32 * std::sin(pi / 32);
    const auto displaced = [](const ShapePtr& shape, double depth) {
        return reading(Rig({Body{shape, {0, -depth, 0}}}, water), ForceKind::buoyancy).force.y / (1000 * g);
    };
    const ShapePtr bowl = upright({{0, 0}, {1, 0}, {1, 0.5}, {0.98, 0.5}, {0.98, 0.02}, {0, 0.02}});
    CHECK(displaced(bowl, 0.4) == doctest::Approx(0.4 * disc));
    CHECK(displaced(bowl, 0.51) == doctest::Approx(bowl->volume_properties().volume));
    CHECK(displaced(upright({{0.5, 0}, {1, 0}, {1, 0.5}, {0.5, 0.5}}), 0.4) == doctest::Approx(0.3 * disc));

    TriangleMesh inside = build::box(Vec3{0.01}, Vec3{0.99});
    for (auto& triangle : inside.triangles)
        std::swap(triangle[0], triangle[1]);
    const ShapePtr tin = Solid::from_mesh(build::joined({build::box(Vec3{0}, Vec3{1}), inside}));
    CHECK(displaced(tin, 0.3) == doctest::Approx(0.3));
    CHECK(displaced(tin, 5) == doctest::Approx(1));

    Rig boat({Body{bowl, {0, -0.25, 0}}.dense(7800).damped(3000).turned(from_rotation_vector({0.15, 0, 0}))}, water);
    boat.run(8);
    const double draught = 7.8 * bowl->volume_properties().volume / disc;
    CHECK(std::abs(boat[0].position.y + draught) < 1e-3);
    CHECK(length(to_rotation_vector(boat[0].orientation)) < 0.1);
}

TEST_CASE("a boat of planks keeps the water out, however they are laid, until it has a gap or its rim is under") {
    Random random;
    for (int trial = 0; trial < 5; ++trial) {
        const Pose laid{random.in_cube(1), trial == 0 ? Pose{}.orientation : random.orientation()};
        const auto boat = [&](double gap, double depth, bool lid = false) {
            std::vector<Compound::Piece> pieces;
            const auto add = [&](const ShapePtr& shape, const Vec3& at) {
                pieces.push_back({shape, {laid.to_world(at), laid.orientation}});
            };
            add(std::make_shared<Box>(Vec3{1, 0.002, 1}), {0, 0.001, 0});
            for (const double side : {-0.499, 0.499}) {
                add(std::make_shared<Box>(Vec3{0.002, 0.298, 1}), {side, 0.151, 0});
                add(std::make_shared<Box>(Vec3{0.996 - gap, 0.298, 0.002}), {0, 0.151, side});
            }
            add(std::make_shared<Sphere>(0.05), {0, 0.052, 0});
            if (lid)
                add(std::make_shared<Box>(Vec3{1, 0.002, 1}), {0, 0.301, 0});
            const Quat upright = conjugate(laid.orientation);
            return Body{std::make_shared<Compound>(pieces), Vec3{0, -depth, 0} - upright * laid.position}.turned(
                upright);
        };
        const auto displaced = [](const BodyDef& body) {
            return reading(Rig({body}, water), ForceKind::buoyancy).force.y / (1000 * g);
        };
        const double material = boat(0, 0).shape->volume_properties().volume;
        CHECK(std::abs(displaced(boat(0, 0.2)) - 0.2) < 1e-5);
        CHECK(std::abs(displaced(boat(1e-5, 0.2)) - 0.2) < 1e-5);
        CHECK(std::abs(displaced(boat(0, 0.31)) - material) < 1e-5);
        CHECK(std::abs(displaced(boat(0, 5, true)) - 0.302) < 1e-5);
        CHECK(displaced(boat(0.01, 0.2)) < material);

        Rig rig({boat(0, 0.05).dense(7800).damped(600).spinning({0.3, 0, 0})}, water);
        rig.run(6);
        CHECK(std::abs(rig[0].pose().to_world(laid.position).y + 7.8 * material) < 1e-3);
    }
}

TEST_CASE("round shapes and compounds displace their true volumes") {
    const auto rod = std::make_shared<Cylinder>(0.2, 1);
    const std::vector<Compound::Piece> pieces{{std::make_shared<Sphere>(0.2), {{-1, 0, 0}}}, {rod, {{1, 0, 0}}}};
    for (const ShapePtr& shape :
         std::vector<ShapePtr>{rod, std::make_shared<Capsule>(0.2, 1), std::make_shared<Compound>(pieces)})
        for (const double depth : {0, 2}) {
            const Rig rig({Body{shape, {0, -depth, 0}}.turned(from_rotation_vector({0.7, 0, 0}))}, water);
            const double volume = shape->volume_properties().volume * (depth == 0 ? 0.5 : 1);
            CHECK(reading(rig, ForceKind::buoyancy).force.y == doctest::Approx(1000 * g * volume));
        }
}

TEST_CASE("a body as dense as the water stays as it is put") {
    const std::vector<Compound::Piece> pieces{{std::make_shared<Sphere>(0.2), {{-0.5, 0, 0}}},
                                              {std::make_shared<Box>(Vec3{0.3}), {{0.5, 0, 0}}}};
    Rig rig({Body{std::make_shared<Compound>(pieces), {0, -3, 0}}}, water);
    CHECK(length(to_rotation_vector(rig.run(10)[0].orientation)) < 1e-6);
}

TEST_CASE("a raft without drag bobs for ever, with or without a passenger") {
    for (const bool passenger : {false, true}) {
        std::vector<BodyDef> bodies{block({2, 0.4, 2}, {0, 0.05, 0}).weighing(passenger ? 750 : 800).dragged(0)};
        if (passenger)
            bodies.push_back(block(Vec3{0.2}, {0, 0.35, 0}).weighing(50).rough(0.5));
        Rig rig(bodies, water);
        CHECK(std::abs(rig.run(10)[0].position.y / 0.05 - std::cos(10 * std::sqrt(g / 0.2))) <
              (passenger ? 1e-3 : 1e-6));
    }
}

TEST_CASE("a ball that is dropped into water without drag comes back to its height") {
    Rig rig({ball(0.1, {0, 1, 0}).dense(300).dragged(0)}, water);
    const double energy = rig.energy();
    rig.run(10, [&] { REQUIRE(std::abs(rig.energy() / energy - 1) < 1e-5); });
}

TEST_CASE("a square beam of half the water's density floats on its edge") {
    Rig rig({block({0.4, 0.4, 3}, Vec3{0}).dense(500).turned(from_rotation_vector({0, 0, 0.1}))}, water);
    rig.run(30);
    double sum = 0;
    rig.run(20, [&] { sum += std::fmod(to_rotation_vector(rig[0].orientation).z + 2 * pi, pi / 2); });
    CHECK(std::abs(sum / 1200 - pi / 4) < 0.01);
}

TEST_CASE("a body floats between oil and water, and drifts with the current") {
    Rig rig({block({1, 0.2, 1}, Vec3{0}).dense(850).damped(500)},
            {.fluids = {{1000, 0, {1, 0, 0}}, {800, 1, {1, 0, 0}}, {1.2}}});
    CHECK(std::abs(rig.run(20)[0].position.y - 0.05) < 1e-5);
    CHECK(std::abs(rig[0].velocity.x - 1) < 1e-6);
}

TEST_CASE("a crowd of very light balls floats calmly in a tank") {
    std::vector<BodyDef> bodies = room(0.2, 0.1, 0);
    Random random;
    for (int k = 0; k < 256; ++k)
        bodies.push_back(
            ball(0.02, Vec3{k % 8, k / 64, k / 8 % 8} * 0.048 - 0.17 + random.in_cube(0.003)).dense(80).rough(0.3));
    Rig rig(bodies, water);
    rig.run(4);
    for (std::size_t k = 6; k < bodies.size(); ++k) {
        CHECK(rig[k].position.y > -0.02);
        CHECK(length(rig[k].velocity) < 0.1);
    }
}
