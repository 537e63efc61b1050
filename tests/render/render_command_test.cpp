#include "scenes/format/recording_file.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/paths.h"
#include "scenes/simulation/simulation.h"
#include "tests/render/studio.h"
#include "tests/support/program.h"

#include <doctest/doctest.h>
#include <stb_image.h>

#include <cstring>

using namespace carom;

namespace {

struct RenderCommand {
    TemporaryFolder folder;
    std::string scene = folder.write("fall.toml", R"(version = 1
        world = { gravity = [0, -2, 0], step = 0.3 }
        camera = { position = [0, 0, 6], target = [0, 0, 0], field_of_view = 40 }
        body = [{ name = "ball", shape = "sphere", radius = 0.3, colour = "#ff0000" }])");

    ProgramResult run(std::vector<std::string> options) const {
        options.insert(options.begin(), {"render", scene, "-o", folder.path("shot.png")});
        return run_carom(options);
    }

    Picture read(const std::string& name) const {
        Picture picture;
        const std::unique_ptr<stbi_uc, void (*)(void*)> bytes(
            stbi_load(folder.path(name).c_str(), &picture.width, &picture.height, nullptr, 4), stbi_image_free);
        REQUIRE(bytes);
        picture.pixels.resize(static_cast<std::size_t>(picture.width) * picture.height);
        std::memcpy(static_cast<void*>(picture.pixels.data()), bytes.get(), 4 * picture.pixels.size());
        return picture;
    }

    /// The height of the red ball's middle, in metres.
    double ball_height(const std::string& name) const {
        const Picture picture = read(name);
        double sum = 0;
        for (int y = 0; y < picture.height; ++y)
            for (int x = 0; x < picture.width; ++x)
                sum += is_red(picture.at(x, y)) ? y + 0.5 : 0;
        return (0.5 - sum / count(picture, is_red) / picture.height) * 12 * std::tan(20 * pi / 180);
    }
};

} // namespace

TEST_CASE_FIXTURE(RenderCommand, "render draws the instant asked for, even between two steps") {
    REQUIRE(run({"--time", "1", "--size", "200x160"}).status == 0);
    CHECK(read("shot.png").width == 200);
    CHECK(std::abs(ball_height("shot.png") + 1) < 0.04);
}

TEST_CASE_FIXTURE(RenderCommand, "render numbers the frames of a sequence") {
    REQUIRE(run({"--until", "1", "--fps", "2", "--size", "200x160", "--fast"}).status == 0);
    CHECK(std::abs(ball_height("shot0000.png")) < 0.04);
    CHECK(std::abs(ball_height("shot0001.png") + 0.25) < 0.04);
    CHECK(std::abs(ball_height("shot0002.png") + 1) < 0.04);
    CHECK_FALSE(path_exists(folder.path("shot0003.png")));
}

TEST_CASE_FIXTURE(RenderCommand, "render can follow a body") {
    REQUIRE(run({"--time", "5", "--follow", "ball", "--size", "200x160", "--fast"}).status == 0);
    CHECK(std::abs(ball_height("shot.png")) < 0.04);
}

TEST_CASE_FIXTURE(RenderCommand, "render replays a recording") {
    Simulation played(load_scene(scene));
    played.tick();
    played.apply(ApplyImpulse{"ball", {0, 2 * (*played.frame()->bodies)[0].mass.mass, 0}});
    played.tick();
    save_recording(played.recording(), scene = folder.path("fall.replay.toml"));
    REQUIRE(run({"--time", "1", "--size", "200x160", "--fast"}).status == 0);
    CHECK(std::abs(ball_height("shot.png") - 0.4) < 0.04);
}

TEST_CASE_FIXTURE(RenderCommand, "render draws the diagrams and meters that a scene has, or is asked for") {
    const auto drawn = [&](std::vector<std::string> options, const std::function<bool(Rgba)>& matches) {
        options.insert(options.end(), {"--size", "400x320", "--fast"});
        REQUIRE(run(options).status == 0);
        return count(read("shot.png"), matches);
    };
    const auto is_purple = [](Rgba c) { return c.r > c.g + 50 && c.b > c.g + 80; };
    const int ball = drawn({}, is_red);
    CHECK(drawn({"--overlay", "free-body diagrams", "--select", "ball"}, is_red) > ball + 100);
    scene = folder.write("ruled.toml",
                         folder.read("fall.toml") + "\nmeter = [{ kind = 'ruler', points = [[-2, 1, 0], [2, 1, 0]] }]");
    CHECK(drawn({}, is_purple) > 200);
    CHECK(drawn({"--plain"}, is_purple) == 0);
}

TEST_CASE_FIXTURE(RenderCommand, "render writes a run's plots, and all its readings") {
    scene = folder.write("read.toml", folder.read("fall.toml") + R"(
        measure = [{ name = "speed", value = "ball.speed", unit = "m/s", theory = "2 * t" }]
        plot = [{ y = ["speed"] }]
        meter = [{ kind = "ruler", label = "drop", points = [[0, 0, 0], [0, 0, 0]], bodies = ["", "ball"] }])");
    REQUIRE(run_carom({"render", scene, "--time", "1", "--set", "world.step=0.5", "--plots", folder.path("plot.svg"),
                       "--readings", folder.path("all.csv")})
                .status == 0);
    CHECK(folder.read("all.csv") ==
          "time (s),speed (m/s),speed theory (m/s),drop (m)\n0,0,0,0\n0.5,1,1,0.25\n1,2,2,1\n");
    CHECK(folder.read("plot.svg").find("<polyline") != std::string::npos);
    REQUIRE(run_carom({"render", scene, "--time", "1", "--plots", folder.path("plot.png")}).status == 0);
    CHECK(count(read("plot.png"), [](Rgba c) { return c.r > c.b + 100; }) > 200);
}

TEST_CASE_FIXTURE(RenderCommand, "render refuses bad options by name, and writes nothing") {
    for (const auto& [option, value] :
         std::initializer_list<std::pair<std::string, std::string>>{{"--size", "0x10"},
                                                                    {"--size", "99999x10"},
                                                                    {"--size", "big"},
                                                                    {"--time", "-1"},
                                                                    {"--eye", "1,2"},
                                                                    {"--target", "1,nan,2"},
                                                                    {"--zoom", "0"},
                                                                    {"--fov", "180"},
                                                                    {"--until", "1e9"},
                                                                    {"--overlay", "X-rays"},
                                                                    {"--select", "nobody"},
                                                                    {"--follow", "nobody"}}) {
        const ProgramResult result = run({option, value});
        CAPTURE(result.err);
        CHECK(result.status == 2);
        CHECK(result.err.find(option) != std::string::npos);
        CHECK_FALSE(path_exists(folder.path("shot.png")));
    }
}

TEST_CASE_FIXTURE(RenderCommand, "render draws part files and assemblies, and makes the picture's folder") {
    folder.write("red.mtl", "newmtl red\nKd 1 0 0\n");
    const std::string part = folder.write("tip.obj", "mtllib red.mtl\nusemtl red\nv 900 0 0\nv 901 0 0\nv 900 1 0\n"
                                                     "v 900 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    const std::string assembly = folder.write("tip.toml", "version = 1\n[assembly]\nparts = ['tip.obj']\n");
    for (const std::string& input : {part, folder.path(), assembly}) {
        remove_file(folder.path("new/shot.png"));
        REQUIRE(run_carom({"render", input, "--size", "100x100", "-o", folder.path("new/shot.png")}).status == 0);
        CHECK(count(read("new/shot.png"), is_red) > 500);
    }
    scene = part;
    CHECK(run({"--until", "1"}).err.find("drawn as they stand") != std::string::npos);
}
