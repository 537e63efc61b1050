#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace carom::inline scenes {

/// The preset that the window opens on.
inline constexpr std::string_view default_preset = "welcome";

/// A scene file built into the program. load_scene takes its name.
struct Preset {
    std::string name; ///< The file's name without ".toml".
    std::string title;
    std::string description; ///< What to watch for.
    std::string_view text;
    std::string topic; ///< Of a lesson; empty for any other preset.
};

/// The default first, then by name. No scene is loaded to make the list.
std::vector<Preset> presets();

std::vector<std::string_view> preset_names();
/// The name may be in any letter case, and have hyphens or spaces for its underscores.
std::optional<std::string_view> preset_text(std::string_view name);

} // namespace carom::inline scenes
