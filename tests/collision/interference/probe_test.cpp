#include "collision/interference/probe.h"

#include "collision/mesh/triangle.h"
#include "tests/support/test_parts.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::build;

namespace {

constexpr Vec3 up{0, 0, 1};

double area_of(const TriangleMesh& mesh) {
    double area = 0;
    for (std::size_t k = 0; k < mesh.triangles.size(); ++k)
        area += 0.5 * length(area_normal(mesh.corners(k)));
    return area;
}

/// How far part 0 slides past part 1.
double slide(std::vector<TriangleMesh> meshes, const Vec3& direction, const Vec3& offset = Vec3{0},
             std::vector<Fastening> fastenings = {}) {
    const std::vector<Part> parts = as_parts(std::move(meshes));
    const AssemblyProbe probe(parts, analysed(parts, {.tolerance = 0.05, .fastenings = std::move(fastenings)}));
    return probe.slide_limit(std::array{0}, std::array{1}, direction, std::array{offset, Vec3{0}}).distance;
}

} // namespace

TEST_CASE("a part slides to where it is first blocked") {
    // A piston in a closed cylinder with a ledge. It rubs on facets that do not match its own.
    const TriangleMesh piston = cylinder(5, 0, 4, 70);
    const TriangleMesh barrel = revolve({{0, -9}, {8, -9}, {8, 30}, {3, 30}, {3, 20}, {5, 20}, {5, -7}, {0, -7}}, 64);
    CHECK(slide({piston, barrel}, up) == doctest::Approx(16));
    CHECK(slide({piston, barrel}, -up) == doctest::Approx(7));
    CHECK(slide({piston, barrel}, up, 6.0 * up) == doctest::Approx(10));
    CHECK(slide({piston, barrel}, up, 16.0 * up) == doctest::Approx(0));
    CHECK(slide({piston, barrel}, {1, 0, 0}) < 0.05);
    CHECK(std::abs(slide({cylinder(2, 0, 4, 64), barrel}, {1, 0, 0}) - 3) < 0.05);
    CHECK(slide({cylinder(2, 0, 4, 64), barrel}, up) == infinity);
    CHECK(slide({cylinder(0.01, 0, 4, 8), barrel}, -up) == doctest::Approx(7));
    CHECK(slide({box({0, 0, 0}, {1, 1, 1}), box({5, -9, -9}, {5.001, 9, 9})}, normalize(Vec3{1, 1, 0})) ==
          doctest::Approx(4 * std::sqrt(2.0)));
}

TEST_CASE("a press fit holds until it is declared") {
    const std::vector bolted{revolve({{0, -12}, {3, -12}, {3, 0}, {5, 0}, {5, 4}, {0, 4}}, 32),
                             tube(2.8, 9, -10, 0, 32)};
    const std::vector<Fastening> declared{{0, 1, FasteningKind::press}};
    CHECK(slide(bolted, up) == 0);
    CHECK(slide(bolted, up, Vec3{0}, declared) == infinity);
    CHECK(slide(bolted, -up, 3.0 * up, declared) == doctest::Approx(3));
    CHECK(slide(bolted, {1, 0, 0}, Vec3{0}, declared) == 0);
}

TEST_CASE("the nearest of several obstacles stops a group") {
    const TriangleMesh cube = box(Vec3{0}, Vec3{1});
    const std::vector<Part> parts =
        as_parts({cube, moved(cube, {2, 0, 0}), moved(cube, {0, 0, 9}), moved(cube, {2.5, 0, 4})});
    const SlideLimit limit =
        AssemblyProbe(parts, analysed(parts, {})).slide_limit(std::array{0, 1}, std::array{2, 3}, up);
    CHECK(limit.distance == doctest::Approx(3));
    CHECK(limit.moving == 1);
    CHECK(limit.blocker == 3);
}

TEST_CASE("a cell shows the patch that is hit, or the faces that rub") {
    const std::vector<Part> parts =
        as_parts({box({0, 0, 0}, {2, 3, 1}), box({-20, -20, 5}, {20, 20, 6}), box({2, 0, 0}, {4, 3, 4})});
    const AssemblyProbe probe(parts, analysed(parts, {.tolerance = 0.05}));

    const CellDetail hit = probe.cell(0, 1, up);
    CHECK(hit.entry == Interference::collision);
    CHECK(distance(hit.fixed_region.bounds().min, {0, 0, 5}) < 1e-9);
    CHECK(distance(hit.fixed_region.bounds().max, {2, 3, 6}) < 1e-9);
    CHECK(area_of(hit.fixed_region) == doctest::Approx(12));
    CHECK(hit.moving_triangles.size() == 12);

    const CellDetail rubbed = probe.cell(0, 2, up);
    CHECK(rubbed.entry == Interference::contact);
    CHECK(rubbed.fixed_region.bounds() == Aabb{{2, 0, 0}, {2, 3, 4}});
    CHECK(probe.cell(0, 1, -up).fixed_region.triangles.empty());
}
