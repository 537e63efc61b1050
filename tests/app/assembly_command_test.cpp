#include "scenes/parts/formats/stl.h"
#include "scenes/parts/part_files.h"
#include "tests/support/program.h"
#include "tests/support/puzzles.h"
#include "tests/support/test_parts.h"

#include <doctest/doctest.h>

using namespace carom;

namespace {

bool has(const std::string& text, std::string_view piece) {
    return text.find(piece) != std::string::npos;
}

/// A shaft that is pressed into a sleeve, under names that other programs might take for code.
struct PressedShaft {
    TemporaryFolder folder;

    PressedShaft() {
        folder.write("=shaft.stl", to_stl(shaft_in_sleeve(5.25)[0]));
        folder.write("sleeve<b>.stl", to_stl(shaft_in_sleeve(5.25)[1]));
    }
    ProgramResult run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"assembly", folder.path(), "--method", "geometric"});
        return run_carom(arguments);
    }
};

} // namespace

TEST_CASE("carom assembly prints the tolerance, the matrices and the order") {
    const ProgramResult result = run_carom({"assembly", "shaft_in_bearing", "--check"});
    CHECK(result.status == 0);
    CHECK(has(result.out, " mm (chosen from the parts), refined method"));
    CHECK(has(result.out, "   0  \\ 1 .  shaft\n"));
    CHECK(has(result.out, "1. Move shaft along +z, away from bearing and pillow block"));
    CHECK(result.out.find("Comes apart completely in 2 steps.") < result.out.find("Along +x"));
}

TEST_CASE("the matrices are printed once, ahead of a long search for paths") {
    TemporaryFolder folder;
    const puzzles::Meshes nails = puzzles::bent_nails(0.1);
    folder.write("a.stl", to_stl(nails[0]));
    folder.write("b.stl", to_stl(nails[1]));
    const std::string out = run_carom({"assembly", folder.path(), "--search-effort", "0.02"}).out;
    REQUIRE(has(out, "The search ran out"));
    CHECK(out.find("Along -z") < out.find("Searching for paths"));
    CHECK(out.find("Searching for paths") < out.find("2 parts are stuck"));
    CHECK(out.find("Along +x") == out.rfind("Along +x"));
}

TEST_CASE_FIXTURE(PressedShaft, "--check fails on stuck parts until their fit is declared, and the choice is saved") {
    CHECK(run({}).status == 0);
    const ProgramResult stuck = run({"--check", "--format", "json"});
    CHECK(stuck.status == 1);
    CHECK(has(stuck.out, "\"stuck\":[[0,1]]"));
    CHECK(has(stuck.out, "\"+z\":[\n[0,2],\n[2,0]]"));
    CHECK(has(stuck.out, "{\"parts\":[0,1],\"depth\":0.25"));
    CHECK(has(stuck.out, "{\"parts\":[0,1],\"kind\":\"press\",\"axis\":[0,0,1]}"));

    CHECK(run({"--check", "--accept-suggested"}).status == 0);
    CHECK(run({"--check", "--press", "=shaft,1", "--base", "0", "--save", folder.path("saved.toml")}).status == 0);
    const ProgramResult saved = run_carom({"assembly", folder.path("saved.toml"), "--check", "--format", "json"});
    CHECK(saved.status == 0);
    CHECK(has(saved.out, "{\"move\":[1],\"from\":[0]"));
}

TEST_CASE_FIXTURE(PressedShaft, "names stay text in CSV and HTML") {
    CHECK(has(run({"--format", "csv"}).out, "\n0,0,1,0,'=shaft,1,sleeve<b>,2\n"));
    CHECK(has(run({"--format", "csv", "--table", "overlaps"}).out, "\n0,'=shaft,1,sleeve<b>,0.25"));
    CHECK(has(run({"--format", "csv", "--table", "stuck"}).out, "\n1,0,'=shaft,1,sleeve<b>,1,0,0\n"));
    CHECK(has(run({"--format", "csv", "--table", "sequence", "--press", "0,1"}).out, "\n1,1,sleeve<b>,0,0,"));

    CHECK(run({"--press", "0,1", "-o", folder.path("report.html")}).status == 0);
    const std::string page = folder.read("report.html");
    CHECK(has(page, "sleeve&lt;b&gt;"));
    CHECK_FALSE(has(page, "sleeve<b>"));
    CHECK(has(page, "<img alt=\"Step 1\" src=\"data:image/png;base64,iVBORw0KGgo"));
    CHECK_FALSE(has(page, "http:"));
    CHECK_FALSE(has(page, "https:"));
    CHECK(has(run({"--format", "csv", "--table", "items"}).out, "\n1,'=shaft,1\n"));
}

TEST_CASE_FIXTURE(PressedShaft, "bad choices on the command line give status 2 and their cause") {
    for (const auto& [option, value, cause] : {std::array{"--tolerance", "0", "greater than zero"},
                                               {"--direction", "1,2", "three numbers"},
                                               {"--direction", "0,0,0", "not a direction"},
                                               {"--base", "shaft", "'=shaft'"},
                                               {"--thread", "0", "two parts"},
                                               {"--unit", "servo", "no subassembly"},
                                               {"--accept", "0,1", "a depth"},
                                               {"--accept", "0,1,0,3", "a depth"},
                                               {"--measure", "0", "two parts or points"},
                                               {"--clearance", "0", "greater than zero"},
                                               {"--extract", "*", "means 2 parts"},
                                               {"--group", "0,7", "no part '7'"}}) {
        const ProgramResult result = run({option, value});
        CHECK(result.status == 2);
        CHECK_MESSAGE(has(result.err, cause), result.err);
        CHECK(result.out.empty());
    }
}

TEST_CASE_FIXTURE(PressedShaft, "an overlap is accepted up to a depth, with a note that is saved") {
    CHECK(run({"--check", "--accept", "0,1,0.2"}).status == 1);
    CHECK(run({"--check", "--accept", "*shaft,sleeve*,0.3,knurled, then pressed", "--save", folder.path("a.toml")})
              .status == 0);
    const ProgramResult saved = run_carom({"assembly", folder.path("a.toml"), "--check"});
    CHECK(saved.status == 0);
    CHECK(has(saved.out, ", accepted: knurled, then pressed\n"));
    const ProgramResult filtered = run({"--check", "--deeper-than", "1", "--format", "json"});
    CHECK(filtered.status == 1);
    CHECK(has(filtered.out, "\"overlaps\":[]"));
}

TEST_CASE("points are written without the noise below their last digit") {
    const std::string text = run_carom({"assembly", "shaft_in_bearing", "--measure", "0.00004:-0.19996:-29,0:0:0"}).out;
    CHECK(has(text, "(0, -0.2, -29) and (0, 0, 0)"));
}

TEST_CASE("clearances fail the check, and gaps are measured between parts and points") {
    const TemporaryFolder folder;
    folder.write("base.stl", to_stl(build::box({0, 0, -5}, {20, 20, 0})));
    folder.write("lid.stl", to_stl(build::box({0, 0, 0.25}, {20, 20, 2})));
    CHECK(run_carom({"assembly", folder.path(), "--check", "--clearance", "0.25"}).status == 0);
    const ProgramResult near = run_carom({"assembly", folder.path(), "--check", "--clearance", "0.5", "--measure",
                                          "lid,5:5:9", "--measure", "0:0:0,3:4:0"});
    CHECK(near.status == 1);
    for (const char* line :
         {"1 pair is nearer than 0.5.", "base and lid: 0.25 apart", "lid and (5, 5, 9): 7 apart", "(3, 4, 0): 5 apart"})
        CHECK_MESSAGE(has(near.out, line), line);
}

TEST_CASE_FIXTURE(PressedShaft, "a comparison fails the check on new clashes only") {
    const TemporaryFolder earlier;
    earlier.write("=shaft.stl", to_stl(shaft_in_sleeve(5)[0]));
    earlier.write("sleeve<b>.stl", to_stl(shaft_in_sleeve(5)[1]));
    const ProgramResult worse = run({"--check", "--compare", earlier.path()});
    CHECK(worse.status == 1);
    CHECK(has(worse.out, "  new clash: =shaft and sleeve<b>"));
    CHECK(has(worse.out, "  changed: =shaft\n"));
    CHECK(run({"--check", "--compare", folder.path()}).status == 0);
    const ProgramResult better =
        run_carom({"assembly", earlier.path(), "--check", "--compare", folder.path(), "--format", "json"});
    CHECK(better.status == 0);
    CHECK(has(better.out, "\"gone_clashes\":[\n{\"parts\":[0,1]"));
}

TEST_CASE("work instructions run in the order of assembly, with verbs, quantities and balloons") {
    const TemporaryFolder folder;
    const build::Outline holes = build::circle(12, 3);
    std::vector<build::Outline> bores;
    for (std::size_t k = 0; k < holes.size(); ++k) {
        bores.push_back(build::circle(2, 16, holes[k]));
        folder.write("screw-" + std::to_string(k) + ".stl",
                     to_stl(build::moved(build::revolve({{0, -6}, {2, -6}, {2, 3}, {3.5, 3}, {3.5, 6}, {0, 6}}, 16),
                                         {holes[k], 0})));
    }
    folder.write("base.stl", to_stl(build::extrude(build::circle(30, 8), bores, -8, 0)));
    folder.write("cover.stl", to_stl(build::extrude(build::circle(20, 8), bores, 0, 3)));
    const std::string page = run_carom({"assembly", folder.path(), "--format", "html"}).out;
    CHECK(has(page, "<td>3</td><td>screw</td><td>3</td>"));
    CHECK(has(page, "<b>Screw in 3 × screw</b><small>Bring them in along -z, to base and cover.</small>"));
    CHECK(page.find("<b>Place cover</b>") < page.find("<b>Screw in"));
    CHECK(has(page.substr(page.find("id=\"step-2\"")), ">3</text></svg>"));
    CHECK(has(run_carom({"assembly", folder.path()}).out, "1-3. Unscrew 3 × screw along +z"));
}

TEST_CASE_FIXTURE(PressedShaft, "the animation is written as glTF, never over another model, and as video") {
    const TemporaryFolder results;
    for (int time = 0; time < 2; ++time)
        CHECK(run({"--press", "0,1", "--gltf", results.path("a.glb")}).status == 0);
    CHECK(has(results.read("a.glb"), "\"name\":\"Put together\""));
    const std::vector<Part> parts = load_parts({results.path("a.glb")}).parts;
    CHECK(parts.at(1).name == "sleeve<b>");
    CHECK(distance(parts[0].mesh.bounds().max, {5.25, 15, 5.25}) < 0.01);
    const std::string foreign(100, 'x');
    CHECK(run({"--gltf", results.write("b.glb", foreign)}).status == 2);
    CHECK(results.read("b.glb") == foreign);

    CHECK(run({"--press", "0,1", "--video", results.path("a.mp4")}).status == 0);
    CHECK(results.read("a.mp4").substr(4, 4) == "ftyp");
}
