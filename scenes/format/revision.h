#pragma once

#include "scenes/document/references.h"
#include "scenes/format/scene_source.h"
#include "scenes/format/table_writers.h"

// What the two files that implement `revised` share.

namespace carom::inline scenes {

/// A scene file, the scene that it holds, and the scene that it is to hold. They become the two tables of revised_toml.
struct Revision {
    SceneSource& source;
    const Scene& old;
    const Scene& scene;
    WriteContext context;
    bool moved = false; ///< The file goes to another folder.
    TomlFields before, after;

    /// Has a path that the table gives written again, if it no longer leads to its file.
    void follow_move(const TomlTable& table, TomlFields& was) const;
};

/// Foresees the names that the reader gives to the items of one kind that have none.
class AutomaticNames {
public:
    /// Call it first, for all the names that the file is sure to give.
    void reserve(const std::string& name) { written_.insert(name); }

    /// Whether the next items without names, each given as its stem and the name it should have, will get those.
    /// If not, all these names must be written.
    bool holds(const std::vector<std::pair<std::string_view, std::string>>& items);

private:
    std::unordered_set<std::string> written_;
    std::map<std::string_view, std::uint64_t> numbers_;
};

void revise_bodies(Revision& revision);

/// `was` are the parameters that the file has.
SceneFile with_parameters_written(SceneFile file, const std::vector<SceneParameter>& was,
                                  const std::vector<SceneParameter>& now);

} // namespace carom::inline scenes
