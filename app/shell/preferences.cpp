#include "app/shell/preferences.h"

#include "scenes/io/input_file.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"

#include <carom/error.h>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

// The file has one "key = value" on each line, and a value is the rest of its line.

namespace carom::inline app {
namespace {

constexpr std::size_t most_recent_files = 10;
constexpr std::string_view switch_prefix = "switch ";

std::string file_in(const std::string& folder) {
    return folder + "/preferences.ini";
}

void read_setting(Preferences& preferences, std::string_view key, const std::string& value) {
    const double number = parse_number(value).value_or(0);
    if (key == "recent" && preferences.recent_files.size() < most_recent_files)
        preferences.recent_files.push_back(value);
    else if (key == "folder")
        preferences.folder = value;
    else if (key == "width" && number >= 400 && number <= 16384)
        preferences.window_width = static_cast<int>(number);
    else if (key == "height" && number >= 300 && number <= 16384)
        preferences.window_height = static_cast<int>(number);
    else if (key == "scale" && number >= 1 && number <= 4)
        preferences.interface_scale = number;
    else if (key.starts_with(switch_prefix))
        preferences.switches[std::string(key.substr(switch_prefix.size()))] = value == "on";
}

} // namespace

void Preferences::add_recent(const std::string& path) {
    const std::string absolute = absolute_path(path);
    std::erase(recent_files, absolute);
    recent_files.insert(recent_files.begin(), absolute);
    recent_files.resize(std::min(recent_files.size(), most_recent_files));
}

bool Preferences::is_on(const std::string& name, bool otherwise) const {
    const auto found = switches.find(name);
    return found == switches.end() ? otherwise : found->second;
}

std::string configuration_folder() {
    const char* chosen = std::getenv("XDG_CONFIG_HOME");
    if (chosen != nullptr && chosen[0] == '/')
        return fmt::format("{}/carom", chosen);
    const char* home = std::getenv("HOME");
    return home != nullptr && home[0] == '/' ? fmt::format("{}/.config/carom", home) : "";
}

Preferences load_preferences(const std::string& folder) {
    Preferences preferences;
    std::string content;
    try {
        content = folder.empty() ? "" : read_text_file(file_in(folder), mebibyte);
    } catch (const Error&) {
        return preferences;
    }
    for (std::string_view rest = content; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (const std::size_t equals = line.find('='); equals != std::string_view::npos)
            read_setting(preferences, trim(line.substr(0, equals)), std::string(trim(line.substr(equals + 1))));
    }
    return preferences;
}

void save_preferences(const Preferences& preferences, const std::string& folder) {
    if (folder.empty())
        return;
    std::string text = fmt::format("width = {}\nheight = {}\nscale = {}\nfolder = {}\n", preferences.window_width,
                                   preferences.window_height, preferences.interface_scale, preferences.folder);
    for (const std::string& path : preferences.recent_files)
        text += fmt::format("recent = {}\n", path);
    for (const auto& [name, on] : preferences.switches)
        text += fmt::format("{}{} = {}\n", switch_prefix, name, on ? "on" : "off");
    make_folders(folder);
    write_file(file_in(folder), text);
}

} // namespace carom::inline app
