#include "app/cli/scene_input.h"

#include "scenes/format/recording_file.h"
#include "scenes/format/scene_file.h"
#include "scenes/io/paths.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline cli {

Option set_option(SceneInputOptions& options) {
    return {"--set", &options.overrides, "Replace a value of the scene, such as world.gravity=[0,-1.62,0]",
            "KEY=VALUE"};
}

Option allow_script_option(SceneInputOptions& options) {
    return {"--allow-script", &options.allowed_scripts, "Let the scene read this script from outside its folder",
            "FILE"};
}

Recording read_scene_input(const std::string& name, const SceneInputOptions& options, Console& console) {
    const auto allowed = [&](const std::string& script) {
        return std::ranges::count(options.allowed_scripts, canonical_path(script), canonical_path) > 0;
    };
    try {
        return load_recording(name, {.overrides = options.overrides,
                                     .allow_script = allowed,
                                     .on_warning = [&](const std::string& text) { console.warn(text); }});
    } catch (const ScriptNeedsConsent& question) {
        throw Error{
            fmt::format("{}\nIf you trust the scene with that file, name it with --allow-script.", question.what())};
    }
}

} // namespace carom::inline cli
