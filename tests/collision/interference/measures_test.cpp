#include "collision/disassembly/revisions.h"
#include "collision/interference/probe.h"
#include "tests/support/test_parts.h"

#include <doctest/doctest.h>

using namespace carom;
using namespace carom::build;

namespace {

doctest::Approx to_within(double value, double share) {
    return doctest::Approx(value).epsilon(share).scale(0);
}

std::vector<std::vector<int>> item_parts(const std::vector<Part>& parts) {
    std::vector<std::vector<int>> lists;
    for (const Item& item : analysed(parts, {.find_directions = false}).items)
        lists.push_back(item.parts);
    return lists;
}

} // namespace

TEST_CASE("clearances list the pairs that are nearer than asked, the nearest first") {
    Random random{61};
    const Pose pose{random.in_cube(100), random.orientation()};
    const std::vector<Part> parts = in_single_precision(
        as_parts({box({0, 0, -5}, {99, 10, 0}), box({0, 0, 0.45}, {9, 9, 9}), box({20, 0, 0.2}, {29, 9, 9}),
                  box({40, 0, 0.5}, {49, 9, 9}), box({60, 0, 0}, {69, 9, 9}), box({80, 2, -3}, {82, 4, -2})},
                 pose));
    const std::vector<Clearance> found = analysed(parts, {.clearance = 0.5}).clearances;
    REQUIRE(found.size() == 4);
    CHECK(found[0].distance + found[1].distance == 0);
    CHECK(found[2].second == 2);
    CHECK(found[2].distance == to_within(0.2, 1e-3));
    CHECK(pose.to_local(found[3].points[1]).z - pose.to_local(found[3].points[0]).z == to_within(0.45, 1e-3));
    CHECK(analysed(parts, {.accepted = {{0, 4}}, .clearance = 0.5}).clearances.size() == 3);
}

TEST_CASE("a clearance to a cylinder is that of the true cylinder, not of its facets") {
    Random random{62};
    for (int trial = 0; trial < 8; ++trial) {
        const Pose pose{random.in_cube(30), random.orientation()};
        const double gap = random.uniform(0.01, 0.1), off = trial % 2 == 0 ? 0 : 0.1;
        const TriangleMesh shaft = cylinder(10, -10, 20, 15 + random.below(30));
        CAPTURE(trial);
        const auto measured = [&](const TriangleMesh& other) {
            return analysed(in_single_precision(as_parts({shaft, other}, pose)), {.clearance = 0.3})
                .clearances.at(0)
                .distance;
        };
        CHECK(measured(moved(tube(10 + gap + off, 15, 0, 8, 15 + random.below(30)), {0.6 * off, 0.8 * off, 0})) ==
              to_within(gap, 0.02));
        CHECK(measured(box({-20, 10 + gap, 0}, {20, 15, 8})) == to_within(gap, 0.02));
        CHECK(measured(moved(cylinder(5, 0, 8, 17), {0, 15 + gap, 0})) == to_within(gap, 0.02));
    }
}

TEST_CASE("items gather parts of one shape however they are placed or meshed, and not their mirror images") {
    Random random{63};
    const auto flange = [](double hole_at, int segments) {
        return extrude(circle(20, segments), {{circle(1, 16, {hole_at, 0}), circle(2, 16, {0, 12})}}, 0, 3);
    };
    const auto hook = [](double side) {
        return joined({box({0, 0, 0}, {9, 2, 2}), box({0, 2, 0}, {2, 6, 2}),
                       moved(box({7, 0, 0}, {9, 2, 3}), {0, 0, side > 0 ? 2 : -3})});
    };
    std::vector<TriangleMesh> meshes{cylinder(2, 0, 10, 48),
                                     cylinder(2, 0, 10, 64),
                                     cylinder(2, 0, 10.1, 48),
                                     flange(10, 64),
                                     flange(10, 64),
                                     flange(10.4, 64),
                                     hook(1),
                                     hook(1),
                                     hook(-1),
                                     box(Vec3{0}, Vec3{5}),
                                     box(Vec3{0}, Vec3{5})};
    for (const int shuffled : {4, 7, 10})
        std::ranges::reverse(meshes[shuffled].triangles);
    for (std::size_t k = 0; k < meshes.size(); ++k)
        meshes[k] = placed(meshes[k], {{60.0 * static_cast<double>(k), 0, 0}, random.orientation()});
    CHECK(item_parts(in_single_precision(as_parts(meshes))) ==
          std::vector<std::vector<int>>{{0, 1}, {2}, {3, 4}, {5}, {6, 7}, {8}, {9, 10}});
}

TEST_CASE("an item is named for what its parts' names share") {
    for (const auto& [first, second, name] : {std::array{"pin", "pin (2)", "pin"},
                                              {"012_bolt-3", "013_bolt-11", "bolt"},
                                              {"front bearing", "rear bearing", "bearing"},
                                              {"M4x20:1", "M4x20:2", "M4x20"},
                                              {"key", "wedge", "key"}}) {
        std::vector<Part> parts = as_parts({box(Vec3{0}, Vec3{1}), box(Vec3{2}, Vec3{3})});
        parts[0].name = first;
        parts[1].name = second;
        CHECK(analysed(parts, {}).items.at(0).name == name);
    }
}

TEST_CASE("an overlap has its volume and its region") {
    Random random{64};
    for (int trial = 0; trial < 4; ++trial) {
        const Pose pose{random.in_cube(30), trial == 0 ? Quat{1, 0, 0, 0} : random.orientation()};
        CAPTURE(trial);
        const auto volume = [&](std::vector<TriangleMesh> meshes) {
            return analysed(as_parts(std::move(meshes), pose), {.find_directions = false}).overlaps.at(0).volume;
        };
        const TriangleMesh slab = box({-500, -500, -20}, {500, 500, 0});
        CHECK(volume({slab, box({0, 0, -0.3}, {100, 80, 50})}) == to_within(2400, 0.05));
        CHECK(volume({slab, joined({box({0, 0, -1}, {2, 3, 50}), box({-400, -400, 50}, {400, 400, 60})})}) ==
              to_within(6, 0.08));
        CHECK(volume({cylinder(10.02, -5, 20, 20), tube(10, 14, 0, 8, 24)}) == to_within(pi * 0.4004 * 8, 0.02));
    }
    const std::vector<Part> parts = as_parts({box(Vec3{0}, Vec3{10}), box({9, 2, 3}, {20, 5, 7})});
    const AssemblyAnalysis analysis = analysed(parts, {});
    const Aabb region = AssemblyProbe{parts, analysis}.overlap_region(analysis.overlaps.at(0)).bounds();
    CHECK(distance(region.min, {9, 2, 3}) < 0.2);
    CHECK(distance(region.max, {10, 5, 7}) < 0.2);
}

TEST_CASE("an overlap that is accepted to its depth passes and lets the parts slide, and a deeper one does not") {
    const std::vector<Part> parts =
        as_parts({box({-2.3, -2, 0}, {2, 2, 9}), extrude(circle(9, 8), {{rectangle(Point{-2}, Point{2})}}, 0, 5)});
    const AssemblyAnalysis enough = analysed(parts, {.accepted = {{1, 0, 0.3, "crush rib"}}});
    CHECK(enough.overlaps.at(0).accepted);
    CHECK(entries(enough) == "222211");
    const AssemblyAnalysis short_of_it = analysed(parts, {.accepted = {{1, 0, 0.2}}});
    CHECK_FALSE(short_of_it.overlaps.at(0).excused());
    CHECK(short_of_it.stuck.size() == 1);
}

TEST_CASE("a subassembly that clashes inside is suggested as a unit, and then every use of it is one") {
    std::vector<Part> parts = as_parts({box({0, 0, -5}, {90, 20, 0})});
    parts[0].branches = {{"arm", "arm"}};
    for (int use = 0; use < 3; ++use) {
        for (int k = 0; k < 3; ++k) {
            const Vec3 corner{30 * use + 4 * k, 5, use == 2 && k == 0 ? -1 : 0};
            parts.push_back({.name = std::to_string(parts.size()),
                             .mesh = box(corner, corner + 5.0),
                             .branches = {{"arm", "arm"}, {"servo", "servo " + std::to_string(use)}}});
        }
    }
    const AssemblyAnalysis loose = analysed(parts, {});
    CHECK(loose.overlaps.size() == 7);
    CHECK(loose.suggested_units == std::vector<std::string>{"servo"});
    const AssemblyAnalysis united = analysed(parts, {.units = {"servo"}});
    CHECK(united.overlaps.size() == 1);
    CHECK(united.suggested_units.empty());
    CHECK(united.sequence.at(0).move.size() == 3);
    CHECK(united.sequence.at(1).repeats);
}

TEST_CASE("two revisions differ by the parts added, removed, moved and changed, and by their clashes") {
    const auto pin = [](double x, double sunk = 0) { return moved(cylinder(2, -sunk, 9 - sunk, 24), {x, 5, 0}); };
    const TriangleMesh plate = box({0, 0, -5}, {99, 10, 0});
    const std::vector<Part> earlier{{"plate", plate},
                                    {"pin", pin(10, 1)},
                                    {"pin (2)", pin(20, 1)},
                                    {"pin (3)", pin(30, 1)},
                                    {"block", box({50, 0, 0}, {55, 5, 5})},
                                    {"shim", box({70, 0, 0}, {75, 5, 1})}};
    // A new pin comes first, and so takes over a name.
    const std::vector<Part> parts{{"plate", plate},        {"pin", pin(3)},
                                  {"pin (2)", pin(10, 1)}, {"pin (3)", pin(30, 2)},
                                  {"pin (4)", pin(20, 1)}, {"block", box({50, 0, -1}, {55, 5, 5})}};
    Progress progress;
    const Comparison found = compare_revisions(earlier, parts, {}, analysed(parts, {}), progress);
    using Kind = PartChange::Kind;
    std::vector<std::tuple<Kind, int, int>> changes;
    for (const PartChange& change : found.changes)
        changes.emplace_back(change.kind, change.before, change.now);
    CHECK(changes ==
          decltype(changes){{Kind::added, -1, 1}, {Kind::removed, 5, -1}, {Kind::moved, 3, 3}, {Kind::changed, 4, 5}});
    CHECK(found.changes.at(2).distance == doctest::Approx(1));
    CHECK(found.new_clashes.at(0).second == 5);
    CHECK(found.deeper_clashes.at(0).second == 3);
    CHECK(found.new_clashes.size() + found.deeper_clashes.size() + found.gone_clashes.size() == 2);
    const Comparison back = compare_revisions(parts, earlier, {}, analysed(earlier, {}), progress);
    CHECK(back.gone_clashes.size() == 1);
    CHECK_FALSE(back.is_worse());
}
