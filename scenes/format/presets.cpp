#include "scenes/format/presets.h"

#include "scenes/format/toml_reader.h"
#include "scenes/io/text.h"

#include <algorithm>

namespace carom {
/// Made by the build from scenes/presets: each file's name and content, by name.
std::span<const std::pair<std::string_view, std::string_view>> embedded_presets();
} // namespace carom

namespace carom::inline scenes {

namespace {

std::string_view stem(std::string_view file) {
    return file.substr(0, file.rfind('.'));
}

} // namespace

std::vector<Preset> presets() {
    std::vector<Preset> list;
    for (const auto& [file, text] : embedded_presets()) {
        Preset preset{.name = std::string{stem(file)}, .text = text};
        const TomlFile parsed{text, preset.name};
        parsed.root().read("title", preset.title);
        parsed.root().read("description", preset.description);
        if (const auto handout = parsed.root().find("handout"))
            handout->table().read("topic", preset.topic);
        list.insert(preset.name == default_preset ? list.begin() : list.end(), preset);
    }
    return list;
}

std::vector<std::string_view> preset_names() {
    std::vector<std::string_view> names;
    for (const auto& [file, text] : embedded_presets())
        names.push_back(stem(file));
    return names;
}

std::optional<std::string_view> preset_text(std::string_view name) {
    std::string wanted = lowercase(name);
    std::replace_if(
        wanted.begin(), wanted.end(), [](char c) { return c == '-' || c == ' '; }, '_');
    for (const auto& [file, text] : embedded_presets())
        if (stem(file) == wanted)
            return text;
    return std::nullopt;
}

} // namespace carom::inline scenes
