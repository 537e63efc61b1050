#include "collision/base/parallel.h"
#include "collision/interference/explosion.h"
#include "collision/planning/escape_field.h"
#include "collision/planning/free_search.h"
#include "tests/support/puzzles.h"

#include <doctest/doctest.h>

#include <thread>

using namespace carom;
using namespace carom::puzzles;
using doctest::Approx;

namespace {

std::vector<Part> tilted(Meshes meshes, Random& random, double scale = 1) {
    for (TriangleMesh& mesh : meshes)
        for (Vec3& vertex : mesh.vertices)
            vertex *= scale;
    return in_single_precision(as_parts(std::move(meshes), {random.in_cube(20 * scale), random.orientation()}));
}

/// Requires that everything comes apart, and that nothing goes deeper than `overlap` and the tolerance on the way.
AssemblyAnalysis solved(std::span<const Part> parts, const AssemblyOptions& options = {}, double overlap = 0,
                        double effort = 1) {
    AssemblyAnalysis analysis = planned(parts, options, effort);
    REQUIRE(analysis.stuck.empty());
    REQUIRE(analysis.sequence.size() == parts.size() - 1);
    CHECK(depth_of_replay(parts, analysis, overlap + 1.4 * analysis.tolerance) == 0);
    return analysis;
}

StuckReason reason_for(Meshes meshes, const AssemblyOptions& options = {}, double effort = 1) {
    Random random{5};
    const AssemblyAnalysis analysis = planned(tilted(std::move(meshes), random), options, effort);
    REQUIRE(analysis.stuck.size() == 1);
    return analysis.stuck[0].reason;
}

} // namespace

TEST_CASE("a cube finds its way round the bends of any channel, at any angle and scale") {
    Random random{1};
    for (int legs = 1; legs <= 4; ++legs) {
        CAPTURE(legs);
        const double scale = std::pow(10.0, random.uniform(-3, 3));
        const AssemblyAnalysis analysis = solved(tilted(cube_in_channel(random, legs), random, scale));
        CHECK(std::ssize(analysis.sequence[0].path) == legs);
        CHECK(analysis.sequence[0].move == std::vector{1});
    }
}

TEST_CASE("a part stops halfway along a slot where a side opening is") {
    const Cells slot = joined(block({1, 1, 1}, {7, 2, 2}), block({3, 1, 1}, {4, 3, 2}));
    Random random{2};
    const AssemblyAnalysis analysis =
        solved(tilted({mesh_of(without(block({0, 0, 0}, {8, 3, 3}), slot)), mesh_of({{1, 1, 1}})}, random));
    REQUIRE(analysis.sequence[0].path.size() == 1);
    CHECK(length(analysis.sequence[0].path[0].shift) == Approx(10).epsilon(1e-3));
}

TEST_CASE("an interlocking puzzle is solved in the fewest moves, and its base stays") {
    Random random{3};
    for (int base = 0; base < 3; ++base) {
        const AssemblyAnalysis analysis = solved(tilted(interlocking_cube(), random), {.base = base});
        CHECK(analysis.sequence[0].path.size() == 7);
        for (const DisassemblyStep& step : analysis.sequence)
            for (const PathLeg& leg : step.path)
                CHECK(std::ranges::count(leg.parts, base) == 0);
    }
}

TEST_CASE("a bolt is pushed aside for a drawer to leave, and stays there for the next step") {
    const Cells drawer = without(block({1, 1, 1}, {6, 3, 4}), {{2, 2, 2}}), bolt = block({2, 2, 2}, {3, 4, 3});
    const Cells box =
        without(without(block({0, 0, 0}, {6, 6, 5}), block({1, 1, 1}, {6, 3, 4})), block({2, 3, 2}, {3, 5, 3}));
    Random random{4};
    const AssemblyAnalysis analysis =
        solved(tilted({mesh_of(box), mesh_of(drawer), mesh_of(bolt)}, random), {.base = 0});
    CHECK(analysis.sequence[0].move == std::vector{1});
    REQUIRE(analysis.sequence[0].path.size() == 1);
    CHECK(analysis.sequence[0].path[0].parts == std::vector{2});
    REQUIRE(analysis.sequence[1].path.size() == 1);
    CHECK(length(analysis.sequence[1].path[0].shift) >= 9.99);
}

TEST_CASE("a bayonet is pressed and turned, even where its groove runs past the way out") {
    Random random{5};
    for (const int beyond : {0, 7}) {
        const int steps = 6 + random.below(7);
        const AssemblyAnalysis analysis = solved(tilted(bayonet(steps, beyond), random), {.tolerance = 0.1});
        const std::vector<PathLeg>& path = analysis.sequence[0].path;
        REQUIRE(path.size() == 2);
        CHECK(length(path[0].shift) == Approx(2).epsilon(0.02));
        CHECK(path[1].turn == Approx(steps * pi / 36).epsilon(0.01));
    }
}

TEST_CASE("a modelled thread unscrews with its own lead and hand, keeping any overlap that it began with") {
    Random random{6};
    for (const auto& thread : {std::pair{1, 0.05}, {-1, 0.1}, {2, 0.05}, {1, -0.15}}) {
        const int starts = thread.first;
        const double play = thread.second;
        CAPTURE(starts);
        CAPTURE(play);
        const double pitch = random.uniform(1.5, 2.5);
        const Meshes meshes{threaded({5 + play, pitch, starts, 40}, 0, 5, 10), threaded({5, pitch, starts, 32}, -1, 7)};
        const AssemblyAnalysis analysis = solved(tilted(meshes, random), {.tolerance = 0.1}, std::max(-play, 0.0));
        REQUIRE(analysis.sequence[0].path.size() == 1);
        const PathLeg& leg = analysis.sequence[0].path[0];
        CHECK(2 * pi * dot(leg.shift, leg.axis) / leg.turn == Approx(starts * pitch).epsilon(0.002));
    }
}

TEST_CASE("a thread that is far out of step is unscrewed all the way, and not stripped") {
    for (const double lag : {0.55, 0.75}) {
        CAPTURE(lag);
        const std::vector<Part> parts = as_parts(
            {threaded({5, 1.5, 1, 36}, 0, 6, 10), build::moved(threaded({5, 1.5, 1, 36}, -3, 9), {0, 0, lag})});
        const AssemblyAnalysis analysis = planned(parts);
        REQUIRE(analysis.sequence.size() == 1);
        REQUIRE(analysis.sequence[0].path.size() == 1);
        CHECK(dot(analysis.sequence[0].path[0].shift, analysis.sequence[0].direction) > 7);
    }
}

TEST_CASE("a crooked wire is threaded out of an eye, the same way on any number of threads") {
    Random random{7};
    const std::vector<Part> parts = tilted(crooked_wire_in_eye(), random);
    const std::vector<PathLeg> path = solved(parts, {}, 0, 0.15).sequence[0].path;
    CHECK(path.size() > 2);
    ThreadPool{1}.run([&] {
        const std::vector<PathLeg> again = planned(parts, {}, 0.15).sequence.at(0).path;
        CHECK(std::ranges::equal(path, again, {}, &PathLeg::shift, &PathLeg::shift));
    });
}

TEST_CASE("two bent nails twist apart through gaps that are narrower than they are") {
    Random random{8};
    const std::vector<Part> parts = tilted(bent_nails(0.8), random);
    CHECK(analysed(parts, {}).stuck.size() == 1);
    CHECK_FALSE(solved(parts).sequence[0].path.empty());
}

TEST_CASE("a coin is lined up with the slot of a money box in a small share of the search") {
    Random random{9};
    const Cells walls = without(block({0, 0, 0}, {20, 20, 15}), block({1, 1, 1}, {19, 19, 14}));
    const TriangleMesh coin = build::moved(build::cylinder(18, 5, 9, 32), {30, 30, 0});
    const std::vector<Part> parts = tilted({mesh_of(without(walls, block({6, 10, 14}, {14, 11, 15}))), coin}, random);
    CHECK_FALSE(solved(parts, {}, 0, 0.05).sequence[0].path.empty());
}

TEST_CASE("the way out of a bottle leads to the inner end of its spout, and there is none from a corked one") {
    const TriangleMesh bottle =
        build::revolve({{0, 0}, {20, 0}, {20, 40}, {2, 40}, {2, 20}, {3, 20}, {3, 38}, {18, 38}, {18, 2}, {0, 2}}, 32);
    const std::vector<Part> parts =
        as_parts({bottle, build::moved(build::sphere(1.5, 12), {10, 0, 35}), build::cylinder(2, 36, 42, 32)});
    planning::PairBook book{parts, {.tolerance = 0.05}};
    Progress progress;
    planning::Effort effort{infinity, progress};
    planning::Tangle tangle;
    const auto add = [&](int part) {
        tangle.pieces.push_back(&book.piece({part}));
        tangle.poses.push_back(tangle.pieces.back()->home);
    };
    add(0);
    add(1);
    const planning::EscapeField field{tangle, 1, effort};
    Vec3 at = tangle.poses[1].position;
    double lowest = at.z;
    for (int step = 0; step < 200 && field.way_from(at); ++step) {
        at += 0.5 * *field.way_from(at);
        lowest = std::min(lowest, at.z);
    }
    CHECK(lowest < 20);
    CHECK(at.z > 37);
    CHECK(std::hypot(at.x, at.y) < 2);
    add(2);
    CHECK_FALSE(planning::EscapeField{tangle, 1, effort}.way_from(tangle.poses[1].position).has_value());
}

TEST_CASE("a ball is proven locked in a bottle just if the neck is too narrow for it") {
    const auto bottled = [](double neck) -> Meshes {
        return {build::revolve({{0, 0}, {14, 0}, {14, 30}, {neck, 30}, {neck, 28}, {12, 28}, {12, 2}, {0, 2}}, 64),
                build::moved(build::sphere(4, 48), {7, 0, 6.1})};
    };
    CHECK(reason_for(bottled(3.7), {.tolerance = 0.02}) == StuckReason::locked);
    Random random{10};
    solved(tilted(bottled(4.02), random), {.tolerance = 0.02});
}

TEST_CASE("parts that meet only along an edge, as the squares of a chessboard do, slide along it") {
    const Cells low = joined(block({0, 0, 0}, {2, 2, 1}), {{0, 0, 1}, {1, 1, 1}, {0, 0, 2}, {1, 1, 2}});
    const Cells high = without(block({0, 0, 0}, {2, 2, 4}), low);
    Random random{11};
    const AssemblyAnalysis upright = planned(as_parts({mesh_of(low), mesh_of(high)}), {}, 0);
    CHECK(upright.matrices[4].at(1, 0) == Interference::contact);
    CHECK(upright.overlaps.empty());
    CHECK(planned(tilted({mesh_of(low), mesh_of(high)}, random), {}, 0).overlaps.empty());
}

TEST_CASE("a stud that the search's samples miss still closes a channel") {
    const Cells channel = joined(block({1, 1, 1}, {9, 2, 2}), block({8, 1, 1}, {9, 9, 2}));
    const TriangleMesh housing = mesh_of(without(block({0, 0, 0}, {10, 9, 3}), channel)), cube = mesh_of({{1, 1, 1}});
    const TriangleMesh studded = build::joined({housing, build::box({23, 7.4, 4}, {23.2, 7.6, 5.3})});
    CHECK(planned(as_parts({housing, cube}), {.tolerance = 0.02}).stuck.empty());
    CHECK(reason_for({studded, cube}, {.tolerance = 0.02}, 0.005) == StuckReason::search_ran_out);
}

TEST_CASE("a stuck group says why it is") {
    const TriangleMesh link = ring(5, 1), ball = build::moved(build::sphere(4, 16), Vec3{12.5});
    const Cells hollow = without(block({0, 0, 0}, {5, 5, 5}), block({1, 1, 1}, {4, 4, 4}));
    CHECK(reason_for({link, build::placed(link, {{5, 0, 0}, from_rotation_vector({pi / 2, 0, 0})})}) ==
          StuckReason::locked);
    CHECK(reason_for({mesh_of(hollow), build::moved(build::sphere(0.2, 8), Vec3{12.5})}) == StuckReason::locked);
    CHECK(reason_for({mesh_of(without(hollow, {{2, 2, 0}, {0, 2, 2}})), ball}) == StuckReason::locked);
    CHECK(reason_for({build::box(Vec3{0}, Vec3{10}), build::box(Vec3{7}, Vec3{17})}) == StuckReason::clash);
    CHECK(reason_for(shaft_in_sleeve(5.1), {.tolerance = 0.02}) == StuckReason::clash);
    CHECK(reason_for(bent_nails(0.1), {}, 0.005) == StuckReason::search_ran_out);
    CHECK(reason_for(bayonet(6), {}, 0) == StuckReason::not_searched);
}

TEST_CASE("a search gives up early on a part that only rattles, spins or slides to and fro") {
    const TriangleMesh rivet =
        build::revolve({{0, -2}, {6, -2}, {6, 0}, {4, 0}, {4, 20}, {6, 20}, {6, 22}, {0, 22}}, 24);
    for (const TriangleMesh& ring :
         {build::tube(4, 20, 0, 20, 24), build::extrude(build::circle(7.5, 6), {{build::circle(4, 24)}}, 5, 11)}) {
        const std::vector<Part> parts = as_parts({rivet, ring});
        const AssemblyAnalysis analysis = analysed(parts, {});
        planning::PairBook book{parts, analysis};
        const planning::Piece &fixed = book.piece({0}), &captive = book.piece({1});
        Progress progress;
        planning::Effort effort{60 * planning::work_second, progress};
        CHECK_FALSE(
            planning::search_freely({{&fixed, &captive}, {fixed.home, captive.home}}, 1, book, effort).has_value());
        CHECK(effort.spent() < 2 * planning::work_second);
    }
}

TEST_CASE("a search shows its progress and can be cancelled") {
    const std::vector<Part> parts = as_parts(bent_nails(0.1));
    const AssemblyOptions options{.method = InterferenceMethod::geometric};
    Progress progress;
    const std::jthread watcher{[&](const std::stop_token& stop) {
        while (!stop.stop_requested() &&
               !(std::string_view{progress.stage()} == "Searching for a path" && progress.fraction() > 0))
            std::this_thread::yield();
        progress.cancel();
    }};
    planning::Planner planner{parts, options};
    CHECK_THROWS_AS(analyse_assembly(parts, options, nullptr, progress, &planner), Cancelled);
}

TEST_CASE("a long search says so once, with the matrices, and a short one does not") {
    const auto alerts = [](const Meshes& meshes) {
        const std::vector<Part> parts = as_parts(meshes);
        const AssemblyOptions options{.method = InterferenceMethod::geometric};
        Progress progress;
        planning::Planner planner{parts, options, 0.02};
        int count = 0;
        planner.on_long_search = [&](const AssemblyAnalysis& so_far) {
            count += so_far.matrices.size() >= 6 ? 1 : 100;
        };
        analyse_assembly(parts, options, nullptr, progress, &planner);
        return count;
    };
    CHECK(alerts(bent_nails(0.1)) == 1);
    CHECK(alerts(interlocking_cube()) == 0);
}

TEST_CASE("played and exploded, parts follow their paths and end clear of each other") {
    Random random{9};
    for (const Meshes& meshes : {interlocking_cube(), bayonet(8)}) {
        const std::vector<Part> parts = tilted(meshes, random);
        const Explosion explosion{parts, planned(parts, {.tolerance = 0.1}).sequence};
        const auto steps = static_cast<double>(explosion.steps());
        CHECK(explosion.duration(0) > 1.5);
        CHECK(explosion.poses(steps) == explosion.exploded(1));
        for (int k = 1; k <= 16; ++k)
            for (const std::vector<Pose>& poses : {explosion.poses(steps * k / 16), explosion.exploded(k / 16.0)})
                for (int part = 1; part < std::ssize(parts); ++part)
                    CHECK(depth_along(parts, poses, {{part}}, part - 1, 0.15, 1) == 0);
        const std::vector<Pose> apart = explosion.exploded(1);
        CHECK_FALSE(may_overlap(PreparedPart{build::placed(parts[0].mesh, apart[0])},
                                PreparedPart{build::placed(parts[1].mesh, apart[1])}, 0.5));
    }
}
