#include "app/sandbox/lab/plotted.h"
#include "app/ui/wrapping.h"
#include "scenes/format/scene_file.h"
#include "tests/window/driver.h"
#include "tests/window/test_scenes.h"

#include <doctest/doctest.h>

using namespace carom;
using doctest::Approx;

namespace {

/// The first thing on show whose name begins so.
std::string shown_like(std::string_view start) {
    for (const ui::Mark& mark : ui::marks())
        if (mark.name.starts_with(start))
            return mark.name;
    return "";
}

void run_for(Driver& user, double seconds) {
    user.key("Space");
    user.play(seconds);
    user.key("Space");
}

void start_flat(Driver& user) {
    user.key("Ctrl+N");
    user.click("2D");
}

void add_slider(Driver& user, const char* name, const char* value) {
    user.click("Lab");
    user.click("Add a parameter");
    user.enter("Name##parameter", name);
    user.enter("Value##parameter", value);
}

/// Picks from a list that is too long to show whole.
void pick_from(Driver& user, const char* list, const char* item) {
    user.click(list);
    user.type(item);
    user.click(item);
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

TEST_CASE("text wraps at spaces, and never within a number") {
    const auto fits = [](std::string_view line) { return line.size() <= 8; };
    CHECK(ui::wrapped_at_spaces("Is g 9.81 or\nnot at all, experimentally?", fits) ==
          "Is g\n9.81 or\nnot at\nall,\nexperimentally?");
}

TEST_CASE("every part of a first course is set in the panels, and one undo takes it back") {
    Driver user;
    user.load(ball_and_box + R"(
[[joint]]
name = "own"
kind = "hinge"
bodies = ["box"]
[[joint]]
name = "other"
kind = "hinge"
bodies = ["ball"]
[[joint]]
kind = "gear"
joints = ["own", "other"]
ratio = 2
[[joint]]
kind = "pulley"
bodies = ["box", "ball"]
over = [[1.5, 3, 0], [-1.5, 3, 0]]
)");
    user.click_at(user.place_of("box"));
    const auto changes = [&](const char* field, const char* text, const auto& read, double expected) {
        INFO(field);
        const Scene before = user.scene();
        text ? user.enter(field, text) : user.click(field);
        CHECK(static_cast<double>(read(user.scene())) == Approx(expected));
        user.key("Ctrl+Z");
        CHECK(user.scene() == before);
        user.key("Ctrl+Shift+Z");
    };
    changes(
        "Falls", "3", [](const Scene& s) { return s.joints[3].ratio; }, 3);
    changes(
        "Length", "1", [](const Scene& s) { return *s.joints[3].length; }, 1);
    CHECK(!shown_like("Too short").empty());
    changes(
        "Ratio", "-4", [](const Scene& s) { return s.joints[2].ratio; }, -4);
    changes(
        "Breaks under force", nullptr, [](const Scene& s) { return s.joints[3].break_force.has_value(); }, 1);
    changes(
        "Spring", "7", [](const Scene& s) { return s.joints[0].axis_stiffness; }, 7);
    changes(
        "Friction##joint", "0.5", [](const Scene& s) { return s.joints[0].friction; }, 0.5);
    user.click("Motor");
    user.click("Seeks a position");
    changes(
        "Position##motor", "40", [](const Scene& s) { return *s.joints[0].motor_target; }, 40);
    changes(
        "Static friction", "0.9", [](const Scene& s) { return s.bodies[2].material.static_friction; }, 0.9);
    user.click("Drag and charge");
    changes(
        "Linear drag", "2", [](const Scene& s) { return s.bodies[2].linear_drag; }, 2);
    changes(
        "Charge", "3e-6", [](const Scene& s) { return 1e6 * s.bodies[2].charge; }, 3);
    user.click("Forces");
    user.click("Add a force");
    changes(
        "Force x, N##force1", "sin(t)", [](const Scene& s) { return s.forces[0].force[0] == "sin(t)"; }, 1);
    user.click("World");
    changes(
        "Add water", nullptr, [](const Scene& s) { return s.world.physics.fluids.size(); }, 1);
    user.click("Fields");
    changes(
        "Electric y", "100", [](const Scene& s) { return s.world.physics.electric_field.y; }, 100);
    changes(
        "Magnetic z", "2", [](const Scene& s) { return s.world.physics.magnetic_field.z; }, 2);
    changes(
        "Attraction, G", "1", [](const Scene& s) { return s.world.physics.gravitational_constant; }, 1);
    changes(
        "2D", nullptr, [](const Scene& s) { return s.world.physics.flat == Flat::xy; }, 1);
    user.click("Lab");
    changes(
        "Add a parameter", nullptr, [](const Scene& s) { return s.parameters.size(); }, 1);
    pick_from(user, "Add a measure", "top speed");
    changes(
        "Theory", "2 * p", [](const Scene& s) { return s.measures[0].theory == "2 * p"; }, 1);
}

TEST_CASE("an outline becomes a body, and a force is dragged out of it") {
    Driver user;
    start_flat(user);
    user.key("O");
    for (const Vec3& corner : {Vec3{0, 0, 0}, {0, 2, 0}, {1, 2, 0}, {1, 1, 0}, {2, 1, 0}, {2, 0, 0}, {0, 0, 0}})
        user.click_at(user.place_of(corner));
    CHECK((*user.frame().bodies)[1].mass.mass == Approx(1500));
    user.key("K");
    user.drag(user.place_of(Vec3{0.5, 0.5, 0}), user.place_of(centre_of_mass(user.frame(), 1)) + Vec2{100, 2});
    CHECK(user.scene().forces.at(0).force == VectorFormula{"15000", "0", "0"});
    user.click("Forces");
    user.enter("Force y, N##force1", "5 * sin(t)");
    CHECK(user.scene().forces.at(0).force[1] == "5 * sin(t)");
}

TEST_CASE("fields take formulas, and show where the selected bodies differ") {
    Driver user;
    user.load(ball_and_box);
    user.click_at(user.place_of("ball"));
    user.enter("Velocity x", "10*cos(radians(60))");
    CHECK(user.body("ball").state.velocity.x == Approx(5));
    user.key("Ctrl+A");
    CHECK(user.shows("Velocity x differs"));
    CHECK_FALSE(user.shows("Velocity y differs"));
    user.enter("Velocity x", "0");
    CHECK(user.body("ball").state.velocity.x == 0);
}

TEST_CASE("wheels are geared by their rims, and a chain hangs between two points") {
    Driver user;
    user.load(floor_scene + R"([[body]]
name = "small"
shape = "sphere"
radius = 0.25
position = [-2, 2, 0]
[[body]]
name = "large"
shape = "sphere"
radius = 0.5
position = [-1.3, 2, 0]
[[joint]]
kind = "hinge"
bodies = ["small"]
[[joint]]
kind = "hinge"
bodies = ["large"]
)");
    user.key("J");
    user.choose("Kind", "Gear");
    user.drag(user.place_of("small"), user.place_of("large"));
    CHECK(user.scene().joints.at(2).ratio == -0.5);
    run_for(user, 0.2);
    CHECK(distance(user.body("small").state.position, Vec3{-2, 2, 0}) < 1e-6);
    user.key("Ctrl+R");
    user.choose("Kind", "Chain");
    user.drag(user.place_of(Vec3{-0.9, 2, 0.3}), user.place_of(Vec3{2, 2, 0}));
    CHECK(user.scene().joints.size() == 3 + 13);
    run_for(user, 0.2);
    CHECK(user.messages().empty());
}

TEST_CASE("bodies are glued into one that weighs what they did") {
    Driver user;
    user.load(ball_and_box + "[[joint]]\nkind = 'rope'\nbodies = ['ball']\nanchors = [[-1.5, 0.8, 0], [-1.5, 3, 0]]\n");
    const double mass = (*user.frame().bodies)[1].mass.mass + 20;
    user.key("Ctrl+A");
    user.choose("Edit", "Glue into one body");
    REQUIRE(user.frame().states.size() == 2);
    CHECK((*user.frame().bodies)[1].mass.mass == Approx(mass));
    CHECK(distance(user.frame().joints.at(0).anchor_a, Vec3{-1.5, 0.8, 0}) < 1e-12);
    user.key("Ctrl+Z");
    CHECK(user.frame().states.size() == 3);
}

TEST_CASE("a flat view shows the ground in section, and bodies that are see-through") {
    Driver user;
    user.load(floor_scene +
              "[[body]]\nshape = 'box'\nsize = [1, 1, 1]\nposition = [0, 2, 0]\ncolour = '#d02020'\nopacity = 0.5\n");
    user.click("2D");
    const Picture picture = user.picture();
    const auto colour = [&](double x, double y) { return user.colour_at(picture, user.place_of(Vec3{x, y, 0})); };
    CHECK(difference(colour(0.1, 2.1), colour(3.1, 2.1)) > 40);
    CHECK(difference(colour(3.1, -0.7), colour(3.1, 2.1)) > 20);
}

TEST_CASE("every tool and a lesson's sliders can be reached at twice the size") {
    Driver user({"incline"});
    user.sandbox().shell.preferences.interface_scale = 2;
    user.settle();
    user.click("Unlock");
    user.click("Joint");
    CHECK(user.sandbox().tool() == "Joint");
    user.click("Risk");
    CHECK(user.sandbox().bottom_panel == "Risk");
    user.click("Risk");
    user.click("Show the handout");
    user.enter("##mass", "4");
    CHECK(user.frame().setup->parameters[2].value == 4);
    CHECK(user.sandbox().view.rect().size().x > 250);
    user.click("Fold away");
    CHECK(user.shows("Lab"));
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
