#include "scenes/assembly/part_choice.h"

#include "scenes/io/text.h"
#include "scenes/parts/part_files.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <fnmatch.h>
#include <set>

namespace carom::inline scenes {
namespace {

bool fits_pattern(const std::string& pattern, const std::string& text) {
    return text == pattern || fnmatch(pattern.c_str(), text.c_str(), FNM_NOESCAPE) == 0;
}

/// A path may begin at any level.
bool fits_path(const std::string& pattern, std::span<const Branch> outer, std::string path) {
    for (auto branch = outer.rbegin(); !fits_pattern(pattern, path); ++branch) {
        if (branch == outer.rend())
            return false;
        path.insert(0, branch->name + "/");
    }
    return true;
}

bool fits_branch(const std::string& pattern, const Part& part, std::size_t level) {
    return fits_pattern(pattern, part.branches[level].kind) ||
           fits_path(pattern, std::span{part.branches}.first(level), part.branches[level].name);
}

} // namespace

bool part_matches(const Part& part, const std::string& pattern) {
    for (std::size_t level = 0; level < part.branches.size(); ++level)
        if (fits_branch(pattern, part, level))
            return true;
    return fits_path(pattern, part.branches, part.name);
}

std::string part_path(const Part& part) {
    std::string path;
    for (const Branch& branch : part.branches)
        path += branch.name + "/";
    return path + part.name;
}

std::vector<int> find_parts(std::span<const Part> parts, std::string_view pattern) {
    if (const std::optional<std::size_t> found = PartIndex{parts}.find(pattern))
        return {static_cast<int>(*found)};
    if (const auto number = parse_integer(pattern); number && *number >= 0 && *number < std::ssize(parts))
        return {static_cast<int>(*number)};
    std::vector<int> found;
    std::vector<std::string_view> names;
    for (int part = 0; part < std::ssize(parts); ++part) {
        names.emplace_back(parts[part].name);
        if (part_matches(parts[part], std::string{pattern}))
            found.push_back(part);
    }
    if (found.empty())
        throw Error{fmt::format("there is no part {}: the nearest name is {}", cited(pattern),
                                cited(nearest_word(pattern, names)))};
    return found;
}

int find_part(std::span<const Part> parts, std::string_view name) {
    const std::vector<int> found = find_parts(parts, name);
    if (found.size() > 1)
        throw Error{fmt::format("{} means {} parts, such as {} and {}, and one is wanted", cited(name), found.size(),
                                cited(parts[found[0]].name), cited(parts[found[1]].name))};
    return found[0];
}

std::vector<int> listed_parts(std::span<const Part> parts, const std::string& list) {
    if (std::ranges::count(parts, list, &Part::name) > 0)
        return {find_part(parts, list)};
    std::vector<int> indices;
    for (const std::string_view name : split_at(list, ","))
        for (const int part : find_parts(parts, name))
            if (std::ranges::count(indices, part) == 0)
                indices.push_back(part);
    return indices;
}

std::vector<std::string> names_of_parts(std::span<const Part> parts) {
    std::vector<std::string> names;
    for (const Part& part : parts)
        names.push_back(part.name);
    return names;
}

std::vector<std::string> find_kinds(std::span<const Part> parts, std::string_view pattern) {
    std::set<std::string> found;
    std::vector<std::string_view> known;
    for (const Part& part : parts) {
        for (std::size_t level = 0; level < part.branches.size(); ++level) {
            if (known.emplace_back(part.branches[level].kind) == pattern)
                return {std::string{pattern}};
            if (fits_branch(std::string{pattern}, part, level))
                found.insert(part.branches[level].kind);
        }
    }
    if (found.empty())
        throw Error{fmt::format("there is no subassembly {}: {}", cited(pattern),
                                known.empty() ? "these files have none"
                                              : "the nearest name is " + cited(nearest_word(pattern, known)))};
    return {found.begin(), found.end()};
}

} // namespace carom::inline scenes
