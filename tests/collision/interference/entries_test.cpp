#include "tests/support/test_parts.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::build;

namespace {

std::string entries_of(std::vector<TriangleMesh> meshes, std::optional<double> tolerance = 0.1) {
    return entries(analysed(as_parts(std::move(meshes)), {.tolerance = tolerance}));
}

TriangleMesh plate_with_hole(double half_width, const Outline& hole, double thickness) {
    return extrude(rectangle(Point{-half_width}, Point{half_width}), {{hole}}, 0, thickness);
}

} // namespace

TEST_CASE("a shaft in a bore: clearance, touching and interference fits") {
    CHECK(entries_of(shaft_in_sleeve(4.8)) == "222200");
    CHECK(entries_of(shaft_in_sleeve(4.89)) == "222200");
    CHECK(entries_of(shaft_in_sleeve(4.91)) == "222211");
    CHECK(entries_of(shaft_in_sleeve(5)) == "222211");
    CHECK(entries_of(shaft_in_sleeve(5.09)) == "222211");
    CHECK(entries_of(shaft_in_sleeve(5.11)) == "222222");
}

TEST_CASE("a depth or a gap of exactly the tolerance is within it") {
    const TriangleMesh wall = box({0, -9, -9}, {5, 9, 9});
    CHECK(entries_of({box({-3, -2, -2}, {0.1, 2, 2}), wall}) == "201111");
    CHECK(entries_of({box({-3, -2, -2}, {-0.1, 2, 2}), wall}) == "201111");
}

TEST_CASE("a lid lifts off freely and rubs as it slides, and a short spigot does not count") {
    const TriangleMesh pot = revolve({{0, -10}, {6, -10}, {6, 0}, {5, 0}, {5, -9}, {0, -9}}, 48);
    const auto lid = [](double spigot) {
        return revolve({{0, 1}, {6, 1}, {6, 0}, {5, 0}, {5, -spigot}, {0, -spigot}}, 48);
    };
    CHECK(entries_of({cylinder(6, 0, 1, 48), pot}) == "111102");
    CHECK(entries_of({lid(0.85), pot}) == "222202");
    CHECK(entries_of({lid(0.95), pot}) == "222212");
}

TEST_CASE("a dovetail slides only along its groove") {
    const TriangleMesh tail = extrude({{-5, -4}, {5, -4}, {3, 0}, {3, 5}, {-3, 5}, {-3, 0}}, 0, 20);
    const TriangleMesh groove =
        extrude({{-9, -8}, {9, -8}, {9, 0}, {3, 0}, {5, -4}, {-5, -4}, {-3, 0}, {-9, 0}}, 0, 20);
    CHECK(entries_of({tail, groove}) == "222211");
}

TEST_CASE("a pin leaves a blind hole one way") {
    const TriangleMesh block = revolve({{0, -12}, {8, -12}, {8, 0}, {2, 0}, {2, -8}, {0, -9}}, 64);
    CHECK(entries_of({cylinder(2, -8, 5, 50), block}) == "222212");
}

TEST_CASE("a ball in a cavity is blocked every way without touching it") {
    TriangleMesh cavity = box(Vec3{-4}, Vec3{4});
    for (auto& triangle : cavity.triangles)
        std::swap(triangle[0], triangle[1]);
    const AssemblyAnalysis analysis = analysed(as_parts({sphere(2, 16), joined({box(Vec3{-5}, Vec3{5}), cavity})}), {});
    CHECK(entries(analysis) == "222222");
    CHECK(analysis.overlaps.empty());
}

TEST_CASE("a part that is further on, or passes at a distance, is judged over the whole of its travel") {
    const TriangleMesh cube = box({0, 0, 0}, {2, 2, 2});
    CHECK(entries_of({cube, moved(cube, {500, 1, 0})}) == "200000");
    CHECK(entries_of({cube, moved(cube, {500, 2.05, 0})}) == "100000");
    CHECK(entries_of({cube, moved(cube, {500, 2.08, 2.08})}) == "000000");
}

TEST_CASE("a 1 mm pin in a 1 m frame blocks and shows contact") {
    const Point place{317.3, -201.9};
    const TriangleMesh frame = plate_with_hole(500, circle(0.5, 24, place), 10);
    const TriangleMesh pin = moved(cylinder(0.5, -2, 12, 20), {place, 0});
    for (const std::optional<double> tolerance : {std::optional<double>{}, {0.01}, {0.2}, {0.9}})
        CHECK(entries_of({pin, frame}, tolerance) == "222211");
    CHECK(entries_of({moved(pin, {40, 0, 30}), frame}, {}) == "000002");
}

TEST_CASE("entries are the same at any scale and far from the origin") {
    for (const double scale : {1e-6, 1e-3, 1e4}) {
        for (const auto& [radius, expected] : {std::pair{4.8, "222200"}, {5.05, "222211"}, {5.2, "222222"}}) {
            std::vector<TriangleMesh> meshes = shaft_in_sleeve(radius);
            for (TriangleMesh& mesh : meshes)
                for (Vec3& vertex : mesh.vertices)
                    vertex = scale * (vertex + Vec3{1e5, -3e4, 7e4});
            CHECK(entries_of(meshes, 0.1 * scale) == expected);
        }
    }
}

TEST_CASE("parts thinner than the tolerance still block") {
    const TriangleMesh foil = box({-5, -5, 10}, {5, 5, 10.01}), wire = cylinder(0.01, 0, 5, 8);
    CHECK(entries_of({wire, foil}) == "000020");
    CHECK(entries_of({wire, TriangleMesh{{{-5, -5, 10}, {5, -5, 10}, {0, 5, 10}}, {{0, 1, 2}}}}) == "000020");
    CHECK(entries_of({box({0, -5, 0}, {0.01, 5, 5}), box({-5, 0, 10}, {5, 0.01, 15})}) == "000020");
    // Side by side they only rub, and so does a shim in a slit of its own width.
    CHECK(entries_of({box({0, -5, 0}, {0.01, 5, 5}), box({0.01, -5, 10}, {0.02, 5, 15})}) == "000010");
    CHECK(entries_of({box({0, -3, -1}, {0.02, 3, 6}), plate_with_hole(9, rectangle({0, -3}, {0.02, 3}), 5)}) ==
          "222211");
}

TEST_CASE("holes in a mesh, flipped triangles and unwelded corners change nothing") {
    for (const auto& [radius, expected] : {std::pair{4.8, "222200"}, {5.0, "222211"}, {5.3, "222222"}}) {
        std::vector<TriangleMesh> open = shaft_in_sleeve(radius), flipped = open, inside_out = open, loose(2);
        for (std::size_t part = 0; part < 2; ++part) {
            for (std::uint32_t k = 0; k < flipped[part].triangles.size(); ++k) {
                for (const Vec3& corner : flipped[part].corners(k))
                    loose[part].vertices.push_back(corner);
                loose[part].triangles.push_back({3 * k, 3 * k + 1, 3 * k + 2});
                std::swap(inside_out[part].triangles[k][0], inside_out[part].triangles[k][1]);
                std::swap(flipped[part].triangles[k][0], flipped[part].triangles[k][k % 3]);
            }
            open[part].triangles.erase(open[part].triangles.begin(), open[part].triangles.begin() + 40);
        }
        for (const std::vector<TriangleMesh>& meshes : {open, flipped, inside_out, loose}) {
            const AssemblyAnalysis analysis = analysed(as_parts(meshes), {.tolerance = 0.1});
            CHECK(entries(analysis) == expected);
            CHECK(analysis.overlaps.size() == (radius > 5.1 ? 1 : 0));
        }
    }
}

TEST_CASE("the default tolerance follows the parts' size and hides their faceting") {
    const auto tolerance = [](std::vector<TriangleMesh> meshes) {
        return analysed(as_parts(std::move(meshes)), {}).tolerance;
    };
    CHECK(tolerance({box(Vec3{0}, Vec3{100})}) == 0.1);
    CHECK(tolerance({box(Vec3{0}, Vec3{0.1})}) == 0.0001);
    CHECK(tolerance({box(Vec3{0}, Vec3{1000}), cylinder(0.5, 0, 900, 32)}) == 0.02);
    // The bore's facets stand 0.107 inside the circle.
    CHECK(entries_of({cylinder(10, -40, 40, 64), tube(10, 14, -10, 10, 21)}, {}) == "222211");
}

TEST_CASE("rows of equal parts have the entries that each pair has alone") {
    std::vector<Part> parts;
    // Some are a hair apart along the row, and some stand aside: by less than the tolerance, to touch, or to pass.
    for (const Vec3& place : {Vec3{0}, Vec3{4, 0, 0}, Vec3{8.5, 0, 0}, Vec3{30, 0, 0}, Vec3{60, 3.95, 0},
                              Vec3{90, 4.05, 0}, Vec3{120, 4.5, 0}, Vec3{0, 4, 0}, Vec3{4, 4, 0}})
        parts.push_back({std::to_string(parts.size()), build::moved(build::box(Vec3{0}, Vec3{4}), place)});
    const AssemblyAnalysis all = analysed(parts, {.tolerance = 0.1});
    for (int a = 0; a < std::ssize(parts); ++a)
        for (int b = 0; b < a; ++b) {
            const AssemblyAnalysis pair = analysed(std::vector{parts[a], parts[b]}, {.tolerance = 0.1});
            for (std::size_t matrix = 0; matrix < 6; ++matrix)
                CHECK(all.matrices[matrix].at(a, b) == pair.matrices[matrix].at(0, 1));
        }
}
