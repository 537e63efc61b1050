#include "collision/mesh/builders.h"

#include "collision/mesh/polygon.h"
#include "collision/mesh/topology.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::build;

namespace {

double polygon_area(double radius, int segments) {
    return 0.5 * segments * radius * radius * std::sin(2 * pi / segments);
}

void check_solid(const TriangleMesh& mesh, double volume) {
    CHECK(is_closed(mesh));
    CHECK(signed_volume(mesh) == doctest::Approx(volume).epsilon(1e-12));
}

} // namespace

TEST_CASE("built meshes are closed, face outwards and hold the right volume") {
    check_solid(box({-1, -2, -3}, {1, 2, 3}), 48);
    check_solid(cylinder(2, 1, 4, 17), 3 * polygon_area(2, 17));
    check_solid(tube(1, 2, 0, 5, 12), 5 * (polygon_area(2, 12) - polygon_area(1, 12)));
    check_solid(revolve({{0, 0}, {0, 3}, {2, 0}}, 8), polygon_area(2, 8));
    check_solid(sphere(1, 4), 4.0 / 3);
    check_solid(extrude({{0, 0}, {0, 2}, {1, 2}, {1, 1}, {2, 1}, {2, 0}}, 0, 2), 6);
    check_solid(extrude(rounded_rectangle({0, 0}, {6, 2}, 1, 4), 0, 1), 8 + polygon_area(1, 16));
    check_solid(loft(3, 6, [](int ring, int k) { return Vec3{circle(1, 6)[k], -ring}; }), 2 * polygon_area(1, 6));
    check_solid(joined({box({0, 0, 0}, {1, 1, 1}), moved(box({0, 0, 0}, {1, 1, 2}), {5, 0, 0})}), 3);
}

TEST_CASE("a plate with rows of holes is covered once, by triangles that all face one way") {
    std::vector<Outline> holes;
    for (int column = 0; column < 4; ++column)
        for (int row = 0; row < 3; ++row)
            holes.push_back(row == 1 ? rectangle({3 * column + 1, 4}, {3 * column + 3, 6})
                                     : circle(1, 8, {3 * column + 2, 3 * row + 2}));
    Outline points = rectangle({0, 0}, {13, 10});
    const auto triangles = triangulate(points, holes);
    for (const Outline& hole : holes)
        points.insert(points.end(), hole.begin(), hole.end());

    double total = 0;
    for (const auto& [a, b, c] : triangles) {
        const double area = signed_area(Outline{points[a], points[b], points[c]});
        CHECK(area > 0);
        total += area;
    }
    CHECK(total == doctest::Approx(130 - 16 - 8 * polygon_area(1, 8)));
    check_solid(extrude(rectangle({0, 0}, {13, 10}), holes, 0, 1), total);
}
