#include "collision/base/random.h"
#include "tests/scenes/parts/part_checks.h"

#include <fmt/core.h>

namespace carom {
namespace {

const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";

/// The area of a mesh, with every triangle counted as positive.
double area_of(const TriangleMesh& mesh) {
    double area = 0;
    for (std::size_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
        const auto [a, b, c] = mesh.corners(triangle);
        area += length(cross(b - a, c - a)) / 2;
    }
    return area;
}

TEST_CASE("OBJ faces take every form of index") {
    for (const std::string& text :
         {corners + "f 1 3 2\nf 1/1 2/1 4/1\nf 1//1 4//1 3//1\nf -3/1/1 -2/1/1 \\\n -1/1/1",
          "f 1 3 2\nf 1 2 4\nF 1 4 3 # side\nl 1 2\nf 2 3 4\n" + with_replaced(corners, "\n", " 1 0.5 0\r\n")}) {
        const LoadedParts loaded = load_content("tip.obj", text);
        CHECK(signed_volume(loaded.parts.at(0).mesh) == doctest::Approx(1.0 / 6));
        CHECK(loaded.warnings.empty());
    }
}

TEST_CASE("OBJ objects and groups are parts, coloured by their material") {
    const TemporaryFolder folder;
    folder.write("sub/my colours.mtl", "newmtl red\nKd 1 0 0.25\n");
    const LoadedParts loaded =
        load_parts({folder.write("set.obj", "mtllib gone.mtl\nmtllib sub\\my colours.mtl\n" + corners + R"(
g left
f 1 2 3
g right
usemtl red
f 1 2 4
g left
f 1 3 4
o nothing
o lid
g default
f 2 3 4
)")});
    REQUIRE(loaded.parts.size() == 3);
    CHECK(loaded.parts[0].name == "left");
    CHECK(loaded.parts[0].mesh.triangles.size() == 2);
    CHECK(!loaded.parts[0].colour);
    CHECK(loaded.parts[1].colour == Vec3{1, 0, 0.25});
    CHECK(loaded.parts[1].mesh.vertices.size() == 3);
    CHECK(loaded.parts[2].name == "lid");
}

TEST_CASE("Concave OBJ polygons keep their area, in any plane") {
    Random random;
    for (int trial = 0; trial < 40; ++trial) {
        const int count = 4 + random.below(60);
        const Quat turn = random.orientation();
        std::vector<double> radii(count);
        for (double& radius : radii)
            radius = random.uniform(0.1, 1);
        std::string text, face = "f";
        double area = 0;
        for (int i = 0; i < count; ++i) {
            const double angle = 2 * pi * i / count;
            const Vec3 point = turn * (radii[i] * Vec3{std::cos(angle), std::sin(angle), 0});
            text += fmt::format("v {} {} {}\n", point.x, point.y, point.z);
            face += fmt::format(" {}", i + 1);
            area += radii[i] * radii[(i + 1) % count] * std::sin(2 * pi / count) / 2;
        }
        const TriangleMesh mesh = load_content("star.obj", text + face).parts.at(0).mesh;
        CHECK(mesh.triangles.size() == count - 2);
        CHECK(area_of(mesh) == doctest::Approx(area).epsilon(1e-12));
    }
}

TEST_CASE("An OBJ polygon may have a hole, and corners in line") {
    const std::string text = "v 0 0 0\nv 2 0 0\nv 4 0 0\nv 4 4 0\nv 0 4 0\nv 1 1 0\nv 1 3 0\nv 3 3 0\nv 3 1 0\n"
                             "f 1 2 3 4 5 1 6 7 8 9 6\n";
    const LoadedParts loaded = load_content("frame.obj", text);
    CHECK(area_of(loaded.parts.at(0).mesh) == doctest::Approx(12));
    CHECK(loaded.sources[0].defects == MeshDefects{.open_edges = 9});
}

TEST_CASE("A malformed OBJ file is refused with the place and the cause") {
    check_refused("a.obj", corners + "f 1 2 9\nf 1 2 3\n", ":5: a face uses vertex 9, but there are only 4");
    check_refused("a.obj", corners + "f 1 2 -5\n", ":5: a face uses vertex -5");
    check_refused("a.obj", corners + "f 0 1 2\n", ":5: expected a vertex number");
    check_refused("a.obj", corners + "f 1 2 3\nf 1 2",
                  ":6: expected a vertex number, counting from 1, but the file ends");
    check_refused("a.obj", "v 1 inf 0\nv 0 0 0\n", ":1: expected a number");
    check_refused("a.obj", "o empty\n", "no faces");
    check_refused("a.obj", corners + "v nan 0 0\nf 1 2 5\n", "vertex 5, which is not a number");
    check_refused("a.obj", corners + "surf 0 1 0 1 1 2 3 4\n", "free-form");
    check_refused("a.obj", std::string{"\x64\x86\x03\0\0\0\0\0.text", 13}, "not an OBJ file");

    std::string endless = corners + "f";
    for (int i = 0; i < 7000; ++i)
        endless += " 1 2 3";
    check_refused("a.obj", endless, "limit of 20,000 corners");
}

TEST_CASE("An OBJ name may hold a number sign, and a comment may follow it") {
    const std::string face = "\nf 1 2 3\n";
    const LoadedParts loaded = load_content("a.obj", corners + "g Screw #1" + face + "g Screw # 2" + face +
                                                         "g Nut # spare" + face + "g Screw #1 # again\nf 1 2 4\n");
    REQUIRE(loaded.parts.size() == 3);
    CHECK(loaded.parts[0].name == "Screw #1");
    CHECK(loaded.parts[0].mesh.triangles.size() == 2);
    CHECK(loaded.parts[1].name == "Screw # 2");
    CHECK(loaded.parts[2].name == "Nut");
}

TEST_CASE("An OBJ file with no faces is a point cloud") {
    CHECK(load_content("a.obj", corners + "v nan nan nan\n").parts.at(0).mesh.vertices.size() == 4);
}

TEST_CASE("OBJ materials come from several libraries, and may be grey") {
    const TemporaryFolder folder;
    folder.write("my reds.mtl", "newmtl odd\nKd spectral a.rfl\nnewmtl Material #1\nKd 1 0 0\n");
    folder.write("greys.mtl", "newmtl Material #2\nKd 0.5\n");
    const LoadedParts loaded = load_parts(
        {folder.write("a.obj", corners + "mtllib my reds.mtl gone.mtl C:\\work\\Greys.mtl\n"
                                         "o a\nusemtl Material #1\nf 1 2 3\no b\nusemtl Material #2\nf 1 2 4\n")});
    CHECK(loaded.parts.at(0).colour == Vec3{1, 0, 0});
    CHECK(loaded.parts.at(1).colour == Vec3{0.5});
}

} // namespace
} // namespace carom
