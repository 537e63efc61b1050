#include "scenes/parts/formats/stl.h"
#include "scenes/parts/part_files.h"
#include "tests/support/program.h"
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
    CHECK(has(result.out, "Comes apart completely in 2 steps."));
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
    CHECK_FALSE(has(page, "http"));
}

TEST_CASE_FIXTURE(PressedShaft, "bad choices on the command line give status 2 and their cause") {
    for (const auto& [option, value, cause] : {std::array{"--tolerance", "0", "greater than zero"},
                                               {"--direction", "1,2", "three numbers"},
                                               {"--direction", "0,0,0", "not a direction"},
                                               {"--base", "shaft", "'=shaft'"},
                                               {"--thread", "0", "two parts"},
                                               {"--group", "0,7", "no part '7'"}}) {
        const ProgramResult result = run({option, value});
        CHECK(result.status == 2);
        CHECK_MESSAGE(has(result.err, cause), result.err);
        CHECK(result.out.empty());
    }
}
