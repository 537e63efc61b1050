#include "app/cli/assembly_choices.h"

#include "scenes/io/text.h"

#include <carom/error.h>
#include <fmt/core.h>

#include <algorithm>

namespace carom::inline cli {
namespace {

std::vector<std::array<std::string, 2>> named_pairs(std::string_view option, const std::vector<std::string>& texts) {
    std::vector<std::array<std::string, 2>> pairs;
    for (const std::string& text : texts) {
        const std::vector<std::string_view> names = split_at(text, ",");
        if (names.size() != 2)
            throw Error{fmt::format("{} takes two parts, such as bolt,nut, not {}", option, cited(text))};
        pairs.push_back({std::string{names[0]}, std::string{names[1]}});
    }
    return pairs;
}

AcceptedOverlap accepted_overlap(const std::string& text) {
    const std::vector<std::string_view> fields = split_at(text, ",");
    const double depth = fields.size() < 3 ? -1 : parse_number(fields[2]).value_or(-1);
    // With a decimal comma, "0,2" would be a depth of 0 and a note.
    if (depth < 0 || (fields.size() > 3 && parse_number(fields[3])))
        throw Error{fmt::format("--accept takes two parts, a depth and any note, such as rib,lid,0.2,crushes, not {}",
                                cited(text))};
    const std::size_t third_comma = text.find(',', text.find(',', text.find(',') + 1) + 1);
    const std::string note{third_comma == text.npos ? "" : trim(std::string_view{text}.substr(third_comma + 1))};
    return {std::string{fields[0]}, std::string{fields[1]}, depth, note};
}

std::variant<std::string, Vec3> part_or_point(std::string_view text) {
    if (const std::optional<Vec3> point = colon_vector(text))
        return *point;
    return std::string{text};
}

} // namespace

AssemblyChoices choices_of(const ChoiceSettings& settings) {
    AssemblyChoices choices{.method = settings.method,
                            .base = settings.base,
                            .extract = settings.extract,
                            .up = settings.up,
                            .find_directions = settings.no_finding ? std::optional{false} : std::nullopt,
                            .units = settings.units,
                            .left_out = settings.left_out,
                            .flexible = settings.flexible,
                            .threads = named_pairs("--thread", settings.threads),
                            .press_fits = named_pairs("--press", settings.press_fits),
                            .clearance = settings.clearance};
    for (const std::string& direction : settings.directions)
        choices.directions.push_back(parse_vector("--direction", direction));
    for (const std::string& group : settings.groups)
        choices.groups.push_back({group});
    std::ranges::transform(settings.accepted, std::back_inserter(choices.accepted), accepted_overlap);
    return choices;
}

std::optional<Vec3> colon_vector(std::string_view text) {
    const std::vector<std::string_view> words = split_at(text, ":");
    if (words.size() != 3 ||
        !std::ranges::all_of(words, [](std::string_view w) { return parse_number(w).has_value(); }))
        return std::nullopt;
    return Vec3{*parse_number(words[0]), *parse_number(words[1]), *parse_number(words[2])};
}

Measurement measure_between(const AssemblyCheck& check, const std::string& ends) {
    const std::vector<std::string_view> names = split_at(ends, ",");
    if (names.size() != 2)
        throw Error{
            fmt::format("--measure takes two parts or points, such as lid,case or lid,10:0:2.5, not {}", cited(ends))};
    const auto first = part_or_point(names[0]), second = part_or_point(names[1]);
    const Clearance gap = check.gap(first, second);
    const auto name = [&](int part, const auto& end) {
        return part < 0 ? brief_text(std::get<Vec3>(end)) : check.parts().name(part);
    };
    return {{name(gap.first, first), name(gap.second, second)}, gap};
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
