#include "scenes/format/scene_file.h"
#include "tests/window/lab_actions.h"

#include <doctest/doctest.h>

using namespace carom;
using doctest::Approx;

namespace {

void add_slider(Driver& user, const char* name, const char* value) {
    user.click("Lab");
    user.click("Add a parameter");
    user.enter("Name##parameter", name);
    user.enter("Value##parameter", value);
}

/// Adds the measure with its theory, runs, and checks that the two agree.
void check_measure(Driver& user, const char* measure, const char* theory, double seconds, double expected) {
    user.click("Lab");
    pick_from(user, "Add a measure", measure);
    user.enter("Theory", theory);
    user.enter("Question", "What does it depend on?");
    run_for(user, seconds);
    CHECK(user.messages().empty());
    CHECK(user.frame().measures.at(0).value == Approx(expected).epsilon(1e-4));
    CHECK(user.frame().measures.at(0).theory == Approx(expected).epsilon(1e-4));
    CHECK(parse_scene(scene_text(user.scene()), "") == user.scene());
}

} // namespace

TEST_CASE("a projectile lesson is built with the mouse") {
    Driver user;
    start_flat(user);
    user.key("B");
    user.click_at(user.place_of(Vec3{-2, 0.1, 0}));
    CHECK(user.body("ball").state.position.y == Approx(user.body("ball").shape.radius));
    CHECK(user.body("ball").state.position.z == 0);
    add_slider(user, "angle", "30");
    user.click("Bodies");
    user.enter("as a speed", "6");
    user.enter("at an angle", "angle");
    check_measure(user, "range", "36 * sin(radians(2 * angle)) / 9.81", 1, 36 * std::sqrt(0.75) / 9.81);

    user.enter("##angle", "45");
    CHECK(user.frame().tick == 0);
    CHECK(user.sandbox().earlier_traces().size() == 1);
    run_for(user, 1);
    CHECK(user.shows("range, m | 3.67 | 3.67"));
    user.key("Ctrl+Z");
    CHECK(user.frame().setup->parameters[0].value == 30);
}

TEST_CASE("a pendulum lesson is built with the mouse") {
    Driver user;
    start_flat(user);
    user.key("B");
    user.click_at(user.place_of(Vec3{0, 1, 0}));
    user.key("J");
    user.drag(user.place_of("ball"), user.place_of(Vec3{0, 2, 0}));
    user.enter("Swing", "2");
    check_measure(user, "period along x", "2 * pi * sqrt(1 / 9.81)", 3.2, 2 * pi / std::sqrt(9.81));

    user.key("Ctrl+R");
    user.key("Q");
    user.drag(user.place_of("ball"), user.place_of(Vec3{2, 2, 0}));
    CHECK(distance(user.body("ball").state.position, Vec3{0, 2, 0}) == Approx(1).epsilon(1e-5));
    CHECK(user.body("ball").state.position.y == Approx(2).epsilon(0.02));
}

TEST_CASE("a pendulum's angle and length follow sliders, and its rod stays on the bob") {
    Driver user;
    start_flat(user);
    add_slider(user, "a", "30");
    user.click("Bodies");
    user.key("B");
    user.click_at(user.place_of(Vec3{0, 1, 0}));
    user.key("J");
    user.drag(user.place_of("ball"), user.place_of(Vec3{0, 3, 0}));
    const auto check_bob = [&](double length, double degrees) {
        const Vec3 bob{length * std::sin(degrees * pi / 180), 3 - length * std::cos(degrees * pi / 180), 0};
        CHECK(distance(user.body("ball").state.position, bob) < 1e-9);
        CHECK(distance(user.frame().joints.at(0).anchor_a, bob) < 1e-9);
        CHECK(user.frame().joints.at(0).length == Approx(length));
    };
    user.enter("Length", "1.5");
    check_bob(1.5, 0);
    user.enter("Swing", "a");
    check_bob(1.5, 30);
    user.enter("Length", "a / 20");
    user.enter("##a", "40");
    check_bob(2, 40);
    user.key("Ctrl+Z");
    user.key("Ctrl+Z");
    user.key("Ctrl+Z");
    check_bob(1.5, 0);
    CHECK(user.messages().empty());
}

TEST_CASE("an inclined plane lesson is built with the mouse") {
    Driver user;
    start_flat(user);
    user.key("V");
    user.enter("Size##spawn", "0.6");
    user.click_at(user.place_of(Vec3{0, 0, 0}));
    user.key("C");
    user.enter("Size##spawn", "0.3");
    user.click_at(user.place_of(user.body("ramp").state.pose().to_world({-1.2, 0, 0})));
    CHECK(to_degrees(user.body("box").state.orientation).z == Approx(-20));
    add_slider(user, "mu", "0.2");
    user.click("Bodies");
    user.enter("Friction##with ramp", "mu");
    user.click("Forces");
    user.click("Free-body diagram");
    const double lean = 20 * pi / 180;
    check_measure(user, "box.acceleration", "9.81 * (sin(radians(20)) - mu * cos(radians(20)))", 0.5,
                  9.81 * (std::sin(lean) - 0.2 * std::cos(lean)));
    CHECK(user.shows("weight 264.9 N"));
    CHECK(user.shows("normal 248.9 N"));
    CHECK(user.shows("friction 49.78 N"));
    CHECK(user.shows("net 40.81 N"));
}

TEST_CASE("Atwood's machine is built with the mouse") {
    Driver user;
    start_flat(user);
    add_slider(user, "m", "3");
    user.click("Bodies");
    user.key("B");
    user.click_at(user.place_of(Vec3{1, 1, 0}));
    user.enter("Mass", "1");
    user.click_at(user.place_of(Vec3{-1, 1, 0}));
    user.enter("Mass", "m");
    user.key("J");
    user.choose("Kind", "Pulley");
    user.drag(user.place_of(Vec3{-1, 1, 0}), user.place_of(Vec3{1, 1, 0}));
    check_measure(user, "pulley1.force", "2 * 9.81 * m / (m + 1)", 0.2, 1.5 * 9.81);
}

TEST_CASE("a buoyancy lesson is built with the mouse") {
    Driver user;
    start_flat(user);
    user.key("C");
    user.click_at(user.place_of(Vec3{0, 0, 0}));
    add_slider(user, "rho", "800");
    user.click("World");
    user.click("Add water");
    user.enter("Density##fluid 1", "rho");
    user.click("Bodies");
    user.enter("Position y", "0.5");
    check_measure(user, "box.force.buoyancy", "rho * 0.5^3 * 9.81", 0.2, 100 * 9.81);
}

TEST_CASE("a lesson opens paused and locked, with its sliders, and can be presented") {
    Driver user({"incline"});
    CHECK_FALSE(user.sandbox().running());
    CHECK_FALSE(user.shows("Add a ball"));
    CHECK(user.shows("normal force, N | 16.99 | 16.99"));
    user.click_at(user.place_of("block"));
    user.key("Delete");
    CHECK(user.messages().find("locked") != std::string::npos);

    const Rect slider = user.find("##angle slider");
    user.drag(slider.centre(), slider.min + Vec2{0, 10});
    CHECK(user.shows("normal force, N | 19.62 | 19.62"));
    CHECK_FALSE(user.window.mode().modified());
    user.key("Ctrl+Z");
    CHECK(user.frame().setup->parameters[0].value == 30);
    CHECK_FALSE(user.window.mode().modified());

    user.key("F5");
    CHECK(user.sandbox().shell.scale > 1);
    user.click("Leave the presentation");
    user.click("Unlock");
    CHECK(user.shows("Add a ball"));
    user.enter("##angle", "20");
    CHECK(user.window.mode().modified());
    user.click("Lock");
    user.enter("##angle", "25");
    CHECK(user.window.mode().modified());
}
