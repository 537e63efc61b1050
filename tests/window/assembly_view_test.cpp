#include "collision/mesh/builders.h"
#include "scenes/assembly/assembly_document.h"
#include "scenes/parts/formats/stl.h"
#include "tests/window/driver.h"

#include <doctest/doctest.h>

#include <algorithm>

using namespace carom;

namespace {

/// A peg in a blind hole, 10 below a stop. The middle of it all is on the peg.
std::string write_peg_and_stop(const TemporaryFolder& folder, double peg_radius = 4) {
    folder.write("parts/block.stl", to_stl(build::revolve({{0, 0}, {12, 0}, {12, 10}, {4, 10}, {4, 2}, {0, 2}}, 48)));
    folder.write("parts/peg.stl", to_stl(build::cylinder(peg_radius, 2, 25, 48)));
    folder.write("parts/stop.stl", to_stl(build::box({-12, -12, 35}, {12, 12, 40})));
    return folder.path("parts");
}

void click_cell(Driver& user, int row, int column, int size) {
    const Rect grid = user.find("Matrix cells");
    user.click_at(grid.min + grid.size() * (Vec2(column, row) + 0.5) / static_cast<double>(size));
}

void select_both(Driver& user, std::string_view first, std::string_view second) {
    user.click(first);
    user.set_key("Left Ctrl", true);
    user.click(second);
    user.set_key("Left Ctrl", false);
}

bool shows_text(std::string_view piece) {
    return std::ranges::any_of(ui::marks(),
                               [&](const ui::Mark& mark) { return mark.name.find(piece) != std::string::npos; });
}

/// Whether the pointer finds this part in the middle of the view.
bool in_the_middle(Driver& user, const std::string& part) {
    user.move_to(user.find("3D view").centre());
    user.settle();
    return user.shows("Click: select " + part);
}

int red_pixels(Driver& user, const Rect& rect) {
    const Picture picture = user.picture();
    int count = 0;
    for (int y = 0; y < rect.size().y; ++y)
        for (int x = 0; x < rect.size().x; ++x) {
            const Rgba pixel = user.colour_at(picture, rect.min + Vec2(x, y));
            count += pixel.r > 120 && pixel.r > 2.2 * pixel.g && pixel.r > 2 * pixel.b;
        }
    return count;
}

} // namespace

TEST_CASE("one key and one button switch to an assembly with its matrix, and a bad file leaves it open") {
    Driver user;
    user.key("Tab");
    CHECK(user.window.mode().title() == "Worm gearbox");
    CHECK(user.shows("Matrix cells"));
    user.drop({user.folder.write("cut.stl", to_stl(build::box(Vec3{0}, Vec3{1})).substr(0, 300))});
    CHECK(user.messages().find("cut.stl") != std::string::npos);
    CHECK(user.window.mode().title() == "Worm gearbox");
    CHECK(user.shows("Matrix cells"));
    user.click("Sandbox");
    CHECK(!user.window.in_assembly_mode());
}

TEST_CASE("a cell of the matrix shows its parts, where they meet, and the stencil images") {
    Driver user;
    user.drop({write_peg_and_stop(user.folder)});
    click_cell(user, 1, 2, 3);
    CHECK(user.shows("clears"));
    CHECK(red_pixels(user, user.find("3D view")) < 400); // The compass has a red end.
    user.click("+z");
    user.play(1);
    CHECK(user.shows("collides with"));
    CHECK(red_pixels(user, user.find("3D view")) > 1000);
    CHECK(red_pixels(user, user.find("After erosion")) > 5000);
    click_cell(user, 1, 0, 3);
    CHECK(user.shows("rubs on"));
    CHECK(red_pixels(user, user.find("After erosion")) == 0);
    user.click("-z");
    CHECK(user.shows("collides with"));
    user.key("Escape");
    CHECK(!user.shows("Stencil"));
}

TEST_CASE("a dragged part stops where it is first blocked") {
    Driver user;
    user.drop({write_peg_and_stop(user.folder)});
    user.key("1");
    user.play(1);
    const Vec2 peg = user.find("3D view").centre();
    user.move_to(peg);
    user.press();
    user.move_to(peg - Vec2{0, 280}, 6);
    CHECK(user.shows("10 along +z, blocked by stop"));
    user.move_to(peg + Vec2{0, 100}, 6);
    CHECK(user.shows("0 along -z, blocked by block"));
    user.release();

    // With the stop left out, the peg leaves its hole and is then free sideways.
    user.click("stop");
    user.click("Leave out");
    user.drag(peg, peg - Vec2{0, 150});
    user.press();
    user.move_to(peg + Vec2{150, -150}, 6);
    CHECK(shows_text("along +x"));
    CHECK(!shows_text("blocked by"));
}

TEST_CASE("parts can be hidden, isolated, cut open, exploded and taken apart in order") {
    Driver user;
    user.drop({write_peg_and_stop(user.folder)});
    user.key("1");
    user.play(1);
    CHECK(in_the_middle(user, "peg"));
    user.click("Hide peg");
    CHECK(!in_the_middle(user, "peg"));
    user.click("stop");
    user.key("I");
    user.play(1);
    CHECK(in_the_middle(user, "stop"));
    user.click("Show all");
    user.play(1);

    user.key("S");
    const Rect position = user.find("Section position");
    CHECK(in_the_middle(user, "peg"));
    user.click_at({position.max.x - 20, position.centre().y});
    CHECK(!in_the_middle(user, "peg"));
    user.key("S");

    user.click("Order");
    CHECK(shows_text("Comes apart completely in 2 steps"));
    user.click("Take apart");
    user.play(0.5);
    CHECK(user.shows("Pause"));
    user.play(2.5);
    CHECK(user.shows("Take apart"));
    const Vec2 middle = user.find("3D view").centre();
    const Picture apart = user.picture();
    user.click("Put together");
    user.play(3);
    CHECK(in_the_middle(user, "peg"));
    CHECK(user.picture().pixels != apart.pixels);
    user.click_at(user.find("Explosion").max - Vec2{1, 10});
    user.play(1);
    CHECK(difference(user.colour_at(user.picture(), middle), user.colour_at(apart, middle)) < 10);
}

TEST_CASE("an overlap is found, declared a press fit, undone, and saved with the other choices") {
    Driver user;
    user.drop({write_peg_and_stop(user.folder, 4.5)});
    user.click("Findings (2)");
    user.click("block and peg");
    CHECK(shows_text(" deep"));
    select_both(user, "block", "peg");
    user.click("Press fit");
    CHECK(shows_text("Only declared fastenings overlap"));
    user.key("Ctrl+Z");
    CHECK(shows_text("2 parts are stuck"));
    CHECK(!user.window.mode().modified());
    user.key("Ctrl+Shift+Z");

    user.click("block");
    user.click("Base");
    select_both(user, "peg", "stop");
    user.click("Group");
    user.click("Choices");
    user.enter("Tolerance", "0.04");
    user.click("Geometric");
    user.click("Add this direction");
    user.key("Ctrl+S");
    user.type("pegged");
    user.key("Return");
    CHECK(!user.window.mode().modified());
    Progress progress;
    const AssemblyOptions saved = open_assembly(std::array{user.folder.path("pegged.toml")}, {}, progress).options;
    CHECK(saved.method == InterferenceMethod::geometric);
    CHECK(saved.tolerance.value_or(0) == 0.04);
    CHECK(saved.directions == std::vector{Vec3{1, 1, 0}});
    CHECK(saved.fastenings == std::vector{Fastening{0, 1, FasteningKind::press}});
    CHECK(saved.base.value_or(-1) == 0);
    CHECK(saved.groups == std::vector<std::vector<int>>{{1, 2}});

    user.choose("Presets", "Shaft in a bearing");
    user.drop({user.folder.path("pegged.toml")});
    user.click("Choices");
    CHECK(user.shows("Press fit: block and peg"));
}

TEST_CASE("an overlap shows its region, is accepted with a note, and is new against an earlier revision") {
    Driver user;
    const TemporaryFolder earlier;
    user.drop({write_peg_and_stop(user.folder, 4.5)});
    user.choose("Edit", "Compare with an earlier revision…");
    user.type(write_peg_and_stop(earlier) + "/block.stl");
    user.key("Return");
    CHECK(shows_text("1 clash new"));
    CHECK(user.shows("added: peg"));
    user.choose("Edit", "Stop comparing");
    user.click("block and peg");
    user.play(1);
    CHECK(red_pixels(user, user.find("3D view")) > 1000);
    user.enter("Note", "knurled");
    user.click("Accept this overlap");
    CHECK(shows_text("Comes apart completely in 2 steps. Every overlap is declared or accepted."));
    user.click("Choices");
    CHECK(shows_text("block and peg, knurled"));
}

TEST_CASE("a part is got out with one click, gaps are listed and measured, and a cut face picks its own part") {
    Driver user;
    user.drop({write_peg_and_stop(user.folder)});
    user.click("stop");
    user.click("Get out");
    CHECK(shows_text("stop comes out in 1 step"));
    user.click("Show the whole order");
    user.click("Choices");
    user.enter("Clearance", "11");
    user.click("Findings (2)");
    user.click("peg and stop");
    CHECK(user.shows("10 apart"));
    user.key("Escape");

    user.key("1");
    user.play(1);
    const Vec2 middle = user.find("3D view").centre();
    const auto find_downwards = [&](const std::string& part, Vec2 place) {
        for (user.move_to(place), user.settle(); !user.shows("Click: select " + part) && place.y < 2 * middle.y;
             user.settle())
            user.move_to(place += Vec2{0, 12});
        return place + Vec2{0, 6};
    };
    const Vec2 stop = find_downwards("stop", {middle.x, 100});
    user.key("M");
    user.click_at(stop);
    user.click_at(middle);
    CHECK(shows_text("least gap 10"));
    user.key("M");

    // Behind the peg's cut face, the wall of its hole is as near as its own far side.
    const Vec2 block = find_downwards("block", middle);
    user.key("S");
    user.move_to(block + Vec2{0, 20});
    user.settle();
    CHECK(user.shows("Click: select peg"));
}

TEST_CASE("the parts list is a tree, and a subassembly becomes a unit") {
    Driver user;
    const auto node = [](const char* name, int x) {
        return std::string{R"(,{"mesh":0,"name":")"} + name + R"(","translation":[)" + std::to_string(x) + ",0,0]}";
    };
    user.drop({user.folder.write(
        "arm.gltf",
        R"({"asset":{"version":"2.0"},
"nodes":[{"name":"servo:1","children":[2,3]},{"name":"servo:2","children":[4,5]})" +
            node("case", 0) + node("horn", 2) + node("case", 4) + node("horn", 6) +
            R"(],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"bufferViews":[{"buffer":0,"byteLength":36}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],"buffers":[{"byteLength":36,
"uri":"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})")});
    user.click("servo:2");
    user.click("Unit");
    user.click("Order");
    CHECK(shows_text("Comes apart completely in 1 step"));
    CHECK(user.shows("Hide horn (2)"));
    const Rect row = user.find("servo:2");
    user.click_at({row.min.x + 10, row.centre().y});
    CHECK(!user.shows("Hide horn (2)"));
}

TEST_CASE("the assembly view exports a report and drops its parts into the sandbox") {
    Driver user({"shaft_in_bearing"});
    user.key("Ctrl+E");
    user.type("report");
    user.key("Return");
    CHECK(user.folder.read("report.html").find("data:image/png") != std::string::npos);
    user.click("Hide bearing");
    user.click("Drop in sandbox");
    CHECK(!user.window.in_assembly_mode());
    CHECK(user.body("shaft").shape.form == ShapeForm::mesh);
    CHECK(user.body("pillow block").shape.form == ShapeForm::mesh); // Without the bearing.
    CHECK(user.scene().bodies.size() == 3);
    CHECK(user.scene().joints.size() == 1);
}

TEST_CASE("the fit view shows a component in red until it is moved, pushed or placed inside") {
    Driver user({"ear_canal"});
    const Rect view = user.find("3D view");
    user.key("Escape");
    CHECK(user.shows("It does not fit"));
    const int poking_out = red_pixels(user, view);
    user.click("receiver");
    user.click("Push back in");
    CHECK(user.shows("Everything fits"));
    user.key("Escape");
    CHECK(red_pixels(user, view) < poking_out - 1000);

    user.click("battery");
    const Vec2 handle = user.find("Handle y").centre();
    user.move_to(handle);
    user.press();
    user.move_to(handle - Vec2{0, 90}, 6);
    user.settle();
    CHECK(user.shows("It does not fit"));
    user.release();
    user.click("Place automatically");
    CHECK(user.shows("Everything fits"));
    user.key("Ctrl+Z");
    CHECK(user.shows("It does not fit"));

    const Picture plain = user.picture();
    user.click("Inner balls");
    CHECK(user.shows("Radius colours"));
    CHECK(user.colour_at(user.picture(), view.centre()) != user.colour_at(plain, view.centre()));
}
