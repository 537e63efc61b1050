#include "render/draw/shadow_map.h"
#include "render/gl/render_target.h"
#include "tests/render/studio.h"

#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;

TEST_CASE_FIXTURE(Studio, "a shadow falls away from the sun, on the ground and on bodies") {
    camera.look_at({0, 8, 4}, {});
    const Vec3 ball{0, 2.5, 0}, sun = light_for(camera, false).sun, spot = ball - ball.y / sun.y * sun;
    list.spheres = {{{ball}, 0.6, red}};
    SUBCASE("ground") {
        list.planes = {{}};
    }
    SUBCASE("box") {
        list.boxes = {{{{0, -0.5, 0}}, {5, 0.5, 5}}};
    }
    for (const DrawQuality quality : {DrawQuality::fast, DrawQuality::fine}) {
        draw(quality);
        const int lit = brightness(at({-spot.x, 0, spot.z}));
        CHECK(brightness(at(spot)) < lit - 30);
        CHECK(brightness(at(spot + Vec3{1.2, 0, 0})) > lit - 8);
    }
}

TEST_CASE_FIXTURE(Studio, "the grid's lines lie on round coordinates, far from the origin too") {
    list.grid = true;
    list.planes = {{}};
    const Vec3 place{70'000.3, 0, -20'000.4};
    camera.target = place;
    camera.look_from(ViewSide::top);
    camera.distance = 6.1;
    draw();
    const auto darkest_near = [&](double x) {
        return std::min({brightness(at({x - 0.02, 0, place.z})), brightness(at({x, 0, place.z})),
                         brightness(at({x + 0.02, 0, place.z}))});
    };
    CHECK(darkest_near(70'000) < darkest_near(70'001) - 2);
    CHECK(darkest_near(70'001) < darkest_near(70'000.5) - 6);
}

TEST_CASE_FIXTURE(Studio, "neither a container's walls nor the ground from below hide its content") {
    list.spheres = {{{{0, 1, 0}}, 0.7, red, Outline::none, false}};
    list.planes = {
        {}, {{0, 0, 1}, {0, 0, -1}}, {{0, 0, -1}, {0, 0, 1}}, {{1, 0, 0}, {-1, 0, 0}}, {{-1, 0, 0}, {1, 0, 0}}};
    for (const double height : {3.0, -3.0}) {
        camera.look_at({2, height, 5}, {0, 1, 0});
        draw();
        CHECK(is_red(at({0, 1, 0})));
    }
}

TEST_CASE_FIXTURE(Studio, "an outline runs round a body, also where that is hidden") {
    list.boxes = {{{}, {1, 1, 0.01}, green, Outline::selected}, {{{1, 0, 1}}, {0.5, 0.5, 0.1}, blue}};
    draw();
    const double just_outside = 1 + 1.1 * camera.pixel_size({});
    CHECK(is_red(at({-just_outside, 0, 0})));
    CHECK(is_red(at({just_outside, 0, 0})));
    CHECK(is_green(at({-0.8, 0, 0})));
    CHECK_FALSE(is_red(at({-1.3, 0, 0})));
}

TEST_CASE_FIXTURE(Studio, "a line has its width in pixels, and is hidden unless it is on top") {
    list.boxes = {{{}, Vec3{0.5}, green}};
    list.lines = {{{-1e6, 0, -1}, {1e6, 0, -1}, {red, 4}}};
    draw();
    int thickness = 0;
    for (int y = 0; y < picture.height; ++y)
        thickness += is_red(picture.at(10, y));
    CHECK(thickness == 4);
    CHECK(is_green(at({})));
    list.lines[0].stroke.on_top = true;
    draw();
    CHECK(is_red(at({})));
}

TEST_CASE_FIXTURE(Studio, "a line that runs behind the eye is cut, not mirrored") {
    list.lines = {{{1, 0, 0}, {1, 0, 50}, {red, 4}}};
    draw();
    CHECK(is_red(at({2, 0, 0})));
    CHECK_FALSE(is_red(at({0.5, 0, 0})));
}

TEST_CASE_FIXTURE(Studio, "arrows have heads, points are discs, and triangles are filled") {
    list.arrows = {{{-2, 1, 0}, {0, 1, 0}, {red, 2}}};
    list.points = {{{1, 1, 0}, {green, 12}}};
    list.triangles = {{{Vec3{-1, -1, 0}, Vec3{1, -1, 0}, Vec3{0, 0, 0}}, blue}};
    draw(DrawQuality::fine);
    const double pixel = camera.pixel_size({});
    CHECK(is_red(at({-10 * pixel, 1 + 2.5 * pixel, 0})));
    CHECK_FALSE(is_red(at({-30 * pixel, 1 + 2.5 * pixel, 0})));
    CHECK(count(picture, is_green) == doctest::Approx(pi * 36).epsilon(0.15));
    CHECK(count(picture, is_blue) == doctest::Approx(1 / (pixel * pixel)).epsilon(0.08));
}

TEST_CASE_FIXTURE(Studio, "text lies on its surface, the right way round, and only on its front") {
    list.boxes = {{{{0, 0, -1}}, {2, 2, 1}, green}};
    list.texts = {{"L", {}, 3, red}};
    draw();
    Vec3 middle{0};
    for (int y = 0; y < picture.height; ++y)
        for (int x = 0; x < picture.width; ++x)
            middle += is_red(picture.at(x, y)) ? Vec3{x, y, 1} : Vec3{0};
    REQUIRE(middle.z > 300);
    CHECK(middle.x / middle.z < 117);
    CHECK(middle.y / middle.z > 93);
    list.boxes.clear();
    camera.look_from(ViewSide::back);
    CHECK(count(draw(), is_red) == 0);
}

TEST_CASE_FIXTURE(Studio, "edges are smoothed at either quality") {
    list.meshes = {{cube_mesh(1), {{}, from_rotation_vector({0, 0, 0.5})}, rgb(0x000000)}};
    for (const DrawQuality quality : {DrawQuality::fast, DrawQuality::fine})
        CHECK(count(draw(quality), [](Rgba c) { return brightness(c) > 30 && brightness(c) < 190; }) > 200);
}

TEST_CASE_FIXTURE(Studio, "drawing into part of a framebuffer gives the same picture there") {
    list.spheres = {{{}, 1, red, Outline::hovered}};
    const Picture alone = draw();
    RenderTarget target;
    target.resize(300, 200);
    renderer.draw(list, camera, {60, 20, 240, 180}, DrawQuality::fast);
    const Picture whole = read_framebuffer(300, 200);
    for (int y = 0; y < 180; ++y)
        std::copy_n(&whole.pixels[y * 300 + 60], 240, &picture.pixels[y * 240]);
    CHECK(count_differences(alone, picture, 4) == 0);
}
