#include "app/cli/targets.h"

#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/part_files.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom::inline cli {
namespace {

/// Besides those of part files. Any other ending, as in run.3 or drop.dat, promises nothing.
constexpr std::string_view known_formats =
    "json csv html toml png lua mtl bin "
    "tsv jsonl ndjson xml xhtml yaml yml ini md tex rtf pdf ps eps doc docx odt xls xlsx xlsm ods ppt pptx odp "
    "h5 hdf5 mat npy npz parquet pkl sqlite db svg jpg jpeg gif bmp tif tiff tga webp avif heic exr hdr ppm pgm ico "
    "mp4 m4v mkv mov avi webm mpg mpeg wmv zip gz tgz bz2 xz zst tar 7z rar "
    "igs iges brep dxf dwg x_t x_b sat jt sldprt sldasm ipt iam prt asm catpart catproduct f3d fcstd 3dm scad "
    "amf off dae fbx 3ds wrl x3d usd usda usdc usdz blend vtk vtu pcd las laz e57 gcode";

/// Empty if the ending names none.
std::string format_named_by(const std::string& path) {
    std::string ending = lowercase_extension(path).erase(0, 1);
    if (ending == "htm")
        return "html";
    if (ending == "txt" || ending == "log")
        return "text";
    return is_part_file(path) || std::ranges::count(split_at(known_formats, " "), ending) > 0 ? ending : "";
}

void check_ending(const Option& option, const std::string& path, const std::string& format) {
    const std::string named = format_named_by(path);
    if (named.empty() || named == format || (named == "text" && format != "png"))
        return;
    // The shell makes "--save p*.stl" into "--save p1.stl p2.stl".
    const bool may_be_input = path_exists(path) && (is_part_file(path) || named == "toml");
    throw Error{fmt::format("{} {}: the ending names {}, but {} would be written. {}",
                            split_at(option.names, ",").front(), printable(path), named, format,
                            may_be_input ? "If this is an input, name a file to write before it"
                                         : fmt::format("End the name with .{}", format == "text" ? "txt" : format))};
}

} // namespace

std::vector<std::string> settle_targets(std::span<const Option> options, bool format_given) {
    std::vector<std::string> targets;
    for (const Option& option : options) {
        const std::string path = option.writes.empty() ? "" : *std::get<std::string*>(option.variable);
        if (path.empty() || path == "-")
            continue;
        std::string format = option.writes;
        if (const auto chooser = std::ranges::find(options, format, &Option::names); chooser != options.end()) {
            std::string& chosen = *std::get<std::string*>(chooser->variable);
            if (!format_given && std::ranges::count(chooser->choices, format_named_by(path)) > 0)
                chosen = format_named_by(path);
            format = chosen;
        } else {
            const std::vector<std::string_view> formats = split_at(option.writes, " ");
            format = std::ranges::count(formats, format_named_by(path)) > 0 ? format_named_by(path)
                                                                            : std::string{formats.front()};
        }
        check_ending(option, path, format);
        for (const std::string& other : targets)
            if (canonical_path(other) == canonical_path(path) && (is_regular_file(path) || !path_exists(path)))
                throw Error{printable(path) + ": two results would be written to this one file"};
        targets.push_back(path);
    }
    return targets;
}

} // namespace carom::inline cli
