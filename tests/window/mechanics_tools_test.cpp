#include "tests/window/lab_actions.h"
#include "tests/window/test_scenes.h"

#include <doctest/doctest.h>

using namespace carom;
using doctest::Approx;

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
