#include "collision/disassembly/subassemblies.h"

#include <algorithm>
#include <map>
#include <set>

namespace carom::inline interference {
namespace {

/// Tells one use of a subassembly from all others.
std::vector<std::string_view> use_key(const Part& part, std::size_t levels) {
    std::vector<std::string_view> key;
    for (const Branch& branch : std::span{part.branches}.first(levels))
        key.emplace_back(branch.name);
    return key;
}

struct KindTally {
    std::size_t parts = 0;
    std::set<int> troubled;
    std::set<std::string> within; ///< The kinds that hold it.
};

} // namespace

std::vector<int> unit_numbers(std::span<const Part> parts, std::span<const std::string> kinds) {
    std::map<std::vector<std::string_view>, int> uses;
    std::vector<int> numbers;
    for (const Part& part : parts) {
        const auto unit = std::ranges::find_first_of(part.branches, kinds, {}, &Branch::kind);
        const auto levels = static_cast<std::size_t>(unit - part.branches.begin()) + 1;
        numbers.push_back(
            unit == part.branches.end() ? -1 : uses.try_emplace(use_key(part, levels), uses.size()).first->second);
    }
    return numbers;
}

AssemblyOptions with_units_grouped(std::span<const Part> parts, AssemblyOptions options) {
    std::map<int, std::vector<int>> members;
    int part = 0;
    for (const int number : unit_numbers(parts, options.units))
        members[number].push_back(part++);
    for (auto& [number, group] : members)
        if (number >= 0)
            options.groups.push_back(std::move(group));
    return options;
}

std::vector<std::string> suggest_units(std::span<const Part> parts, const AssemblyAnalysis& analysis) {
    std::map<std::string, KindTally> kinds;
    for (const Part& part : parts)
        for (std::size_t level = 0; level < part.branches.size(); ++level) {
            KindTally& tally = kinds[part.branches[level].kind];
            ++tally.parts;
            for (const Branch& outer : std::span{part.branches}.first(level))
                tally.within.insert(outer.kind);
        }
    // A pair counts for the innermost subassembly that holds both.
    const auto blame = [&](int a, int b) {
        const std::vector<Branch>& own = parts[a].branches;
        if (const auto end = std::ranges::mismatch(own, parts[b].branches).in1; end != own.begin())
            kinds[end[-1].kind].troubled.insert({a, b});
    };
    for (const Overlap& overlap : analysis.overlaps)
        if (!overlap.excused())
            blame(overlap.first, overlap.second);
    for (const StuckGroup& group : analysis.stuck)
        for (const Blockage& blockage : group.blockages)
            for (const int blocker : blockage.blockers)
                if (parts[blocker].branches == parts[blockage.part].branches)
                    blame(blockage.part, blocker);
    std::erase_if(kinds, [&](const auto& entry) {
        return 2 * entry.second.troubled.size() < entry.second.parts || entry.second.parts == parts.size();
    });
    std::vector<std::string> suggested;
    for (const auto& [kind, tally] : kinds)
        if (std::ranges::none_of(tally.within, [&](const std::string& outer) { return kinds.contains(outer); }))
            suggested.push_back(kind);
    return suggested;
}

} // namespace carom::inline interference
