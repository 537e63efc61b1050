#include "scenes/format/recording_file.h"
#include "tests/scenes/play.h"
#include "tests/support/source_path.h"
#include "tests/support/temporary_folder.h"

#include <filesystem>

using namespace carom;

namespace {

std::string mesh_body(const std::string& file, const std::string& more = "") {
    return "[[body]]\nshape = 'mesh'\nfile = '" + file + "'\n" + more + "\n";
}

double longest_side(const SceneBody& body) {
    const Vec3 size = make_shape(body.shape)->bounds({}).size();
    return std::max({size.x, size.y, size.z});
}

/// The script that opening the file asks about, or empty.
std::string asks_about(const std::string& path, const ReadOptions& options = {}) {
    try {
        load_recording(path, options);
    } catch (const ScriptNeedsConsent& question) {
        return question.script;
    }
    return "";
}

} // namespace

TEST_CASE("mesh files: one that states its unit has its true size, and in version 1 the size that it had") {
    const std::string bracket = mesh_body(source_path("tests/fixtures/bracket.step"), "part = 'plate'");
    const Scene now = parse_scene("version = 2\n" + bracket, "");
    CHECK_NEAR(longest_side(now.bodies[0]), 0.1016, 1e-9);

    const OpenedScene old = open_scene_bytes("version = 1\n" + bracket, "");
    Scene scene = old.recording.scene;
    CHECK_NEAR(longest_side(scene.bodies[0]), 101.6, 1e-6);
    CHECK_EQ(scene.bodies[0].shape.scale, 1);
    const std::string fresh = recording_text(old.recording);
    CHECK(fresh.starts_with("version = 2\n"));
    CHECK(parse_recording(fresh, "", {}).scene == scene);

    scene.bodies.push_back({.name = "added", .shape = now.bodies[0].shape});
    const std::string both = revised(old.file, scene, "").bytes;
    CHECK(both.starts_with("version = 1\n"));
    CHECK(parse_scene(both, "") == scene);

    std::string warning;
    CHECK(parse_scene(bracket, "", {.on_warning = [&](const std::string& text) { warning = text; }}) ==
          old.recording.scene);
    CHECK_SAYS(warning, "write version = 2");
}

TEST_CASE("mesh files: one that states no unit is the same in every version") {
    const std::string wedge = mesh_body(source_path("tests/fixtures/version1/wedge.obj"));
    const Scene scene = parse_scene("version = 1\n" + wedge, "");
    CHECK(parse_scene("version = 2\n" + wedge, "") == scene);
    CHECK_EQ(scene_text(scene).find("true_size"), std::string::npos);
}

TEST_CASE("script files: one outside the scene's folder, or hidden, is read only with consent") {
    const TemporaryFolder folder;
    const std::string secret = folder.write("secret.lua", "x = 1"),
                      hidden = folder.write(".home/scene/.ssh/key", "x = 1");
    const std::string beside = folder.write(".home/scene-2/a.lua", "x = 1");
    folder.write(".home/scene/code/a.lua", "x = 1");
    std::filesystem::create_symlink(secret, folder.path(".home/scene/link.lua"));
    std::filesystem::create_directory_symlink(folder.path(), folder.path(".home/scene/up"));
    std::filesystem::create_directory_symlink(folder.path(".home/scene"), folder.path("shortcut"));
    const auto naming = [&](const std::string& file, const std::string& more = "") {
        return folder.write(".home/scene/a.toml", "[script]\nfile = '" + file + "'\n" + more);
    };
    for (const std::string& way : {secret, std::string{"../../secret.lua"}, std::string{"code\\..\\..\\..\\secret.lua"},
                                   std::string{"link.lua"}, std::string{"up/secret.lua"}})
        CHECK_EQ(asks_about(naming(way)), secret);
    CHECK_EQ(asks_about(naming(".ssh/key")), hidden);
    CHECK_EQ(asks_about(naming("../scene-2/a.lua")), beside);
    CHECK_EQ(asks_about(naming(secret, "[recording]\nticks = 1")), secret);
    CHECK_EQ(asks_about(naming("code/a.lua"), {.overrides = {"script.file=" + secret}}), secret);
    CHECK_EQ(asks_about(naming("../scene/code/a.lua")), "");
    CHECK_EQ(asks_about(folder.path("shortcut/a.toml")), "");

    const ReadOptions consent{.allow_script = [&](const std::string& path) { return path == secret; }};
    CHECK_EQ(load_scene(naming("link.lua"), consent).script.source, "x = 1");
    CHECK_EQ(asks_about(naming(".ssh/key"), consent), hidden);
}

TEST_CASE("script files: a recording does not pass on a file that is no script") {
    const TemporaryFolder folder;
    folder.write("diary.txt", "Dear diary, today");
    const Scene scene = load_scene(folder.write("a.toml", "[script]\nfile = 'diary.txt'"));
    const Simulation simulation{scene, {.keep_failed_script = true}};
    CHECK_EQ(recording_text(simulation.recording()).find("diary"), std::string::npos);
}
