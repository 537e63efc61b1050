#include "scenes/format/scene_file.h"
#include "tests/window/driver.h"
#include "tests/window/test_scenes.h"

#include <doctest/doctest.h>

using namespace carom;
using doctest::Approx;

namespace {

void add_a_ball(Driver& user) {
    user.key("B");
    user.click_at(user.place_of(Vec3{0, 0, 2}));
}

std::vector<BodyState> states_after(Driver& user, double seconds) {
    user.key("Space");
    user.play(seconds);
    user.key("Space");
    return user.frame().states;
}

} // namespace

TEST_CASE("a newcomer builds a ramp, rolls a ball down it, plots its energy and saves the scene") {
    Driver user;
    user.click("New");
    user.click("Add a ramp");
    user.click_at(user.place_of(Vec3{0}));
    const SceneBody ramp = user.body("ramp");
    user.click("Add a ball");
    user.click_at(user.place_of(ramp.state.pose().to_world(ramp.shape.size * Vec3{-0.4, 0.5, 0})));
    user.click("Plots");

    // A solid ball that rolls gains speed at 5/7 of the rate of one that slides.
    const std::vector<BodyState> rolled = states_after(user, 0.75);
    CHECK(length(user.body("ball").state.velocity) ==
          Approx(5.0 / 7 * 9.81 * std::sin(20 * pi / 180) * 0.75).epsilon(0.01));
    const auto total = [](const Sample& s) { return s.totals.kinetic_energy + s.totals.potential_energy; };
    const auto& samples = user.sandbox().trace().samples();
    CHECK(total(samples.back()) == Approx(total(samples.front())).epsilon(0.01));

    CHECK(user.window.mode().modified());
    user.key("Ctrl+S");
    user.type("my ramp");
    user.key("Return");
    CHECK(user.window.mode().title() == "my ramp.toml");
    CHECK(!user.window.mode().modified());

    user.key("Ctrl+N");
    CHECK(user.frame().states.size() == 1);
    user.key("Ctrl+O");
    user.click("my ramp.toml");
    user.click("Open##files");
    user.key("Space");
    CHECK(states_after(user, 0.75) == rolled);
}

TEST_CASE("a malformed file gives its message and the scene stays") {
    Driver user;
    user.load(ball_and_box);
    const Scene before = user.scene();
    const std::string path = user.folder.write("bad.toml", "version = 1\n[[body]]\nshape = \"sphere\"\nradios = 1\n");
    user.drop({path});
    CHECK_THROWS_WITH(load_scene(path), user.messages().c_str());
    CHECK(user.messages().find("bad.toml:4") != std::string::npos);
    CHECK(user.scene() == before);
}

TEST_CASE("changes are never discarded unasked") {
    Driver user;
    user.load(floor_scene);
    add_a_ball(user);
    user.key("Ctrl+N");
    user.key("Escape");
    CHECK(user.frame().states.size() == 2);
    user.close();
    CHECK(!user.window.closed());

    SUBCASE("save") {
        user.click("Save");
        CHECK(load_scene(user.folder.path("scene.toml")).bodies.size() == 2);
    }
    SUBCASE("discard") {
        user.click("Discard");
        CHECK(user.folder.read("scene.toml") == floor_scene);
    }
    CHECK(user.window.closed());
}

TEST_CASE("save as asks before it replaces a file, and a failed save leaves the scene unsaved") {
    Driver user;
    user.load(floor_scene);
    add_a_ball(user);
    user.folder.write("other.toml", "precious");
    user.key("Ctrl+Shift+S");
    user.enter("File name", "missing/other");
    CHECK(user.window.shell().files.is_open());
    user.enter("File name", "other");
    CHECK(user.folder.read("other.toml") == "precious");
    CHECK(user.window.mode().modified());
    user.click("Replace##files");
    CHECK(load_scene(user.folder.path("other.toml")).bodies.size() == 2);
}

TEST_CASE("recent files and switches are kept in the configuration folder") {
    const TemporaryFolder home;
    const std::string scene = home.write("kept.toml", ball_and_box), configuration = home.path("carom");
    {
        Driver user({scene}, configuration);
        user.click("View");
        user.click("Trails");
    }
    Driver user({}, configuration);
    CHECK(user.sandbox().overlay_on("Trails"));
    user.choose("File", "Open recent");
    user.click("kept.toml");
    CHECK(user.body("box").mass == 20);
}

TEST_CASE("a replay says when it parts from its original") {
    Driver user;
    user.load(bouncing_scene);
    states_after(user, 1);
    user.choose("File", "Save a recording of this run…");
    user.key("Return");
    user.drop({user.folder.path("scene.replay.toml")});
    user.play(1);
    CHECK(user.messages().empty());

    std::string text = user.folder.read("scene.replay.toml");
    text.replace(text.find("restitution = 0.8"), 17, "restitution = 0.7");
    user.drop({user.folder.write("other.replay.toml", text)});
    user.play(0.3);
    CHECK(user.messages().empty());
    user.play(0.6);
    const std::int64_t tick = user.frame().history.parted_at.value_or(0);
    CHECK(tick > 30);
    CHECK(user.messages() == parted_message(tick));
    CHECK(user.shows("No longer as recorded"));
}

TEST_CASE("a part whose file states a unit is added at its true size") {
    Driver user;
    user.load(floor_scene);
    // A tetrahedron with legs of 3 cm.
    user.folder.write("corner.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
"nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
              {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 12, "type": "SCALAR"}],
"bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"byteLength": 60, "uri":
"data:application/octet-stream;base64,AAAAAAAAAAAAAAAAj8L1PAAAAAAAAAAAAAAAAI/C9TwAAAAAAAAAAAAAAACPwvU8AAIBAAEDAAMCAQID"
}]})");
    user.choose("Edit", "Add a part file as a body…");
    user.enter("File name", "corner.gltf");
    user.click_at(user.place_of(Vec3{0}));
    CHECK(user.body("corner").shape.scale == 1);
    CHECK(make_shape(user.body("corner").shape)->bounds({}).size().x == Approx(0.03));
}

TEST_CASE("the gallery shows a thumbnail of a preset, and opens it") {
    Driver user;
    const std::string title = user.window.mode().title();
    user.load(floor_scene);
    user.click("Presets");
    const Rect thumbnail = user.find("Thumbnail of welcome");
    const Picture picture = user.picture();
    int contrast = 0;
    for (double share = 0.1; share < 0.9; share += 0.01)
        contrast = std::max(contrast, difference(user.colour_at(picture, glm::mix(thumbnail.min, thumbnail.max, share)),
                                                 user.colour_at(picture, thumbnail.centre())));
    CHECK(contrast > 30);
    user.click(title);
    CHECK(user.window.mode().title() == title);
    CHECK(user.sandbox().running());
}

TEST_CASE("on a dense display everything is twice as large, and picking still hits") {
    const TemporaryFolder home;
    home.write("preferences.ini", "scale = 2\nwidth = 800\nheight = 520\n");
    Driver user({}, home.path());
    user.load(ball_and_box);
    const Picture picture = user.picture();
    CHECK(picture.width == 1600);
    const Vec3 rim{-1.5 - 0.37, 0.4, 0}, beyond{-1.5 - 0.45, 0.4, 0};
    const auto redness = [&](const Vec3& point) {
        const Rgba colour = user.colour_at(picture, user.place_of(point));
        return colour.r - colour.b;
    };
    CHECK(redness(rim) > 30);
    CHECK(redness(beyond) < 10);
    user.click_at(user.place_of(rim));
    CHECK(user.sandbox().selection.contains("ball"));
    user.click_at(user.place_of(beyond));
    CHECK(user.sandbox().selection.empty());
}

TEST_CASE("one key and one button switch the mode, and F1 lists the controls") {
    Driver user;
    user.key("Tab");
    CHECK(user.window.in_assembly_mode());
    user.click("Sandbox");
    CHECK(!user.window.in_assembly_mode());
    user.key("F1");
    CHECK(user.shows("Move in depth"));
    user.key("Escape");
    CHECK(!user.shows("Move in depth"));
}
