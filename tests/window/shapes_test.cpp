#include "app/sandbox/core/placing.h"
#include "tests/window/driver.h"
#include "tests/window/test_scenes.h"

#include <doctest/doctest.h>

using namespace carom;
using doctest::Approx;

TEST_CASE("each further shape is set down on the floor, drawn, and stays there") {
    Driver user;
    user.load(floor_scene);
    const Vec2 spot = user.place_of(Vec3{0});
    const Rgba bare = user.colour_at(user.picture(), spot);
    user.key("Y");
    for (const char* name : {"cylinder", "wheel", "cone", "capsule", "rock", "dumbbell"}) {
        INFO(name);
        user.choose("Shape##spawn", name);
        user.enter("Size##spawn", "1");
        user.click_at(spot);
        const Vec3 start = user.body(name).state.position;
        CHECK(bounds_of(user.frame(), user.sandbox().selected()).min.y == Approx(0));
        CHECK(difference(user.colour_at(user.picture(), user.place_of(name)), bare) > 20);
        user.key("Space");
        user.play(0.2);
        user.key("Space");
        CHECK(distance(user.body(name).state.position, start) < 1e-6);
        user.key("Delete");
    }
}

TEST_CASE("the inspector sets a cylinder's radius and height") {
    Driver user;
    user.load("[[body]]\nname = 'drum'\nshape = 'cylinder'\nradius = 0.5\nheight = 1\n");
    user.click_at(user.place_of("drum"));
    user.enter("Radius", "0.2");
    user.enter("Height", "3");
    CHECK((*user.frame().bodies)[0].mass.mass == Approx(1000 * pi * 0.04 * 3));
}

TEST_CASE("the inspector moves a hull's corner") {
    Driver user;
    user.load("[[body]]\nname = 'tip'\nshape = 'hull'\nvertices = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]\n");
    user.key("Ctrl+A");
    user.click("Corners");
    user.enter("Corner", "2");
    user.enter("Place##corner x", "3");
    CHECK((*user.frame().bodies)[0].mass.mass == Approx(500));
    user.key("Ctrl+Z");
    CHECK((*user.frame().bodies)[0].mass.mass == Approx(1000.0 / 6));
}

TEST_CASE("glued bodies are edited piece by piece, and split again") {
    Driver user;
    user.load(
        "[[body]]\nname = 'head'\nshape = 'box'\nsize = [1, 1, 1]\nmass = 8\nrotation = [0, 30, 0]\n"
        "[[body]]\nname = 'shaft'\nshape = 'capsule'\nradius = 0.2\nheight = 1\nposition = [1, 2, 0]\nmass = 2\n");
    const auto mass = [&](std::size_t k) { return (*user.frame().bodies)[k].mass.mass; };
    const Scene start = user.scene();
    user.key("Ctrl+A");
    user.key("Ctrl+G");
    REQUIRE(user.frame().states.size() == 1);
    CHECK(mass(0) == Approx(10));
    user.enter("Density##piece", "16");
    CHECK(mass(0) == Approx(18));
    user.click("Split into its pieces");
    REQUIRE(user.frame().states.size() == 2);
    const std::size_t head = (*user.frame().bodies)[0].description.shape.form == ShapeForm::box ? 0 : 1;
    CHECK(mass(head) == Approx(16));
    CHECK(mass(1 - head) == Approx(2));
    CHECK(distance(user.frame().states[1 - head].position, Vec3{1, 2, 0}) < 1e-8);
    for (int edit = 0; edit < 3; ++edit)
        user.key("Ctrl+Z");
    CHECK(user.scene().bodies == start.bodies);
}
