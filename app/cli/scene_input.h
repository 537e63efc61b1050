#pragma once

#include "app/cli/subcommand.h"
#include "scenes/document/recording.h"

#include <carom/scene.h>

namespace carom::inline cli {

/// How the subcommands that run a scene are to read it.
struct SceneInputOptions {
    std::vector<std::string> overrides;
    std::vector<std::string> allowed_scripts;
};

/// --set KEY=VALUE
Option set_option(SceneInputOptions& options);
/// --allow-script FILE
Option allow_script_option(SceneInputOptions& options);

/// Reads a scene file, a recording or a preset, and passes its warnings on. Throws Error.
SceneDocument open_scene_input(const std::string& name, const SceneInputOptions& options, Console& console);
/// The same, for a simulation that is drawn.
Recording read_scene_input(const std::string& name, const SceneInputOptions& options, Console& console);

} // namespace carom::inline cli
