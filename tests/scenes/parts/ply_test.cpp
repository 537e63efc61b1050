#include "scenes/io/input_file.h"
#include "scenes/parts/formats/bytes.h"
#include "tests/scenes/parts/part_checks.h"
#include "tests/support/source_path.h"

namespace carom {
namespace {

const std::string header = "ply\nformat ascii 1.0\ncomment a pyramid\nelement vertex 5\nproperty float nx\n"
                           "property float x\nproperty float y\nproperty float z\n";
const std::string points = "nan 0 0 0\n0 1 0 0\n0 1 1 0\n0 0 1 0\n0 0 0 3\n";
const std::string pyramid = header + "element face 5\nproperty list uchar int vertex_indices\nproperty uchar red\n" +
                            "end_header\n" + points + "4 3 2 1 0 9\n3 0 1 4 9\n3 1 2 4 9\n3 2 3 4 9\n3 3 0 4 9\n";

TEST_CASE("PLY text gives a mesh or a point cloud") {
    for (const std::string& text :
         {pyramid, with_replaced(pyramid, "\n", "\r\n"), with_replaced(pyramid, " 9\n", " 9 1 1\ncomment a face\n"),
          "\xff\xfe" + as_utf16(pyramid, false)})
        CHECK(signed_volume(load_content("a.ply", text).parts.at(0).mesh) == doctest::Approx(1));

    const LoadedParts cloud = load_content("a.ply", header + "end_header\n" + points);
    CHECK(cloud.parts.at(0).mesh.vertices.size() == 5);
    CHECK(cloud.parts[0].mesh.triangles.empty());
    CHECK(cloud.warnings.empty());
}

TEST_CASE("Binary PLY reads in both byte orders, and is refused if cut short") {
    for (const std::string name : {"little.ply", "big.ply"}) {
        const std::string bytes = read_file(source_path("tests/fuzz/seeds/ply/" + name), mebibyte);
        const LoadedParts loaded = load_content(name, bytes);
        CHECK(signed_volume(loaded.parts.at(0).mesh) == doctest::Approx(1.0 / 6));
        CHECK(loaded.sources[0].defects.duplicate_triangles == 2); // The strip repeats two faces.
        for (std::size_t size = 4; size < bytes.size(); size += 5)
            check_refused(name, bytes.substr(0, size), "");
    }
}

TEST_CASE("A malformed PLY file is refused with the place and the cause") {
    check_refused("a.ply", with_replaced(pyramid, "3 0 1 4", "3 0 1 5"), ":19: expected a whole number from 0 to 4");
    check_refused("a.ply", with_replaced(pyramid, "face 5", "face 6"), "truncated");
    check_refused("a.ply", with_replaced(pyramid, "face 5", "face 4"), "follows all that the header counts");
    check_refused("a.ply", with_replaced(pyramid, "vertex 5", "vertex 9000000000"), "limit of 120,000,000 vertices");
    check_refused("a.ply", with_replaced(pyramid, "float z", "float w"), "no x, y and z");
    check_refused("a.ply", with_replaced(pyramid, "float x", "real x"), ":6: expected a type");
    check_refused("a.ply", "solid a\n", "not a PLY file");
}

TEST_CASE("XYZ points read alike however they are separated") {
    for (const char* text : {"1.5 2 3\n4 5 -6\n", "1.5,2,3\r\n4,5,-6", "1.5, 2, 3\n4, 5, -6\n", "1,5;2;3\n4;5;-6\n;;\n",
                             "1,5\t2\t3\n4\t5\t-6\n", "# scan\nLeft ear\n2\n\n1.5 2 3 0 0 1\n4 5 -6 0 1 0\n",
                             "//X,Y,Z\n\"1.5\",\"2\",\"3\"\n\"4\",\"5\",\"-6\"\n",
                             "id Z (mm) Y (mm) X (mm)\n1 3 2 1.5\n2 -6 5 4\n", "\"1,5\",2,3\n4,5,-6\n"}) {
        INFO(std::string{text});
        CHECK(load_content("a.xyz", text).parts.at(0).mesh.vertices == std::vector<Vec3>{{1.5, 2, 3}, {4, 5, -6}});
    }
}

TEST_CASE("A malformed XYZ file is refused with the place and the cause") {
    check_refused("a.xyz", "1 2 3\n4 5\n6 7 8\n", ":2: expected 3 values");
    check_refused("a.xyz", "1 2 3\n4 x 5\n6 7 8\n", ":2: expected a number, but found 'x'");
    check_refused("a.xyz", "3\n1 2 3\n4 5 6\n", "ends after 2 of 3 points");
    check_refused("a.xyz", "1 inf 3\n1 2 3\n", ":1: expected a number");
    check_refused("a.xyz", "1,2,3\n#N/A,5,6\n", ":2: expected a number, but found '#N/A'");
    check_refused("a.xyz", "Dear reader,\n", "not an XYZ point cloud");
}

TEST_CASE("Points that a scanner did not see are left out") {
    const std::string rows = "nan nan nan\n1 2 3\n4 5 -NaN\n-nan(ind) 0 0\n";
    const std::string fields =
        " 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
    std::string binary = "ply\nformat binary_little_endian" + fields;
    for (int i = 0; i < 12; ++i)
        store_number(binary, i / 3 == 1 ? static_cast<float>(i - 2) : NAN);
    for (const LoadedParts& loaded : {load_content("a.xyz", rows), load_content("a.ply", binary),
                                      load_content("a.ply", "ply\nformat ascii" + fields + rows)}) {
        CHECK(loaded.parts.at(0).mesh.vertices == std::vector<Vec3>{{1, 2, 3}});
        CHECK(loaded.warnings.at(0).find("3 points left out") != std::string::npos);
    }
}

TEST_CASE("A mark that may group thousands is read only where the file settles it") {
    check_refused("a.xyz", "1.5,2,3\n\"1,504\",2,3\n", ":2: '1,504' is ambiguous");
    check_refused("a.xyz", "1,504 2 3\n1 2 3\n1.5 2 3\n", ":1: '1,504' is ambiguous");
    check_refused("a.xyz", "1,5;2;3\n-12.504;2;3\n", ":2: '-12.504' is ambiguous");
    check_refused("a.xyz", "998\t2\t3\n1,504\t2\t3\n", ":2: '1,504' is ambiguous");
    check_refused("a.obj", "v 0.5 1,504 0\n", ":1: '1,504' is ambiguous");
    for (const char* text : {"1,504;2;3\n", "1,504 2,000 3,000\n", "1,504 2 3\n0,125 2 3\n", "1.504,2,3\n"})
        CHECK(load_content("a.xyz", text).parts.at(0).mesh.vertices.at(0) == Vec3{1.504, 2, 3});
}

} // namespace
} // namespace carom
