#pragma once

#include "scenes/simulation/recording.h"

namespace carom {

/// A recording is a scene file with a [recording] table, so load_scene opens one too, as its starting scene.
/// By custom its name ends thus.
inline constexpr std::string_view recording_extension = ".replay.toml";

struct ReadOptions;

// As their namesakes in scene_file.h. A plain scene or a preset reads as a recording of no ticks, so whatever opens
// files can call load_recording for all of them.

Recording parse_recording(std::string_view text, const std::string& path, const ReadOptions& options);
Recording load_recording(const std::string& path_or_preset, const ReadOptions& options);
Recording load_recording(const std::string& path_or_preset);
std::string recording_text(const Recording& recording, const std::string& path = "");
void save_recording(const Recording& recording, const std::string& path);

} // namespace carom
