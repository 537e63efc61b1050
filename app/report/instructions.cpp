#include "app/report/instructions.h"

#include "app/report/path_wording.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline report {

Instructions::Instructions(const AssemblyReport& report) : report_(report), item_numbers_(report.loaded.parts.size()) {
    const AssemblyAnalysis& analysis = report.analysis;
    for (int item = 0; item < std::ssize(analysis.items); ++item)
        for (const int part : analysis.items[item].parts)
            item_numbers_[part] = item + 1;
    for (std::size_t index = 0; index < analysis.sequence.size(); ++index) {
        Stage& stage = analysis.sequence[index].repeats ? stages_.back() : stages_.emplace_back(Stage{index});
        ++stage.count;
        std::ranges::copy(analysis.sequence[index].move, std::back_inserter(stage.parts));
    }
}

const Branch* Instructions::branch_of(std::span<const int> parts) const {
    const std::vector<Part>& all = report_.loaded.parts;
    std::span<const Branch> shared = all[parts[0]].branches;
    for (const int part : parts)
        shared = {shared.begin(), std::ranges::mismatch(shared, all[part].branches).in1};
    const auto is_within = [&](const Part& part) {
        return std::ranges::mismatch(shared, part.branches).in1 == shared.end();
    };
    return !shared.empty() && parts.size() > 1 && std::ranges::count_if(all, is_within) == std::ssize(parts)
               ? &shared.back()
               : nullptr;
}

std::string Instructions::subject(const Stage& stage) const {
    const std::vector<int>& first = steps(stage)[0].move;
    const Branch* branch = branch_of(first);
    const std::string names = report_.names(first, 4) + (first.size() > 1 ? " together" : "");
    if (stage.count == 1)
        return branch != nullptr ? branch->name : names;
    if (first.size() == 1)
        return fmt::format("{} × {}", stage.count, report_.analysis.items[item_number(first[0]) - 1].name);
    return fmt::format("{} × {}", stage.count, branch != nullptr ? branch->kind : names);
}

std::string Instructions::way(const Stage& stage, double sense) const {
    const DisassemblyStep& first = steps(stage)[0];
    if (std::ranges::any_of(steps(stage),
                            [&](const DisassemblyStep& step) { return step.direction != first.direction; }))
        return "each its own way";
    return "along " + (first.matrix < 0 ? way_text(sense * first.direction)
                                        : report_.direction(sense > 0 ? first.matrix : first.matrix ^ 1));
}

std::string Instructions::rest(const Stage& stage) const {
    const std::vector<int>& from = steps(stage).back().from;
    return from.size() <= 3 ? report_.names(from) : counted(from.size(), "part");
}

std::vector<int> Instructions::held(const Stage& stage) const {
    std::vector<int> parts;
    for (const DisassemblyStep& step : steps(stage))
        std::ranges::copy(step.hold, std::back_inserter(parts));
    return parts;
}

bool Instructions::goes_into_something(const DisassemblyStep& step) const {
    const std::span<const InterferenceMatrix> axes = std::span{report_.analysis.matrices}.first(6);
    return !step.path.empty() || std::ranges::any_of(step.from, [&](int other) {
        return std::ranges::count(axes, Interference::collision, [&](const InterferenceMatrix& matrix) {
                   return matrix.at(step.move[0], other);
               }) >= 4;
    });
}

std::string Instructions::removal_text(const Stage& stage) const {
    constexpr std::array verbs{"Move", "Unscrew", "Unscrew", "Press out", "Spring off"};
    const DisassemblyStep& first = steps(stage)[0];
    std::string text;
    if (const std::vector<int> parts = held(stage); !parts.empty())
        text += fmt::format("Hold {}. ", report_.names(parts, 4));
    if (first.turn_over)
        text += "Turn the assembly over. ";
    for (const std::string& sentence : path_text(report_, first.path))
        text += sentence + ". ";
    return fmt::format("{}{} {} {}, away from {}.", text,
                       verbs.at(first.path.empty() ? static_cast<std::size_t>(first.fixing) : 0), subject(stage),
                       way(stage, 1), rest(stage));
}

std::string Instructions::fitting_title(const Stage& stage) const {
    constexpr std::array verbs{"Insert", "Screw in", "Screw on", "Press in", "Spring on"};
    const DisassemblyStep& first = steps(stage)[0];
    const bool rests = first.fixing == Fixing::loose && !goes_into_something(first);
    return fmt::format("{} {}", rests ? "Place" : verbs.at(static_cast<std::size_t>(first.fixing)), subject(stage));
}

std::string Instructions::fitting_text(const Stage& stage) const {
    const DisassemblyStep& first = steps(stage)[0];
    std::string text = fmt::format("Bring {} in {}{}.", stage.parts.size() > 1 ? "them" : "it", way(stage, -1),
                                   steps(stage).back().from.size() <= 3 ? ", to " + rest(stage) : "");
    for (const std::string& sentence : path_text(report_, first.path, true))
        text += " " + sentence + ".";
    if (const std::vector<int> parts = held(stage); !parts.empty())
        text += fmt::format(" Hold {} meanwhile.", report_.names(parts, 4));
    return first.turn_over ? text + " Then turn the assembly over." : text;
}

} // namespace carom::inline report
