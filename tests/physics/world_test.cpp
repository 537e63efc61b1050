#include "tests/support/bodies.h"

#include <carom/error.h>

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

/// A shape from outside the library: the inside of a hollow sphere, which holds balls in.
class Cavity final : public Shape {
public:
    explicit Cavity(double radius) : Shape(ShapeKind::first_custom), radius_(radius) {}

    Aabb bounds(const Pose& pose) const override { return {pose.position - reach(), pose.position + reach()}; }
    VolumeProperties volume_properties() const override { return {}; }
    double reach() const override { return 2 * radius_; }
    double half_thickness() const override { return radius_; }

    static void contacts(const Placed& cavity, const Placed& sphere, double margin, std::vector<Contact>& out) {
        const Vec3 offset = sphere.pose.position - cavity.pose.position, outward = normalize(offset);
        const double radius = cavity.shape.half_thickness(), gap = radius - length(offset) - sphere.shape.reach();
        if (gap <= margin)
            out.push_back({cavity.pose.position + outward * (radius - gap / 2), -outward, gap});
    }

private:
    double radius_;
};

} // namespace

TEST_CASE("a shape kind registered from outside the library bounces and bears a ball") {
    ShapeTable shapes = ShapeTable::standard();
    shapes.add(ShapeKind::first_custom, ShapeKind::sphere, {Cavity::contacts});
    const Body cavity = Body{std::make_shared<Cavity>(1.1), Vec3{0}}.fixed();

    Rig shot({cavity, ball(0.1, {0.5, 0, 0}).bouncy(1).moving({300, 0, 0})}, weightless, shapes);
    CHECK(std::abs(shot.run(1)[1].position.x - 0.5) < 1e-6);

    // A smooth ball in a bowl is a pendulum, and a curved contact must not drain it.
    Rig swing({cavity, ball(0.1, {std::sin(1.0), -std::cos(1.0), 0})}, {}, shapes);
    const double energy = swing.energy();
    CHECK(std::abs(swing.run(20).energy() / energy - 1) < 1e-3);
}

TEST_CASE("a removed body's id is refused, even after its slot is used again") {
    Rig rig({ball(1, Vec3{0}), ball(1, {5, 0, 0})});
    const JointId joint = rig.add_joint({JointKind::rod, rig.ids[0], rig.ids[1]});
    rig.remove_body(rig.ids[0]);
    const BodyId next = rig.add_body(ball(2, {0, 9, 0}));
    CHECK(next.slot == rig.ids[0].slot);
    CHECK_FALSE(rig.contains(joint));
    CHECK_THROWS_AS(rig.state(rig.ids[0]), Error);
    CHECK(rig.run(1).state(next).position.y == doctest::Approx(9 - g / 2));
    CHECK(rig.bodies().size() == 2);
}

TEST_CASE("bad values are refused and change nothing") {
    Rig rig({ball(1, Vec3{0})});
    CHECK_THROWS_AS(rig.add_body(ball(1, {NAN, 0, 0})), Error);
    CHECK_THROWS_AS(rig.add_body(ball(1, Vec3{0}).bouncy(1.5)), Error);
    CHECK_THROWS_AS(rig.add_body(ball(1, Vec3{0}).weighing(0)), Error);
    CHECK_THROWS_AS(rig.add_body(Body{ground().shape, Vec3{0}}), Error);
    CHECK_THROWS_AS(ball(-1, Vec3{0}), Error);
    CHECK_THROWS_AS(rig.set_settings({.step = 0}), Error);
    CHECK_THROWS_AS(rig.set_settings({.broad_phase = "grid"}), Error);
    CHECK_THROWS_AS(rig.add_joint({JointKind::rod, rig.ids[0], rig.ids[0]}), Error);
    CHECK(rig.bodies().size() == 1);
    CHECK((rig.settings() == WorldSettings{}));
}

TEST_CASE("a pair's coefficients come before the world's, and those before the bodies'") {
    Rig rig({ground().bouncy(1), ball(0.1, {0, 1, 0}).moving({0, -2, 0}), ball(0.1, {1, 1, 0}).moving({0, -2, 0})},
            {.gravity = Vec3{0}, .material = {.restitution = 0.5}});
    rig.set_pair(rig.ids[1], rig.ids[0], {.restitution = 0.25});
    CHECK(rig.run(1)[1].velocity.y == 0.5);
    CHECK(rig[2].velocity.y == 1);
}

TEST_CASE("queries find what a ray, a sweep and a shape meet") {
    Body sensor = block(Vec3{1}, {2, 1, 0}).fixed();
    sensor.sensor = true;
    Rig rig({ground(), ball(0.5, {5, 1, 0}), block(Vec3{2}, {9, 1, 0}), sensor});
    const Sphere probe(0.25);

    const auto hit = rig.cast_ray({{0, 1, 0}, {1, 0, 0}});
    REQUIRE(hit);
    CHECK((hit->body == rig.ids[1] && hit->distance == 4.5 && hit->normal == Vec3{-1, 0, 0}));
    CHECK(rig.cast_ray({{0, 1.75, 0}, {1, 0, 0}})->distance == 8);
    CHECK_FALSE(rig.cast_ray({{0, 1, 0}, {1, 0, 0}}, 4));
    CHECK(rig.cast_ray({{0, 1, 0}, {1, 0, 0}}, infinity, [](BodyId) { return true; })->body == rig.ids[3]);

    CHECK(rig.sweep({probe, {{0, 1, 0}}}, {20, 0, 0})->distance == doctest::Approx(4.25));
    CHECK(rig.sweep({probe, {{0, 0.25, 0.9}}}, {20, 0, 0})->body == rig.ids[2]); // It slides along the ground.
    CHECK((rig.overlaps({probe, {{8, 0.1, 0}}}) == std::vector{rig.ids[0], rig.ids[2]}));
    CHECK(rig.nearest(rig.ids[2], rig.ids[1])->separation == 2.5);

    rig.ids.push_back(rig.add_body(ball(0.1, {2, 3, 0})));
    CHECK(rig.run(2)[4].position.y == doctest::Approx(0.1));
}
