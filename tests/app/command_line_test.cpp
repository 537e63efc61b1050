#include "app/cli/command_line.h"
#include "app/cli/subcommands.h"
#include "scenes/io/paths.h"
#include "tests/support/program.h"

#include <carom/error.h>
#include <doctest/doctest.h>

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

namespace carom {
namespace {

using Words = std::vector<std::string>;
using doctest::Contains;

struct Measure {
    Words files, sets;
    std::optional<double> every;
    int threads = 0;
    bool events = false;
    OutputOptions output;
    const Subcommand subcommand{.name = "measure",
                                .options = {{.names = "FILES", .variable = &files, .required = true},
                                            {.names = "--set", .variable = &sets},
                                            {.names = "--every", .variable = &every},
                                            {.names = "--threads", .variable = &threads},
                                            {.names = "--events", .variable = &events},
                                            format_option(output),
                                            output_option(output)}};

    Request parse(const Words& words) const { return parse_command_line(words, {&subcommand, 1}); }
};

constexpr std::string_view triangle = "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n";

TEST_CASE_FIXTURE(Measure, "Options reach their variables in any order") {
    CHECK(parse({"measure", "--set", "g=[0,-1,0]", "a", "--events", "b", "--set=-x", "--every", "-0.5", "--threads",
                 "2", "--format", "JSON", "--", "-c"})
              .subcommand == &subcommand);
    CHECK(files == Words{"a", "b", "-c"});
    CHECK(sets == Words{"g=[0,-1,0]", "-x"});
    CHECK(every == -0.5);
    CHECK(threads == 2);
    CHECK(events);
    CHECK(output.format == "json");
}

TEST_CASE_FIXTURE(Measure, "File names stay as they were typed") {
    parse({"measure", "[a,b]", "[old] gear [2]", "\"c\""});
    CHECK(files == Words{"[a,b]", "[old] gear [2]", "\"c\""});
}

TEST_CASE_FIXTURE(Measure, "The output's name chooses the format unless one is given") {
    parse({"measure", "a", "-o", "out.txt"});
    CHECK(output.format == "text");
    parse({"measure", "a", "-o", "out.CSV"});
    CHECK(output.format == "csv");
    parse({"measure", "a", "-o", "out.txt", "--format", "json"});
    CHECK(output.format == "json");
}

TEST_CASE_FIXTURE(Measure, "Bad usage is refused with the cause") {
    CHECK_THROWS_WITH_AS(parse({"measure"}), Contains{"FILES is required"}, Error);
    CHECK_THROWS_WITH_AS(parse({"measure", "a", "--every", "nan"}), Contains{"--every must be a number"}, Error);
    CHECK_THROWS_WITH_AS(parse({"measure", "a", "--threads", "1.5"}), Contains{"whole number, not '1.5'"}, Error);
    CHECK_THROWS_WITH_AS(parse({"measure", "a", "--format", "xml"}), Contains{"one of text, json, csv"}, Error);
    CHECK_THROWS_WITH_AS(parse({"measure", "--evry=1"}), Contains{"'--evry'; the nearest is --every"}, Error);
    CHECK_THROWS_WITH_AS(parse({"measure", "a", "--events=maybe"}), Contains{"--events"}, Error);
    CHECK_THROWS_WITH_AS(parse({"mesaure", "a"}), Contains{"did you mean 'measure'"}, Error);
}

TEST_CASE_FIXTURE(Measure, "Anything but a subcommand is for the window") {
    CHECK(parse({"a.stl", "measure"}).inputs == Words{"a.stl", "measure"});
    CHECK(parse({}).subcommand == nullptr);
    CHECK(parse({}).text.empty());
    CHECK(parse({"--version"}).text.starts_with("carom 0."));
}

TEST_CASE("Every subcommand has help with an example") {
    const std::vector<Subcommand> subcommands = all_subcommands();
    for (const Subcommand& subcommand : subcommands) {
        const std::string help = parse_command_line({subcommand.name, "--help"}, subcommands).text;
        CHECK_MESSAGE(help.find("Example:\n  carom " + subcommand.name) != std::string::npos, help);
        CHECK(parse_command_line({"--help"}, subcommands).text.find(subcommand.summary) != std::string::npos);
    }
}

TEST_CASE("carom inspect sends results and warnings their separate ways") {
    const TemporaryFolder folder;
    const std::string file = folder.write("=a.obj", triangle);
    const ProgramResult json = run_carom({"inspect", file, "--format", "json"});
    CHECK(json.status == 0);
    CHECK(json.out.starts_with("{\"parts\":[\n{\"name\":\"=a\",\"triangles\":1,\"bounds\":[[0,0,0],[1,2,0]]"));
    CHECK(json.err == "carom: warning: " + file + ": '=a': not closed (3 open edges)\n");
    CHECK(run_carom({"inspect", file}).out.find("1 part, 1 triangle\nSize: 1 x 2 x 0") != std::string::npos);
    CHECK(run_carom({"inspect", file, "-o", folder.path("out.csv")}).out.empty());
    CHECK(folder.read("out.csv").find("\n'=a," + file + ",1,3,0,0,0,1,2,0,,false,,") != std::string::npos);
}

TEST_CASE("Bad input gives status 2 and leaves the output file as it was") {
    const TemporaryFolder folder;
    const std::string file = folder.write("a.stl", "solid a\nfacet\nvertex 1 2 3\nendfacet\nendsolid\n");
    const ProgramResult result = run_carom({"inspect", file, "-o", folder.write("out", "old")});
    CHECK(result.status == 2);
    CHECK(result.err.starts_with("carom: " + file + ":4: expected 'outer loop'"));
    CHECK(folder.read("out") == "old");
}

TEST_CASE("A closed pipe is reported") {
    const TemporaryFolder folder;
    int ends[2];
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
    close(ends[0]);
    const ProgramResult result = Program{{"inspect", folder.write("a.obj", triangle)}, ends[1]}.wait();
    close(ends[1]);
    CHECK(result.status == 2);
    CHECK(result.err.ends_with("carom: standard output: cannot write: the pipe was closed\n"));
}

TEST_CASE("Ctrl-C stops even work that is blocked, and leaves no file") {
    const TemporaryFolder folder;
    int ends[2];
    REQUIRE(pipe(ends) == 0);
    Program program{{"simulate", "/dev/fd/" + std::to_string(ends[0]), "-o", folder.path("out")}};
    close(ends[0]);
    // This is more than a pipe holds, so it returns only once the program is reading.
    const std::string blanks(1U << 21U, ' ');
    CHECK(write(ends[1], blanks.data(), blanks.size()) == std::ssize(blanks));
    program.send(SIGINT);
    const ProgramResult result = program.wait();
    close(ends[1]);
    CHECK(result.status == 130);
    CHECK(result.err == "carom: interrupted\n");
    CHECK(list_folder(folder.path()).empty());
}

} // namespace
} // namespace carom
