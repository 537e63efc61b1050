#include "collision/base/random.h"
#include "collision/mesh/builders.h"
#include "collision/mesh/topology.h"
#include "collision/shapes/convex.h"
#include "collision/solid/solid.h"
#include "collision/solid/surface.h"
#include "collision/solid/volume.h"

#include <carom/error.h>
#include <carom/shape_table.h>

#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;

namespace {

const ShapeTable table = ShapeTable::standard();

ShapePtr random_shape(Random& random) {
    const double radius = random.uniform(0.2, 1), height = std::exp(random.uniform(-2.5, 1));
    switch (random.below(7)) {
    case 0:
        return std::make_shared<Box>(Vec3{1} + random.in_cube(0.8));
    case 1:
        return std::make_shared<Sphere>(radius);
    case 2:
        return std::make_shared<Cone>(radius, height);
    case 3:
        return std::make_shared<Capsule>(radius / 2, height);
    case 4: {
        std::vector<Vec3> points(random.below(2) == 0 ? 8 : 60);
        for (Vec3& point : points)
            point = random.direction() * Vec3{radius, 0.5, 0.8};
        return std::make_shared<Hull>(points);
    }
    default:
        return std::make_shared<Cylinder>(radius, height);
    }
}

/// How far a shape reaches along a direction, from its bounds.
double extent(const Placed& placed, const Vec3& direction) {
    const Vec3 u = perpendicular(direction);
    const Pose frame{Vec3{0}, quat_cast(Mat3{direction, u, cross(direction, u)})};
    return placed.shape.bounds(frame.to_local(placed.pose)).max.x;
}

double gap_along(const Placed& a, const Placed& b, const Vec3& direction) {
    return -extent(a, direction) - extent(b, -direction);
}

double distance_from(const Placed& placed, const Vec3& point) {
    const Vec3 own = placed.pose.to_local(point);
    if (const auto* box = dynamic_cast<const Box*>(&placed.shape))
        return length(own - clamp(own, -box->half_size(), box->half_size()));
    if (const auto* shape = dynamic_cast<const ConvexShape*>(&placed.shape))
        return shape->geometry().convex.depth(own).distance;
    return length(own) - placed.shape.reach();
}

/// A third of the angles are random. The rest are right angles, exactly or very nearly.
Quat awkward_turn(Random& random) {
    const Quat square = from_rotation_vector(0.5 * pi * random.below(4) * Mat3{1}[random.below(3)]);
    const int kind = random.below(3);
    return kind == 0   ? random.orientation()
           : kind == 1 ? square
                       : square * from_rotation_vector(std::pow(10, random.uniform(-9, -1)) * random.direction());
}

std::vector<Contact> contacts_of(const Placed& a, const Placed& b, double margin, const Vec3& hint = Vec3{0}) {
    std::vector<Contact> contacts;
    table.contacts(a, b, margin, hint, contacts);
    return contacts;
}

const convex::Convex* form_of(const ShapePtr& solid) {
    return static_cast<const Solid&>(*solid).convex();
}

ShapePtr baked(std::string_view formula) {
    return make_formula_solid(formula, {Vec3{-1}, Vec3{1}});
}

void check_same_volume(const VolumeProperties& own, const VolumeProperties& expected, double tolerance) {
    CHECK(std::abs(own.volume / expected.volume - 1) < tolerance);
    CHECK(length(own.centre - expected.centre) < tolerance);
    for (int k = 0; k < 3; ++k)
        CHECK(length(own.inertia[k] - expected.inertia[k]) < tolerance * expected.inertia[k][k]);
}

} // namespace

TEST_CASE("convex shapes: the nearest points are on both, and no plane parts them further") {
    Random random;
    double worst_place = 0, worst_gap = 0, worst_manifold = 0;
    for (int trial = 0; trial < 6000; ++trial) {
        const ShapePtr first = random_shape(random), second = random_shape(random);
        const Quat common = trial % 2 == 0 ? random.orientation() : Quat{1, 0, 0, 0};
        const Placed a{*first, {Vec3{0}, common}};
        const Vec3 way =
            trial % 3 == 0 ? Mat3{1}[random.below(3)] + random.in_cube(0.1 * random.below(3)) : random.direction();
        Placed b{*second, {common * (6.0 * way), common * awkward_turn(random)}};
        if (!dynamic_cast<const ConvexShape*>(first.get()) && !dynamic_cast<const ConvexShape*>(second.get()))
            continue;
        // They are brought to a gap or an overlap of any size.
        const double size = std::min(first->half_thickness(), second->half_thickness());
        const double wanted = size * std::pow(10, random.uniform(-9, -1)) * (random.below(3) - 1);
        const Vec3 line = normalize(b.pose.position);
        for (int approach = 0; approach < 6; ++approach) {
            const Contact contact = *table.nearest(a, b);
            b.pose.position -= (contact.separation - wanted) * (approach < 5 ? line : contact.normal);
        }

        const Contact nearest = *table.nearest(a, b);
        const Vec3 half = 0.5 * nearest.separation * nearest.normal;
        worst_place =
            std::max({worst_place, distance_from(a, nearest.point - half), distance_from(b, nearest.point + half)});
        for (int look = 0; look < 40; ++look) {
            const Vec3 direction = normalize(nearest.normal + std::pow(0.6, look - 3) * random.direction());
            worst_gap = std::max(worst_gap,
                                 (gap_along(a, b, direction) - nearest.separation) / (size + 1e5 * std::abs(wanted)));
        }
        for (const Vec3& hint : {Vec3{0}, normalize(nearest.normal + 0.05 * random.direction())}) {
            const std::vector<Contact> contacts = contacts_of(a, b, 0.2 * size, hint);
            REQUIRE((!contacts.empty() && contacts.size() <= 13));
            const double least = std::ranges::min(contacts, {}, &Contact::separation).separation;
            worst_manifold =
                std::max(worst_manifold, std::abs(least - nearest.separation) / (size + 1e6 * std::max(-wanted, 0.0)));
        }
    }
    CHECK(worst_place < 1e-6);
    CHECK(worst_gap < 1e-6);
    CHECK(worst_manifold < 1e-6);
}

TEST_CASE("convex shapes: an end gives four points, a side two and a rim one") {
    const Cylinder drum(0.5, 1);
    const Cone cone(0.5, 1);
    const Capsule capsule(0.5, 1);
    const Box slab({4, 1, 4});
    const Plane plane({0, 1, 0});
    const Quat lying = from_rotation_vector({0, 0, pi / 2}), crossed = from_rotation_vector({pi / 2, 0, 0});
    const auto count = [](const Placed& lower, const Placed& upper) {
        const std::vector<Contact> contacts = contacts_of(lower, upper, 1e-6);
        for (const Contact& contact : contacts)
            CHECK(length(contact.normal - Vec3{0, 1, 0}) + std::abs(contact.separation) < 1e-9);
        CHECK(contacts_of(upper, lower, 1e-6).size() == contacts.size());
        return contacts.size();
    };
    for (const Placed& floor : {Placed{plane, {}}, Placed{slab, {{0, -0.5, 0}}}}) {
        CHECK(count(floor, {drum, {{0, 0.5, 0}}}) == 4);
        CHECK(count(floor, {cone, {{0, 0.5, 0}}}) == 4);
        CHECK(count(floor, {drum, {{0, 0.5, 0}, lying}}) == 2);
        CHECK(count(floor, {capsule, {{0, 0.5, 0}, lying}}) == 2);
        CHECK(count(floor, {drum, {{0, std::sqrt(0.5), 0}, from_rotation_vector({pi / 4, 0, 0})}}) == 1);
    }
    CHECK(count({drum, {}}, {drum, {{0, 1, 0}}}) == 4);
    CHECK(count({drum, {}}, {drum, {{0.3, 1, 0.2}}}) == 8);
    CHECK(count({drum, {}}, {drum, {{0.3, 1, 0.2}, lying}}) == 2);
    CHECK(count({drum, {Vec3{0}, lying}}, {drum, {{0.3, 1, 0}, lying}}) == 2);
    CHECK(count({capsule, {Vec3{0}, lying}}, {capsule, {{0.3, 1, 0}, lying}}) == 2);
    CHECK(count({drum, {Vec3{0}, lying}}, {drum, {{0.3, 1, 0}, crossed}}) == 1);
}

TEST_CASE("convex shapes: those put into each other are parted by the depth that is given") {
    Random random;
    for (int trial = 0; trial < 600; ++trial) {
        const ShapePtr first = random_shape(random), second = random_shape(random);
        const Placed a{*first, {}}, b{*second, {random.in_cube(0.2 * (trial % 3)), awkward_turn(random)}};
        const Contact contact = *table.nearest(a, b);
        REQUIRE(std::abs(length(contact.normal) - 1) < 1e-9);
        CHECK(std::abs(gap_along(a, b, contact.normal) - contact.separation) < 1e-3);
        for (int look = 0; look < 20; ++look)
            CHECK(gap_along(a, b, random.direction()) < contact.separation + 0.1 * std::abs(contact.separation) + 1e-9);
    }
}

TEST_CASE("convex shapes: a ray stops on the surface, and each has the mass of its mesh") {
    Random random;
    for (int trial = 0; trial < 60; ++trial) {
        const ShapePtr shape = random_shape(random);
        const TriangleMesh mesh = surface_mesh(*shape);
        CHECK(is_closed(mesh));
        check_same_volume(solids::volume_properties_of(mesh), shape->volume_properties(), 5e-3);
        const Placed target{*shape, {random.in_cube(1), random.orientation()}};
        const Vec3 way = random.direction(), middle = target.pose.to_world(shape->volume_properties().centre);
        const Ray ray{middle - 5.0 * way, way};
        const auto hit = table.cast_ray(target, ray);
        REQUIRE(hit);
        CHECK(std::abs(distance_from(target, ray.at(hit->distance))) < 1e-11);
        CHECK(std::abs(dot(ray.at(hit->distance), hit->normal) - extent(target, hit->normal)) < 1e-9);
        CHECK(!table.cast_ray(target, ray, 0.99 * hit->distance));
        CHECK(!table.cast_ray(target, {ray.origin + 1.01 * shape->reach() * perpendicular(way), way}));
        CHECK(!table.cast_ray(target, {middle, way}));
    }
}

TEST_CASE("convex shapes: bad sizes are refused") {
    CHECK_THROWS_AS(Cylinder(0, 1), Error);
    CHECK_THROWS_AS(Cone(1, infinity), Error);
    CHECK_THROWS_AS(Capsule(1, -1), Error);
    CHECK_THROWS_AS(Hull(std::vector<Vec3>{}), Error);
    CHECK_THROWS_AS(Hull(std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}), Error);
    CHECK_THROWS_AS(Compound({}), Error);
    CHECK_THROWS_AS(Compound({{std::make_shared<Plane>(Vec3{0, 1, 0})}}), Error);
}

TEST_CASE("recognition: a formula is known by its surface, however it is written") {
    const auto placed = [](ShapePtr shape, const Pose& pose) { return Compound({{std::move(shape), pose}}); };
    const auto drum = std::make_shared<Cylinder>(0.3, 0.8);
    const Pose aslant{{0.1, 0.2, -0.1}, from_rotation_vector({0, 0, pi / 6}) * from_rotation_vector({pi / 9, 0, 0})};
    const std::pair<const char*, Compound> cases[]{
        {"cylinder(0.3, 0.8)", placed(drum, {})},
        {"max(x*x + z*z - 0.09, y*y - 0.16)^3", placed(drum, {})},
        {"move(rotate(cylinder(0.3, 0.8), 20, 0, 30), 0.1, 0.2, -0.1)", placed(drum, aslant)},
        {"x*x + z*z - 0.09", placed(std::make_shared<Cylinder>(0.3, 2), {})},
        {"cylinder(0.9, 0.05)", placed(std::make_shared<Cylinder>(0.9, 0.05), {})},
        {"cylinder(0.5, 0.5 * sqrt(3))", placed(std::make_shared<Cylinder>(0.5, 0.5 * std::sqrt(3)), {})},
        {"move(rotate(cone(0.4, 0.9), 20, 0, 30), 0.1, 0.2, -0.1)", placed(std::make_shared<Cone>(0.4, 0.9), aslant)},
        {"union(cylinder(0.2, 1), move(sphere(0.2), 0, 0.5, 0), move(sphere(0.2), 0, -0.5, 0))",
         placed(std::make_shared<Capsule>(0.2, 1), {})},
        {"(x - 0.1)^2 + y^2 + z^2 - 0.25", placed(std::make_shared<Sphere>(0.5), {{0.1, 0, 0}})},
        {"move(rotate(box(0.4, 0.6, 0.8), 20, 0, 30), 0.1, 0.2, -0.1)",
         placed(std::make_shared<Box>(Vec3{0.4, 0.6, 0.8}), aslant)}};
    for (const auto& each : cases) {
        INFO(std::string{each.first});
        const ShapePtr solid = baked(each.first);
        CHECK(form_of(solid));
        check_same_volume(solid->volume_properties(), each.second.volume_properties(), 1e-6);
    }
}

TEST_CASE("recognition: what is only nearly such a shape is left as it is") {
    for (const char* formula :
         {"scale(cylinder(0.3, 0.8), 1.001, 1, 1)", "difference(cylinder(0.5, 0.8), sphere(0.1))",
          "difference(cylinder(0.5, 0.8), cylinder(0.08, 2))", "dent(capsule(0.3, 0.8), 0.3, 0.1, 0, 0.1, 0.002)",
          "intersection(cylinder(0.5, 0.8), x - 0.49)", "offset(cylinder(0.4, 0.6), 0.05)", "torus(0.5, 0.2)"}) {
        INFO(std::string{formula});
        CHECK(!form_of(baked(formula)));
    }
    CHECK(!form_of(Solid::from_mesh(build::tube(0.1, 1, 0, 1, 12))));
}

TEST_CASE("recognition: a convex mesh in single precision is a hull with whole faces") {
    TriangleMesh mesh =
        build::placed(build::cylinder(1, 0, 1, 40), {{0.2, 0, 0}, from_rotation_vector({0.3, 0.5, 0.7})});
    for (Vec3& vertex : mesh.vertices)
        vertex = Vec3{glm::vec3{vertex}};
    const ShapePtr solid = Solid::from_mesh(mesh);
    REQUIRE(form_of(solid));
    CHECK(form_of(solid)->polytope->faces.size() == 42);
}

TEST_CASE("convex shapes meet a concave solid on their true surfaces") {
    const ShapePtr bowl = baked("difference(box(1.8, 1.8, 1.8), move(sphere(0.8), 0, 0.5, 0))");
    const Cylinder drum(0.2, 0.3), coin(0.2, 0.002);
    const Cone cone(0.2, 0.3);
    const Capsule capsule(0.1, 0.3), needle(0.002, 0.5);
    const Hull spike(std::vector<Vec3>{{0.2, 0, 0}, {0, 0.1, 0}, {0, 0, 0.1}, {-0.1, -0.1, -0.1}});
    const Pose pose{{0, 0.5, 0}, from_rotation_vector({0.3, 0.2, 0.1})};
    const std::pair<const Shape*, double> cases[]{{&drum, 0.25},    {&coin, coin.reach()}, {&cone, 0.25},
                                                  {&capsule, 0.25}, {&needle, 0.252},      {&spike, 0.2}};
    for (const auto& [shape, farthest] : cases)
        CHECK(std::abs(table.nearest({*shape, pose}, {*bowl, {}})->separation - (0.8 - farthest)) < 1e-5);
}

TEST_CASE("a compound is its pieces, in mass, contacts and rays") {
    Random random;
    std::vector<Compound::Piece> pieces(20);
    for (Compound::Piece& piece : pieces)
        piece = {random_shape(random), {random.in_cube(4), random.orientation()}, random.uniform(0.5, 2)};
    const Compound compound(pieces);
    const Pose pose{random.in_cube(1), random.orientation()};
    for (int trial = 0; trial < 100; ++trial) {
        const ShapePtr other = trial % 10 == 0 ? std::make_shared<Plane>(random.direction()) : random_shape(random);
        const Placed b{*other, {random.in_cube(5), random.orientation()}};
        const Ray ray{9.0 * random.direction(), random.direction()};
        double least = infinity, first_hit = infinity;
        std::size_t count = 0;
        for (const Compound::Piece& piece : compound.pieces()) {
            const Placed a{*piece.shape,
                           {pose.to_world(piece.pose.position), pose.orientation * piece.pose.orientation}};
            least = std::min(least, table.nearest(a, b)->separation);
            count += contacts_of(a, b, 0.1).size();
            first_hit = std::min(first_hit, table.cast_ray(a, ray).value_or(RayHit{infinity}).distance);
        }
        CHECK(std::abs(table.nearest({compound, pose}, b)->separation - least) < 1e-9);
        CHECK(contacts_of({compound, pose}, b, 0.1).size() == count);
        CHECK(std::abs(std::min(table.cast_ray({compound, pose}, ray).value_or(RayHit{infinity}).distance, 99.0) -
                       std::min(first_hit, 99.0)) < 1e-9);
    }

    const auto half = std::make_shared<Box>(Vec3{1, 2, 3});
    check_same_volume(Compound({{half, {{-0.5, 0, 0}}}, {half, {{0.5, 0, 0}}}}).volume_properties(),
                      Box({2, 2, 3}).volume_properties(), 1e-14);
    const VolumeProperties uneven = Compound({{half, {{-0.5, 0, 0}}}, {half, {{0.5, 0, 0}}, 3}}).volume_properties();
    CHECK(std::abs(uneven.volume - 12) + std::abs(uneven.density - 2) + std::abs(uneven.centre.x - 0.25) < 1e-14);
}

TEST_CASE("the standard table has every pair of its kinds, and a pair with no test is an error") {
    const auto ball = std::make_shared<Sphere>(1);
    const std::vector<ShapePtr> shapes{ball,
                                       std::make_shared<Box>(Vec3{1}),
                                       std::make_shared<Plane>(Vec3{0, 1, 0}),
                                       Solid::from_mesh(build::tube(0.2, 1, -1, 1, 8)),
                                       std::make_shared<Cylinder>(1, 1),
                                       std::make_shared<Cone>(1, 1),
                                       std::make_shared<Capsule>(1, 1),
                                       std::make_shared<Hull>(build::box(Vec3{-1}, Vec3{1}).vertices),
                                       std::make_shared<Compound>(std::vector<Compound::Piece>{{ball}})};
    for (const ShapePtr& a : shapes)
        for (const ShapePtr& b : shapes)
            CHECK(table.nearest({*a, {}}, {*b, {{0.4, 0.1, 0}}})->separation < 0);
    std::vector<Contact> none;
    CHECK_THROWS_WITH_AS(ShapeTable().contacts({*shapes[0], {}}, {*shapes[5], {}}, 0, none),
                         "the shape table has no test between the kinds sphere and cone", Error);
    CHECK_THROWS_AS(ShapeTable().nearest({*ball, {}}, {*ball, {}}), Error);
}
