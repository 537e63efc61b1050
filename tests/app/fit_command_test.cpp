#include "collision/mesh/builders.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/stl.h"
#include "scenes/parts/part_files.h"
#include "tests/support/program.h"
#include "tests/support/scans.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

using namespace carom;

namespace {

std::string xyz_text(const TriangleMesh& cloud) {
    std::string text;
    for (const Vec3& p : cloud.vertices)
        text += fmt::format("{} {} {}\n", p.x, p.y, p.z);
    return text;
}

bool has(const std::string& text, std::string_view piece) {
    return text.find(piece) != std::string::npos;
}

/// The first number of this name.
double json_number(const std::string& json, const std::string& name) {
    const std::size_t start = json.find('"' + name + "\":") + name.size() + 3;
    return parse_number(json.substr(start, json.find_first_of(",}", start) - start)).value();
}

} // namespace

TEST_CASE("carom fit measures a block in a scanned tube, places it, and saves a scene that fits") {
    const TemporaryFolder folder;
    const std::string block = folder.write("parts/block.stl", to_stl(build::box({3.8, -1, -1}, {5.8, 1, 1})));
    const std::string tube = folder.write("parts/tube.xyz", xyz_text(scans::grid(scans::tube, 50, 90)));
    const ProgramResult out = run_carom({"fit", block, tube, "--method", "exact", "--format", "json", "--check"});
    CHECK(out.status == 1);
    CHECK(has(out.out, R"({"inside":false,"outside_vertices":4,)"));
    CHECK(json_number(out.out, "severity") == doctest::Approx(4 * (std::hypot(5.8, 1) - 5)).epsilon(0.005));

    const std::string scene = folder.path("placed.toml");
    const ProgramResult placed =
        run_carom({"fit", folder.path("parts"), tube, "--place", "--clearance", "0.5", "--save", scene});
    CHECK(has(placed.out, "Everything fits."));
    CHECK(has(folder.read("placed.toml"), R"(shell = "parts/tube.xyz")"));
    const ProgramResult again = run_carom({"fit", scene, "--check", "--format", "json"});
    CHECK(again.status == 0);
    CHECK(json_number(again.out, "clearance") == 0.5);
}

TEST_CASE("carom fit lists the points of the preset that are out of place") {
    const ProgramResult result = run_carom({"fit", "ear_canal", "--format", "csv"});
    CHECK(result.status == 0);
    CHECK(has(result.out, "\nreceiver,vertex,"));
    CHECK(has(result.out, "\nreceiver,face,"));
    CHECK(!has(result.out, "battery"));
}

TEST_CASE("carom fit refuses bad input with the place and the cause") {
    const TemporaryFolder folder;
    const std::string block = folder.write("block.stl", to_stl(build::box(Vec3{0}, Vec3{1})));
    const auto refusal = [](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), "fit");
        const ProgramResult result = run_carom(arguments);
        CHECK(result.status == 2);
        CHECK(result.out.empty());
        return result.err;
    };
    const auto scene = [&](const std::string& rest) {
        return folder.write("bad.toml", "[fit]\npreset = 'ear_canal'\n" + rest);
    };
    CHECK(has(refusal({block}), "needs a component and a shell"));
    CHECK(has(refusal({block, folder.write("line.xyz", "0 0 0\n1 1 1\n2 2 2\n3 3 3\n")}),
              "line.xyz: the shell has too few points"));
    CHECK(has(refusal({"ear_canal", "--clearance", "-1"}), "--clearance"));
    CHECK(has(refusal({scene("clearence = 1\n")}), "bad.toml:3"));
    CHECK(has(refusal({scene("[[fit.pose]]\ncomponent = 'batery'\n")}), "did you mean 'battery'?"));
    CHECK(has(refusal({scene("[[fit.pose]]\ncomponent = 'battery'\norientation = [0, 0, 0, 0]\n")}), "bad.toml:5"));
}
