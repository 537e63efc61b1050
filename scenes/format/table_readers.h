#pragma once

#include "collision/solid/solid.h"
#include "scenes/document/checks.h"
#include "scenes/document/words.h"
#include "scenes/format/scene_file.h"
#include "scenes/format/toml_reader.h"

#include <unordered_map>

// The readers of each kind of table in a scene file. Recordings and scripts use them too.

namespace carom {

inline constexpr std::size_t max_scene_file_bytes = std::size_t{256} << 20U;

/// What the tables of one file share.
struct ReadContext {
    std::string folder; ///< Absolute. Files are found from it.
    ReadOptions options;
    SolidCache bakes;
    std::unordered_map<std::string, SolidSourcePtr> solids; ///< By all that they are made from.

    /// The absolute path of the file that `value` names. Throws Error if it is missing or not allowed.
    std::string file(const TomlValue& value) const;
};

/// Runs `work`, giving any BadValue the line of its key in `table`.
template <class Work>
void with_place(const TomlTable& table, Work work) {
    try {
        work();
    } catch (const BadValue& bad) {
        table.fail(bad.key, bad.cause);
    }
}

template <class Item>
Item checked(const TomlTable& table, Item item) {
    with_place(table, [&] { check(item); });
    return item;
}

template <class Enum>
void read_word(const TomlTable& table, std::string_view key, Enum& variable) {
    if (const auto value = table.find(key))
        variable = static_cast<Enum>(value->choice(words_for(variable)));
}

/// The `name` key, or empty.
std::string read_name(const TomlTable& table);
/// The `orientation` key alone.
std::optional<Quat> read_orientation(const TomlTable& table);
std::uint64_t read_seed(const TomlTable& table);

ShapeSpec read_shape(const TomlTable& table, ReadContext& context);
/// Its name may be empty. A generator is left to read_generator.
SceneBody read_body(const TomlTable& table, ReadContext& context);
/// The grid, stack or burst of a [[body]] table.
std::optional<Generator> read_generator(const TomlTable& table);

/// Gives the body, as it stands, that a value names, or throws Error with the value's place.
using BodyFinder = std::function<SceneBody(const TomlValue&)>;

SceneWorld read_world(const TomlTable& table);
ScenePair read_pair(const TomlTable& table);
/// `find_body` is asked only for anchors and axes that are given in the world.
SceneJoint read_joint(const TomlTable& table, const BodyFinder& find_body);
Track read_track(const TomlTable& table);
Binding read_binding(const TomlTable& table);
RiskWatch read_watch(const TomlTable& table);
/// The title, description, controls and camera keys of `table`.
Presentation read_presentation(const TomlTable& table);

/// The key under which a binding's subject is written; empty for gravity.
std::string_view subject_key(BindingTarget target);

/// A scene file, opened: from a path or a preset, parsed, with its overrides made and its version checked.
class SceneSource {
public:
    SceneSource(std::string_view text, const std::string& path, const ReadOptions& options);
    SceneSource(const std::string& path_or_preset, const ReadOptions& options);

    TomlTable root() const { return file_.root(); }
    ReadContext& context() { return context_; }
    Scene read_scene();

private:
    SceneScript read_script(const TomlTable& table) const;

    TomlFile file_;
    ReadContext context_;
};

} // namespace carom
