#include "collision/mesh/builders.h"
#include "scenes/io/paths.h"
#include "scenes/parts/formats/stl.h"
#include "scenes/parts/part_files.h"
#include "tests/support/program.h"

#include <doctest/doctest.h>

#include <sys/stat.h>
#include <unistd.h>

namespace carom {
namespace {

using Words = std::vector<std::string>;

struct Workshop {
    TemporaryFolder folder;
    const std::string first = folder.write("parts/p1.stl", to_stl(build::box({1, 1, 1}, {2, 2, 2})));
    const std::string second = folder.write("parts/p2.stl", to_stl(build::box({0, 0, 0}, {5, 5, 5})));
    const std::string materials = folder.write("a.mtl", "newmtl red\nKd 1 0 0\n");
    const std::string mesh =
        folder.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    const std::string script = folder.write("rules.lua", "x = 1\n");
    const std::string scene = folder.write(
        "scene.toml", "version = 1\nscript = {file = 'rules.lua'}\nbody = [{shape = 'mesh', file = 'a.obj'}]\n");

    std::string content_of(const std::string& path) const { return folder.read(path.substr(folder.path().size())); }

    void check_refused(const Words& words, const std::string& kept, std::string_view cause) const {
        const std::string before = content_of(kept);
        const ProgramResult result = run_carom(words);
        INFO(words[0], " ", kept, ": ", result.err);
        CHECK(result.status == 2);
        CHECK(result.err.find(cause) != std::string::npos);
        CHECK(content_of(kept) == before);
    }
};

} // namespace

TEST_CASE_FIXTURE(Workshop, "No subcommand writes over an input, under any name") {
    const std::string parts = folder.path("parts"), other = folder.path("other");
    const std::pair<Words, Words> commands[] = {
        {{"inspect", parts, mesh, "-o"}, {second, materials}},
        {{"simulate", scene, "--duration", "0", "-o"}, {scene, script, mesh, materials}},
        {{"render", scene, "--size", "8x8", "-o"}, {scene, materials}},
        {{"assembly", parts, "--method", "geometric", "-o"}, {first}},
        {{"assembly", parts, mesh, "--method", "geometric", "--save"}, {second, materials}},
        {{"fit", first, second, "-o"}, {second}},
        {{"fit", first, second, "--save"}, {first}}};
    for (auto [words, inputs] : commands) {
        words.push_back(other);
        for (const std::string& input : inputs)
            for (const auto make_link : {symlink, link}) {
                REQUIRE(make_link(input.c_str(), other.c_str()) == 0);
                check_refused(words, input, "this input would be overwritten");
                remove_file(other);
            }
    }
    REQUIRE(symlink(script.c_str(), folder.path("shot0001.png").c_str()) == 0);
    check_refused({"render", scene, "--size", "8x8", "--until", "0.1", "-o", folder.path("shot.png")}, script,
                  "overwritten");
}

TEST_CASE_FIXTURE(Workshop, "A target's ending must not name another format") {
    check_refused({"assembly", "--save", first, second}, first, "If this is an input");
    check_refused({"inspect", "-o", first, second}, first, "the ending names stl");
    check_refused({"simulate", "pyramid", "--duration", "0", "-o", scene}, scene, "the ending names toml");
    for (const char* name : {"x.pdf", "x.XLSX", "x.html", "x.json.gz"})
        check_refused({"inspect", first, "-o", folder.path(name)}, first, "but text would be written");
    check_refused({"inspect", first, "--format", "json", "-o", folder.path("x.csv")}, first, "End the name with .json");
    check_refused({"render", first, "-o", folder.path("x.jpg")}, first, "End the name with .png");
    check_refused({"assembly", first, "-o", folder.path("x"), "--save", folder.path("./x")}, first, "two results");
    for (const char* name : {"x", "x.txt", "run-0.5", "x.dat", "parts/list.csv"}) {
        CHECK(run_carom({"inspect", folder.path("parts"), "-o", folder.write(name, "old")}).status == 0);
        CHECK(folder.read(name).find("p2.stl") != std::string::npos);
    }
}

TEST_CASE_FIXTURE(Workshop, "A named pipe in the place of any input is refused") {
    for (const std::string& input : {script, mesh, scene, first}) {
        remove_file(input);
        REQUIRE(mkfifo(input.c_str(), 0600) == 0);
        const ProgramResult result = run_carom(input == first ? Words{"assembly", folder.path("parts")}
                                                              : Words{"simulate", scene, "--duration", "0"});
        CHECK(result.status == 2);
        CHECK(result.err.find(file_name(input) + ": this is a pipe") != std::string::npos);
    }
}

} // namespace carom
