#pragma once

#include "collision/mesh/part.h"

#include <span>
#include <string_view>

namespace carom::inline scenes {

/// The index of the part with this name or alias, or else this number from 0, or else the only one that find_parts
/// gives. Throws Error with the nearest name.
int find_part(std::span<const Part> parts, std::string_view name);

/// That part, or else all whose name, path or subassembly matches a pattern with the shell's wildcards. Throws Error if
/// there are none.
std::vector<int> find_parts(std::span<const Part> parts, std::string_view pattern);

/// The part of that very name, or else all that the names and patterns between its commas mean.
std::vector<int> listed_parts(std::span<const Part> parts, const std::string& list);

std::vector<std::string> names_of_parts(std::span<const Part> parts);

/// The kinds of subassembly that a name, a path or a pattern means. Throws Error if there are none.
std::vector<std::string> find_kinds(std::span<const Part> parts, std::string_view pattern);

/// Whether a part's name, its path, or a subassembly that holds it matches the pattern.
bool part_matches(const Part& part, const std::string& pattern);

/// Such as "arm/servo:2/horn".
std::string part_path(const Part& part);

} // namespace carom::inline scenes
