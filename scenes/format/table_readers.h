#pragma once

#include "collision/solid/solid.h"
#include "scenes/document/checks.h"
#include "scenes/document/words.h"
#include "scenes/format/scene_file.h"
#include "scenes/format/toml_reader.h"

#include <map>
#include <unordered_map>

// The readers of each kind of table in a scene file. Recordings and scripts use them too.

namespace carom::inline scenes {

class MeshFile;

/// What a file of one version means by the keys that it leaves out. An older file is migrated by reading it with its
/// own defaults, so that no number in it or in its script changes its meaning.
struct VersionDefaults {
    bool true_size = true;
    bool static_friction = true; ///< Of the named materials.
};

inline VersionDefaults version_defaults(int version) {
    return {.true_size = version >= 2, .static_friction = version >= 2};
}

/// What the tables of one file share.
struct ReadContext {
    std::string folder; ///< Absolute. Files are found from it.
    ReadOptions options;
    std::optional<int> version = format_version; ///< As the file states it.
    SolidCache bakes;
    std::unordered_map<std::string, SolidSourcePtr> solids; ///< By all that they are made from.
    std::unordered_map<std::string, std::shared_ptr<const MeshFile>> mesh_files;
    std::map<std::string, std::string> spellings; ///< How the files were named, by their real paths.
    /// The text has been opened before, and is read only to be revised: no script is read, and files may have gone.
    bool revising = false;

    /// Files that give no version are as old as the first.
    VersionDefaults defaults() const { return version_defaults(version.value_or(1)); }
    /// The real path of the file that `value` names. Throws Error if it is missing or not allowed.
    std::string file(const TomlValue& value);
    /// Saves making this solid again.
    void remember(const SolidSourcePtr& solid);
    void warn(const TomlValue& value, const std::string& text) const;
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

/// With a `base`, a table that has no `shape` key gives only the sizes that differ from it.
ShapeSpec read_shape(const TomlTable& table, ReadContext& context, const ShapeSpec* base = nullptr);
/// A [[body.piece]].
ShapePiece read_piece(const TomlTable& table, ReadContext& context);
/// Its name may be empty. A generator is left to read_generator.
SceneBody read_body(const TomlTable& table, ReadContext& context);
/// The grid, stack or burst of a [[body]] table.
std::optional<Generator> read_generator(const TomlTable& table);

/// One of the bodies that a generator makes.
struct BodyCopy {
    SceneBody body;
    int number = 1;                 ///< From 1, counting those that are omitted.
    std::optional<TomlTable> table; ///< Its [[body.copy]].
};

/// The copies of the `body` that `table` describes, less those that it omits, and with the changes that it lists.
/// They have no names if it has none.
std::vector<BodyCopy> read_copies(const TomlTable& table, const SceneBody& body, const Generator& generator,
                                  ReadContext& context);

/// Gives the body, as it stands, that a value names, or throws Error with the value's place.
using BodyFinder = std::function<SceneBody(const TomlValue&)>;

SceneWorld read_world(const TomlTable& table);
/// Adds the [[fluid]] tables of `table` to the world.
void read_fluids(const TomlTable& table, SceneWorld& world);
/// What it names is not checked.
SceneForce read_force(const TomlTable& table);
ScenePair read_pair(const TomlTable& table);
/// `find_body` is asked only for anchors and axes that are given in the world.
SceneJoint read_joint(const TomlTable& table, const BodyFinder& find_body);
Track read_track(const TomlTable& table);
Binding read_binding(const TomlTable& table);
RiskWatch read_watch(const TomlTable& table);
SceneParameter read_parameter(const TomlTable& table);
/// A formula that is worked out as the scene runs. A plain number will do.
std::string read_formula(const TomlValue& value);
// What their formulas name is not checked.
SceneMeasure read_measure(const TomlTable& table);
ScenePlot read_plot(const TomlTable& table);
Handout read_handout(const TomlTable& table);
Meter read_meter(const TomlTable& table);
/// The title, description, controls, camera, handout, plot and meter keys of `table`.
Presentation read_presentation(const TomlTable& table);

/// The key under which a binding's subject is written; empty for gravity.
std::string_view subject_key(BindingTarget target);

} // namespace carom::inline scenes
