#include "scenes/assembly/named_choices.h"

#include "collision/disassembly/clearances.h"
#include "scenes/assembly/assembly_document.h"
#include "scenes/document/words.h"
#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {
namespace {

/// Where a side means several parts, each is paired with those of the other that it could touch.
std::vector<PartPair> pairs_between(std::span<const Part> parts, std::string_view first, std::string_view second) {
    const std::vector<int> ones = find_parts(parts, first), others = find_parts(parts, second);
    if (ones.size() == 1 && others.size() == 1)
        return {{ones[0], others[0]}};
    std::vector<Aabb> boxes;
    for (const Part& part : parts)
        boxes.push_back(part.mesh.bounds());
    std::vector<PartPair> pairs;
    for (const int one : ones)
        for (const int other : others)
            if (one != other && boxes[one].overlaps(boxes[other]))
                pairs.emplace_back(one, other);
    if (pairs.empty())
        throw Error{fmt::format("no part of {} is near one of {}", cited(first), cited(second))};
    return pairs;
}

template <class Choice>
void replace_or_add(std::vector<Choice>& choices, Choice fresh) {
    std::erase_if(choices, [&](const Choice& old) { return old.joins(fresh.first, fresh.second); });
    choices.push_back(std::move(fresh));
}

template <class Item>
void add_missing(std::vector<Item>& list, const std::vector<Item>& more) {
    for (const Item& item : more)
        if (std::ranges::count(list, item) == 0)
            list.push_back(item);
}

void add_listed(std::vector<int>& indices, const std::vector<std::string>& lists, std::span<const Part> parts) {
    for (const std::string& list : lists)
        add_missing(indices, listed_parts(parts, list));
}

void add_acceptance(AssemblyOptions& options, const AcceptedOverlap& overlap, std::span<const Part> parts) {
    if (!(overlap.depth >= 0) || std::isinf(overlap.depth))
        throw Error{fmt::format("the depth of an accepted overlap must be zero or more, not {}", overlap.depth)};
    for (const auto& [first, second] : pairs_between(parts, overlap.first, overlap.second)) {
        if (first == second)
            throw Error{fmt::format("{} cannot overlap itself", cited(parts[first].name))};
        replace_or_add(options.accepted, {first, second, overlap.depth, overlap.note});
    }
}

} // namespace

AssemblyOptions with_choices(AssemblyOptions options, const AssemblyChoices& choices, std::span<const Part> parts) {
    using enum InterferenceMethod;
    const std::array<std::string_view, 3> methods{name_of(refined), name_of(paper), name_of(geometric)};
    if (!choices.method.empty())
        options.method = static_cast<InterferenceMethod>(choose_word(methods, choices.method));
    options.find_directions = choices.find_directions.value_or(options.find_directions);
    options.clearance = choices.clearance ? choices.clearance : options.clearance;
    options.directions.insert(options.directions.end(), choices.directions.begin(), choices.directions.end());
    if (!choices.up.empty())
        options.up = up_named(choose_word(up_names, choices.up.size() == 1 ? "+" + choices.up : choices.up));
    if (!choices.base.empty())
        options.base = find_part(parts, choices.base);
    if (!choices.extract.empty())
        options.extract = find_part(parts, choices.extract);
    for (const std::vector<std::string>& group : choices.groups)
        add_listed(options.groups.emplace_back(), group, parts);
    for (const std::string& unit : choices.units)
        add_missing(options.units, find_kinds(parts, unit));
    add_listed(options.left_out, choices.left_out, parts);
    add_listed(options.flexible, choices.flexible, parts);
    for (const FasteningKind kind : {FasteningKind::thread, FasteningKind::press})
        for (const auto& [one, other] : kind == FasteningKind::thread ? choices.threads : choices.press_fits)
            for (const auto& [first, second] : pairs_between(parts, one, other))
                replace_or_add(options.fastenings, {first, second, kind});
    for (const AcceptedOverlap& overlap : choices.accepted)
        add_acceptance(options, overlap, parts);
    return options;
}

} // namespace carom::inline scenes
