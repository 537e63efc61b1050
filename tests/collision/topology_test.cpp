#include "collision/base/random.h"
#include "collision/mesh/builders.h"
#include "collision/mesh/topology.h"

#include <doctest/doctest.h>

namespace carom {
namespace {

TriangleMesh cube(double low, double high) {
    return build::box(Vec3{low}, Vec3{high});
}

TriangleMesh inside_out(TriangleMesh mesh) {
    for (auto& corners : mesh.triangles)
        std::swap(corners[0], corners[1]);
    return mesh;
}

/// Each triangle with corners of its own, each moved by up to `noise` along each axis.
TriangleMesh soup(const TriangleMesh& mesh, double noise) {
    Random random;
    TriangleMesh result;
    for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        for (const Vec3& corner : mesh.corners(triangle))
            result.vertices.push_back(corner + random.in_cube(noise));
        result.triangles.push_back({3 * triangle, 3 * triangle + 1, 3 * triangle + 2});
    }
    return result;
}

void check_repair(TriangleMesh mesh, const MeshDefects& defects, double volume) {
    CHECK(repair(mesh) == defects);
    CHECK(is_closed(mesh));
    CHECK(signed_volume(mesh) == doctest::Approx(volume));
}

TEST_CASE("Welding joins equal and nearby vertices") {
    TriangleMesh exact = soup(cube(0, 1), 0), noisy = soup(cube(0, 1), 1e-4);
    exact.vertices[0] = -1.0 * (0.0 - exact.vertices[0]); // The same point, with zeros of the other sign.
    CHECK(!is_closed(exact));
    weld(exact);
    CHECK(exact.vertices.size() == 8);
    CHECK(is_closed(exact));
    weld(noisy);
    CHECK(noisy.vertices.size() == 36);
    weld(noisy, 1e-3);
    CHECK(noisy.vertices.size() == 8);
}

TEST_CASE("Repair closes cracks as fine as rounding, and no wider") {
    check_repair(soup(cube(1, 2), 1e-6), {}, 1);
    TriangleMesh cracked = soup(cube(1, 2), 1e-3);
    CHECK(repair(cracked).open_edges == 36);
}

TEST_CASE("Volume keeps its digits far from the origin") {
    CHECK(signed_volume(cube(1e9, 1e9 + 2)) == 8);
    CHECK(signed_volume(inside_out(cube(0, 2))) == -8);
}

TEST_CASE("Repair removes degenerate and duplicate triangles") {
    TriangleMesh mesh = cube(0, 1);
    mesh.triangles.insert(mesh.triangles.end(), {{0, 0, 1}, mesh.triangles[2], inside_out(mesh).triangles[9]});
    check_repair(mesh, {.degenerate_triangles = 1, .duplicate_triangles = 2}, 1);
    check_repair(build::joined({cube(0, 1), cube(0, 1)}), {.duplicate_triangles = 12}, 1);
    check_repair(build::joined({cube(0, 1), inside_out(cube(0, 1))}), {.duplicate_triangles = 12}, 1);
}

TEST_CASE("Solids that touch within one mesh stay closed") {
    check_repair(build::joined({cube(0, 1), build::box({1, 1, 0}, {2, 2, 1})}), {.non_manifold_edges = 1}, 2);
    TriangleMesh mirrored = inside_out(cube(0, 1));
    for (Vec3& vertex : mirrored.vertices)
        vertex.x = -vertex.x;
    check_repair(build::joined({cube(0, 1), mirrored}), {.non_manifold_edges = 5}, 2);
}

TEST_CASE("Repair turns surfaces outwards and keeps cavities") {
    const TriangleMesh hollow = build::joined({cube(0, 5), inside_out(cube(1, 4)), cube(2, 3)});
    const double volume = 125 - 27 + 1;
    check_repair(hollow, {}, volume);
    check_repair(inside_out(hollow), {.flipped_triangles = 36}, volume);
    check_repair(build::joined({cube(0, 1), inside_out(cube(2, 4))}), {.flipped_triangles = 12}, 9);

    // Within the box of a ring, but not within the ring.
    const TriangleMesh ring = build::tube(3, 4, -2, 2, 16);
    check_repair(build::joined({ring, inside_out(cube(-1, 1))}), {.flipped_triangles = 12}, signed_volume(ring) + 8);
}

TEST_CASE("Repair recovers a hollow ball from triangles flipped at random") {
    const TriangleMesh hollow = build::joined({build::sphere(2, 24), inside_out(build::sphere(1, 24))});
    Random random;
    for (const double share : {0.05, 0.5, 0.95}) {
        TriangleMesh mesh = hollow;
        std::size_t flipped = 0;
        for (auto& corners : mesh.triangles)
            if (random.uniform() < share) {
                std::swap(corners[1], corners[2]);
                ++flipped;
            }
        check_repair(mesh, {.flipped_triangles = flipped}, signed_volume(hollow));
    }
}

TEST_CASE("A mesh with a small hole still has an inside, and a sheet keeps its side") {
    TriangleMesh holed = inside_out(cube(0, 5));
    holed.triangles.pop_back();
    holed = build::joined({holed, cube(1, 2)});
    CHECK(repair(holed) == MeshDefects{.flipped_triangles = 23, .open_edges = 3});
    CHECK(!is_closed(holed));

    TriangleMesh sheet = inside_out(cube(0, 1));
    sheet.triangles.resize(3);
    CHECK(repair(sheet).flipped_triangles == 0);
}

TEST_CASE("Repair leaves a point cloud alone") {
    TriangleMesh cloud{.vertices = {Vec3{1}, Vec3{1}, Vec3{2}}};
    CHECK(repair(cloud) == MeshDefects{});
    CHECK(cloud.vertices.size() == 3);
    CHECK(!is_closed(cloud));
}

} // namespace
} // namespace carom
