#pragma once

#include <map>
#include <string>
#include <vector>

namespace carom::inline app {

/// What the window remembers between runs.
struct Preferences {
    std::vector<std::string> recent_files; ///< The latest first.
    std::string folder;                    ///< Where the file browser was last.
    int window_width = 1280;               ///< In points.
    int window_height = 720;
    double interface_scale = 0;           ///< Pixels to the point; zero follows the display.
    std::map<std::string, bool> switches; ///< The view options that the user has changed, by name.

    void add_recent(const std::string& path);
    bool is_on(const std::string& name, bool otherwise = false) const;
    bool operator==(const Preferences&) const = default;
};

/// Carom's folder in the user's configuration folder, which need not exist yet; empty if they have none.
std::string configuration_folder();

/// A missing or damaged file gives the defaults.
Preferences load_preferences(const std::string& folder);
void save_preferences(const Preferences& preferences, const std::string& folder);

} // namespace carom::inline app
