#include "tests/support/puzzles.h"
#include "tests/support/test_parts.h"

#include <doctest/doctest.h>

#include <bit>

using namespace carom;
using namespace carom::build;

namespace {

using Numbers = std::vector<int>;

/// The first part that each step moves.
Numbers moved_parts(const AssemblyAnalysis& analysis) {
    Numbers parts;
    for (const DisassemblyStep& step : analysis.sequence)
        parts.push_back(step.move[0]);
    return parts;
}

TriangleMesh drilled_plate(double half_width, const Outline& places, double hole, double bottom, double top) {
    std::vector<Outline> holes;
    for (const Point& place : places)
        holes.push_back(circle(hole, 24, place));
    return extrude(rectangle(Point{-half_width}, Point{half_width}), holes, bottom, top);
}

/// M6, ten across the flats, with its head standing on z = 0.
TriangleMesh hex_bolt(double length) {
    return joined({extrude(circle(10 / std::sqrt(3.0), 6), 0, 4), cylinder(3, -length, 0, 24)});
}

/// For that bolt, with its top at this height.
TriangleMesh hex_nut(double top) {
    return extrude(circle(10 / std::sqrt(3.0), 6), {{circle(3, 24)}}, top - 5, top);
}

TriangleMesh hex_pocket(double bottom, double top) {
    return extrude(circle(20, 24), {{circle(5.9, 6)}}, bottom, top);
}

TriangleMesh upside_down(TriangleMesh mesh) {
    return placed(std::move(mesh), {.orientation = {0, 1, 0, 0}});
}

} // namespace

TEST_CASE("a stack comes apart from the top, whichever way is up, and its bottom is the base") {
    const std::vector<Part> parts =
        as_parts({box({45, 45, 10}, {55, 55, 50}), box({0, 0, 0}, {100, 100, 10}), box({-5, -5, 50}, {105, 105, 55})});
    const AssemblyAnalysis upright = analysed(parts, {});
    CHECK(upright.base == 1);
    CHECK(moved_parts(upright) == Numbers{2, 0});
    for (const DisassemblyStep& step : upright.sequence) {
        CHECK(step.direction == Vec3{0, 0, 1});
        CHECK(step.hold.empty());
        CHECK_FALSE(step.turn_over);
    }
    CHECK(moved_parts(analysed(parts, {.up = {0, 0, -1}})) == Numbers{1, 0});
}

TEST_CASE("a long bolt is not the base of the small part that it goes through") {
    const std::vector<Part> parts = as_parts(
        {hex_bolt(90), tube(3.2, 6, -1.5, 0, 24), drilled_plate(8, {{0, 0}}, 3.2, -11.5, -1.5), hex_nut(-11.5)});
    CHECK(analysed(parts, {}).base == 2);
    CHECK(analysed(std::vector{parts[0], parts[1], parts[3]}, {}).base == 0);
}

TEST_CASE("screws go first along their axes, then the lid, and nothing slides out from between closed plates") {
    const Outline corners = rectangle(Point{-30}, Point{30}), middles = circle(15, 3);
    std::vector meshes{drilled_plate(45, corners, 3, -10, 0), drilled_plate(40, corners, 3.2, 10, 14)};
    for (std::size_t k = 0; k < 4; ++k) {
        meshes.push_back(moved(hex_bolt(22), {corners[k], 14}));
        meshes.push_back(moved(tube(3.2, 5, 0, 10, 24), {corners[k], 0}));
        if (k < 3)
            meshes.push_back(moved(tube(2, 4, 0, 10, 24), {middles[k], 0}));
    }
    const AssemblyAnalysis analysis = analysed(as_parts(meshes), {});
    const Numbers order = moved_parts(analysis);
    REQUIRE(order.size() == 12);
    CHECK(Numbers(order.begin(), order.begin() + 5) == Numbers{2, 5, 8, 11, 1});
    CHECK(std::ranges::count(analysis.sequence, false, &DisassemblyStep::repeats) == 4);
    CHECK(std::ranges::count(analysis.sequence, Vec3{0, 0, 1}, &DisassemblyStep::direction) == 12);
    CHECK(analysis.sequence[0].fixing == Fixing::screwed);
    CHECK(analysis.cramped.empty());
}

TEST_CASE("a plain headed pin is not screwed, unless it has a nut or the name of a screw") {
    const auto fixing = [](const char* name, bool nut) {
        std::vector<Part> parts = as_parts({drilled_plate(50, {{0, 0}}, 3.05, -10, 0),
                                            revolve({{0, -18}, {3, -18}, {3, 0}, {5, 0}, {5, 3}, {0, 3}}, 24)});
        parts[1].name = name;
        if (nut)
            parts.push_back({"nut", hex_nut(-10)});
        const AssemblyAnalysis analysis = analysed(parts, {.base = 0});
        REQUIRE(moved_parts(analysis).back() == 1);
        return analysis.sequence.back().fixing;
    };
    CHECK(fixing("clevis pin", false) == Fixing::loose);
    CHECK(fixing("item1", false) == Fixing::loose);
    CHECK(fixing("item1", true) == Fixing::screwed);
    CHECK(fixing("Cap_Screw", false) == Fixing::screwed);
    CHECK(fixing("DIN912_M6x18", false) == Fixing::screwed);
}

TEST_CASE("a step says when the assembly is turned over, and what must then be held") {
    // A bolt from below holds a block down, and a loose weight stands beside it.
    const std::vector<Part> parts = as_parts({drilled_plate(50, {{0, 0}}, 3.2, 0, 10), upside_down(hex_bolt(18)),
                                              tube(2.5, 9, 10, 20, 24), box({20, 20, 10}, {30, 30, 20})});
    const AssemblyAnalysis analysis = analysed(parts, {.fastenings = {{1, 2}}});
    CHECK(analysis.base == 0);
    REQUIRE(moved_parts(analysis) == Numbers{3, 1, 2});
    CHECK_FALSE(analysis.sequence[0].turn_over);
    CHECK(analysis.sequence[1].turn_over);
    CHECK(analysis.sequence[1].hold == Numbers{2});
}

TEST_CASE("a hexagon head needs room for a socket or a spanner, unless a pocket holds it") {
    Random random{51};
    for (int trial = 0; trial < 3; ++trial) {
        const Pose pose{random.in_cube(50), trial == 0 ? Quat{1, 0, 0, 0} : random.orientation()};
        CAPTURE(trial);
        const auto cramped = [&](const TriangleMesh& surround) {
            return analysed(
                       as_parts({hex_bolt(16), joined({drilled_plate(40, {{0, 0}}, 3.2, -20, 0), surround})}, pose), {})
                .cramped;
        };
        const std::vector<CrampedHead> narrow = cramped(tube(6.3, 20, 0, 25, 32));
        REQUIRE(narrow.size() == 1);
        CHECK(narrow[0].part == 0);
        CHECK(narrow[0].across_flats == doctest::Approx(10));
        CHECK(narrow[0].blockers == Numbers{1});
        CHECK(cramped(tube(8, 20, 0, 25, 32)).empty());
        CHECK(cramped(box({6.3, -30, 0}, {12, 30, 25})).empty());
        CHECK(cramped(extrude(circle(20, 24), {{circle(5.9, 6)}}, 0, 25)).empty());
    }
}

TEST_CASE("a pocket does for a tool only if the other half of the thread can be turned") {
    const TriangleMesh plate = joined({drilled_plate(40, {{0, 0}}, 3.2, -10, 0), hex_pocket(0, 8)});
    const auto with_nut = [&](const TriangleMesh& block) {
        return analysed(as_parts({block, hex_bolt(16), hex_nut(-10)}), {.tolerance = 0.02});
    };
    CHECK(with_nut(plate).cramped.empty());
    CHECK(with_nut(joined({plate, hex_pocket(-18, -10)})).cramped.size() == 1);
    const TriangleMesh tapped = joined({drilled_plate(40, {{0, 0}}, 2.5, -20, 0), hex_pocket(0, 8)});
    CHECK(analysed(as_parts({tapped, hex_bolt(16)}), {.fastenings = {{1, 0}}}).cramped.size() == 1);
}

TEST_CASE("stubby bolts and square heads need room for a tool too") {
    Random random{52};
    const TriangleMesh square = joined({box({-4.2, -4.2, 0}, {4.2, 4.2, 4}), cylinder(3, -12, 0, 24)});
    for (const TriangleMesh& bolt : {hex_bolt(2), hex_bolt(3), hex_bolt(4), hex_bolt(5), hex_bolt(7), square}) {
        CAPTURE(bolt.bounds().min.z);
        for (const double well : {6.3, 9.0}) {
            const TriangleMesh block = joined({drilled_plate(40, {{0, 0}}, 3.2, -20, 0), tube(well, 20, 0, 25, 32)});
            const Pose pose{random.in_cube(50), random.orientation()};
            CHECK(analysed(as_parts({block, bolt}, pose), {}).cramped.size() == (well < 7 ? 1 : 0));
        }
    }
}

TEST_CASE("a cap screw needs headroom for its key") {
    const TriangleMesh screw = joined(
        {cylinder(2.5, -5, 0, 24), cylinder(4.25, 0, 2, 24), extrude(circle(4.25, 24), {{circle(2.3, 6)}}, 2, 5)});
    for (const double roof : {15, 30}) {
        const TriangleMesh frame =
            joined({drilled_plate(20, {{0, 0}}, 2.6, -10, 0), box({-20, -20, 0}, {-15, 20, roof}),
                    box({-20, -20, roof}, {20, 20, roof + 5})});
        const AssemblyAnalysis analysis = puzzles::planned(as_parts({frame, screw}));
        CHECK(analysis.stuck.empty());
        CHECK(analysis.cramped.size() == (roof < 20 ? 1 : 0));
    }
}

TEST_CASE("a hub's bore with a flat is no recess for a key") {
    Outline bore = circle(2.3, 24);
    std::erase_if(bore, [](const Point& point) { return point.x > 1.7; });
    const TriangleMesh hub =
        joined({cylinder(2.5, -5, 0, 24), cylinder(4.25, 0, 2, 24), extrude(circle(4.25, 24), {{bore}}, 2, 5)});
    const TriangleMesh frame = joined({drilled_plate(20, {{0, 0}}, 2.6, -10, 0), box({-20, -20, 0}, {-15, 20, 15}),
                                       box({-20, -20, 15}, {20, 20, 20})});
    const AssemblyAnalysis analysis = puzzles::planned(as_parts({frame, hub}));
    CHECK(analysis.sequence.size() == 1);
    CHECK(analysis.cramped.empty());
}

TEST_CASE("a nut comes off before its bolt is drawn, unless it is captive") {
    const TriangleMesh plate = drilled_plate(40, {{0, 0}}, 3.2, -10, 0);
    const std::vector<Part> parts = as_parts({plate, hex_bolt(16), hex_nut(-10)});
    CHECK(moved_parts(analysed(parts, {})) == Numbers{2, 1});
    CHECK(moved_parts(analysed(parts, {.extract = 1})) == Numbers{2, 1});
    CHECK(moved_parts(analysed(as_parts({joined({plate, hex_pocket(-18, -10)}), hex_bolt(16), hex_nut(-10)}), {})) ==
          Numbers{1, 2});
}

TEST_CASE("extraction takes out the screws that hold a part, and lifts a lid with its washers") {
    const Outline places{{-30, 0}, {30, 0}};
    std::vector meshes{joined({drilled_plate(45, places, 3, -20, -10), tube(10, 20, -10, 0, 24)}),
                       drilled_plate(40, places, 3.2, 0, 4), cylinder(5, -10, -2, 24)};
    for (const Point& place : places) {
        meshes.push_back(moved(hex_bolt(22), {place, 5}));
        meshes.push_back(moved(tube(3.2, 6, 4, 5, 24), {place, 0}));
    }
    const std::vector<Part> parts = as_parts(meshes);
    CHECK(moved_parts(puzzles::planned(parts, {.extract = 0})) == Numbers{3, 5, 0});
    const AssemblyAnalysis analysis = puzzles::planned(parts, {.extract = 2});
    REQUIRE(moved_parts(analysis) == Numbers{3, 5, 1, 2});
    CHECK(analysis.sequence[2].move == Numbers{1, 4, 6});
    CHECK(analysis.sequence[2].direction == Vec3{0, 0, 1});
}

TEST_CASE("extraction by a path leaves alone the parts that are not in its way") {
    const TriangleMesh frame = joined(
        {drilled_plate(20, {{0, 0}}, 3, -5, 0), box({-20, -20, -10}, {20, 20, -5}), box({-20, -20, 0}, {-15, 20, 30})});
    const TriangleMesh roof = box({-20, -20, 30}, {20, 20, 33}), weight = box({-20, -20, 33}, {20, 20, 36}),
                       pin = cylinder(3, -5, 10, 24);
    for (const auto& meshes :
         {std::vector{frame, pin, roof, weight}, std::vector{joined({frame, roof}), pin, weight}}) {
        const AssemblyAnalysis analysis = puzzles::planned(as_parts(meshes), {.base = 0, .extract = 1});
        REQUIRE(moved_parts(analysis) == Numbers{1});
        CHECK(analysis.sequence[0].path.size() == 1);
        CHECK(analysis.sequence[0].from.size() == meshes.size() - 1);
    }
    // A block on the pin must go first.
    const std::vector<Part> parts = as_parts({joined({frame, roof}), pin, weight, box({-5, -5, 10}, {5, 5, 30})});
    CHECK(moved_parts(puzzles::planned(parts, {.base = 0, .extract = 1})) == Numbers{3, 1});
}

TEST_CASE("extraction by a path takes away just what that path runs into, however many parts those are") {
    std::vector meshes{joined({drilled_plate(20, {{0, 0}}, 3, -6, 0), box({-20, -20, -10}, {20, 20, -6}),
                               box({-20, -20, 0}, {-15, 20, 16}), box({-20, -20, 16}, {20, 20, 20})}),
                       cylinder(3, -6, 10, 24)};
    for (int k = 0; k < 6; ++k)
        meshes.push_back(box({-5, -5, 10 + k}, {5, 5, 11 + k}));
    for (int k = 0; k < 3; ++k)
        meshes.push_back(box({-20, -20, 20 + 3 * k}, {20, 20, 23 + 3 * k}));
    const std::vector<Part> parts = as_parts(meshes);
    const AssemblyAnalysis analysis = puzzles::planned(parts, {.base = 0, .extract = 1});
    Numbers moved = moved_parts(analysis);
    std::ranges::sort(moved);
    REQUIRE(moved == Numbers{1, 2, 3, 4, 5, 6, 7});
    CHECK(analysis.sequence.back().from == Numbers{0, 8, 9, 10});
    CHECK(puzzles::depth_of_replay(parts, analysis, 1.4 * analysis.tolerance) == 0);
}

TEST_CASE("what is in a tool's way goes before the screw") {
    const std::vector<Part> parts =
        as_parts({drilled_plate(40, {{0, 0}}, 3.2, -20, 0), hex_bolt(16), tube(6.6, 20, 0, 25, 32)});
    const AssemblyAnalysis analysis = analysed(parts, {.tolerance = 0.02});
    CHECK(moved_parts(analysis) == Numbers{2, 1});
    CHECK(analysis.cramped.empty());
    CHECK(moved_parts(analysed(parts, {.tolerance = 0.02, .extract = 1})) == Numbers{2, 1});
}

TEST_CASE("a circlip comes off a level shaft before the shaft is drawn out of the base") {
    const TriangleMesh shaft = revolve(
        {{0, -20}, {15, -20}, {15, 5}, {10, 5}, {10, 15}, {9.5, 15}, {9.5, 16.2}, {10, 16.2}, {10, 20}, {0, 20}}, 64);
    const std::vector<Part> parts = as_parts({shaft, tube(10.3, 25, 5, 15, 64), tube(9.5, 12.5, 15, 16.2, 64)});
    const AssemblyAnalysis analysis = analysed(parts, {.base = 1, .flexible = {2}, .up = {0, 1, 0}});
    REQUIRE(moved_parts(analysis) == Numbers{2, 0});
    CHECK(analysis.sequence[0].fixing == Fixing::sprung);
}

TEST_CASE("a circlip is suggested as flexible, and then springs off its shaft but not through the bearing") {
    const TriangleMesh shaft = revolve(
        {{0, 0}, {30, 0}, {30, 5}, {10, 5}, {10, 15}, {9.5, 15}, {9.5, 16.2}, {10, 16.2}, {10, 20}, {0, 20}}, 64);
    const std::vector<Part> parts = as_parts({shaft, tube(10, 21, 5, 15, 64), tube(9.5, 12.5, 15, 16.2, 64)});
    const AssemblyAnalysis rigid = analysed(parts, {});
    CHECK(rigid.stuck.size() == 1);
    CHECK(rigid.suggested_flexible == Numbers{2});
    const AssemblyAnalysis sprung = analysed(parts, {.flexible = {2}});
    CHECK(moved_parts(sprung) == Numbers{2, 1});
    CHECK(sprung.sequence.at(0).fixing == Fixing::sprung);
    CHECK(entries(sprung, 2, 1).substr(4) == "02");
    CHECK(entries(sprung, 2, 0) == "222212");
}

TEST_CASE("a squeezed seal leaves with its piston before it is sprung off") {
    const TriangleMesh piston =
        revolve({{0, 2}, {15, 2}, {15, 10}, {13.5, 10}, {13.5, 12.2}, {15, 12.2}, {15, 30}, {0, 30}}, 64);
    const TriangleMesh barrel = revolve({{0, -5}, {25, -5}, {25, 25}, {15, 25}, {15, 2}, {0, 2}}, 64);
    const std::vector<Part> parts = as_parts({barrel, piston, revolve(circle(1, 16, {14.5, 11.1}), 64)});
    CHECK(analysed(parts, {}).suggested_flexible == Numbers{2});
    const AssemblyAnalysis analysis = analysed(parts, {.flexible = {2}});
    CHECK(analysis.overlaps.at(0).squeezed);
    REQUIRE(analysis.sequence.size() == 2);
    CHECK(analysis.sequence[0].move == Numbers{1, 2});
    CHECK(analysis.sequence[1].move == Numbers{2});
}

TEST_CASE("a snap-on lid is suggested as flexible") {
    const TriangleMesh pot =
        revolve({{0, 0}, {20, 0}, {20, 26}, {20.6, 27}, {20, 28}, {20, 30}, {17, 30}, {17, 3}, {0, 3}}, 48);
    const TriangleMesh lid =
        revolve({{0, 30}, {20.7, 30}, {20.7, 26}, {20, 25}, {20, 24}, {22, 24}, {22, 31.5}, {0, 31.5}}, 48);
    const std::vector<Part> parts = as_parts({pot, lid});
    CHECK(analysed(parts, {}).suggested_flexible == Numbers{1});
    CHECK(entries(analysed(parts, {.flexible = {1}}), 1, 0) == "222212");
}

TEST_CASE("extraction takes as few steps as a search of every order of single parts") {
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        CAPTURE(seed);
        Random random{seed};
        // Cubes on a small grid, packed so that they stand in each other's way.
        std::vector<TriangleMesh> meshes{
            joined({box({-1, -1, -1}, {6, 6, 0}), box({-1, -1, 0}, {0, 6, 12}), box({0, -1, 0}, {6, 0, 12})})};
        while (meshes.size() < 13) {
            const Vec3 corner{random.below(3), random.below(3), random.below(4)};
            const Aabb cube{corner, corner + Vec3{1 + random.below(3), 1 + random.below(3), 1}};
            if (std::none_of(meshes.begin() + 1, meshes.end(),
                             [&](const TriangleMesh& m) { return m.bounds().grown(-0.1).overlaps(cube); }))
                meshes.push_back(box(cube.min, cube.max));
        }
        const int target =
            1 + static_cast<int>(std::min_element(meshes.begin() + 1, meshes.end(),
                                                  [](const auto& a, const auto& b) {
                                                      return length(a.bounds().min) < length(b.bounds().min);
                                                  }) -
                                 meshes.begin() - 1);
        const AssemblyAnalysis analysis = analysed(as_parts(meshes), {.tolerance = 0.01, .base = 0, .extract = target});
        const auto is_free = [&](int part, unsigned gone, const InterferenceMatrix& matrix) {
            for (int other = 0; other < 13; ++other)
                if ((gone >> other & 1U) == 0 && other != part && matrix.at(part, other) == Interference::collision)
                    return false;
            return true;
        };
        std::vector<bool> reached(1U << 13U);
        reached[0] = true;
        int fewest = 99;
        for (unsigned gone = 0; gone < reached.size(); ++gone) {
            for (int part = 1; part < 13 && reached[gone]; ++part)
                if (std::ranges::any_of(analysis.matrices,
                                        [&](const auto& matrix) { return is_free(part, gone, matrix); }))
                    reached[gone | 1U << part] = true;
            if (reached[gone] && (gone >> target & 1U) != 0)
                fewest = std::min(fewest, std::popcount(gone));
        }
        CHECK(std::ssize(analysis.sequence) == fewest);
        CHECK(moved_parts(analysis).back() == target);
        unsigned gone = 0;
        for (const DisassemblyStep& step : analysis.sequence) {
            CHECK(is_free(step.move.at(0), gone, analysis.matrices[step.matrix]));
            gone |= 1U << step.move[0];
        }
    }
}

TEST_CASE("a part is extracted with the subassembly that it is locked in, and then from it") {
    const TriangleMesh sleeve = extrude(rectangle({-9, -9}, {9, 9}), {{rectangle({-4, -4}, {4, 4})}}, -12, 12);
    const std::vector<Part> parts =
        as_parts({extrude(rectangle({-10, -4}, {10, 4}), {{circle(2, 24)}}, -4, 4), cylinder(2, -4, 4, 24),
                  placed(sleeve, {.orientation = from_rotation_vector({0, pi / 2, 0})}), box({0, 0, 9}, {3, 3, 12})});
    const AssemblyAnalysis analysis = analysed(parts, {.extract = 1});
    REQUIRE(analysis.sequence.size() == 2);
    CHECK(analysis.sequence[0].move == Numbers{0, 1});
    CHECK(analysis.sequence[0].from == Numbers{2, 3});
    CHECK(analysis.sequence[1].move == Numbers{1});
    CHECK(analysis.stuck.empty());
}
