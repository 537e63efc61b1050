#include "scenes/assembly/assembly_document.h"
#include "scenes/document/readings.h"
#include "scenes/fit/fit_document.h"
#include "scenes/format/scene_file.h"
#include "scenes/format/table_writers.h"
#include "scenes/format/toml_editor.h"
#include "scenes/io/input_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "tests/fuzz/targets.h"

#include <carom/error.h>
#include <carom/scene.h>

#include <optional>

namespace carom {
namespace {

const std::string input_name = "input";

/// Nothing if it is refused.
template <class Read>
auto accepted(Read read) -> std::optional<decltype(read())> {
    try {
        return read();
    } catch (const Error& error) {
        must_hold(std::string_view{error.what()}.starts_with(input_name), "a refusal names the file");
        return std::nullopt;
    }
}

Scene scene_in(std::string_view bytes, const std::vector<std::string>& settings = {}) {
    return parse_scene(bytes, input_name, {.overrides = settings, .allow_files = false});
}

bool alike(const Scene& one, const Scene& other) {
    return plain_scene_text(one) == plain_scene_text(other);
}

} // namespace

bool fuzz_reading(std::string_view bytes) {
    static const SceneRun run{SceneDocument{{.text = R"(version = 2
parameter = [{name = "k", value = 2}]
body = [{name = "ball", shape = "sphere", radius = 1}, {name = "a b", shape = "box", size = [1, 1, 1], position = [3, 0, 0]}]
joint = [{name = "rod", kind = "rod", bodies = ["ball", "a b"]}]
measure = [{name = "height", value = "ball.position.y"}])"}},
                              {.threads = 1}};
    try {
        run.read(std::string{bytes});
    } catch (const Error&) {
        return false;
    }
    compile_reading(bytes); // Whatever was checked can be compiled.
    return true;
}

bool fuzz_revision(std::string_view bytes) {
    const std::optional<Scene> read = accepted([&] { return scene_in(bytes); });
    if (!read)
        return false;
    Scene scene = *read;
    if (scene.bodies.size() > 1) {
        const Command removal = RemoveBodies{{scene.bodies[bytes.size() % scene.bodies.size()].name}};
        scene = edited(std::move(scene), {&removal});
    }
    scene.presentation.title += "!";
    scene.world.physics.gravity.y = -1.62;
    if (!scene.bodies.empty())
        scene.bodies.back().opacity = 0.5;
    const SceneFile saved = revised({absolute_path(input_name), std::string{bytes}}, scene, input_name);
    must_hold(alike(scene_in(saved.bytes), scene), "a file that is saved in place holds the edits");
    return true;
}

bool fuzz_setting(std::string_view bytes) {
    const std::size_t gap = bytes.find("\n\n");
    if (gap == bytes.npos)
        return false;
    const std::vector<std::string_view> lines = split_at(bytes.substr(0, gap), "\n");
    const std::vector<std::string> settings{lines.begin(), lines.end()};
    const std::string text{bytes.substr(gap + 2)};
    const std::optional<Scene> scene = accepted([&] { return scene_in(text, settings); });
    if (!scene || !accepted([&] { return scene_in(text); }))
        return false;
    must_hold(alike(scene_in(with_overrides(text, settings)), *scene),
              "settings mean the same once written into the file");
    return true;
}

bool fuzz_assembly(std::string_view bytes) {
    Progress progress;
    const auto parse = [&](const std::string& text) {
        return parse_assembly(text, input_name, std::nullopt, progress);
    };
    auto document = accepted([&] { return parse("[assembly]\nparts = 'shaft_in_bearing'\n" + std::string{bytes}); });
    if (!document)
        return false;
    document->options.clearance = 0.125;
    must_hold(parse(assembly_text(*document, input_name)).options == document->options,
              "a saved assembly holds its choices");
    return true;
}

bool fuzz_fit(std::string_view bytes) {
    Progress progress;
    const auto parse = [&](const std::string& text) { return parse_fit(text, input_name, progress); };
    auto document = accepted([&] { return parse("[fit]\npreset = 'ear_canal'\n" + std::string{bytes}); });
    if (!document)
        return false;
    document->choices.components[0].pose.position.x = 0.125;
    must_hold(parse(fit_scene_text(*document, input_name)).choices == document->choices, "a saved fit holds its poses");
    return true;
}

bool fuzz_text(std::string_view bytes) {
    const std::string text = decode_text(std::string{bytes});
    must_hold(valid_utf8(text) == text && text.find('\r') == text.npos, "decoded text is UTF-8 with plain line ends");
    const std::string shown = printable(bytes);
    must_hold(printable(shown) == shown && shown.find_first_of("\n\x1b") == shown.npos,
              "printable text has no controls");
    return true;
}

} // namespace carom
