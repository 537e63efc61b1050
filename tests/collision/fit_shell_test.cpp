#include "collision/fit/wall_check.h"
#include "collision/mesh/builders.h"
#include "tests/support/scans.h"

#include <carom/error.h>

#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;

namespace {

/// Most tests make do with few poles, to save time.
FitShell shell_of(TriangleMesh scan, std::size_t pole_samples = 3000) {
    Progress progress;
    return {std::move(scan), progress, pole_samples};
}

/// Checks both methods against `true_depth` at points that `place` scatters to either side of the wall.
void check_depths(const FitShell& shell, const std::function<Vec3(Random&)>& place,
                  const std::function<double(const Vec3&)>& true_depth, double exact_error, double medial_error) {
    Random random{3};
    TriangleMesh probes;
    for (int k = 0; k < 2000; ++k)
        probes.vertices.push_back(place(random));
    const ObbModel model(probes, 1);
    WallCheck check(shell, model);
    for (const auto& [method, allowed] :
         {std::pair{FitMethod::exact, exact_error}, {FitMethod::medial, medial_error}}) {
        const WallFit fit = check.check({}, {method});
        CHECK(fit.escaped.empty());
        std::vector<double> depths(probes.vertices.size());
        double heading = 0;
        for (const Penetration& found : fit.vertices) {
            depths[found.sample] = found.depth;
            heading += (true_depth(found.point) - true_depth(found.point + 0.01 * found.direction)) / 0.01;
        }
        double worst = 0;
        for (std::size_t k = 0; k < depths.size(); ++k)
            worst = std::max(worst, std::abs(depths[k] - std::max(true_depth(probes.vertices[k]), 0.0)));
        CHECK(worst < allowed);
        CHECK(heading / static_cast<double>(fit.vertices.size()) > 0.97);
    }
}

void check_bent_tube(TriangleMesh scan, double exact_error, double medial_error, std::size_t pole_samples = 3000) {
    const FitShell shell = shell_of(std::move(scan), pole_samples);
    const auto place = [](Random& random) {
        const double along = random.uniform(0.1, 0.9);
        return scans::bent_tube(along, random.uniform(0, 2 * pi)) + random.in_cube(1.2);
    };
    check_depths(shell, place, scans::bent_tube_depth, exact_error, medial_error);
    CHECK(shell.openings().size() == 2);
    for (const double end : {-12.0, 12.0}) {
        CHECK(shell.exact_depth({end, -1, 1}).through_opening);
        CHECK(!shell.exact_depth({end, 1, 1}).through_opening);
    }
}

void check_hemisphere(TriangleMesh scan) {
    const FitShell shell = shell_of(std::move(scan), usual_pole_samples);
    const auto place = [](Random& random) {
        const double along = random.uniform(0, 0.9), turn = random.uniform(0, 2 * pi);
        return scans::hemisphere(along, turn) * random.uniform(0.7, 1.2);
    };
    check_depths(
        shell, place, [](const Vec3& p) { return length(p) - 10; }, 0.012, 0.025);
    REQUIRE(shell.openings().size() == 1);
    CHECK(shell.openings()[0].normal.z == doctest::Approx(1));
    CHECK(shell.balls().inner.at(0).radius > 9.9);
    CHECK(shell.exact_depth({3, 0, 2}).through_opening);
    CHECK(shell.exact_depth({3, 0, 2}).depth == doctest::Approx(2));
    CHECK(shell.exact_depth({3, 0, -0.1}).depth < 0);
}

TriangleMesh lidless_box() {
    TriangleMesh box = build::box(Vec3{-5}, Vec3{5});
    std::erase_if(box.triangles, [&](const auto& t) {
        return box.vertices[t[0]].z + box.vertices[t[1]].z + box.vertices[t[2]].z > 14;
    });
    return box;
}

double box_depth(const Vec3& p) {
    const Vec3 beyond = abs(p) - 5.0;
    return length(max(beyond, Vec3{0})) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
}

Vec3 round_box(Random& random) {
    return random.in_cube(6.5) * Vec3{1, 1, 0.8} - Vec3{0, 0, 1.5};
}

} // namespace

TEST_CASE("depths in a bent tube match the torus, whatever the winding") {
    TriangleMesh mesh = scans::grid(scans::bent_tube, 100, 80);
    Random random;
    for (auto& triangle : mesh.triangles)
        if (random.uniform() < 0.7)
            std::swap(triangle[0], triangle[1]);
    // A ball serves samples up to sqrt(2 R tolerance) = 0.21 to its side, and a point can be a spacing of 0.28 beyond
    // those. There the wall has curved 0.49^2 / 2R = 0.03 away, which is 1.5 times as much at a depth of 2.
    check_bent_tube(mesh, 0.006, 0.045, usual_pole_samples);
}

TEST_CASE("depths in a noisy bent tube are off by little more than the noise") {
    check_bent_tube(scans::noisy(scans::grid(scans::bent_tube, 100, 80), 0.04), 0.07, 0.1);
}

TEST_CASE("a bent tube may be a point cloud") {
    SUBCASE("noisy, with stray points") {
        TriangleMesh cloud = scans::noisy(scans::scattered(scans::bent_tube, 12'000), 0.12);
        cloud.vertices.insert(cloud.vertices.end(), {{0, 12, 0}, {0, 0, 30}});
        check_bent_tube(cloud, 0.12, 0.13);
    }
    SUBCASE("far denser at one end") {
        check_bent_tube(scans::scattered(scans::bent_tube, 12'000, 3), 0.1, 0.1);
    }
    SUBCASE("in lines") {
        check_bent_tube(scans::points_of(scans::grid(scans::bent_tube, 40, 300)), 0.02, 0.04, usual_pole_samples);
    }
}

TEST_CASE("depths in a hemisphere, all of whose samples are cospherical, match the sphere") {
    const TriangleMesh mesh = scans::grid(scans::hemisphere, 40, 120);
    check_hemisphere(mesh);
    check_hemisphere(scans::points_of(mesh));
}

TEST_CASE("a shell of ten triangles is measured well at its edges and corners") {
    const FitShell shell = shell_of(lidless_box(), usual_pole_samples);
    check_depths(shell, round_box, box_depth, 1e-9, 0.06);
    CHECK(shell.exact_depth({0, 0, 6}).through_opening);
}

TEST_CASE("the cavity of a solid cup is its hollow, not its wall") {
    const FitShell cup = shell_of(build::revolve({{0, -1}, {6, -1}, {6, 10}, {5, 10}, {5, 0}, {0, 0}}, 96));
    CHECK(cup.exact_depth({0, 0, 2}).depth == doctest::Approx(-2));
    CHECK(cup.exact_depth({5.8, 0, 5}).depth == doctest::Approx(0.8));
    CHECK(cup.exact_depth({0, 0, 11}).through_opening);
    CHECK(cup.notes().size() == 1);
}

TEST_CASE("the top of a boss in an open tray is part of its wall") {
    const FitShell tray =
        shell_of(build::revolve({{0, -1}, {21, -1}, {21, 10}, {20, 10}, {20, 0}, {2, 0}, {2, 8}, {0, 8}}, 48));
    CHECK(tray.openings().size() == 1);
    CHECK(tray.exact_depth({0, 0, 7.5}).depth == doctest::Approx(0.5));
    CHECK(tray.exact_depth({0, 0, 8.5}).depth == doctest::Approx(-0.5));
}

TEST_CASE("a flared mouth is an opening and a small hole is not") {
    const auto funnel = [](double along, double turn) {
        return Vec3{std::cos(turn), std::sin(turn), 0} * (3 + 8 * along) + Vec3{0, 0, 8 * along};
    };
    TriangleMesh mesh = scans::grid(funnel, 40, 150);
    mesh.triangles.erase(mesh.triangles.begin() + 6000, mesh.triangles.begin() + 6002);
    const FitShell shell = shell_of(mesh);
    CHECK(shell.openings().size() == 2);
    CHECK(shell.exact_depth({0, 0, 8.5}).through_opening);
    CHECK(shell.exact_depth({0, 0, 0.2}).depth < 0);
    const ShellDepth over_hole = shell.exact_depth(funnel(20.5 / 39, 0.02) + Vec3{1, 0, -1});
    CHECK(!over_hole.through_opening);
    CHECK(over_hole.depth == doctest::Approx(std::sqrt(2)).epsilon(0.01));
}

TEST_CASE("what has no inside is refused as a shell") {
    CHECK_THROWS_AS(shell_of({}), Error);
    CHECK_THROWS_AS(shell_of({{Vec3{1}, Vec3{1}, Vec3{1}}, {}}), Error);
    CHECK_THROWS_AS(shell_of({{Vec3{0}, Vec3{1}, Vec3{2}, Vec3{3}}, {}}), Error);
    CHECK_THROWS_WITH(shell_of({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}}),
                      "the shell is flat, so it has no inside");
}
