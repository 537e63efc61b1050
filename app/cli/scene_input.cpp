#include "app/cli/scene_input.h"

#include "scenes/format/scene_file.h"
#include "scenes/library/access.h"

#include <fmt/core.h>

namespace carom::inline cli {

Option set_option(SceneInputOptions& options) {
    return {"--set", &options.overrides, "Replace a value of the scene, such as world.gravity=[0,-1.62,0]",
            "KEY=VALUE"};
}

Option allow_script_option(SceneInputOptions& options) {
    return {"--allow-script", &options.allowed_scripts, "Let the scene read this script from outside its folder",
            "FILE"};
}

SceneDocument open_scene_input(const std::string& name, const SceneInputOptions& options, Console& console) {
    try {
        SceneDocument scene{
            {.source = name, .settings = options.overrides, .allowed_scripts = options.allowed_scripts}};
        for (const std::string& warning : scene.warnings())
            console.warn(warning);
        return scene;
    } catch (const ScriptNeedsConsent& question) {
        throw Error{
            fmt::format("{}\nIf you trust the scene with that file, name it with --allow-script.", question.what())};
    }
}

Recording read_scene_input(const std::string& name, const SceneInputOptions& options, Console& console) {
    return library::Access::recording(open_scene_input(name, options, console));
}

} // namespace carom::inline cli
