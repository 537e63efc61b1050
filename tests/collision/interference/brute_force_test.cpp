#include "collision/base/parallel.h"
#include "collision/mesh/triangle_tree.h"
#include "tests/support/test_parts.h"

#include <doctest/doctest.h>

using namespace carom;

namespace {

constexpr double tolerance = 0.4;
constexpr int cells_per_tolerance = 4;
constexpr double cell = tolerance / cells_per_tolerance, half_field = 16;
constexpr int cells = static_cast<int>(2 * half_field / cell);

/// Where a grid of rays along z first and last meets a part. It shares no code with the sweep tests.
struct Columns {
    std::vector<double> low = std::vector(cells * cells, infinity), high = std::vector(cells * cells, -infinity);
    std::vector<int> covered;

    explicit Columns(const TriangleMesh& mesh) {
        const TriangleTree tree(mesh);
        for (int index = 0; index < cells * cells; ++index) {
            const int row = index / cells;
            const double x = (index % cells + 0.37) * cell - half_field, y = (row + 0.61) * cell - half_field;
            if (const auto hit = tree.cast_ray({{x, y, -100}, {0, 0, 1}})) {
                low[index] = hit->distance - 100;
                high[index] = 100 - tree.cast_ray({{x, y, 100}, {0, 0, -1}})->distance;
                covered.push_back(index);
            }
        }
    }
};

/// Whether holds(neighbour, half height of the ball there) is true all over a ball round a column.
template <class Holds>
bool all_over_ball(int index, double radius, Holds holds) {
    const int reach = static_cast<int>(radius / cell);
    for (int y = -reach; y <= reach; ++y)
        for (int x = -reach; x <= reach; ++x)
            if (const double square = radius * radius - (x * x + y * y) * cell * cell; square >= 0)
                if (!holds(index + y * cells + x, std::sqrt(square)))
                    return false;
    return true;
}

bool collide(const Columns& moving, const Columns& fixed, double depth) {
    return std::any_of(fixed.covered.begin(), fixed.covered.end(), [&](int here) {
        return moving.low[here] < fixed.high[here] &&
               (all_over_ball(here, depth,
                              [&](int there, double h) { return moving.low[there] <= fixed.high[here] - h; }) ||
                all_over_ball(here, depth,
                              [&](int there, double h) { return fixed.high[there] >= moving.low[here] + h; }));
    });
}

bool rub(const Columns& moving, const Columns& fixed, double gap, double travel) {
    return std::any_of(fixed.covered.begin(), fixed.covered.end(), [&](int here) {
        return !all_over_ball(here, gap,
                              [&](int there, double h) { return moving.low[there] + travel > fixed.high[here] + h; });
    });
}

/// The entries that the grid cannot rule out.
std::string allowed(const Columns& moving, const Columns& fixed) {
    if (collide(moving, fixed, 1.3 * tolerance))
        return "2";
    return std::string{collide(moving, fixed, 0.6 * tolerance) ? "2" : ""} +
           (rub(moving, fixed, 1.6 * tolerance, 8 * tolerance) ? "1" : "") +
           (rub(moving, fixed, tolerance, 10 * tolerance) ? "" : "0");
}

} // namespace

TEST_CASE("entries of random parts agree with a grid of rays wherever that is sure") {
    constexpr int count = 8;
    std::array<int, 3> sure{};
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        Random random{seed};
        const std::vector<Part> parts = random_parts(random, count);
        const AssemblyAnalysis analysis = analysed(parts, {.tolerance = tolerance, .find_directions = false});
        std::vector<Columns> columns;
        for (const Part& part : parts)
            columns.emplace_back(part.mesh);
        for (int pair = 0; pair < count * count; ++pair) {
            const int moving = pair / count, fixed = pair % count;
            if (moving == fixed)
                continue;
            const std::string possible = allowed(columns[moving], columns[fixed]);
            const char entry = entries(analysis, moving, fixed)[plus_z];
            INFO("seed ", seed, ": ", moving, " past ", fixed, " is ", entry, ", not one of ", possible);
            CHECK(possible.find(entry) != std::string::npos);
            sure.at(entry - '0') += possible.size() == 1 ? 1 : 0;
        }
    }
    CHECK(*std::min_element(sure.begin(), sure.end()) >= 2);
}

TEST_CASE("an analysis is the same on any number of threads") {
    Random random{9};
    const std::vector<Part> parts = random_parts(random, 10);
    AssemblyAnalysis one, all;
    ThreadPool{1}.run([&] { one = analysed(parts, {.tolerance = 0.2}); });
    ThreadPool{0}.run([&] { all = analysed(parts, {.tolerance = 0.2}); });
    REQUIRE(one.matrices.size() == all.matrices.size());
    for (std::size_t k = 0; k < one.matrices.size(); ++k)
        CHECK(one.matrices[k].entries == all.matrices[k].entries);
    REQUIRE(one.overlaps.size() == all.overlaps.size());
    for (std::size_t k = 0; k < one.overlaps.size(); ++k)
        CHECK(one.overlaps[k].point == all.overlaps[k].point);
}
