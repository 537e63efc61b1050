#include "tests/window/driver.h"
#include "tests/window/test_scenes.h"

#include <doctest/doctest.h>

using namespace carom;
using doctest::Approx;
using Names = std::vector<std::string>;

namespace {

/// The pixels within `range` of a place that are close to a colour.
int count_near(const Picture& picture, const Vec2& place, int range, Rgba colour) {
    int count = 0;
    for (int y = -range; y <= range; ++y)
        for (int x = -range; x <= range; ++x)
            count += difference(picture.at(static_cast<int>(place.x) + x, static_cast<int>(place.y) + y), colour) < 40;
    return count;
}

} // namespace

TEST_CASE("a user spawns a ball, drags it up, and sees it fall") {
    Driver user;
    user.load(floor_scene);
    user.click("Add a ball");
    user.click_at(user.place_of(Vec3{0, 0, 0}));
    const double radius = user.body("ball").shape.radius;
    CHECK(user.body("ball").state.position.y == Approx(radius));

    user.click("Select");
    user.click("Play");
    const Vec2 low = user.place_of("ball"), lifted = user.place_of(Vec3{0, 2.5, 0});
    const Picture before = user.picture();
    user.move_to(low);
    user.press();
    user.move_to(lifted, 20);
    user.play(1);
    CHECK(distance(user.place_of(user.frame().grab.value().point), lifted) < 4);
    const Vec2 high = user.place_of("ball");
    const Picture held = user.picture();
    CHECK(difference(user.colour_at(held, high + Vec2{8, 0}), user.colour_at(before, high + Vec2{8, 0})) > 20);

    const BodyState top = user.body("ball").state;
    user.release();
    user.play(0.5);
    CHECK(user.body("ball").state.position.y == Approx(top.position.y + 0.5 * top.velocity.y - 9.81 * 0.5 * 0.5 / 2));
    user.play(2);
    CHECK(user.body("ball").state.position.y == Approx(radius).epsilon(0.01));
    CHECK(difference(user.colour_at(user.picture(), high + Vec2{8, 0}), user.colour_at(before, high + Vec2{8, 0})) < 3);
}

TEST_CASE("hover and selection are outlined") {
    Driver user;
    user.load(ball_and_box);
    const Vec2 ball = user.place_of("ball");
    const Rgba hover = rgb(0x2f9bff), selection = rgb(0xff8a14);
    CHECK(count_near(user.picture(), ball, 60, hover) == 0);
    user.move_to(ball);
    CHECK(user.shows("Right: resize"));
    CHECK(count_near(user.picture(), ball, 60, hover) > 100);
    user.click_at(ball);
    CHECK(count_near(user.picture(), ball, 60, selection) > 100);
}

TEST_CASE("clicks and boxes select") {
    Driver user;
    user.load(ball_and_box);
    const Selection& selection = user.sandbox().selection;
    user.click_at(user.place_of("ball"));
    CHECK(selection.names() == Names{"ball"});
    user.set_key("Left Shift", true);
    user.click_at(user.place_of("box"));
    CHECK(selection.names() == Names{"ball", "box"});
    user.click_at(user.place_of("ball"));
    CHECK(selection.names() == Names{"box"});
    user.set_key("Left Shift", false);
    user.click_at(user.place_of(Vec3{0, 0, 2}));
    CHECK(selection.empty());

    user.set_key("Left Shift", true);
    user.drag(user.place_of(Vec3{-3, 2, 0}), user.place_of(Vec3{0, 0, 1}));
    CHECK(selection.names() == Names{"ball"});
    user.drag(user.place_of(Vec3{3, 2, 0}), user.place_of(Vec3{-3, 0, 1}));
    CHECK(selection.names() == Names{"ball", "box"});
    user.set_key("Left Shift", false);
    CHECK(user.frame().history.undo.empty());
}

TEST_CASE("while paused, the three buttons move a body, move it in depth and resize it") {
    Driver user;
    user.load(ball_and_box);
    const Camera camera = user.sandbox().view.camera;
    const SceneBody box = user.body("box");
    const Vec2 start = glm::round(user.place_of("box"));
    user.move_to(start);
    const Vec3 held = user.sandbox().hovered().value().point;
    const auto held_now = [&] { return held + user.body("box").state.position - box.state.position; };

    SUBCASE("left") {
        user.drag(start, start + Vec2{-90, -140});
        CHECK(distance(user.place_of(held_now()), start + Vec2{-90, -140}) < 1e-6);
        CHECK(camera.depth(held_now()) == Approx(camera.depth(held)));
    }
    SUBCASE("middle") {
        user.drag(start, start + Vec2{0, 80}, Button::middle);
        CHECK(distance(user.place_of(held_now()), start) < 1e-6);
        CHECK(camera.depth(held_now()) < camera.depth(held) - 1);
    }
    SUBCASE("left, towards the floor, on which it stays under the pointer") {
        user.drag(start, start + Vec2{-90, 120});
        CHECK(distance(user.place_of(held_now()), start + Vec2{-90, 120}) < 1e-6);
        CHECK(user.body("box").state.position.y == Approx(0.4));
    }
    SUBCASE("middle, towards the floor, along which it slides") {
        user.drag(start, start + Vec2{0, -80}, Button::middle);
        CHECK(camera.depth(held_now()) > camera.depth(held) + 1);
        CHECK(user.body("box").state.position.y == Approx(0.4));
    }
    SUBCASE("right, which is also left with Ctrl") {
        user.drag(start, start + Vec2{40, 0}, Button::right);
        const double factor = user.body("box").shape.size.x / 0.8;
        CHECK(factor > 1.1);
        CHECK(*user.body("box").mass == Approx(20 * factor * factor * factor));
        user.key("Ctrl+Z");
        user.set_key("Left Ctrl", true);
        user.drag(start, start + Vec2{40, 0});
        user.set_key("Left Ctrl", false);
        CHECK(user.body("box").shape.size.x == Approx(0.8 * factor));
    }
    CHECK(user.sandbox().view.camera == camera);
    user.key("Ctrl+Z");
    CHECK(user.body("box") == box);
}

TEST_CASE("a paused drag stops in a corner of leaning planes, and sinks nothing deeper than it was") {
    Driver user;
    user.load(ball_and_box + R"([[body]]
name = "wall"
shape = "plane"
position = [-2.5, 0, 0]
normal = [4, -3, 0]
[[body]]
name = "stump"
shape = "box"
size = [0.5, 1, 0.5]
position = [0, 0.1, 0]
motion = "static"
)");
    const Camera& camera = user.sandbox().view.camera;
    SUBCASE("in perspective") {
        CHECK_FALSE(camera.orthographic);
    }
    SUBCASE("seen squarely from the front") {
        user.key("1");
        user.key("5");
        user.play(1);
        CHECK(camera.orthographic);
    }
    user.drag(user.place_of("ball"), user.place_of(Vec3{-3, -0.5, 0}));
    const Vec3 ball = user.body("ball").state.position;
    CHECK(ball.y == Approx(0.4));
    CHECK(dot(ball - Vec3{-2.5, 0, 0}, Vec3{0.8, -0.6, 0}) > 0.4 - 1e-9);
    CHECK(ball.x < -1.6);

    user.drag(user.place_of(Vec3{0, 0.4, 0}), user.place_of(Vec3{0.6, -0.5, 0}));
    CHECK(user.body("stump").state.position.x > 0.3);
    CHECK(user.body("stump").state.position.y == Approx(0.1));
}

TEST_CASE("while running, a drag throws a body but cannot pull it through a wall") {
    Driver user;
    user.load(ball_and_box + R"([[body]]
name = "wall"
shape = "box"
size = [0.05, 8, 8]
motion = "static"
opacity = 0.3
)");
    user.key("Space");
    user.move_to(user.place_of("ball"));
    user.press();
    user.move_to(user.place_of(Vec3{3, 1.5, 0}), 5);
    user.play(1);
    CHECK(user.body("ball").state.position.x == Approx(-0.425).epsilon(0.01));
    user.move_to(user.place_of(Vec3{-0.5, 1, 0}));
    user.play(0.5);
    user.move_to(user.place_of(Vec3{-2.5, 2, 0}), 15);
    user.release();
    user.play(0.1);
    CHECK(!user.frame().grab);
    CHECK(user.body("ball").state.velocity.x < -5);
}

TEST_CASE("on empty space the buttons orbit, zoom and pan") {
    Driver user;
    user.load(ball_and_box);
    const Camera& camera = user.sandbox().view.camera;
    const Camera start = camera;
    const Vec2 sky = user.place_of(Vec3{0, 3, 0});
    user.drag(sky, sky + Vec2{120, 0});
    CHECK(distance(camera.forward(), start.forward()) > 0.2);
    CHECK(camera.target == start.target);
    user.drag(sky, sky + Vec2{0, 60}, Button::middle);
    CHECK(camera.distance > 1.2 * start.distance);
    const Vec2 target = user.place_of(start.target);
    user.drag(sky, sky + Vec2{60, 0}, Button::right);
    CHECK(user.place_of(start.target).x == Approx(target.x + 60).epsilon(0.02));
    const double far = camera.distance;
    user.wheel(2);
    CHECK(camera.distance < 0.9 * far);

    user.key("7");
    user.play(1);
    CHECK(camera.forward().y == Approx(-1));
    user.click("Compass +x");
    user.play(1);
    CHECK(camera.forward().x == Approx(-1));
    user.click("ball");
    user.key("F");
    user.play(1);
    CHECK(distance(camera.target, user.body("ball").state.position) < 1e-9);
    CHECK(camera.distance < 4);
}

TEST_CASE("the camera follows a body") {
    Driver user;
    user.load(bouncing_scene);
    user.click("ball");
    user.key("Shift+F");
    user.key("Space");
    user.play(1);
    user.key("Space");
    user.play(1);
    CHECK(distance(user.place_of("ball"), user.sandbox().view.rect().centre()) < 1);
}

TEST_CASE("handles move, rotate and scale, with snapping") {
    Driver user;
    user.load(ball_and_box);
    user.click_at(user.place_of("box"));
    const SceneBody box = user.body("box");
    const auto pull = [&](const char* handle, const Vec2& by) {
        const Vec2 from = user.find(handle).centre();
        user.drag(from, from + by);
    };

    user.key("G");
    pull("Handle y", {25, -100});
    const Vec3 moved = user.body("box").state.position - box.state.position;
    CHECK(moved.x == 0);
    CHECK(moved.z == 0);
    CHECK(moved.y == Approx(0.93).epsilon(0.1));
    user.key("Ctrl+Z");
    user.click("Snap");
    user.enter("Snap step", "0.5");
    pull("Handle x", {-120, 10});
    CHECK(user.body("box").state.position == Vec3{0.5, 0.4, 0});

    user.key("R");
    const Vec2 centre = user.place_of("box"), on_ring = user.find("Handle z").centre(), arm = on_ring - centre;
    const double angle = 0.55; // Anticlockwise on the screen, a little over 30 degrees.
    user.drag(on_ring, centre + std::cos(angle) * arm + std::sin(angle) * Vec2{arm.y, -arm.x});
    CHECK(distance(to_degrees(user.body("box").state.orientation), Vec3{0, 0, 30}) < 1e-9);

    user.key("S");
    pull("Handle x", user.find("Handle x").centre() - centre);
    CHECK(distance(user.body("box").shape.size, Vec3{1.6, 0.8, 0.8}) < 1e-9);
    CHECK(*user.body("box").mass == Approx(40));

    const SceneBody scaled = user.body("box");
    user.move_to(user.find("Handle y").centre());
    user.press();
    user.move_to(centre + Vec2{0, -200}, 3);
    CHECK(user.body("box") != scaled);
    user.key("Escape");
    user.release();
    CHECK(user.body("box") == scaled);
}

TEST_CASE("a paused body's velocity is set by dragging its arrow") {
    Driver user;
    user.load(ball_and_box);
    user.click_at(user.place_of("ball"));
    const Vec2 tip = glm::round(user.place_of("ball") + Vec2{150, -150});
    user.drag(user.find("Velocity knob").centre(), tip);
    const Vec3 velocity = user.body("ball").state.velocity;
    CHECK(velocity.x > 1);
    CHECK(velocity.y > 1);
    CHECK(distance(user.find("Velocity knob").centre(), tip) < 1e-3);
    user.key("Escape");
    const Vec2 shaft = tip + Vec2{-40, 40};
    CHECK(count_near(user.picture(), shaft, 6, rgb(0x008c84)) > 3);
    user.key("Space");
    CHECK(count_near(user.picture(), shaft, 6, rgb(0x008c84)) == 0);
}

TEST_CASE("the ruler measures between centres, and keeps up with the bodies") {
    Driver user;
    user.load(ball_and_box);
    user.key("M");
    user.click("From centres");
    user.drag(user.place_of("ball"), user.place_of("box"));
    CHECK(user.shows("3 m"));
    user.click("box");
    user.enter("Position x", "2.25");
    CHECK(user.shows("3.75 m"));
}
