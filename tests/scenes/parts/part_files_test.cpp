#include "collision/mesh/builders.h"
#include "scenes/parts/formats/stl.h"
#include "tests/scenes/parts/part_checks.h"

namespace carom {
namespace {

TriangleMesh cube_at(double x) {
    return build::box({x, 1, 1}, {x + 1, 2, 2});
}

std::vector<std::string> warnings_for(const std::vector<TriangleMesh>& meshes, const PartOptions& options = {}) {
    const TemporaryFolder folder;
    for (std::size_t i = 0; i < meshes.size(); ++i)
        folder.write(std::to_string(i) + ".stl", to_stl(meshes[i]));
    std::vector<std::string> warnings = load_parts({folder.path()}, options).warnings;
    for (std::string& warning : warnings)
        if (warning.starts_with(folder.path()))
            warning.erase(0, folder.path().size() + 1);
    return warnings;
}

TEST_CASE("A folder gives its part files in natural order, and nothing else") {
    const TemporaryFolder folder;
    folder.write("part10.STL", to_stl(cube_at(0)));
    folder.write("Part2.stl", to_stl(cube_at(2)));
    folder.write("歯車.Stl", to_stl(cube_at(4)));
    for (const char* other : {"notes.txt", "._Part2.stl", "~$part.step", "old.stl/part1.stl", "Thumbs.db"})
        folder.write(other, "not a part");
    const LoadedParts loaded = load_parts({folder.path()});
    REQUIRE(loaded.parts.size() == 3);
    CHECK(loaded.parts[0].name == "Part2");
    CHECK(loaded.parts[1].name == "part10");
    CHECK(loaded.parts[2].name == "歯車");
    CHECK(loaded.warnings.empty());
}

TEST_CASE("The first bad file fails the whole load") {
    const TemporaryFolder folder;
    CHECK_THROWS_WITH_AS(load_parts({folder.path()}), doctest::Contains{"files directly in this folder"}, Error);
    CHECK_THROWS_WITH_AS(load_parts({folder.path("gone")}), doctest::Contains{"gone: no such file"}, Error);
    CHECK_THROWS_WITH_AS(load_parts({folder.write("a.pdf", "%PDF")}), doctest::Contains{"a.pdf: not a part file"},
                         Error);
    for (int i = 0; i < 20; ++i)
        folder.write(std::to_string(i) + ".stl", to_stl(cube_at(i)).substr(0, i < 7 ? 1000 : 100));
    CHECK_THROWS_WITH_AS(load_parts({folder.path()}), doctest::Contains{"/7.stl: byte 100"}, Error);
}

TEST_CASE("Names are unique and printable") {
    const std::string face = "\nf 1 2 3\n";
    const LoadedParts loaded =
        load_content("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no a" + face + "o a" + face + "o a (2)" + face + "o \x1b[2J" +
                                  face + "o " + std::string(999, 'n') + face);
    REQUIRE(loaded.parts.size() == 5);
    CHECK(loaded.parts[1].name == "a (3)");
    CHECK(loaded.parts[2].name == "a (2)");
    CHECK(loaded.parts[3].name == "?[2J");
    CHECK(loaded.parts[4].name.size() == 200);
}

TEST_CASE("Defects and duplicated parts are reported") {
    TriangleMesh open = cube_at(0), flipped = cube_at(2), reordered = cube_at(4);
    open.triangles.pop_back();
    std::swap(flipped.triangles[3][0], flipped.triangles[3][1]);
    std::swap(reordered.triangles[0], reordered.triangles[7]);
    CHECK(warnings_for({open, flipped, cube_at(4), reordered}) ==
          std::vector<std::string>{"0.stl: '0': not closed (3 open edges)",
                                   "1.stl: '1': 1 flipped triangle turned round", "3.stl: '3': a duplicate of '2'"});
}

TEST_CASE("Two halves of one box are not duplicates") {
    CHECK(warnings_for({build::extrude({{1, 1}, {2, 1}, {2, 2}}, 1, 2), build::extrude({{1, 1}, {2, 2}, {1, 2}}, 1, 2)})
              .empty());
}

TEST_CASE("Parts that all sit on the origin draw a warning") {
    const std::vector centred{build::sphere(1, 12), build::box({-2, -1, -1}, {2, 1, 1})};
    REQUIRE(warnings_for(centred).size() == 1);
    CHECK(warnings_for(centred)[0].find("assembled positions") != std::string::npos);
    CHECK(warnings_for(centred, {.assembled = false}).empty());
    CHECK(warnings_for({centred[0]}).empty());
    CHECK(warnings_for({centred[0], centred[1], cube_at(5)}).empty());
    const TriangleMesh shaft = build::cylinder(1, 0, 9, 12), bush = build::tube(1, 2, 0, 3, 12);
    CHECK(warnings_for({shaft, bush}).empty());
    CHECK(warnings_for({shaft, bush, build::box({0, 0, 0}, {4, 5, 6})}).size() == 1);
}

TEST_CASE("load_mesh joins groups that close one another") {
    const TemporaryFolder folder;
    const TriangleMesh mesh = load_mesh(
        folder.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ng a\nf 1 3 2\nf 1 2 4\ng b\nf 1 4 3\nf 2 3 4\n"));
    CHECK(is_closed(mesh));
    CHECK(signed_volume(mesh) == doctest::Approx(1.0 / 6));
}

TEST_CASE("Loading can be cancelled") {
    Progress progress;
    progress.cancel();
    CHECK_THROWS_AS(load_parts({TemporaryFolder{}.write("a.stl", to_stl(cube_at(0)))}, {}, &progress), Cancelled);
}

} // namespace
} // namespace carom
