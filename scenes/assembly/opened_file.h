#pragma once

#include "scenes/format/toml_writer.h"
#include "scenes/io/paths.h"

namespace carom::inline scenes {

/// The scene file that an assembly or a fit check came from, so that saving can change only what was edited.
struct OpenedFile {
    std::string bytes;
    std::vector<std::string> written_sources; ///< As the file spells them.
    TomlFields fields;                        ///< What the writer made of the document as it was opened.
};

/// How a scene file in `folder` names the sources. Where the opened file's spelling still leads to one, that stays.
inline std::vector<std::string> written_sources(const std::vector<std::string>& sources, const std::string& folder,
                                                const OpenedFile* opened) {
    std::vector<std::string> written;
    for (const std::string& source : sources) {
        written.push_back(relative_path(folder, source));
        if (const std::size_t k = written.size() - 1;
            opened != nullptr && k < opened->written_sources.size() &&
            absolute_path(resolve_path(folder, opened->written_sources[k])) == absolute_path(source))
            written[k] = opened->written_sources[k];
    }
    return written;
}

} // namespace carom::inline scenes
