#pragma once

#include "collision/interference/options.h"
#include "scenes/assembly/part_choice.h"
#include "scenes/parts/part_files.h"

#include <carom/progress.h>

#include <array>
#include <memory>
#include <span>
#include <string>

namespace carom::inline scenes {

struct OpenedFile;

/// An assembly and the user's choices for it. A scene file keeps it as an `[assembly]` table, which names the part
/// files and does not hold their geometry.
struct AssemblyDocument {
    std::string title;
    std::vector<std::string> sources; ///< Part files and folders, or the name of one preset.
    AssemblyOptions options;

    std::vector<Part> parts;                  ///< As read from the sources. No two have the same name.
    std::vector<PartSource> origins;          ///< One for each part.
    std::string unit;                         ///< "mm", or empty where the files state none.
    std::vector<std::string> warnings;        ///< From reading the parts.
    std::shared_ptr<const OpenedFile> opened; ///< Null unless it came from a scene file.
};

/// Opens part files and folders, or one preset by name, or one scene file with an `[assembly]` table.
/// Curved STEP faces are meshed finer than `tolerance`, which overrides a scene file's. Throws Error.
AssemblyDocument open_assembly(std::span<const std::string> sources, std::optional<double> tolerance,
                               Progress& progress);

/// Opens the bytes of a scene file. Its parts are found from the folder of `path`, which itself need not exist.
AssemblyDocument parse_assembly(const std::string& bytes, const std::string& path, std::optional<double> tolerance,
                                Progress& progress);

/// Whether `source` names an assembly preset, or is a scene file with an `[assembly]` table.
bool is_assembly_scene(const std::string& source);

/// The text of a scene file at `path`. Sources are stored relative to it, and parts are referred to by name.
/// If the document came from a scene file, this is that file with no more changed than was edited.
std::string assembly_text(const AssemblyDocument& document, const std::string& path);

/// Writes that text. Throws Error.
void save_assembly(const AssemblyDocument& document, const std::string& path);

/// "+z", "-y" and so on, in the order of the matrices.
inline constexpr std::array<std::string_view, 6> up_names{"+x", "-x", "+y", "-y", "+z", "-z"};
Vec3 up_named(std::size_t index);

} // namespace carom::inline scenes
