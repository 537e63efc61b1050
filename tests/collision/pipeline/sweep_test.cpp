#include "collision/base/random.h"
#include "collision/pipeline/advancement.h"
#include "collision/pipeline/sphere_sweep.h"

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
