#pragma once

#include "scenes/format/table_readers.h"

namespace carom::inline scenes {

/// The bytes of a scene file or, if there is no such file, of the preset of that name. Throws Error.
std::string file_or_preset_bytes(const std::string& name);

/// Where a body of a scene is described.
struct BodyOrigin {
    std::size_t table = 0;         ///< Which [[body]].
    int number = 0;                ///< As in BodyCopy; zero if the table has no generator.
    std::optional<TomlTable> copy; ///< Its [[body.copy]].
    bool named = false;            ///< By the file, and not by the reader.
};

/// A scene file, parsed, with its overrides made and its version checked.
class SceneSource {
public:
    SceneSource(std::string_view bytes, const std::string& path, const ReadOptions& options);
    /// To read again what has been opened before. No script is read, nothing is baked twice, and errors name no file.
    explicit SceneSource(const SceneFile& file);

    TomlTable root() const { return file_.root(); }
    ReadContext& context() { return context_; }
    Scene read_scene();
    /// One for each body that read_scene gave.
    const std::vector<BodyOrigin>& origins() const { return origins_; }
    /// The formulas that it has found where numbers belong, with their values.
    const std::map<std::string, double>& formulas() const { return formulas_; }

private:
    SceneSource(std::string_view bytes, const std::string& path, const std::string& name, const ReadOptions& options);
    SceneScript read_script(const TomlTable& table);
    void read_parameters();
    Wording wording_of(const Scene& scene) const;

    SceneFile original_;
    std::vector<SceneParameter> parameters_;
    std::map<std::string, double> formulas_;
    TomlFile file_;
    ReadContext context_;
    std::vector<BodyOrigin> origins_;
};

} // namespace carom::inline scenes
