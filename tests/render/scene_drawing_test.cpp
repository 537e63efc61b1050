#include "app/graphics/scene_drawing.h"

#include "scenes/format/scene_file.h"
#include "scenes/simulation/simulation.h"
#include "tests/render/studio.h"

#include <doctest/doctest.h>

using namespace carom;

namespace {

std::shared_ptr<const Frame> frame_of(const std::string& text) {
    return Simulation(parse_scene("version = 1\n" + text, "test.toml")).frame();
}

} // namespace

TEST_CASE_FIXTURE(Studio, "the wall of a container that is in the way turns to glass") {
    const auto frame = frame_of(R"(body = [
        { name = "ball", shape = "sphere", radius = 0.5, colour = "#ff0000" },
        { name = "front", shape = "box", size = [3, 3, 0.1], position = [0, 0, 1], motion = "static" },
        { name = "back", shape = "box", size = [3, 3, 0.1], position = [0, 0, -1], motion = "static" }])");
    for (const ViewSide side : {ViewSide::front, ViewSide::back}) {
        camera.look_from(side);
        list = draw_list_of(*frame, camera);
        CHECK(count(draw(), is_red) > 500);
        CHECK(list.boxes.at(side == ViewSide::front ? 1 : 0).colour.a == 255);
    }
}

TEST_CASE_FIXTURE(Studio, "a label shows on each face of a body, and fits it") {
    const std::array<std::pair<const char*, ViewSide>, 6> faces{{{"+z", ViewSide::front},
                                                                 {"-z", ViewSide::back},
                                                                 {"+x", ViewSide::right},
                                                                 {"-x", ViewSide::left},
                                                                 {"+y", ViewSide::top},
                                                                 {"-y", ViewSide::bottom}}};
    for (const auto& [face, side] : faces) {
        const auto frame = frame_of("[[body]]\nshape = 'box'\nsize = [2, 2, 2]\ncolour = '#00c000'\n"
                                    "label = { text = 'SCORE 100', colour = '#ff0000', face = '" +
                                    std::string(face) + "' }");
        camera.look_from(side);
        list = draw_list_of(*frame, camera);
        CHECK(count(draw(), is_red) > 100);
        for (int y = 0; y < picture.height; ++y)
            CHECK_FALSE(is_red(picture.at(72, y)));
    }
}

TEST_CASE_FIXTURE(Studio, "a joint is drawn between its anchors, and a slack rope sags") {
    const auto joined_by = [&](const std::string& joint) {
        list = draw_list_of(*frame_of("[[body]]\nname = 'bob'\nshape = 'sphere'\nradius = 0.1\nposition = [2, 0, 0]\n"
                                      "[[joint]]\nbodies = ['bob']\nanchors = [[2, 0, 0], [-2, 0, 0]]\n" +
                                      joint),
                            camera);
        draw();
        return brightness(at({0.01, 0.01, 0}));
    };
    CHECK(joined_by("kind = 'rod'") < 120);
    CHECK(joined_by("kind = 'rope'\nlength = 5") > 200);
}

TEST_CASE("a scene with no camera opens on what moves, not on its vast floor") {
    const auto frame = frame_of(R"(body = [
        { name = "ball", shape = "sphere", radius = 0.01, position = [5, 0.01, 5] },
        { name = "floor", shape = "box", size = [100, 1, 100], position = [0, -0.5, 0], motion = "static" }])");
    const Camera camera = opening_camera(*frame, {1280, 720});
    CHECK(distance(camera.target, Vec3{5, 0.01, 5}) < 1e-9);
    CHECK(0.02 / camera.pixel_size(camera.target) > 100);
}

TEST_CASE("a scene with no camera opens with its meters in sight") {
    const auto frame = frame_of(R"(body = [{ shape = "sphere", radius = 0.1 }]
        meter = [{ kind = "stopwatch", points = [[0, 3, 0]] }])");
    const Pixel place = opening_camera(*frame, {1280, 720}).project({0, 3, 0}).value_or(Pixel{-1});
    CHECK(place.y > 0);
    CHECK(place.y < 360);
}
