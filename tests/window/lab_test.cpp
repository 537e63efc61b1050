#include "app/sandbox/lab/plotted.h"
#include "scenes/format/scene_file.h"
#include "tests/window/lab_actions.h"
#include "tests/window/test_scenes.h"

#include <doctest/doctest.h>

using namespace carom;
using doctest::Approx;

TEST_CASE("a new curve is filled in for the past, analysed and exported") {
    Driver user({"spring"});
    user.click("Unlock");
    run_for(user, 3);
    user.click("Edit the plot");
    user.click("Remove plot");
    user.click("Edit the plot");
    user.enter("or type one", "2 * t");
    user.click_at(user.sandbox().view.rect().centre());
    const Rect plot = user.find("Plot");
    user.drag(plot.min + Vec2{60, 90}, plot.max - Vec2{2, 40}, Button::right);
    CHECK(user.shows("slope 2"));
    CHECK(!shown_like("area 8.9").empty());
    CHECK(user.frame().time == 3);
    CHECK(user.shows("period 1.257 s"));

    user.click("Export CSV…");
    user.key("Return");
    CHECK(user.folder.read("readings.csv")
              .starts_with(
                  "time (s),displacement (m),displacement theory (m),2 * t,period (s),period theory (s)\n0,-0.3"));
    user.click("Image…");
    user.key("Return");
    CHECK(user.folder.read("readings.svg").find("<polyline") != std::string::npos);
    user.click("Image…");
    user.enter("File name", "plot.png");
    CHECK(user.folder.read("plot.png").size() > 10'000);
}

TEST_CASE("impacts are listed with momentum and energy on either side") {
    Driver user({"colliding_carts"});
    user.click("Impacts");
    run_for(user, 1.5);
    for (const char* cell : {"1.1250", "-0.3333", "1.333", "0.05556", "0.4444"})
        CHECK(user.shows(cell));
    CHECK(user.frame().tick == 90);
}

TEST_CASE("light gates time a body, and a saved picture shows the meters") {
    Driver user;
    start_flat(user);
    user.key("B");
    user.click_at(user.place_of(Vec3{0, 2, 0}));
    const auto saved_picture = [&](const char* name) {
        user.key("F12");
        user.enter("File name", name);
        return user.folder.read(name);
    };
    user.key("Shift+M");
    const std::string bare = saved_picture("bare.png");
    user.choose("Meter", "Light gate");
    for (const Vec3& pin : {Vec3{-1, 1.6, 0}, Vec3{1, 1.6, 0}, Vec3{1, 0.6, 0}, Vec3{-1, 0.6, 0}})
        user.click_at(user.place_of(pin));
    CHECK(saved_picture("gates.png") != bare);
    run_for(user, 0.6);
    REQUIRE(user.frame().measures.size() == 5);
    CHECK(user.frame().measures[1].value == Approx(std::sqrt(2 * 9.81 * 0.4)).epsilon(1e-8));
    CHECK(user.frame().measures[4].value == Approx(std::sqrt(2.8 / 9.81) - std::sqrt(0.8 / 9.81)).epsilon(1e-8));
}

TEST_CASE("a spring balance weighs a body, a stopwatch stops, and the scene keeps them with its overlays") {
    Driver user;
    start_flat(user);
    user.key("B");
    user.click_at(user.place_of(Vec3{0, 1, 0}));
    user.enter("Mass", "2");
    user.key("Shift+M");
    user.choose("Meter", "Spring balance");
    user.click_at(user.place_of("ball"));
    user.click_at(user.place_of(Vec3{0, 2, 0}));
    user.choose("Meter", "Stopwatch");
    user.click_at(user.place_of(Vec3{2, 2, 0}));
    user.key("Q");
    run_for(user, 0.5);
    user.click("Stopwatch 0.500 s");
    run_for(user, 2);
    CHECK(user.shows("Stopwatch 0.500 s"));
    CHECK(user.shows("19.62 N"));

    user.click("View");
    user.click("Stroboscope");
    user.enter("Flash every", "0.1");
    user.key("Ctrl+S");
    user.key("Return");
    const Presentation saved = load_scene(user.folder.path("scene.toml")).presentation;
    CHECK(saved.meters == user.scene().presentation.meters);
    CHECK(saved.handout.overlays == std::vector<std::string>{"Stroboscope"});
    CHECK(saved.handout.flash == Approx(0.1));
}

TEST_CASE("no label of a crowded diagram covers another") {
    Driver user({"incline"});
    for (const char* overlay : {"Components along the axes", "Acceleration arrows", "Momentum arrows"})
        user.sandbox().set_overlay(overlay, true);
    run_for(user, 0.5);
    CHECK(user.shows("normal x 8.496 N"));
    CHECK(user.shows("friction x -4.415 N"));
    std::vector<Rect> labels;
    for (const ui::Mark& mark : ui::marks())
        if (mark.name.ends_with(" N") || mark.name.ends_with(" m/s²") || mark.name.ends_with(" kg m/s"))
            labels.push_back(mark.rect);
    CHECK(labels.size() == 16);
    for (std::size_t a = 0; a < labels.size(); ++a)
        for (std::size_t b = 0; b < a; ++b)
            CHECK(any(greaterThanEqual(abs(labels[a].centre() - labels[b].centre()),
                                       0.5 * (labels[a].size() + labels[b].size()))));
}

TEST_CASE("a ladder's forces can be drawn where they act") {
    Driver user;
    user.load(R"(version = 2
world.plane = "xy"
handout.diagrams = ["ladder"]
body = [{ name = "floor", shape = "plane", friction = 1 },
        { name = "wall", shape = "plane", normal = [1, 0, 0], friction = 0 },
        { name = "ladder", shape = "capsule", radius = 0.03, height = 3, mass = 10, rotation = [0, 0, 30], position = [0.78, 1.3290381057, 0] }]
)");
    user.click("View");
    user.click("Forces where they act");
    CHECK(user.find("normal (floor) 98.1 N").centre().x == Approx(user.place_of(Vec3{1.53, 0, 0}).x).epsilon(0.01));
    CHECK(user.find("normal (wall) 28 N").centre().y == Approx(user.place_of(Vec3{0, 2.628, 0}).y).epsilon(0.02));
}

TEST_CASE("a curve that measures nothing is dashed") {
    Driver user;
    user.load(ball_and_box + "[[measure]]\nname = 'v'\nvalue = 'ball.speed'\n");
    const PlotSource source =
        source_of({.x = "ball.position.x", .y = {"ball.position.y", "t - ball.position.x^2", "2 * v"}}, user.frame());
    CHECK_FALSE(source.curves.at(0).dashed);
    CHECK(source.curves.at(1).dashed);
    CHECK_FALSE(source.curves.at(2).dashed);
}

TEST_CASE("a run is saved as a video") {
    Driver user;
    user.load(bouncing_scene);
    user.choose("File", "Save a video…");
    user.key("Return");
    user.click("Stop##frames");
    CHECK(user.messages().find("as video.mp4") != std::string::npos);
    CHECK(user.folder.read("video.mp4").substr(4, 4) == "ftyp");
}
