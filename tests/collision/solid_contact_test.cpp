#include "collision/base/random.h"
#include "collision/mesh/builders.h"
#include "collision/mesh/triangle.h"
#include "collision/solid/solid.h"

#include <carom/shape_table.h>
#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;
using doctest::Approx;

namespace {

const ShapeTable table = ShapeTable::standard();
const Plane ground({0, 1, 0});

ShapePtr bake(std::string_view formula) {
    return make_formula_solid(formula, {Vec3{-1}, Vec3{1}});
}

std::vector<Contact> contacts(const Placed& a, const Placed& b, double margin) {
    std::vector<Contact> points;
    table.contacts(a, b, margin, points);
    return points;
}

double gap(const Placed& a, const Placed& b) {
    return table.nearest(a, b).value_or(Contact{.separation = infinity}).separation;
}

bool all_along(const std::vector<Contact>& points, const Vec3& normal, double separation) {
    return std::ranges::all_of(points, [&](const Contact& contact) {
        return length(contact.normal - normal) < 1e-6 && std::abs(contact.separation - separation) < 1e-7;
    });
}

} // namespace

TEST_CASE("a solid ball is as far from everything as a true ball, overlapping or not") {
    const ShapePtr ball = bake("(x^2 + y^2 + z^2 - 0.25)^3"), box = bake("box(1, 0.6, 0.4)");
    const Sphere true_ball(0.5);
    const Box true_box({1, 0.6, 0.4});
    const std::pair<const Shape*, const Shape*> others[] = {{&true_ball, &true_ball},
                                                            {ball.get(), &true_ball},
                                                            {&true_box, &true_box},
                                                            {box.get(), &true_box},
                                                            {&ground, &ground}};
    Random random{1};
    double worst = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        const auto [other, true_other] = others[trial % 5];
        const Pose a{Vec3{0}, random.orientation()},
            b{random.direction() * random.uniform(0.6, 2), random.orientation()};
        const Contact expected = *table.nearest({true_ball, a}, {*true_other, b});
        if (expected.separation < -0.2)
            continue;
        const Contact found = table.nearest({*ball, a}, {*other, b}).value_or(Contact{});
        worst = std::max(
            {worst, 100 * std::abs(found.separation - expected.separation), length(found.normal - expected.normal)});
    }
    CHECK(worst < 1e-5);
}

TEST_CASE("a solid ring's distance from a ball and from a plane is exact at any scale") {
    const SolidPtr ring = std::static_pointer_cast<const Solid>(bake("torus(0.5, 0.1)"))->scaled(0.01);
    Random random{2};
    double worst = 0;
    for (int trial = 0; trial < 500; ++trial) {
        const Pose pose{random.in_cube(0.01), random.orientation()};
        const Vec3 centre = pose.to_local(Vec3{0}), axis = pose.orientation * Vec3{0, 1, 0};
        const double to_ball = std::hypot(std::hypot(centre.x, centre.z) - 0.005, centre.y) - 0.003;
        const double to_plane = pose.position.y - 0.005 * std::hypot(axis.x, axis.z) - 0.001;
        worst = std::max({worst, std::abs(gap({Sphere(0.002), {}}, {*ring, pose}) - to_ball),
                          std::abs(gap({ground, {}}, {*ring, pose}) - to_plane)});
    }
    CHECK(worst < 1e-8);
}

TEST_CASE("rings and wires are as far apart as their centre lines, less their radii") {
    struct Wire {
        ShapePtr shape;
        double radius;
        Vec3 (*centre)(double share);
    };
    const Wire wires[] = {
        {bake("torus(0.5, 0.1)"), 0.1,
         [](double s) {
             return 0.5 * Vec3{std::cos(2 * pi * s), 0, std::sin(2 * pi * s)};
         }},
        {std::static_pointer_cast<const Solid>(bake("move(rotate(torus(0.6, 0.1), 90, 0, 0), 0.2, 0, 0)"))->scaled(0.5),
         0.05,
         [](double s) {
             return Vec3{0.1 + 0.3 * std::cos(2 * pi * s), 0.3 * std::sin(2 * pi * s), 0};
         }},
        {bake("x^2 + z^2 + max(abs(y) - 0.6, 0)^2 - 0.08^2"), 0.08, [](double s) {
             return Vec3{0, 0.6 * std::sin(2 * pi * s), 0};
         }}};
    Random random{4};
    double worst = 0;
    for (int trial = 0; trial < 450; ++trial) {
        const Wire &a = wires[trial % 3], &b = wires[trial / 3 % 3];
        const Pose pose{random.in_cube(0.6), random.orientation()};
        // A grid over the two parameters, shrunk again and again about its best point.
        double least = infinity, best_s = 0, best_t = 0;
        for (double cell = 0.01; cell > 1e-7; cell /= 12) {
            const double s0 = best_s, t0 = best_t;
            for (int i = -50; i <= 50; ++i)
                for (int j = -50; j <= 50; ++j) {
                    const double s = s0 + i * cell, t = t0 + j * cell;
                    if (const double distance = length(a.centre(s) - pose.to_world(b.centre(t))); distance < least)
                        std::tie(least, best_s, best_t) = std::tuple{distance, s, t};
                }
        }
        if (least > 0.5 * (a.radius + b.radius))
            worst = std::max(worst, std::abs(gap({*a.shape, {}}, {*b.shape, pose}) - (least - a.radius - b.radius)));
    }
    CHECK(worst < 1e-6);
}

TEST_CASE("the distance between solids changes no faster than they move") {
    const ShapePtr shapes[] = {bake("torus(0.5, 0.1)"),
                               bake("cone(0.4, 1)"),
                               bake("twist(box(0.5, 1, 0.3), 90)"),
                               bake("offset(box(0.8, 0.5, 0.3), 0.05)"),
                               bake("max(shell(sphere(0.5), 0.1), y)"),
                               Solid::from_mesh(build::tube(0.3, 0.4, -0.3, 0.3, 24))};
    Random random{3};
    int jumps = 0;
    for (const ShapePtr& a : shapes)
        for (const ShapePtr& b : shapes) {
            const Vec3 heading = random.direction();
            Pose pose{1.6 * heading, random.orientation()};
            for (double last = gap({*a, {}}, {*b, pose}); last > 0 && dot(pose.position, heading) > 0;) {
                const double step = std::clamp(0.3 * last, 0.002, 0.05);
                pose.position -= step * heading;
                const double now = gap({*a, {}}, {*b, pose});
                jumps += !(std::abs(now - last) < step + 1e-4);
                last = std::min(now, 9.0);
            }
        }
    CHECK(jumps == 0);
}

TEST_CASE("concave meshes are as far apart as their nearest triangles, and overlap if those cross") {
    using namespace build;
    Outline star;
    for (int k = 0; k < 14; ++k)
        star.push_back((k % 2 == 0 ? 0.5 : 0.3) * Point{std::cos(k * pi / 7), std::sin(k * pi / 7)});
    const SolidPtr shapes[] = {Solid::from_mesh(extrude(star, -0.4, 0.4)),
                               Solid::from_mesh(tube(0.3, 0.4, -0.1, 0.1, 12)),
                               Solid::from_mesh(revolve({{0, 0}, {0.4, 0}, {0.5, 0.5}, {0.3, 0.1}, {0, 0.1}}, 9))};
    Random random{6};
    int apart = 0, wrong = 0;
    for (int trial = 0; trial < 270; ++trial) {
        const Solid &a = *shapes[trial % 3], &b = *shapes[trial / 3 % 3];
        const Pose pose{random.uniform(0.6, 1.1) * random.direction(), random.orientation()};
        const TriangleMesh other = placed(b.mesh(), pose);
        double least = infinity;
        for (std::size_t i = 0; i < a.mesh().triangles.size(); ++i)
            for (std::size_t j = 0; j < other.triangles.size(); ++j)
                least = std::min(least,
                                 closest_between_triangles(a.mesh().corners(i), other.corners(j)).distance_squared());
        const double found = gap({a, {}}, {b, pose}), expected = std::sqrt(least);
        apart += expected > 1e-9;
        wrong += expected > 1e-9 ? !(std::abs(found - expected) < 1e-7) : found >= 0;
        wrong += contacts({a, {}}, {b, pose}, expected + 1e-6).empty();
    }
    CHECK((apart > 80 && apart < 220));
    CHECK(wrong == 0);
}

TEST_CASE("a solid cylinder lies on the lowest points of its rims, and stands on a ring of points") {
    const ShapePtr cylinder = bake("cylinder(0.5, 0.6)");
    for (double roll = 0; roll < 1; roll += 0.0731) {
        const Pose pose{{0, 0.5, 0}, from_rotation_vector({0, 0, roll}) * from_rotation_vector({pi / 2, 0, 0})};
        const auto points = contacts({ground, {}}, {*cylinder, pose}, 0.05);
        REQUIRE(points.size() == 2);
        CHECK(all_along(points, {0, 1, 0}, 0));
        CHECK(length(abs(points[0].point) - Vec3{0, 0, 0.3}) < 1e-6);
        CHECK(length(points[0].point + points[1].point) < 1e-6);
    }
    const auto stacked = contacts({*cylinder, {}}, {*cylinder, {{0, 0.599, 0}}}, 0.01);
    CHECK((stacked.size() >= 3 && stacked.size() <= 8));
    CHECK(all_along(stacked, {0, 1, 0}, -0.001));
}

TEST_CASE("solid boxes that are stacked in line or pressed into a corner get the right faces") {
    const ShapePtr box = bake("box(1, 1, 1)");
    for (const double shift : {0.0, 1e-9, 0.3, 0.99}) {
        const auto points = contacts({*box, {}}, {*box, {{shift, 0.999, 0}}}, 0.02);
        CHECK(points.size() >= (shift < 0.9 ? 4 : 2));
        CHECK(all_along(points, {0, 1, 0}, -0.001));
    }
    const ShapePtr step = bake("min(x, y)");
    const auto points = contacts({*step, {}}, {Box(Vec3{0.4}), {{0.199, 0.198, 0}}}, 0.01);
    CHECK(std::ranges::count_if(points, [](const Contact& c) { return all_along({c}, {1, 0, 0}, -0.001); }) == 4);
    CHECK(std::ranges::count_if(points, [](const Contact& c) { return all_along({c}, {0, 1, 0}, -0.002); }) == 4);
    CHECK(points.size() == 8);
}

TEST_CASE("solids that overlap deeply are parted the short way") {
    const ShapePtr ring = bake("torus(0.5, 0.1)"), ball = bake("sphere(0.9)");
    const Contact twins = *table.nearest({*ring, {}}, {*ring, {}});
    CHECK(std::abs(twins.normal.y) == Approx(1));
    CHECK(twins.separation == Approx(-0.2).epsilon(0.01));
    const Contact links = *table.nearest({*ring, {}}, {*ring, {{0.9, 0, 0}, from_rotation_vector({pi / 2, 0, 0})}});
    CHECK(links.separation == Approx(-0.1));
    CHECK(links.normal.x == Approx(-1));
    const Contact buried = *table.nearest({*ball, {}}, {Sphere(0.1), {{0, 0, 0.5}}});
    CHECK(buried.separation == Approx(-0.5));
    CHECK(buried.normal.z == Approx(1));
}

TEST_CASE("a peg whose shoulder lies on a plate meets the sharp rim of the hole") {
    // The rim has a radius of 0.2, at the height 0.
    const ShapePtr plate = bake("difference(move(box(1, 0.2, 1), 0, -0.1, 0), move(sphere(0.25), 0, -0.15, 0))");
    const std::pair<ShapePtr, double> pegs[]{
        {bake("union(box(0.2, 0.3, 0.2), move(box(0.7, 0.1, 0.7), 0, 0.05, 0))"), std::sqrt(0.02)},
        {bake("union(cylinder(0.1, 0.3), move(box(0.7, 0.1, 0.7), 0, 0.05, 0))"), 0.1}};
    Random random{8};
    for (const auto& [peg, radius] : pegs)
        for (const double sunk : {0.0, 1e-8, 1e-6, 1e-4})
            for (const double separation : {0.002, 0.0, -0.001, -0.004}) {
                const Quat turn = from_rotation_vector({0, random.uniform(0, 2 * pi), 0});
                const Vec3 outward = turn * normalize(Vec3{1, 0, 1});
                const Pose pose{(0.2 - radius - separation) * outward - Vec3{0, sunk, 0}, turn};
                CAPTURE(pose.position.x);
                CAPTURE(sunk);
                CAPTURE(separation);
                CHECK(std::ranges::any_of(contacts({*peg, pose}, {*plate, {}}, 0.005), [&](const Contact& contact) {
                    return dot(contact.normal, outward) > 0.999 && std::abs(contact.separation - separation) < 1e-5;
                }));
            }
}

TEST_CASE("every corner of a box with round windows touches a plane") {
    const ShapePtr cage = make_formula_solid("difference(box(0.6, 0.6, 0.6), sphere(0.37))", {Vec3{-0.6}, Vec3{0.6}});
    Random random{3};
    for (int trial = 0; trial < 200; ++trial) {
        const Quat turn = random.orientation();
        const Vec3 up = abs(conjugate(turn) * Vec3{0, 1, 0});
        const auto points = contacts({ground, {}}, {*cage, {{0, 0.3 * (up.x + up.y + up.z), 0}, turn}}, 0.01);
        REQUIRE(!points.empty());
        CHECK(std::abs(std::ranges::min(points, {}, &Contact::separation).separation) < 1e-5);
    }
}

TEST_CASE("no vertex is much deeper in another solid than their contacts say") {
    std::vector<ShapePtr> solids;
    for (const char* formula : {"union(torus(0.2, 0.06), sphere(0.16))", "twist(box(0.4, 0.6, 0.12), 150)",
                                "union(cylinder(0.08, 0.7), move(cylinder(0.25, 0.1), 0, 0.3, 0))",
                                "union(box(0.7, 0.15, 0.15), box(0.15, 0.7, 0.15))"})
        solids.push_back(bake(formula));
    const Sphere speck(1e-9);
    Random random{5};
    for (std::size_t trial = 0; trial < 160; ++trial) {
        const Placed a{*solids[trial % 4], {Vec3{0}, random.orientation()}};
        Placed b{*solids[trial / 4 % 4], {random.direction(), random.orientation()}};
        Contact touch;
        for (int advance = 0; advance < 20; ++advance) {
            touch = *table.nearest(a, b);
            b.pose.position -= touch.separation * (advance < 6 ? normalize(b.pose.position) : touch.normal);
        }
        b.pose.position -= 0.025 * touch.normal;
        double deepest = 0;
        for (const Vec3& vertex : static_cast<const Solid&>(a.shape).mesh().vertices) {
            const Placed point{speck, {a.pose.orientation * vertex}};
            deepest = std::max(deepest, -table.nearest(point, b, 0).value_or(Contact{}).separation);
        }
        CAPTURE(trial);
        CHECK(-gap(a, b) > 0.7 * deepest);
    }
}

TEST_CASE("an open mesh is solid on both sides") {
    const ShapePtr sheet = make_mesh_solid({{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}}, {{0, 1, 2}, {0, 2, 3}});
    for (const double side : {-1.0, 1.0}) {
        CHECK(all_along({*table.nearest({*sheet, {}}, {Sphere(0.2), {{0.3, 0.3 * side, 0}}})}, {0, side, 0}, 0.1));
        const auto points = contacts({*sheet, {}}, {Box(Vec3{0.4}), {{0, 0.199 * side, 0}}}, 0.01);
        CHECK(points.size() == 4);
        CHECK(all_along(points, {0, side, 0}, -0.001));
        CHECK(table.cast_ray({*sheet, {}}, {{0.2, side, 0}, {0, -side, 0}})->normal.y == side);
    }
    CHECK(gap({*sheet, {}}, {Sphere(0.2), {{1.3, 0.4, 0}}}) == Approx(0.3));
}

TEST_CASE("rays hit a solid's true surface and pass through its holes") {
    const ShapePtr ring = bake("torus(0.5, 0.1)");
    CHECK(!table.cast_ray({*ring, {}}, {{0.3999, 2, 0}, {0, -1, 0}}));
    const RayHit hit = *table.cast_ray({*ring, {}}, {{0.56, 2, 0}, {0, -1, 0}});
    CHECK(hit.distance == Approx(1.92).epsilon(1e-9));
    CHECK(length(hit.normal - Vec3{0.6, 0.8, 0}) < 1e-6);
    CHECK(!table.cast_ray({*ring, {}}, {{0.56, 2, 0}, {0, -1, 0}}, 1.9));
    CHECK(table.cast_ray({*ring, {}}, {{0.5, 0, 0}, {-1, 0, 0}})->distance == Approx(0.9));
    const ShapePtr tube = bake("difference(cylinder(0.5, 1), cylinder(0.4, 1))");
    CHECK(!table.cast_ray({*tube, {}}, {{0.1, 2, 0}, {0, -1, 0}}));
}
