// What the user or another program has written is never lost, in any of the three views.

#include "collision/mesh/builders.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/input_file.h"
#include "scenes/io/paths.h"
#include "scenes/parts/formats/stl.h"
#include "scenes/parts/part_files.h"
#include "tests/window/driver.h"
#include "tests/window/test_scenes.h"

#include <doctest/doctest.h>

using namespace carom;

namespace {

bool holds(const std::string& text, std::string_view piece) {
    return text.find(piece) != std::string::npos;
}

/// A hand-written file, and a number in it that a field of the window edits.
struct Work {
    std::string text, panel, field, key;

    std::string with(std::string_view value) const { return text + key + " = " + std::string(value) + " # Mine.\n"; }
    std::string write(const TemporaryFolder& folder) const {
        folder.write("inner.stl", to_stl(build::box(Vec3{-1}, Vec3{1})));
        folder.write("outer.stl", to_stl(build::sphere(5, 12)));
        return folder.write("work.toml", with("0.01"));
    }
    void edit(Driver& user, std::string_view value) const {
        if (!user.shows(field))
            user.click(panel);
        user.enter(field, value);
    }
};

const Work works[] = {
    {"# A wall.\nversion = 1\n[[body]]\nshape = \"box\"\nsize = [1.0,1,  1]\nstack = { count = [2, 2, 1] }\n[world]\n",
     "World", "Step", "step"},
    {"# Two parts.\nversion = 1\n[assembly]\nparts = [\"./inner.stl\",  'outer.stl']\nmethod = \"geometric\"\n",
     "Choices", "Tolerance", "tolerance"},
    {"# In a ball.\nversion = 1\n[fit]\nshell = 'outer.stl'\ncomponents = [\"./inner.stl\"]\n", "Check", "Clearance",
     "clearance"}};

void for_each_view(const std::function<void(const Work&)>& check) {
    for (const Work& work : works) {
        CAPTURE(work.key);
        check(work);
    }
}

/// What is on the disk a little later is what a crash would leave.
void crash(Driver& user, const TemporaryFolder& home) {
    user.play(2);
    for (const std::string& path : list_folder(home.path("alive/autosave")))
        home.write("crashed/autosave/" + file_name(path), read_file(path, mebibyte));
}

const std::string scripted = ball_and_box + "[script]\nsource = \"function on_start() body('box').mass = 5 end\"\n";

} // namespace

TEST_CASE("saving changes only what was edited") {
    for_each_view([](const Work& work) {
        Driver user;
        user.drop({work.write(user.folder)});
        user.key("Ctrl+S");
        CHECK(user.folder.read("work.toml") == work.with("0.01"));
        for (const char* value : {"0.02", "0.03"}) {
            work.edit(user, value);
            user.key("Ctrl+S");
            CHECK(user.folder.read("work.toml") == work.with(value));
        }
    });
}

TEST_CASE("a file that has changed on disk is reloaded if nothing is lost, and otherwise asked about") {
    for_each_view([](const Work& work) {
        Driver user;
        user.drop({work.write(user.folder)});
        const auto file = [&] { return user.folder.read("work.toml"); };
        const auto write_theirs = [&](const std::string& text) {
            user.folder.write("work.toml", text);
            user.settle();
        };
        write_theirs("# Theirs.\n" + work.with("0.02"));
        CHECK(user.messages() == "Reloaded work.toml");
        work.edit(user, "0.03");
        user.key("Ctrl+S");
        CHECK(file() == "# Theirs.\n" + work.with("0.03"));

        work.edit(user, "0.04");
        write_theirs(work.with("0.05"));
        user.click("Cancel");
        user.key("Ctrl+S");
        user.key("Return");
        CHECK(file() == work.with("0.05"));
        user.click("Overwrite it");
        CHECK(file() == "# Theirs.\n" + work.with("0.04"));

        work.edit(user, "0.06");
        write_theirs(work.with("0.07"));
        user.click("Reload it");
        CHECK(!user.window.mode().modified());
        user.key("Ctrl+S");
        CHECK(file() == work.with("0.07"));

        write_theirs("half = [");
        CHECK(holds(user.messages(), "work.toml:1"));
        user.key("Ctrl+S");
        CHECK(file() == "half = [");

        work.edit(user, "0.08");
        user.close();
        user.click("Save");
        user.click("Save as…");
        user.enter("File name", "mine");
        CHECK(user.window.closed());
        CHECK(file() == "half = [");
        CHECK(user.folder.read("mine.toml") == work.with("0.08"));
    });
}

TEST_CASE("work that a crash interrupted is offered again, and does not overwrite later changes") {
    for (const bool changed_since : {false, true})
        for_each_view([&](const Work& work) {
            const TemporaryFolder home;
            const std::string path = work.write(home);
            {
                Driver user({path}, home.path("alive"));
                work.edit(user, "0.02");
                crash(user, home);
            }
            CHECK(list_folder(home.path("alive/autosave")).empty());
            if (changed_since)
                home.write("work.toml", work.with("0.03"));
            else
                Driver({path}, home.path("crashed")).click("Ask later");
            Driver user({}, home.path("crashed"));
            user.click("Recover");
            CHECK(user.window.in_assembly_mode() == (work.key != "step"));
            CHECK(user.window.mode().modified());
            user.key("Ctrl+S");
            CHECK(user.shows("Overwrite it") == changed_since);
            CHECK(home.read("work.toml") == work.with(changed_since ? "0.03" : "0.02"));
        });
}

TEST_CASE("a preset's changes are recovered too") {
    const TemporaryFolder home;
    {
        Driver user({"shaft_in_bearing"}, home.path("alive"));
        works[1].edit(user, "0.02");
        crash(user, home);
    }
    Driver user({}, home.path("crashed"));
    user.click("Recover");
    user.key("Ctrl+S");
    user.enter("File name", "kept");
    CHECK(holds(user.folder.read("kept.toml"), "tolerance = 0.02"));
    CHECK(holds(user.folder.read("kept.toml"), "\"shaft_in_bearing\""));
}

TEST_CASE("a number that is still being typed is saved, and asked about") {
    Driver user;
    user.drop({works[0].write(user.folder)});
    user.click("World");
    user.click("Step");
    user.type("0.02");
    user.key("Ctrl+S");
    CHECK(user.folder.read("work.toml") == works[0].with("0.02"));
    user.click("Step");
    user.type("0.03");
    user.close();
    user.click("Save");
    CHECK(user.folder.read("work.toml") == works[0].with("0.03"));
}

TEST_CASE("an export does not replace a file that the scene was read from") {
    Driver user;
    const std::string part = to_stl(build::box(Vec3{0}, Vec3{2}));
    user.folder.write("part.stl", part);
    user.load(floor_scene + "[[body]]\nname = \"part\"\nshape = \"mesh\"\nfile = \"part.stl\"\nscale = 0.5\n");
    user.click("part");
    user.choose("File", "Export the body as STL...");
    user.key("Return");
    user.key("Return");
    CHECK(user.shows("What is open was read from 'part.stl'. Choose another name."));
    CHECK(user.folder.read("part.stl") == part);
}

TEST_CASE("a script that was typed but not run is asked about, recovered and saved") {
    const TemporaryFolder home;
    const std::string path = home.write("work.toml", floor_scene), typed = "function on_step(";
    {
        Driver user({path}, home.path("alive"));
        user.click("Script");
        user.click("Script source");
        user.type(typed);
        user.key("Escape");
        user.click("Script source");
        crash(user, home);
        user.key("Ctrl+S");
        CHECK(load_scene(path).script.source == typed);
        CHECK(!user.window.mode().modified());
        user.type("time");
        user.close();
        CHECK(!user.window.closed());
        user.click("Cancel");

        user.click("Script source");
        home.write("work.toml", ball_and_box);
        user.key("Ctrl+S");
        user.click("Cancel");
        CHECK(!user.window.shell().messages.asking());
    }
    Driver user({}, home.path("crashed"));
    user.click("Recover");
    CHECK(user.scene().script.source == typed);
}

TEST_CASE("a scene whose script fails opens paused, with the error") {
    Driver user;
    user.load(scripted);
    user.click("box");
    user.key("Delete");
    user.key("Ctrl+S");
    user.key("Ctrl+N");
    user.drop({user.folder.path("scene.toml")});
    CHECK(user.frame().states.size() == 2);
    CHECK(!user.sandbox().running());
    CHECK(holds(user.messages(), "script failed"));
    CHECK(user.sandbox().bottom_panel == "Script");
}

TEST_CASE("the scene follows its script file, and keeps its own changes") {
    Driver user;
    user.folder.write("rules.lua", "-- one");
    user.load(ball_and_box + "[script]\nfile = \"rules.lua\"\n");
    user.folder.write("rules.lua", "-- second");
    user.settle();
    CHECK(user.scene().script.source == "-- second");
    user.click("box");
    user.key("Delete");
    user.folder.write("rules.lua", "-- the third");
    user.settle();
    user.click("Start again");
    CHECK(user.scene().script.source == "-- the third");
    CHECK(user.frame().states.size() == 2);
}

TEST_CASE("a script outside the scene's folder is read only with the user's consent") {
    Driver user;
    user.folder.write("private.lua", "-- private");
    const std::string path =
        user.folder.write("gift/scene.toml", floor_scene + "[script]\nfile = \"../private.lua\"\n");
    user.drop({path});
    user.key("Return");
    user.click("Cancel");
    CHECK(user.scene().script.source != "-- private");
    user.drop({path});
    user.click("Allow");
    CHECK(user.scene().script.source == "-- private");
}

TEST_CASE("an edit during a run changes only what was touched of the start, and says so") {
    Driver user;
    user.load(floor_scene + "[[body]]\nname = \"ball\"\nshape = \"sphere\"\nradius = 0.3\nposition = [0, 3, 0]\n");
    user.key("Space");
    user.play(1);
    user.key("Space");
    user.click("ball");
    CHECK(user.shows("at the start: (0, 3, 0)"));
    const auto start = [&] { return user.scene().bodies.back().state; };

    user.move_to(user.place_of("ball"));
    user.press();
    user.move_to(user.place_of("ball") + Vec2{60, -40}, 3);
    user.key("Escape");
    user.release();
    CHECK(start() == BodyState{.position = {0, 3, 0}});
    CHECK(!user.window.mode().modified());

    user.click("ball");
    user.enter("Position x", "1");
    CHECK(start() == BodyState{.position = {1, 3, 0}});
    CHECK(user.messages() == "The scene now starts with 'ball' at (1, 3, 0) m");

    user.key("G");
    const Vec2 handle = user.find("Handle x").centre();
    user.drag(handle, handle + Vec2{50, 10});
    CHECK(start().position.x > 1.1);
    CHECK(start() == BodyState{.position = {start().position.x, 3, 0}});
}

TEST_CASE("the view is saved once the user has moved it, and stays saved") {
    Driver user;
    user.load(floor_scene);
    user.drag(user.find("3D view").centre(), user.find("3D view").centre() + Vec2{80, 0});
    user.key("Ctrl+S");
    const std::string saved = user.folder.read("scene.toml");
    CHECK(saved != floor_scene);
    user.key("Ctrl+S");
    CHECK(user.folder.read("scene.toml") == saved);
}
