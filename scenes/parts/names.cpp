#include "scenes/parts/names.h"

#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"

#include <fmt/core.h>

#include <utility>

namespace carom::inline parts {
namespace {

std::string tidied(std::string_view name) {
    return printable(shortened(trim(name), part_limits::name_characters));
}

/// `name` for its first taker, and for the others with a number that makes it unlike any in `uses`.
std::string take_name(const std::string& name, std::map<std::string, int>& uses) {
    int& count = uses[name];
    if (++count == 1)
        return name;
    while (!uses.try_emplace(fmt::format("{} ({})", name, count), 1).second)
        ++count;
    return fmt::format("{} ({})", name, count);
}

} // namespace

void name_parts(LoadedParts& loaded, const std::string& path) {
    for (std::size_t i = 0; i < loaded.parts.size(); ++i) {
        std::string& name = loaded.parts[i].name;
        PartSource& source = loaded.sources[i];
        // Mesh exporters write their own name, or "default", into a file of one part.
        const bool alone = loaded.parts.size() == 1 && !source.in_millimetres;
        name = tidied(alone || trim(name).empty() ? file_stem(path) : name);
        source.full_name = alone || tidied(source.full_name) == name ? "" : tidied(source.full_name);
        source.instance = tidied(source.instance);
        source.file = path;
    }
}

void make_names_unique(LoadedParts& loaded) {
    std::map<std::string, int> uses, instances;
    for (const Part& part : loaded.parts)
        uses[part.name] = 0;
    for (std::size_t i = 0; i < loaded.parts.size(); ++i) {
        loaded.parts[i].name = take_name(loaded.parts[i].name, uses);
        ++instances[loaded.sources[i].instance];
    }
    for (std::size_t i = 0; i < loaded.parts.size(); ++i) {
        Part& part = loaded.parts[i];
        const PartSource& source = loaded.sources[i];
        if (!source.full_name.empty())
            part.aliases.push_back(std::exchange(part.name, take_name(source.full_name, uses)));
        // The name of a subassembly must not find just one of its parts.
        const auto inner = instances.lower_bound(source.instance + "/");
        const bool has_inner = inner != instances.end() && inner->first.starts_with(source.instance + "/");
        if (!source.instance.empty() && instances[source.instance] == 1 && !has_inner &&
            !uses.contains(source.instance))
            part.aliases.push_back(source.instance);
    }
}

PartIndex::PartIndex(std::span<const Part> parts) {
    for (std::size_t i = 0; i < parts.size(); ++i)
        indices_.try_emplace(parts[i].name, i);
    for (std::size_t i = 0; i < parts.size(); ++i)
        for (const std::string& alias : parts[i].aliases)
            indices_.try_emplace(alias, i);
}

std::optional<std::size_t> PartIndex::find(std::string_view name) const {
    const auto found = indices_.find(name);
    return found == indices_.end() ? std::nullopt : std::optional{found->second};
}

} // namespace carom::inline parts
