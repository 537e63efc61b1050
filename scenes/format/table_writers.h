#pragma once

#include "scenes/document/scene.h"
#include "scenes/format/toml_writer.h"

// The counterparts of table_readers.h. Usual values are left out. Files are named relative to `folder`, or by their
// absolute paths if that is empty.

namespace carom {

TomlFields solid_fields(const SolidSource& source, const std::string& folder);
/// With `state_motion`, the motion is written even if it is the usual one.
TomlFields body_fields(const SceneBody& body, const std::string& folder, bool state_motion = false);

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

/// The folder argument for a file at `path`, which may be empty.
std::string folder_for(const std::string& path);

} // namespace carom
