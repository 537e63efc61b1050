#include "scenes/parts/names.h"

#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/formats/limits.h"
#include "scenes/parts/formats/part_model.h"

#include <utility>

namespace carom::inline parts {
namespace {

std::string tidied(std::string_view name) {
    return printable(shortened(trim(name), part_limits::name_characters));
}

/// A subassembly of one part, or of all there are, groups nothing.
void prune_branches(LoadedParts& loaded) {
    std::map<std::vector<std::string_view>, std::size_t> sizes;
    for (const Part& part : loaded.parts) {
        std::vector<std::string_view> key;
        for (const Branch& branch : part.branches) {
            key.emplace_back(branch.name);
            ++sizes[key];
        }
    }
    std::vector<std::vector<Branch>> kept(loaded.parts.size());
    for (std::size_t i = 0; i < kept.size(); ++i) {
        std::vector<std::string_view> key;
        for (const Branch& branch : loaded.parts[i].branches) {
            key.emplace_back(branch.name);
            if (sizes[key] > 1 && sizes[key] < kept.size())
                kept[i].push_back(branch);
        }
    }
    for (std::size_t i = 0; i < kept.size(); ++i)
        loaded.parts[i].branches = std::move(kept[i]);
}

/// Among several files, each that has a structure of its own is a subassembly.
void branch_by_file(LoadedParts& loaded) {
    std::map<std::string, int> uses;
    Branch file;
    for (std::size_t i = 0; i < loaded.parts.size(); ++i) {
        std::vector<Branch>& branches = loaded.parts[i].branches;
        if (i == 0 || loaded.sources[i].file != loaded.sources[i - 1].file)
            file = {tidied(file_stem(loaded.sources[i].file)),
                    take_name(tidied(file_stem(loaded.sources[i].file)), uses)};
        if (loaded.sources[i].in_millimetres)
            branches.insert(branches.begin(), file);
    }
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
    prune_branches(loaded);
}

void make_names_unique(LoadedParts& loaded) {
    branch_by_file(loaded);
    prune_branches(loaded);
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
