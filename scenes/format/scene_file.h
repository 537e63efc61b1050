#pragma once

#include "scenes/document/scene.h"

namespace carom {

/// The version of the scene and recording formats that this release writes, and the newest that it reads.
inline constexpr int format_version = 1;

struct ReadOptions {
    /// Values that replace the file's, each like "body.ball.restitution=0.8" or "world.gravity=[0,-1.62,0]".
    std::vector<std::string> overrides;
    /// Whether the scene may name mesh and script files.
    bool allow_files = true;
    /// Receives what the user should know of a scene that loads all the same.
    std::function<void(const std::string&)> on_warning;
};

// The readers throw Error, as "file:line:column: cause". They bake the scene's solids, and any thread may call them.

/// `path` is named in messages, and the files that the scene mentions are found from its folder.
Scene parse_scene(std::string_view text, const std::string& path, const ReadOptions& options = {});

/// Reads a scene file or, if there is no such file, the preset of that name.
Scene load_scene(const std::string& path_or_preset, const ReadOptions& options = {});

/// Text that parse_scene turns into an equal scene. Files are named relative to the folder of `path`, if there is one.
/// It also suits the clipboard.
std::string scene_text(const Scene& scene, const std::string& path = "");

/// Replaces the file in one move, or throws Error and leaves it as it was.
void save_scene(const Scene& scene, const std::string& path);

} // namespace carom
