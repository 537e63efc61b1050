#pragma once

#include "scenes/format/scene_file.h"
#include "scenes/format/toml_writer.h"

#include <map>

// The counterparts of table_readers.h.

namespace carom::inline scenes {

/// What the tables of one file share.
struct WriteContext {
    std::string folder;           ///< Files are named relative to it, or by their absolute paths if it is empty.
    int version = format_version; ///< The file's, which decides what is usual.
    std::map<std::string, std::string> spellings; ///< How the user names some files, by their real paths.
    bool revising = false;                        ///< The tables are for revised_toml.

    std::string name_of(const std::string& file) const;
};

TomlFields solid_fields(const SolidSource& source, const WriteContext& context);
TomlFields body_fields(const SceneBody& body, const WriteContext& context, bool driven = false);

/// Without the fluids.
TomlFields world_fields(const SceneWorld& world);
TomlFields fluid_fields(const Fluid& fluid);
TomlFields force_fields(const SceneForce& force);
TomlFields pair_fields(const ScenePair& pair);
/// Anchors are given in the world if the bodies are known and no bit is lost that way, and otherwise on the bodies.
TomlFields joint_fields(const SceneJoint& joint, const SceneBody* a = nullptr, const SceneBody* b = nullptr);
TomlFields track_fields(const Track& track);
TomlFields binding_fields(const Binding& binding);
TomlFields watch_fields(const RiskWatch& watch);
TomlFields parameter_fields(const SceneParameter& parameter);
TomlFields measure_fields(const SceneMeasure& measure);
TomlFields plot_fields(const ScenePlot& plot);
TomlFields meter_fields(const Meter& meter);
TomlFields handout_fields(const Handout& handout);
/// Without the camera, the handout, the plots and the meters.
TomlFields presentation_fields(const Presentation& presentation);
TomlFields camera_fields(const SceneCamera& camera);
TomlFields script_fields(const SceneScript& script, const WriteContext& context);

template <class Item>
std::vector<TomlFields> each(const std::vector<Item>& items, TomlFields (*write)(const Item&)) {
    std::vector<TomlFields> tables;
    for (const Item& item : items)
        tables.push_back(write(item));
    return tables;
}

/// A number as such, and any other formula in quotes.
std::string formula_text(const std::string& formula);

/// As scene_text, but with a number in place of each formula for one.
std::string plain_scene_text(const Scene& scene, const std::string& path = "");

/// The context's folder for a file at `path`, which may be empty.
std::string folder_for(const std::string& path);

} // namespace carom::inline scenes
