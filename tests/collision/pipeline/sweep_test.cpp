#include "collision/base/random.h"
#include "collision/mesh/builders.h"
#include "collision/pipeline/advancement.h"
#include "collision/pipeline/sphere_sweep.h"
#include "collision/pipeline/tolerances.h"
#include "collision/solid/solid.h"

#include <doctest/doctest.h>

using namespace carom;

namespace {

constexpr int samples = 1500;

/// Checks a time of impact within [0, 1] against the separation at many times. Returns whether there was one.
template <class Separation>
bool agrees_with_sampling(std::optional<double> time, const Separation& separation, double precision, double unseen) {
    double least = infinity;
    for (int k = 0; k < samples * time.value_or(1); ++k)
        least = std::min(least, separation(static_cast<double>(k) / samples));
    CHECK(least > -unseen);
    if (time)
        CHECK(std::abs(separation(*time)) < precision);
    return time.has_value();
}

} // namespace

TEST_CASE("each analytic time of impact is the first touch that dense sampling finds") {
    Random random;
    std::array<int, 3> hits{};
    for (int trial = 0; trial < 600; ++trial) {
        const Vec3 start = 2.5 * random.direction(), half = Vec3{0.55} + random.in_cube(0.5),
                   up = normalize(start + random.in_cube(1));
        const Parabola path{start, random.in_cube(3) - 2.0 * start, trial % 4 == 0 ? Vec3{0} : random.in_cube(12)};
        const double r = random.uniform(0.01, 0.6);
        hits[0] += agrees_with_sampling(
            sphere_meets_sphere(path, r + 1, 1), [&](double t) { return length(path.at(t)) - r - 1; }, 1e-11, 1e-11);
        hits[1] += agrees_with_sampling(
            sphere_meets_plane(path, r, up, 1), [&](double t) { return dot(path.at(t), up) - r; }, 1e-11, 1e-11);
        hits[2] += agrees_with_sampling(
            sphere_meets_box(path, r, half, 1), [&](double t) { return length(max(abs(path.at(t)) - half, 0.0)) - r; },
            1e-11, 1e-11);
    }
    for (const int count : hits)
        CHECK(count > 100);
}

TEST_CASE("conservative advancement finds the first touch of spinning boxes") {
    const ShapeTable table = ShapeTable::standard();
    Random random;
    int hits = 0;
    for (int trial = 0; trial < 40; ++trial) {
        const Box a(Vec3{0.6} + random.in_cube(0.5)), b(Vec3{0.6} + random.in_cube(0.5));
        const auto moving = [&](const Shape& shape, const Vec3& start) {
            return Mover{shape, [start, velocity = random.in_cube(1) - 2.0 * start, turn = random.orientation(),
                                 spin = random.in_cube(30)](double t) {
                             const Vec3 centre = start + t * velocity;
                             return MovingPose{{centre, from_rotation_vector(t * spin) * turn}, centre, velocity, spin};
                         }};
        };
        const Mover first = moving(a, Vec3{0}), second = moving(b, 2.5 * random.direction());
        const auto separation = [&](double t) {
            return table.nearest({a, first.at(t).pose}, {b, second.at(t).pose}, 0.01)
                .value_or(Contact{.separation = 1})
                .separation;
        };
        hits += agrees_with_sampling(time_of_impact(table, first, second, 0, 1), separation, 1e-8, 1e-3);
    }
    CHECK(hits > 15);
}

TEST_CASE("advancement misses no graze that is deeper than the skin") {
    const ShapeTable table = ShapeTable::standard();
    const build::Outline bracket{{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0}, {0, 0}, {0, 0.5}, {-0.5, 0.5}};
    const ShapePtr shapes[] = {std::make_shared<Box>(Vec3{1, 0.6, 0.8}), std::make_shared<Cylinder>(0.4, 0.9),
                               std::make_shared<Sphere>(0.4), Solid::from_mesh(build::extrude(bracket, -0.3, 0.3))};
    Random random{5};
    int grazes = 0, missed = 0;
    for (int trial = 0; trial < 320; ++trial) {
        const Shape &a = *shapes[trial % 4], &b = *shapes[trial / 4 % 4];
        const double skin = tolerance::skin * std::min(a.half_thickness(), b.half_thickness());
        // Half way through they overlap by a little more than that, and just then neither close nor part.
        const Pose first{Vec3{0}, random.orientation()};
        Pose second{2.0 * random.direction(), random.orientation()};
        const Contact nearest = *table.nearest({a, first}, {b, second});
        second.position -= (nearest.separation + 1.2 * skin) * nearest.normal;
        const Vec3 point = nearest.point - 0.5 * nearest.separation * nearest.normal;
        const Vec3 spin = trial % 3 == 0 ? Vec3{0} : random.in_cube(2);
        const Vec3 velocity =
            3.0 * normalize(cross(nearest.normal, random.direction())) - cross(spin, point - second.position);
        const Mover still{a, [&](double) { return MovingPose{first}; }};
        const Mover passing{b, [&](double t) {
                                const Vec3 centre = second.position + (t - 0.5) * velocity;
                                return MovingPose{{centre, from_rotation_vector((t - 0.5) * spin) * second.orientation},
                                                  centre,
                                                  velocity,
                                                  spin};
                            }};
        if (table.nearest({a, first}, {b, passing.at(0).pose}, 0) ||
            !table.nearest({a, first}, {b, second}, -1.05 * skin))
            continue;
        ++grazes;
        missed += time_of_impact(table, still, passing, 0, 1).value_or(1) < 0.5 ? 0 : 1;
    }
    CHECK(grazes > 200);
    CHECK(missed == 0);
}
