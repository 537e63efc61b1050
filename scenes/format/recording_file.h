#pragma once

#include "scenes/document/recording.h"
#include "scenes/format/scene_file.h"

namespace carom::inline scenes {

/// A recording is a scene file with a [recording] table, so load_scene opens one too, as its starting scene.
/// By custom its name ends thus.
inline constexpr std::string_view recording_extension = ".replay.toml";

// As their namesakes in scene_file.h. A plain scene or a preset reads as a recording of no ticks, so whatever opens
// files can call load_recording for all of them.

Recording parse_recording(std::string_view text, const std::string& path, const ReadOptions& options);
Recording load_recording(const std::string& path_or_preset, const ReadOptions& options = {});
std::string recording_text(const Recording& recording, const std::string& path = "");
void save_recording(const Recording& recording, const std::string& path);

/// A scene or a recording that is opened to be edited, with what saving it needs.
struct OpenedScene {
    Recording recording;
    SceneFile file;
};

OpenedScene open_scene_file(const std::string& path_or_preset, const ReadOptions& options = {});
/// As if the file at `path`, which may be empty, held these bytes.
OpenedScene open_scene_bytes(std::string bytes, const std::string& path, const ReadOptions& options = {});

} // namespace carom::inline scenes
