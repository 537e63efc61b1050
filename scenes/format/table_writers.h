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

TomlFields world_fields(const SceneWorld& world);
TomlFields pair_fields(const ScenePair& pair);
/// Anchors are given in the world if the bodies are known and no bit is lost that way, and otherwise on the bodies.
TomlFields joint_fields(const SceneJoint& joint, const SceneBody* a = nullptr, const SceneBody* b = nullptr);
TomlFields track_fields(const Track& track);
TomlFields binding_fields(const Binding& binding);
TomlFields watch_fields(const RiskWatch& watch);
/// Without the camera.
TomlFields presentation_fields(const Presentation& presentation);
TomlFields camera_fields(const SceneCamera& camera);
TomlFields script_fields(const SceneScript& script, const WriteContext& context);

/// The context's folder for a file at `path`, which may be empty.
std::string folder_for(const std::string& path);

} // namespace carom::inline scenes
