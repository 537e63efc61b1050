#include "scenes/assembly/assembly_document.h"
#include "scenes/parts/formats/stl.h"

#include "scenes/assembly/machine_elements.h"
#include "scenes/assembly/presets.h"
#include "tests/support/temporary_folder.h"
#include "tests/support/test_parts.h"

#include <carom/error.h>
#include <doctest/doctest.h>

using namespace carom;

namespace {

AssemblyDocument opened(const std::string& source) {
    Progress progress;
    return open_assembly({&source, 1}, std::nullopt, progress);
}

std::string refusal(const std::string& text) {
    const TemporaryFolder folder;
    try {
        opened(folder.write("a.toml", text));
    } catch (const Error& error) {
        return std::string{error.what()}.substr(folder.path().size() + 1);
    }
    return "accepted";
}

bool says(const std::string& message, std::string_view start, std::string_view word) {
    return message.starts_with(start) && message.find(word) != std::string::npos;
}

} // namespace

TEST_CASE("the assembly presets are sound and come apart completely") {
    CHECK(opened("worm_gearbox").parts.size() == 16);
    for (const AssemblyPreset& preset : assembly_presets()) {
        INFO(preset.name);
        const AssemblyDocument document = opened(preset.name);
        for (const Part& part : document.parts)
            CHECK(is_closed(part.mesh));
        const AssemblyAnalysis analysis = analysed(document.parts, document.options);
        CHECK(analysis.sequence.size() == document.parts.size() - 1);
        CHECK(analysis.matrices.size() == 6);
        CHECK(analysis.overlaps.empty());
    }
    CHECK(entries(analysed(opened("shaft_in_bearing").parts, {})) == "222212");
}

TEST_CASE("the gearbox's worm engages its wheel") {
    const AssemblyDocument gearbox = opened("worm_gearbox");
    const std::string worm_past_wheel =
        entries(analysed(gearbox.parts, {}), find_part(gearbox.parts, "worm"), find_part(gearbox.parts, "worm wheel"));
    CHECK(worm_past_wheel.starts_with("2202"));
}

TEST_CASE("a threaded bolt is stuck in its nut until the suggested thread is declared") {
    using namespace build;
    const TriangleMesh male = thread_ridge({4, 4.9, 1.1, 0.2, 1.5, 8, 24});
    const TriangleMesh female = moved(thread_ridge({5, 4.1, 1.1, 0.2, 1.5, 4, 24}), {0, 0, 2.25});
    const TriangleMesh bolt = joined({cylinder(4, -1, 14, 24), male, cylinder(8, 14, 19, 6)});
    const TriangleMesh nut = joined({extrude(circle(9, 6), {{circle(5, 24)}}, 1.5, 9), female});
    const std::vector<Part> parts = as_parts({bolt, nut});

    const AssemblyAnalysis before = analysed(parts, {.tolerance = 0.05});
    CHECK(entries(before) == "222222");
    CHECK(before.overlaps.empty());
    CHECK(before.stuck.size() == 1);
    REQUIRE(before.suggested_fastenings.size() == 1);
    CHECK(before.suggested_fastenings[0].kind == FasteningKind::thread);

    const AssemblyAnalysis after = analysed(parts, {.tolerance = 0.05, .fastenings = {{0, 1}}});
    CHECK(entries(after) == "222212");
    CHECK(after.stuck.empty());
}

TEST_CASE("an assembly's choices are saved and read back") {
    const TemporaryFolder folder;
    for (const char* name : {"cad/a.stl", "cad/b \"2\".stl", "cad/c.stl", "cad/d.stl"})
        folder.write(name, to_stl(build::box(Vec3{0}, Vec3{1})));
    folder.write("cad/scan.xyz", "0 0 0\n1 0 0\n0 1 0\n0 0 1\n");
    folder.write("scenes/notes.txt", "");
    AssemblyDocument document = opened(folder.path("cad"));
    REQUIRE(document.parts.size() == 4);
    document.options = {InterferenceMethod::geometric,
                        0.125,
                        {{1, 2, 0.1}},
                        false,
                        {{0, 1, FasteningKind::press, Vec3{0, 1, 0}}, {2, 1, FasteningKind::thread}},
                        2,
                        {{0, 1}},
                        {3}};
    const std::string path = folder.path("scenes/box.toml");
    save_assembly(document, path);
    CHECK(folder.read("scenes/box.toml").find("\"../cad\"") != std::string::npos);
    CHECK(is_assembly_scene(path));
    CHECK(opened(path).options == document.options);
    CHECK(opened(path).title == "cad");

    save_assembly(opened("worm_gearbox"), path);
    CHECK(opened(path).parts.size() == 16);
    CHECK(opened(path).options.base == 0);
    CHECK_FALSE(is_assembly_scene(folder.write("sandbox.toml", "version = 1\ntitle = \"assembly\"\n")));
}

TEST_CASE("saving an assembly scene changes only what was edited") {
    const TemporaryFolder folder;
    for (const char* name : {"cad/a.stl", "cad/b.stl", "cad/c.stl"})
        folder.write(name, to_stl(build::box(Vec3{0}, Vec3{1})));
    const auto text = [](const std::string& parts, const std::string& tolerance, const std::string& fastening) {
        return "# Ours\r\nversion = 2\r\n\r\n[assembly]\r\nbase = '0'  # by number\r\ntolerance = " + tolerance +
               " # mm\r\nparts = ['" + parts + "']\r\n" + fastening +
               "\r\n# Glued too\r\n[[assembly.fastening]]\r\nparts = ['b', 'c']\r\nkind = 'press'\r\n";
    };
    const std::string thread = "\r\n[[assembly.fastening]]\r\nkind = 'thread'\r\nparts = ['a', 'b']\r\n";
    const std::string path = folder.write("box.toml", text("./cad/", "1e-1", thread));
    AssemblyDocument document = opened(path);
    CHECK(assembly_text(document, path) == text("./cad/", "1e-1", thread));
    CHECK(assembly_text(document, folder.path("copies/box.toml")) == text("../cad", "1e-1", thread));
    Progress progress;
    CHECK(assembly_text(open_assembly({&path, 1}, 0.5, progress), path) == text("./cad/", "0.5", thread));
    document.options.fastenings.erase(document.options.fastenings.begin());
    CHECK(assembly_text(document, path) == text("./cad/", "1e-1", ""));

    document.options.fastenings.push_back({0, 2, FasteningKind::thread, Vec3{0, 0, 1}});
    document.options.base.reset();
    document.options.groups = {{0, 1}};
    CHECK(parse_assembly(assembly_text(document, path), path, std::nullopt, progress).options == document.options);
}

TEST_CASE("a bad assembly file is refused with its line and the cause") {
    const std::string start = "version = 1\n[assembly]\nparts = [\"shaft_in_bearing\"]\n";
    CHECK(refusal(start) == "accepted");
    CHECK(says(refusal(start + "tolerence = 1\n"), "a.toml:4", "tolerance"));
    CHECK(says(refusal(start + "tolerance = -1\n"), "a.toml:4", "greater than zero"));
    CHECK(says(refusal(start + "base = \"shaf\"\n"), "a.toml:4", "'shaft'"));
    CHECK(says(refusal(start + "directions = [[0, 0, 0]]\n"), "a.toml:4", "not zero"));
    CHECK(says(refusal(start + "[[assembly.fastening]]\nkind = \"press\"\nparts = [\"shaft\", \"shaft\"]\n"),
               "a.toml:6", "itself"));
    CHECK(says(refusal("version = 1\n[assembly]\nparts = [\"gone.stl\"]\n"), "a.toml:3", "gone.stl"));
    CHECK(says(refusal("version = 3\n[assembly]\n"), "a.toml:1", "version"));
    CHECK(says(refusal("version = 1\n"), "a.toml", "[assembly]"));
}
