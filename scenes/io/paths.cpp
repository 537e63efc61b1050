#include "scenes/io/paths.h"

#include "scenes/io/text.h"

#include <carom/error.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace carom::inline io {
namespace fs = std::filesystem;
namespace {

/// Text that sorts as people expect: without case, and with each run of digits padded to one width.
std::string sort_key(const std::string& name) {
    constexpr std::size_t width = 20;
    std::string key;
    for (std::size_t i = 0; i < name.size();) {
        const std::size_t digits = std::strspn(name.c_str() + i, "0123456789");
        if (digits > 0 && digits < width)
            key.append(width - digits, '0');
        key.append(name, i, std::max<std::size_t>(digits, 1));
        i += std::max<std::size_t>(digits, 1);
    }
    return lowercase(key);
}

} // namespace

bool path_exists(const std::string& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

bool is_folder(const std::string& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool is_regular_file(const std::string& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool names_a_descriptor(const std::string& path) {
    return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

std::string file_name(const std::string& path) {
    return fs::path{path}.filename();
}

std::string file_stem(const std::string& path) {
    return fs::path{path}.stem();
}

std::string lowercase_extension(const std::string& path) {
    return lowercase(fs::path{path}.extension().string());
}

std::string parent_folder(const std::string& path) {
    return fs::path{path}.parent_path();
}

std::string absolute_path(const std::string& path) {
    std::error_code ignored;
    const fs::path normal = fs::absolute(path.empty() ? "." : path, ignored).lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

std::string canonical_path(const std::string& path) {
    std::error_code failure;
    const fs::path real = fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, failure), failure);
    return absolute_path(failure ? path : real.string());
}

std::string resolve_path(const std::string& folder, const std::string& written) {
    std::string path = written;
    std::replace(path.begin(), path.end(), '\\', '/');
    return fs::path{folder} / path;
}

std::string relative_path(const std::string& folder, const std::string& path) {
    std::error_code ignored;
    const fs::path target = fs::absolute(path, ignored);
    const fs::path relative = fs::relative(target, absolute_path(folder), ignored);
    return relative.empty() ? target : relative;
}

std::vector<std::string> list_folder(const std::string& folder) {
    std::vector<std::pair<std::string, std::string>> keyed;
    std::error_code failure;
    for (fs::directory_iterator entry{folder, failure}, end; !failure && entry != end; entry.increment(failure))
        keyed.emplace_back(sort_key(entry->path().filename()), entry->path());
    if (failure)
        throw Error{printable(folder) + ": cannot list the folder: " + failure.message()};
    std::sort(keyed.begin(), keyed.end());
    std::vector<std::string> paths;
    for (auto& [key, path] : keyed)
        paths.push_back(std::move(path));
    return paths;
}

void make_folders(const std::string& path) {
    std::error_code failure;
    fs::create_directories(path, failure);
    if (failure)
        throw Error{printable(path) + ": cannot create the folder: " + failure.message()};
}

void remove_file(const std::string& path) {
    std::error_code ignored;
    fs::remove(path, ignored);
}

} // namespace carom::inline io
