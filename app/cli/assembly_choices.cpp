#include "app/cli/assembly_choices.h"

#include "collision/disassembly/clearances.h"
#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom::inline cli {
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

void add_fastenings(AssemblyDocument& document, const std::vector<std::string>& pairs, FasteningKind kind) {
    for (const std::string& text : pairs) {
        const std::vector<std::string_view> names = split_at(text, ",");
        if (names.size() != 2)
            throw Error{fmt::format("--{} takes two parts, such as bolt,nut, not {}", name_of(kind), cited(text))};
        for (const auto& [first, second] : pairs_between(document.parts, names[0], names[1]))
            replace_or_add(document.options.fastenings, {first, second, kind});
    }
}

void add_acceptance(AssemblyDocument& document, const std::string& text) {
    const std::vector<std::string_view> fields = split_at(text, ",");
    const double depth = fields.size() < 3 ? -1 : parse_number(fields[2]).value_or(-1);
    // With a decimal comma, "0,2" would be a depth of 0 and a note.
    if (depth < 0 || (fields.size() > 3 && parse_number(fields[3])))
        throw Error{fmt::format("--accept takes two parts, a depth and any note, such as rib,lid,0.2,crushes, not {}",
                                cited(text))};
    const std::size_t third_comma = text.find(',', text.find(',', text.find(',') + 1) + 1);
    const std::string note{third_comma == text.npos ? "" : trim(std::string_view{text}.substr(third_comma + 1))};
    for (const auto& [first, second] : pairs_between(document.parts, fields[0], fields[1])) {
        if (first == second)
            throw Error{fmt::format("{} cannot overlap itself", cited(document.parts[first].name))};
        replace_or_add(document.options.accepted, {first, second, depth, note});
    }
}

template <class Item>
void add_missing(std::vector<Item>& list, const std::vector<Item>& more) {
    for (const Item& item : more)
        if (std::ranges::count(list, item) == 0)
            list.push_back(item);
}

/// As a part of one collapsed triangle.
std::optional<Part> point_named(std::string_view text) {
    const std::vector<std::string_view> numbers = split_at(text, ":");
    if (numbers.size() != 3 ||
        !std::ranges::all_of(numbers, [](std::string_view word) { return parse_number(word).has_value(); }))
        return std::nullopt;
    const Vec3 point{*parse_number(numbers[0]), *parse_number(numbers[1]), *parse_number(numbers[2])};
    return Part{.name = brief_text(point), .mesh = {{point, point, point}, {{0, 1, 2}}}, .rounding = 0};
}

} // namespace

std::vector<int> listed_parts(std::span<const Part> parts, const std::string& list) {
    if (std::ranges::count(parts, list, &Part::name) > 0)
        return {find_part(parts, list)};
    std::vector<int> indices;
    for (const std::string_view name : split_at(list, ","))
        add_missing(indices, find_parts(parts, name));
    return indices;
}

void apply_choices(const ChoiceSettings& settings, AssemblyDocument& document) {
    AssemblyOptions& options = document.options;
    options.method = interference_method_named(settings.method).value_or(options.method);
    options.find_directions = options.find_directions && !settings.no_finding;
    options.clearance = settings.clearance ? settings.clearance : options.clearance;
    for (const std::string& direction : settings.directions)
        options.directions.push_back(parse_vector("--direction", direction));
    for (std::size_t index = 0; index < up_names.size(); ++index)
        if (settings.up == up_names.at(index) || "+" + settings.up == up_names.at(index))
            options.up = up_named(index);
    if (!settings.base.empty())
        options.base = find_part(document.parts, settings.base);
    if (!settings.extract.empty())
        options.extract = find_part(document.parts, settings.extract);
    for (const std::string& group : settings.groups)
        options.groups.push_back(listed_parts(document.parts, group));
    for (const std::string& unit : settings.units)
        add_missing(options.units, find_kinds(document.parts, unit));
    for (const std::string& list : settings.left_out)
        add_missing(options.left_out, listed_parts(document.parts, list));
    for (const std::string& list : settings.flexible)
        add_missing(options.flexible, listed_parts(document.parts, list));
    add_fastenings(document, settings.threads, FasteningKind::thread);
    add_fastenings(document, settings.press_fits, FasteningKind::press);
    for (const std::string& text : settings.accepted)
        add_acceptance(document, text);
}

Measurement measure_between(std::span<const Part> parts, const std::string& ends, std::span<const Overlap> overlaps) {
    const std::vector<std::string_view> names = split_at(ends, ",");
    if (names.size() != 2)
        throw Error{
            fmt::format("--measure takes two parts or points, such as lid,case or lid,10:0:2.5, not {}", cited(ends))};
    const std::array points{point_named(names[0]), point_named(names[1])};
    const int first = points[0] ? -1 : find_part(parts, names[0]), second = points[1] ? -1 : find_part(parts, names[1]);
    const Part &one = points[0] ? *points[0] : parts[first], &other = points[1] ? *points[1] : parts[second];
    for (const Overlap& overlap : overlaps)
        if (std::minmax(first, second) == std::minmax(overlap.first, overlap.second))
            return {{one.name, other.name}, {.points = {overlap.point, overlap.point}}};
    const TriangleTree one_tree{one.mesh}, other_tree{other.mesh};
    return {{one.name, other.name}, measure_gap({one, one_tree}, {other, other_tree}).value_or(Clearance{})};
}

std::vector<Option> choice_options(ChoiceSettings& settings) {
    return {
        {"--method",
         &settings.method,
         "How the matrices are computed (default: refined)",
         "",
         {"refined", "paper", "geometric"}},
        {"--direction", &settings.directions, "Also slide both ways along this direction; may be repeated", "X,Y,Z"},
        {"--no-find-directions", &settings.no_finding, "Do not try the directions of bores and faces on stuck parts"},
        {"--base", &settings.base, "The part that never moves. Parts go by name, number, path or wildcard", "PART"},
        {"--up",
         &settings.up,
         "Which way is up on the bench (default: z for STL, 3MF and STEP, else y)",
         "",
         {"x", "y", "z", "+x", "+y", "+z", "-x", "-y", "-z"}},
        {"--extract", &settings.extract, "Give only the fewest steps that get this part out", "PART"},
        {"--group", &settings.groups, "Keep these parts together; may be repeated", "A,B,..."},
        {"--unit", &settings.units, "Take every use of this subassembly as one, and ignore its inside; may be repeated",
         "NAME"},
        {"--leave-out", &settings.left_out, "Ignore these parts; may be repeated", "A,B,..."},
        {"--flexible", &settings.flexible, "These parts can spring, as circlips and seals do; may be repeated",
         "A,B,..."},
        {"--thread", &settings.threads, "These two parts are screwed together; may be repeated", "A,B"},
        {"--press", &settings.press_fits, "These two parts are pressed together; may be repeated", "A,B"},
        {"--accept", &settings.accepted, "Let two parts overlap up to a depth; may be repeated", "A,B,DEPTH[,NOTE]"},
        {"--clearance", &settings.clearance, "List the pairs that are nearer than this", "LENGTH"}};
}

} // namespace carom::inline cli
