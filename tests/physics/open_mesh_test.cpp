#include "tests/support/gearing.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::test;

namespace {

/// A floor 8 m square with no inside, whose vertices are up to `roughness` above the ground.
ShapePtr sheet(double roughness) {
    constexpr std::uint32_t side = 17;
    std::vector<Vec3> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (std::uint32_t n = 0; n < side * side; ++n) {
        const std::uint32_t row = n / side, column = n % side;
        vertices.emplace_back(0.5 * row - 4, roughness * ((7 * row + 3 * column) % 5) / 4, 0.5 * column - 4);
        if (row > 0 && column > 0) {
            triangles.push_back({n, n - 1, n - side - 1});
            triangles.push_back({n, n - side - 1, n - side});
        }
    }
    return make_mesh_solid(vertices, triangles);
}

std::vector<ShapePtr> thin_shapes() {
    return {std::make_shared<Box>(Vec3{0.002, 1, 0.002}), std::make_shared<Cylinder>(0.001, 1),
            std::make_shared<Cylinder>(0.25, 0.002), std::make_shared<Capsule>(0.002, 0.6),
            std::make_shared<Box>(Vec3{0.5, 0.002, 0.3})};
}

double height_above_ground(const Shape& shape, const Pose& pose) {
    return ShapeTable::standard().nearest({shape, pose}, {Plane({0, 1, 0}), {}}, 9).value_or(Contact{}).separation;
}

} // namespace

TEST_CASE("a thin body that dips into an open mesh is held from its own side, as by a plane") {
    const ShapeTable table = ShapeTable::standard();
    Random random{1};
    for (const double roughness : {0.0, 4e-7}) {
        const ShapePtr floor = sheet(roughness);
        for (const ShapePtr& shape : thin_shapes())
            for (int trial = 0; trial < 40; ++trial) {
                const double half = shape->half_thickness(), separation = half * random.uniform(-0.6, 1);
                Pose pose{random.in_cube(1), random.orientation()};
                pose.position.y += separation - height_above_ground(*shape, pose);
                std::vector<Contact> contacts;
                table.contacts({*shape, pose}, {*floor, {}}, 2 * half, contacts);
                REQUIRE(!contacts.empty());
                CHECK(std::abs(std::ranges::min(contacts, {}, &Contact::separation).separation - separation) <
                      0.01 * half);
                CHECK(std::ranges::all_of(contacts, [](const Contact& contact) { return contact.normal.y < 0; }));
            }
    }
}

TEST_CASE("rods, discs and cards that fall on an open mesh come to lie on it") {
    Random random{2};
    for (const double roughness : {0.0, 4e-7}) {
        const ShapePtr floor = sheet(roughness);
        for (const ShapePtr& shape : thin_shapes()) {
            Rig rig({Body{shape, {0.3, 0.6, 0.1}}.turned(random.orientation()).rough(0.5).bouncy(0.3).rolling(0.01),
                     Body{floor, Vec3{0}}.fixed().rough(0.5)});
            CAPTURE(roughness);
            CHECK(rig.run(2.5)[0].position.y == doctest::Approx(shape->half_thickness()).epsilon(1e-4));
            CHECK(std::abs(height_above_ground(*shape, rig[0].pose())) < 0.05 * shape->half_thickness());
        }
    }
}

TEST_CASE("a cone that is too flat to bake lands on a concave mesh") {
    const Body washer =
        machined(build::tube(100, 800, -100, 0, 24)).turned(from_rotation_vector({-pi / 2, 0, 0})).fixed();
    Rig rig({Body{std::make_shared<Cone>(0.5, 0.02), {0, 0.1, 0}}.rough(0.5), washer});
    CHECK(std::abs(rig.run(1)[0].position.y - 0.01) < 1e-5);
}
