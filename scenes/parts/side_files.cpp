#include "scenes/parts/side_files.h"

#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/step.h"

#include <carom/error.h>

#include <filesystem>

namespace carom::inline parts {
namespace {

/// Exporters write the paths of their own machine, where letter case may not matter.
std::string locate(const std::string& folder, const std::string& written) {
    std::string path = resolve_path(folder, written);
    if (path_exists(path))
        return path;
    for (const std::string& place : {parent_folder(path), folder.empty() ? "." : folder}) {
        std::error_code failure;
        for (std::filesystem::directory_iterator entry{place, failure}, end; entry != end; entry.increment(failure))
            if (equal_ignoring_case(file_name(entry->path()), file_name(path)))
                return entry->path();
    }
    return path;
}

} // namespace

std::string find_side_file(const std::string& folder, const std::string& written) {
    std::string path = locate(folder, written);
    const std::string real = canonical_path(path), extension = lowercase_extension(real);
    if (extension != ".bin" && extension != ".mtl" && !is_step_file(real) &&
        !real.starts_with(resolve_path(canonical_path(folder), "")))
        throw Error{printable(path) + ": it lies outside the part's folder, and is no .bin, .mtl or STEP file"};
    return path;
}

} // namespace carom::inline parts
