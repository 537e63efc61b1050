#include "app/sandbox/formula/draft.h"
#include "app/sandbox/formula/palette.h"
#include "collision/formula/formula.h"
#include "collision/mesh/topology.h"
#include "scenes/parts/part_files.h"
#include "tests/window/driver.h"
#include "tests/window/test_scenes.h"

#include <doctest/doctest.h>

using namespace carom;
using doctest::Approx;

namespace {

constexpr const char* ring_scene = R"toml(version = 1
[camera]
position = [0, 3, 2]
target = [0, 0, 0]
[[body]]
name = "ring"
shape = "function"
formula = "param minor = 0.1 in [0.05, 0.3]\ntorus(0.5, minor)"
bounds = [[-1, -1, -1], [1, 1, 1]]
)toml";

double volume(Driver& user) {
    return make_shape(user.body("ring").shape)->volume_properties().volume;
}

void open_editor(Driver& user) {
    user.load(ring_scene);
    user.click_at(user.place_of(Vec3{0.5, 0, 0}));
    user.click("Edit the formula");
}

void retype(Driver& user, std::string_view text) {
    user.click("Formula text");
    user.key("Ctrl+A");
    user.type(text);
    user.play(0.1);
}

} // namespace

TEST_CASE("a formula from the palette is placed with a click") {
    Driver user;
    user.load(floor_scene);
    user.click("Solids");
    user.click("Add cone");
    user.click_at(user.place_of(Vec3{1, 0, 0}));
    const SceneBody cone = user.body("cone");
    CHECK(cone.shape.form == ShapeForm::function);
    CHECK(std::abs(make_shape(cone.shape)->bounds(cone.state.pose()).min.y) < 0.01);
    CHECK(user.shows("Formula text"));
    for (const PaletteSolid& solid : palette_solids())
        CHECK(!compile_formula(solid.formula).parameters.empty());
}

TEST_CASE("the formula editor rebuilds a body, and keeps its last good shape while the text is wrong") {
    Driver user;
    open_editor(user);
    retype(user, "box(1, 0.5, 0.2)");
    CHECK(volume(user) == Approx(0.1));
    user.type(" + q");
    CHECK(user.shows("column 20: unknown name 'q'"));
    retype(user, "1");
    CHECK(user.shows("the solid is empty: the formula is nowhere below zero within the bounds"));
    CHECK(volume(user) == Approx(0.1));
    CHECK(user.messages().empty());
}

TEST_CASE("a formula that is not finished is asked about, saved, and shown again") {
    Driver user;
    open_editor(user);
    const double before = volume(user);
    retype(user, "r = 2");
    user.key("Return");
    user.type("box(r, 0.5,");
    user.close();
    user.click("Cancel");
    user.key("Ctrl+S");

    user.drop({user.folder.path("scene.toml")});
    user.key("Space");
    CHECK(volume(user) == before);
    CHECK(editor_text(user.body("ring").shape.solid->formula) == "r = 2\nbox(r, 0.5,");
    user.click_at(user.place_of(Vec3{0.5, 0, 0}));
    user.click("Formula text");
    user.key("Ctrl+End");
    user.type(" 0.2)");
    user.play(0.1);
    CHECK(user.body("ring").shape.solid->formula == "r = 2\nbox(r, 0.5, 0.2)");
}

TEST_CASE("any draft comes back as it was typed, and leaves the formula's meaning alone") {
    const std::string formula = "sphere(1) # a ball\n";
    const std::string nested = with_draft("box(1, 1, 1)", "x");
    for (const std::string& draft : {std::string(), std::string("\n"), std::string("a\n#| b\n\n"), nested}) {
        const std::string kept = with_draft(with_draft(formula, "earlier"), draft);
        CHECK(editor_text(kept) == draft);
        CHECK(compile_formula(kept).tape == compile_formula(formula).tape);
        CHECK(with_draft(kept, formula) == formula);
    }
    CHECK(editor_text(nested + "\n+ 1") == nested + "\n+ 1");
}

TEST_CASE("a formula's slider changes the body, and undo puts it back") {
    Driver user;
    open_editor(user);
    const double before = volume(user);
    const Rect slider = user.find("minor##parameter slider");
    user.drag(slider.centre(), slider.centre() + Vec2{20, 0});
    user.play(0.1);
    const double minor = user.body("ring").shape.solid->parameters.at(0).second;
    CHECK(minor > 0.12);
    CHECK(volume(user) == Approx(pi * pi * minor * minor).epsilon(1e-3));
    user.key("Ctrl+Z");
    CHECK(volume(user) == before);
}

TEST_CASE("a formula body is exported as a closed STL") {
    Driver user;
    open_editor(user);
    user.sandbox().shell.files.folder = user.folder.path();
    user.choose("File", "Export the body as STL...");
    user.key("Return");
    TriangleMesh mesh = load_mesh(user.folder.path("ring.stl"));
    weld(mesh);
    CHECK(is_closed(mesh));
    CHECK(signed_volume(mesh) / volume(user) == Approx(1).epsilon(0.02));
}

TEST_CASE("a formula body's sphere tree is shown level by level") {
    Driver user;
    user.load(ring_scene);
    const Vec2 hole = user.place_of(Vec3{0.1, 0, 0});
    const Rgba bare = user.colour_at(user.picture(), hole);
    user.sandbox().set_overlay("Sphere trees", true);
    user.sandbox().show_panel("View");
    user.settle();
    user.enter("Tree level", "0");
    CHECK(user.shows("1 sphere"));
    CHECK(difference(user.colour_at(user.picture(), hole), bare) > 15);
    user.enter("Tree level", "4");
    CHECK(difference(user.colour_at(user.picture(), hole), bare) < 15);
}
