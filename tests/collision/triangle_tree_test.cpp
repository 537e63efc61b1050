#include "collision/base/random.h"
#include "collision/mesh/triangle_tree.h"

#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;

namespace {

constexpr Triangle unit{Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}};

TriangleMesh scattered_triangles(Random& random, std::uint32_t count) {
    TriangleMesh mesh;
    for (std::uint32_t k = 0; k < count; ++k) {
        const Vec3 centre = random.in_cube(5);
        for (int corner = 0; corner < 3; ++corner)
            mesh.vertices.push_back(centre + random.in_cube(k % 20 == 0 ? 3 : 0.5));
        mesh.triangles.push_back({3 * k, 3 * k + 1, 3 * k + 2});
    }
    return mesh;
}

} // namespace

TEST_CASE("the closest point of a triangle names its feature") {
    const TrianglePoint face = closest_on_triangle(unit, {0.25, 0.25, 2});
    CHECK(face.point == Vec3{0.25, 0.25, 0});
    CHECK(face.feature.kind == TriangleFeature::face);
    const TrianglePoint edge = closest_on_triangle(unit, {1, 1, 1});
    CHECK(edge.point == Vec3{0.5, 0.5, 0});
    CHECK((edge.feature.kind == TriangleFeature::edge && edge.feature.corner == 1));
    const TrianglePoint vertex = closest_on_triangle(unit, {-1, 2, 0});
    CHECK((vertex.feature.kind == TriangleFeature::vertex && vertex.feature.corner == 2));
    CHECK(closest_on_triangle({Vec3{0}, Vec3{2, 0, 0}, Vec3{1, 0, 0}}, {1.5, 1, 0}).point == Vec3{1.5, 0, 0});
    CHECK(closest_on_triangle({Vec3{1}, Vec3{1}, Vec3{1}}, Vec3{0}).point == Vec3{1});
}

TEST_CASE("no pair of points on two triangles is nearer than the closest pair") {
    Random random;
    int crossing = 0;
    for (int trial = 0; trial < 300; ++trial) {
        const Triangle a{random.in_cube(1), random.in_cube(1), random.in_cube(1)};
        const Triangle b{random.in_cube(1), random.in_cube(1), random.in_cube(1)};
        const ClosestPair pair = closest_between_triangles(a, b);
        CHECK(distance(closest_on_triangle(a, pair.first).point, pair.first) < 1e-12);
        CHECK(distance(closest_on_triangle(b, pair.second).point, pair.second) < 1e-12);
        double least = infinity;
        for (int u = 0; u <= 16; ++u)
            for (int v = 0; u + v <= 16; ++v) {
                const Vec3 point = a[0] + (a[1] - a[0]) * (u / 16.0) + (a[2] - a[0]) * (v / 16.0);
                least = std::min(least, length_squared(closest_on_triangle(b, point).point - point));
            }
        CHECK(pair.distance_squared() <= least + 1e-12);
        crossing += pair.distance_squared() == 0;
    }
    CHECK(crossing > 30);
}

TEST_CASE("a ray through a shared edge meets the mesh") {
    Random random;
    const Pose pose{random.in_cube(3), random.orientation()};
    TriangleMesh square{{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}}, {{0, 1, 2}, {0, 2, 3}}};
    CHECK(TriangleTree(square).cast_ray({{0, 0.5, 2}, {0, 0, -1}}).value().distance == 2);
    for (Vec3& vertex : square.vertices)
        vertex = pose.to_world(vertex);
    const TriangleTree tree(square);
    for (int trial = 0; trial < 500; ++trial) {
        const Vec3 target = mix(square.vertices[0], square.vertices[2], random.uniform(0.1, 0.9));
        const Vec3 direction = random.direction();
        CHECK(tree.cast_ray({target - 3.0 * direction, direction}).value().distance == doctest::Approx(3));
    }
}

TEST_CASE("a triangle tree agrees with trying every triangle") {
    Random random;
    const TriangleMesh mesh = scattered_triangles(random, 500);
    const TriangleTree tree(mesh);
    for (int trial = 0; trial < 200; ++trial) {
        const Ray ray{random.in_cube(7), random.direction()};
        const Aabb box = Aabb{ray.origin, ray.origin}.grown(1.5);
        double nearest = infinity, first_hit = infinity;
        int overlapping = 0;
        for (std::size_t k = 0; k < mesh.triangles.size(); ++k) {
            nearest = std::min(nearest, distance(closest_on_triangle(mesh.corners(k), ray.origin).point, ray.origin));
            first_hit = std::min(first_hit, ray_triangle(ray, mesh.corners(k)).value_or(infinity));
            overlapping += bounds_of(mesh.corners(k)).overlaps(box);
        }
        CHECK(tree.nearest(ray.origin).value().distance == doctest::Approx(nearest).epsilon(1e-12));
        CHECK(tree.nearest(ray.origin, infinity, 7).value().distance == doctest::Approx(nearest).epsilon(1e-12));
        CHECK(tree.nearest(ray.origin, 0.5).has_value() == (nearest <= 0.5));
        CHECK(tree.cast_ray(ray).value_or(TriangleTree::Hit{infinity}).distance == first_hit);
        tree.traverse([&](const Aabb& node) { return node.overlaps(box); },
                      [&](std::uint32_t k) { overlapping -= bounds_of(mesh.corners(k)).overlaps(box); });
        CHECK(overlapping == 0);
    }
}

TEST_CASE("a triangle tree takes empty meshes and coincident triangles") {
    TriangleMesh mesh{{unit.begin(), unit.end()}, {}};
    CHECK(!TriangleTree(mesh).nearest(Vec3{0}));
    CHECK(!TriangleTree(mesh).cast_ray({}));
    mesh.triangles.assign(1000, {0, 1, 2});
    CHECK(TriangleTree(mesh).nearest({0, 0, 3}).value().distance == 3);
}
