// The library's public classes. tests/python goes through them in more depth.

#include "tests/support/temporary_folder.h"

#include <carom/assembly.h>
#include <carom/error.h>
#include <carom/scene.h>
#include <doctest/doctest.h>

#include <algorithm>

namespace carom {
namespace {

SceneDocument falling_ball() {
    return SceneDocument{{.text = "version = 2 # mine\n",
                          .settings = {"parameter.+={name='h', value=2}",
                                       "body.+={name='ball', shape='sphere', radius=0.1, position=[0, 'h', 0]}"}}};
}

TEST_CASE("library: settings are saved into the text, and formulas stay") {
    const TemporaryFolder folder;
    const std::string path = folder.path() + "/fall.toml";
    falling_ball().save(path);
    CHECK(folder.read("fall.toml").starts_with("version = 2 # mine\n"));
    const SceneDocument higher = SceneDocument{{.source = path}}.with({{"parameter.h.value=7"}});
    CHECK(SceneRun{higher}.read("ball.position.y") == 7);
    CHECK(higher.with({{"parameter.h.value=8"}}).definition().settings.size() == 1);
}

TEST_CASE("library: a watch sees frames between steps, and can stop a run") {
    SceneRun run{falling_ball()};
    std::vector<SceneFrame> frames;
    const RunWatch watch{.on_frame = [&](const SceneFrame& frame) { frames.push_back(frame); }, .every = 0.004};
    CHECK(run.run(0.1, watch).steps == 6);
    REQUIRE(frames.size() == 26);
    for (const SceneFrame& frame : frames)
        CHECK(frame.states()[0].position.y == doctest::Approx(2 - 4.905 * frame.time() * frame.time()).epsilon(1e-12));
    CHECK_THROWS_AS(frames[0].body_name(1), Error);
    CHECK_THROWS_AS(run.run(9, {.on_step = [](auto, double) { throw Cancelled{}; }}), Cancelled);
    CHECK(run.time() == doctest::Approx(7.0 / 60));
}

TEST_CASE("library: a snapshot repeats a run with its script") {
    SceneRun run{SceneDocument{{.source = "pinball"}}};
    run.step(5);
    const SceneSnapshot snapshot = run.snapshot();
    run.step(30);
    const SceneFrame first = run.frame();
    run.restore(snapshot);
    run.step(30);
    CHECK(std::ranges::equal(run.frame().states(), first.states()));
    CHECK_THROWS_AS(run.restore({}), Error);
}

TEST_CASE("library: a check leaves its assembly as it was, and its parts outlive it") {
    Assembly assembly{{"shaft_in_bearing"}};
    CHECK_THROWS_AS(assembly.choose({.base = "nothing", .clearance = 100}), Error);
    const PartSet read = AssemblyCheck{assembly}.parts();
    CHECK(read.name(1) == assembly.names()[1]);
    CHECK(read.part(1).volume > 0);
    CHECK(AssemblyCheck{assembly}.passes());
    assembly.choose({.clearance = 100});
    CHECK(!AssemblyCheck{assembly}.passes());
}

} // namespace
} // namespace carom
