#pragma once

#include <string>
#include <vector>

namespace carom::inline io {

bool path_exists(const std::string& path);
bool is_folder(const std::string& path);
bool is_regular_file(const std::string& path);
/// Whether it is a name such as /dev/stdout, for a descriptor that the shell opened.
bool names_a_descriptor(const std::string& path);

/// "a/Gear.STL" gives "Gear.STL".
std::string file_name(const std::string& path);
/// "a/Gear.STL" gives "Gear".
std::string file_stem(const std::string& path);
/// "a/Gear.STL" gives ".stl".
std::string lowercase_extension(const std::string& path);
/// "a/Gear.STL" gives "a", and "Gear.STL" gives "".
std::string parent_folder(const std::string& path);

/// From the root, with no "." or ".." and no slash at the end.
std::string absolute_path(const std::string& path);
/// The same with all links followed, as far as the path exists.
std::string canonical_path(const std::string& path);
/// Where a path that was written in a file of `folder` leads. Backslashes count as slashes.
std::string resolve_path(const std::string& folder, const std::string& written);
/// How to write `path` in a file of `folder`, so that resolve_path finds it again.
std::string relative_path(const std::string& folder, const std::string& path);

/// The paths of everything directly in a folder, by name, with "part2" before "part10". Throws Error.
std::vector<std::string> list_folder(const std::string& folder);

/// Creates a folder and those above it, where they are missing. Throws Error.
void make_folders(const std::string& path);
/// Removes a file if it is there and can be removed.
void remove_file(const std::string& path);

} // namespace carom::inline io
