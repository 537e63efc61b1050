#include "collision/interference/explosion.h"
#include "tests/support/test_parts.h"

#include <carom/error.h>
#include <doctest/doctest.h>
#include <glm/ext/vector_int3.hpp>

using namespace carom;
using namespace carom::build;
using Indices = std::vector<int>;

namespace {

/// Three layers of three by three cubes, with '#' where the part is.
TriangleMesh cubes(std::string_view layers) {
    std::vector<TriangleMesh> all;
    for (int k = 0; k < std::ssize(layers); ++k)
        if (const Vec3 corner = 10.0 * Vec3{glm::ivec3{k % 3, k / 3 % 3, k / 9}}; layers[k] == '#')
            all.push_back(box(corner, corner + 10.0));
    return joined(all);
}

/// Two bars that a pin joins, in a sleeve that holds the pin in.
std::vector<TriangleMesh> pinned_bars_in_sleeve() {
    const auto bar = [](double bottom) {
        return extrude(rectangle({-10, -4}, {10, 4}), {{circle(2, 24)}}, bottom, bottom + 4);
    };
    const TriangleMesh sleeve = extrude(rectangle({-7, -7}, {7, 7}), {{rectangle({-4, -4}, {4, 4})}}, -12, 12);
    return {bar(-4), bar(0), cylinder(2, -4, 4, 24),
            placed(sleeve, {.orientation = from_rotation_vector({0, pi / 2, 0})})};
}

void check_no_step_is_blocked(const AssemblyAnalysis& analysis) {
    for (const DisassemblyStep& step : analysis.sequence) {
        CHECK(step.direction == analysis.matrices[step.matrix].direction);
        for (const int moving : step.move)
            for (const int fixed : step.from)
                CHECK(analysis.matrices[step.matrix].at(moving, fixed) != Interference::collision);
    }
}

} // namespace

TEST_CASE("an interlocking puzzle opens with its key piece") {
    const TriangleMesh key = cubes("....#........#........#...."), slide = cubes(".........####.####.........");
    const TriangleMesh frame =
        joined({cubes("####.####.........####.####"), box({0, -5, 0}, {30, 0, 30}), box({0, 30, 0}, {30, 35, 30})});
    const std::vector<Part> puzzle = as_parts({key, slide, frame});
    const AssemblyAnalysis analysis = analysed(puzzle, {.tolerance = 0.1});
    REQUIRE(analysis.sequence.size() == 2);
    CHECK(analysis.sequence[0].move == Indices{0});
    CHECK(std::abs(analysis.sequence[0].direction.z) == 1);
    CHECK(analysis.sequence[1].move == Indices{1});
    CHECK(std::abs(analysis.sequence[1].direction.x) == 1);
    CHECK(analysis.stuck.empty());
    CHECK(analysis.overlaps.empty());
}

TEST_CASE("a subassembly comes out where no single part can, and the base stays") {
    const AssemblyAnalysis analysis = analysed(as_parts(pinned_bars_in_sleeve()), {.tolerance = 0.1, .base = 3});
    REQUIRE(analysis.sequence.size() == 3);
    CHECK(analysis.sequence[0].move == Indices{0, 1, 2});
    CHECK(analysis.sequence[0].from == Indices{3});
    check_no_step_is_blocked(analysis);

    const AssemblyAnalysis held_by_pin = analysed(as_parts(pinned_bars_in_sleeve()), {.tolerance = 0.1, .base = 2});
    CHECK(held_by_pin.sequence.size() == 3);
    for (const DisassemblyStep& step : held_by_pin.sequence)
        CHECK(std::count(step.move.begin(), step.move.end(), 2) == 0);
}

TEST_CASE("grouped parts stay together, and parts that are left out block nothing") {
    const std::vector<Part> parts = as_parts(pinned_bars_in_sleeve());
    const AssemblyAnalysis grouped = analysed(parts, {.tolerance = 0.1, .groups = {{0, 1}, {2, 1}}});
    CHECK(grouped.sequence.size() == 1);
    CHECK(grouped.stuck.empty());

    const AssemblyAnalysis unsleeved = analysed(parts, {.tolerance = 0.1, .left_out = {3}});
    REQUIRE(unsleeved.sequence.size() == 2);
    CHECK(unsleeved.sequence[0].move == Indices{2});
    CHECK(unsleeved.sequence[0].from == Indices{0, 1});
    CHECK(entries(unsleeved, 2, 3) == "000000");
}

TEST_CASE("a caged ball is stuck, and the analysis says what holds it") {
    std::vector bars{cylinder(7, -7, -5, 24), cylinder(7, 5, 7, 24)};
    for (const Point& place : circle(6, 8))
        bars.push_back(moved(cylinder(0.6, -5, 5, 12), {place, 0}));
    const AssemblyAnalysis analysis =
        analysed(as_parts({sphere(4, 16), joined(bars), box({-2, -2, 7}, {2, 2, 9})}), {.tolerance = 0.1});
    CHECK(entries(analysis) == "222222");
    CHECK(analysis.sequence.size() == 1);
    REQUIRE(analysis.stuck.size() == 1);
    CHECK(analysis.stuck[0].parts == Indices{0, 1});
    REQUIRE(analysis.stuck[0].blockages.size() == 2);
    CHECK(analysis.stuck[0].blockages[0].blockers == Indices{1});
    CHECK(analysis.overlaps.empty());
    CHECK(analysis.suggested_fastenings.empty());
    CHECK(analysis.matrices.size() == 6);
}

TEST_CASE("a rotated assembly comes apart along directions found from its parts, or given by the user") {
    Random random{3};
    for (int trial = 0; trial < 4; ++trial) {
        const Pose pose{random.in_cube(100), random.orientation()};
        const std::vector<Part> parts = as_parts(pinned_bars_in_sleeve(), pose);
        CHECK(analysed(parts, {.tolerance = 0.02, .find_directions = false}).stuck.size() == 1);

        const AssemblyAnalysis found = analysed(parts, {.tolerance = 0.02});
        REQUIRE(found.sequence.size() == 3);
        CHECK(std::abs(dot(found.sequence[0].direction, pose.orientation * Vec3{1, 0, 0})) == doctest::Approx(1));
        CHECK(found.matrices[6].source == DirectionSource::found);
        check_no_step_is_blocked(found);

        const std::vector given{pose.orientation * Vec3{3, 0, 0}, pose.orientation * Vec3{0, 0, 1}, Vec3{0, -2, 0}};
        const AssemblyAnalysis told =
            analysed(parts, {.tolerance = 0.02, .directions = given, .find_directions = false});
        CHECK(told.stuck.empty());
        CHECK(told.matrices.size() == 10);
        CHECK(told.matrices[9].name == "-d2");
    }
}

TEST_CASE("bolts that each lean their own way all come out") {
    std::vector<TriangleMesh> bolts, sockets;
    Random random{5};
    for (int k = 0; k < 40; ++k) {
        const Vec3 lean = random.direction();
        const Pose pose{{40 * k, 0, 0}, from_rotation_vector(0.5 * normalize(Vec3{lean.x, lean.y, 0}))};
        bolts.push_back(placed(revolve({{0, -8}, {2, -8}, {2, 0}, {4, 0}, {4, 2}, {0, 2}}, 12), pose));
        sockets.push_back(placed(tube(2, 5, -8, 0, 12), pose));
    }
    bolts.push_back(joined(sockets));
    const AssemblyAnalysis analysis = analysed(as_parts(bolts), {.tolerance = 0.05});
    CHECK(analysis.sequence.size() == 40);
    check_no_step_is_blocked(analysis);
}

TEST_CASE("an exploded assembly has every part clear of the others") {
    const std::vector<Part> parts = as_parts(pinned_bars_in_sleeve());
    const AssemblyAnalysis analysis = analysed(parts, {.tolerance = 0.1, .base = 3});
    const Explosion explosion{parts, analysis.sequence};
    CHECK(explosion.poses(0) == std::vector<Pose>(4));
    CHECK(explosion.poses(0.5)[2].position == 0.5 * explosion.travel(0));
    const std::vector<Pose> poses = explosion.exploded(1);
    for (std::size_t i = 0; i < 4; ++i)
        for (std::size_t j = 0; j < i; ++j)
            CHECK_FALSE(placed(parts[i].mesh, poses[i]).bounds().overlaps(placed(parts[j].mesh, poses[j]).bounds()));
}

TEST_CASE("senseless options are refused, and so is the paper method without a camera") {
    const std::vector<Part> parts = as_parts(shaft_in_sleeve(5));
    for (const AssemblyOptions& options : std::vector<AssemblyOptions>{{.method = InterferenceMethod::paper},
                                                                       {.tolerance = 0},
                                                                       {.tolerance = 1e-30},
                                                                       {.tolerance = 1e30},
                                                                       {.directions = {Vec3{0}}},
                                                                       {.fastenings = {{1, 1}}},
                                                                       {.base = 2},
                                                                       {.left_out = {1}, .extract = 1},
                                                                       {.clearance = -1},
                                                                       {.up = {1, 1, 0}},
                                                                       {.base = 1, .left_out = {1}},
                                                                       {.groups = {{0, -1}}}})
        CHECK_THROWS_AS(analysed(parts, options), Error);

    Progress progress;
    progress.cancel();
    CHECK_THROWS_AS(analyse_assembly(parts, {}, nullptr, progress), Cancelled);
}

TEST_CASE("one part, or none, or one without triangles, has nothing to block") {
    CHECK(analysed({}, {}).sequence.empty());
    CHECK(analysed(as_parts({sphere(1, 8)}), {}).stuck.empty());
    CHECK(entries(analysed(as_parts({sphere(1, 8), TriangleMesh{{Vec3{0}}, {}}}), {})) == "000000");
}
