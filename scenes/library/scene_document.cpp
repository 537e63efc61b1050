#include "scenes/document/references.h"
#include "scenes/format/presets.h"
#include "scenes/format/recording_file.h"
#include "scenes/format/scene_source.h"
#include "scenes/format/toml_editor.h"
#include "scenes/io/output_file.h"
#include "scenes/io/paths.h"
#include "scenes/library/access.h"

#include <algorithm>

namespace carom {

struct library::SceneReading {
    SceneDef definition;
    std::string absolute_source; ///< Stays true if the working folder changes.
    Recording recording;
    std::vector<std::string> warnings;
};

namespace {

using library::SceneReading;

/// Where the scene's own files are found from. With no name, that is the working folder.
std::string place_of_scene(const SceneDef& definition) {
    return absolute_path(definition.source.empty() ? "scene" : definition.source);
}

std::shared_ptr<SceneReading> read_scene_def(SceneDef definition, std::vector<SolidSourcePtr> solids) {
    auto reading = std::make_shared<SceneReading>();
    if (!definition.text)
        definition.text = file_or_preset_bytes(definition.source);
    for (std::string& script : definition.allowed_scripts)
        script = canonical_path(script);
    const auto allowed = [&](const std::string& script) {
        return std::ranges::count(definition.allowed_scripts, canonical_path(script)) > 0;
    };
    reading->recording =
        parse_recording(*definition.text, definition.source,
                        {.overrides = definition.settings,
                         .allow_script = allowed,
                         .on_warning = [&](const std::string& text) { reading->warnings.push_back(text); },
                         .known_solids = std::move(solids)});
    reading->absolute_source = place_of_scene(definition);
    reading->definition = std::move(definition);
    return reading;
}

/// Whether `later` leaves nothing of `earlier`, which no other setting can have needed either.
bool supersedes(std::string_view later, std::string_view earlier) {
    const std::string_view key = later.substr(0, later.find('=') + 1);
    return key.starts_with("parameter.") && key.ends_with(".value=") && earlier.starts_with(key);
}

} // namespace

SceneDocument::SceneDocument(SceneDef definition) : reading_{read_scene_def(std::move(definition), {})} {}

SceneDocument::SceneDocument(std::shared_ptr<SceneReading> reading) : reading_{std::move(reading)} {}

SceneDocument SceneDocument::with(std::span<const std::string> settings) const {
    SceneDef changed = definition();
    if (place_of_scene(changed) != reading_->absolute_source)
        changed.source = reading_->absolute_source;
    for (const std::string& setting : settings) {
        // A search over a parameter would otherwise drag all its earlier tries along.
        if (setting.starts_with("parameter."))
            std::erase_if(changed.settings, [&](const std::string& old) { return supersedes(setting, old); });
        changed.settings.push_back(setting);
    }
    return SceneDocument{read_scene_def(std::move(changed), solids_of(reading_->recording.scene))};
}

const SceneDef& SceneDocument::definition() const {
    return reading_->definition;
}

std::span<const std::string> SceneDocument::warnings() const {
    return reading_->warnings;
}

std::vector<std::pair<std::string, double>> SceneDocument::parameters() const {
    std::vector<std::pair<std::string, double>> values;
    for (const SceneParameter& parameter : reading_->recording.scene.parameters)
        values.emplace_back(parameter.name, parameter.value);
    return values;
}

std::string SceneDocument::text(const std::string& path) const {
    SceneDef written = definition();
    written.source = reading_->absolute_source;
    written.text = with_overrides(*written.text, std::exchange(written.settings, {}));
    const Recording recording = read_scene_def(written, solids_of(reading_->recording.scene))->recording;
    const std::string& target = path.empty() ? written.source : path;
    if (recording.ticks > 0)
        return recording_text(recording, target);
    return revised(recording.scene.wording->file, recording.scene, target).bytes;
}

void SceneDocument::save(const std::string& path) const {
    write_file(path, text(path));
}

Recording library::Access::recording(SceneDocument scene) {
    Recording& own = scene.reading_->recording;
    return scene.reading_.use_count() == 1 ? std::move(own) : Recording{own};
}

std::vector<std::string> scene_presets() {
    const std::vector<std::string_view> names = preset_names();
    return {names.begin(), names.end()};
}

} // namespace carom
