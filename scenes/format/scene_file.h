#pragma once

#include "scenes/document/command.h"

#include <carom/error.h>

#include <map>

namespace carom::inline scenes {

/// The version of the scene and recording formats that this release writes, and the newest that it reads.
inline constexpr int format_version = 2;

/// A scene names a script that it may not read unasked: one outside its own folder, or a hidden one.
class ScriptNeedsConsent : public Error {
public:
    ScriptNeedsConsent(const std::string& message, std::string path) : Error{message}, script{std::move(path)} {}

    std::string script; ///< Absolute, with links followed.
};

struct ReadOptions {
    /// Values that replace the file's, each like "body.ball.restitution=0.8" or "world.gravity=[0,-1.62,0]".
    std::vector<std::string> overrides;
    /// Whether the scene may name mesh and script files.
    bool allow_files = true;
    /// Whether the user consents to a script that needs it. Without a yes, the readers throw ScriptNeedsConsent.
    std::function<bool(const std::string&)> allow_script;
    /// Receives what the user should know of a scene that loads all the same.
    std::function<void(const std::string&)> on_warning;
    /// From an earlier reading, so that they need not be made again.
    std::vector<SolidSourcePtr> known_solids;
};

// The readers throw Error, as "file:line:column: cause". They bake the scene's solids, and any thread may call them.

/// `path` is named in messages, and the files that the scene mentions are found from its folder.
Scene parse_scene(std::string_view text, const std::string& path, const ReadOptions& options = {});

/// Reads a scene file or, if there is no such file, the preset of that name.
Scene load_scene(const std::string& path_or_preset, const ReadOptions& options = {});

/// Text that parse_scene turns into an equal scene. A scene that was read with formulas for numbers keeps its own text.
/// Files are named relative to the folder of `path`, if there is one.
/// It also suits the clipboard.
std::string scene_text(const Scene& scene, const std::string& path = "");

/// A scene file as it was opened or last saved.
struct SceneFile {
    std::string path;  ///< Absolute. Empty for a preset or a new scene.
    std::string bytes; ///< As they are on disk.
    /// Those that it describes, so that saving neither reads nor bakes them again.
    std::vector<SolidSourcePtr> solids;
};

/// A number that a file gives as a formula.
struct WrittenFormula {
    std::string text;
    double value = 0;
};

/// See SceneSetup::wording.
struct Wording {
    SceneFile file;
    bool has_formulas = false;
    bool reworded = false; ///< It has changes that the file which was opened lacks.
    /// Those that SetFormula can reach, by formula_path.
    std::map<std::string, WrittenFormula> formulas;
};

/// Such as "body.ball.velocity.x". The text of `place` is ignored.
std::string formula_path(const SetFormula& place);

// The scene that its own text gives after such a change. They throw Error, which names no file.
Scene with_parameters(const Scene& scene, const std::vector<SceneParameter>& parameters);
Scene with_formula(const Scene& scene, const SetFormula& formula);

/// The file that `scene` makes at `path`, with no more of `original` changed than must be. Nothing is written.
SceneFile revised(const SceneFile& original, const Scene& scene, const std::string& path);

/// Writes scene_text. Replaces the file in one move, or throws Error and leaves it as it was.
void save_scene(const Scene& scene, const std::string& path);

} // namespace carom::inline scenes
