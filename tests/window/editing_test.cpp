#include "tests/window/driver.h"
#include "tests/window/test_scenes.h"

#include <doctest/doctest.h>

using namespace carom;
using doctest::Approx;

TEST_CASE("the spawn tool shows a preview, and a drag launches along the predicted path") {
    Driver user;
    user.load(floor_scene);
    const Vec2 spot = user.place_of(Vec3{-2, 0, 0}), above = spot - Vec2{0, 25};
    const Rgba bare = user.colour_at(user.picture(), above);
    user.key("B");
    user.move_to(spot);
    CHECK(difference(user.colour_at(user.picture(), above), bare) > 30);
    CHECK(user.frame().states.size() == 1);

    user.press();
    user.move_to(spot + Vec2{70, -130}, 3);
    const Vec2 landing = user.find("End of the path").centre();
    user.release();
    const SceneBody ball = user.body("ball");
    const double flight = 2 * ball.state.velocity.y / 9.81;
    REQUIRE(flight > 0.5);
    CHECK(ball.state.velocity.z == Approx(0));
    const Vec3 expected = ball.state.position + flight * ball.state.velocity * Vec3{1, 0, 1};
    CHECK(distance(landing, user.place_of(expected)) < 2);
}

TEST_CASE("grids, stacks and bursts are added and undone as one") {
    Driver user;
    user.load(floor_scene);
    user.key("C");
    const auto count_after = [&](const char* arrangement) {
        user.click(arrangement);
        user.click_at(user.place_of(Vec3{1, 0, 0}));
        const std::size_t count = user.frame().states.size() - 1;
        CHECK(bounds_of(user.frame(), user.sandbox().selected()).min.y == Approx(0));
        user.key("Ctrl+Z");
        CHECK(user.frame().states.size() == 1);
        return count;
    };
    CHECK(count_after("Grid") == 4 * 4 * 4);
    CHECK(count_after("Stack") == 4 + 3 + 2 + 1);
    CHECK(count_after("Burst") == 60);
}

TEST_CASE("walls and part files are added too") {
    Driver user;
    user.load(floor_scene);
    user.key("N");
    user.click_at(user.place_of(Vec3{2, 0, 0}));
    const SceneBody wall = user.body("wall");
    CHECK((wall.state.orientation * wall.shape.normal).x == Approx(-1));

    user.folder.write("tip.obj", "v 0 0 0\nv 40 0 0\nv 0 40 0\nv 0 0 40\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    user.choose("Edit", "Add a part file as a body…");
    user.enter("File name", "tip.obj");
    user.enter("Size##spawn", "2");
    user.click_at(user.place_of(Vec3{-1, 0, 0}));
    CHECK(user.body("tip").shape.scale == Approx(2.0 / 40));
    CHECK(bounds_of(user.frame(), user.sandbox().selected()).min.y == Approx(0));
}

TEST_CASE("a right click on a body opens its menu") {
    Driver user;
    user.load(ball_and_box);
    user.click_at(user.place_of("box"), Button::right);
    user.click("Delete");
    CHECK(!user.frame().bodies->find("box"));
}

TEST_CASE("duplicate, copy, paste and delete") {
    Driver user;
    user.load(ball_and_box);
    const Scene start = user.scene();
    const auto active = [&] { return user.frame().body(user.sandbox().active_body().value()); };
    user.click_at(user.place_of("ball"));
    user.key("Ctrl+D");
    CHECK(active().name != "ball");
    CHECK(active().shape == user.body("ball").shape);
    CHECK(active().state.position.x == Approx(-1.5 + 1.1 * 0.8));

    user.click_at(user.place_of("box"));
    user.key("Ctrl+C");
    user.move_to(user.place_of(Vec3{0, 0, 2}));
    user.key("Ctrl+V");
    CHECK(active().mass == 20);
    CHECK(distance(active().state.position, Vec3{0, 0.4, 2}) < 0.03);

    user.key("Ctrl+A");
    user.key("Delete");
    CHECK(user.frame().states.size() == 1);
    for (int i = 0; i < 3; ++i)
        user.click("Undo##bar");
    CHECK(user.scene() == start);
    user.key("Ctrl+Shift+Z");
    user.key("Ctrl+Y");
    CHECK(user.frame().states.size() == 5);
}

TEST_CASE("the list is searched, and the inspector edits every selected body") {
    Driver user;
    user.load(ball_and_box);
    user.click("Search bodies");
    user.type("BO");
    CHECK(user.shows("box"));
    CHECK(!user.shows("ball"));
    user.key("Escape");

    user.click("ball");
    user.enter("Radius", "0,25 m");
    user.enter("Name", "Kügel %s");
    user.enter("Velocity z", "1/4");
    user.choose("Made of", "steel");
    const SceneBody ball = user.body("Kügel %s");
    CHECK(ball.shape.radius == 0.25);
    CHECK(ball.state.velocity == Vec3{0, 0, 0.25});
    CHECK(ball.density > 7000);

    user.set_key("Left Ctrl", true);
    user.click("box");
    user.set_key("Left Ctrl", false);
    user.enter("Friction", "0.125");
    CHECK(user.body("box").material.friction == 0.125);
    CHECK(user.body("Kügel %s").material.friction == 0.125);
    CHECK(user.body("Kügel %s").material.restitution == ball.material.restitution);
    CHECK(user.messages().empty());

    user.enter("Restitution", "7");
    CHECK(user.messages().find("restitution") != std::string::npos);
    CHECK(user.body("box").material.restitution == 0.3);
}

TEST_CASE("typing survives the simulation, keeps the shortcuts off, and is committed by a click elsewhere") {
    Driver user;
    user.load(bouncing_scene);
    user.click("ball");
    user.key("Space");
    user.click("Position y");
    user.type("3");
    user.play(0.3);
    user.key("Space");
    user.key("X");
    CHECK(user.sandbox().running());
    user.type(".5");
    user.key("Tab");
    CHECK(!user.window.in_assembly_mode());
    CHECK(user.body("ball").state.position.y == 3.5);
    user.type("nonsense");
    user.key("Return");
    user.key("Ctrl+A");
    user.type("-2");
    user.click("box");
    CHECK(user.body("ball").state.position.z == Approx(-2).epsilon(0.01));
    CHECK(user.body("box").state.position.z == Approx(0));

    // The last click was on a panel.
    user.key("Pause");
    CHECK(!user.sandbox().running());
}

TEST_CASE("sliding a number is one step of undo") {
    Driver user;
    user.load(ball_and_box);
    user.click("ball");
    const Vec2 box = user.find("Position y").centre();
    user.drag(box, box + Vec2{60, 0});
    CHECK(user.body("ball").state.position.y > 0.8);
    user.key("Ctrl+Z");
    CHECK(user.body("ball").state.position.y == 0.4);
    CHECK(user.frame().history.undo.empty());
}

TEST_CASE("the world panel sets gravity, step, time scale, area, overrides and pairs") {
    Driver user;
    user.load(ball_and_box);
    const Scene start = user.scene();
    user.key("Ctrl+A");
    user.click("World");
    user.click("Moon");
    user.enter("Step", "1/240");
    user.enter("Time scale", "0.5");
    user.click("Keep to an area");
    user.enter("To y", "12");
    user.click("Friction##world");
    user.click("Add the selected pair");
    user.enter("##Restitution##pair 1 value", "0.9");

    const Scene scene = user.scene();
    CHECK(scene.world.physics.gravity == Vec3{0, -1.62, 0});
    CHECK(scene.world.bounds.value().max.y == 12);
    CHECK(scene.world.physics.material == MaterialOverride{.friction = 0.0});
    CHECK(scene.pairs == std::vector<ScenePair>{{"ball", "box", {.restitution = 0.9}}});
    user.key("Space");
    user.play(1);
    CHECK(user.frame().tick == 120);
    for (int i = 0; i < 8; ++i)
        user.key("Ctrl+Z");
    CHECK(user.scene() == start);
}
