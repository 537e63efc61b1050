#include "app/report/path_wording.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline report {
namespace {

/// Whether a leg turns and also shifts across its axis, which no words make plain.
bool twists(const PathLeg& leg) {
    return leg.turn != 0 && length(cross(leg.shift, leg.axis)) > 1e-6 * length(leg.shift);
}

} // namespace

std::string way_text(const Vec3& direction) {
    for (int axis = 0; axis < 3; ++axis)
        if (std::abs(direction[axis]) > 1 - 1e-8)
            return {direction[axis] > 0 ? '+' : '-', "xyz"[axis]};
    return brief_text(round(1000.0 * direction) / 1000.0);
}

std::string leg_text(const AssemblyReport& report, const PathLeg& outwards, bool fitting) {
    const PathLeg leg = fitting ? PathLeg{outwards.parts, -outwards.shift, -outwards.turn, outwards.axis,
                                          outwards.through + outwards.shift}
                                : outwards;
    const std::string names = report.names(leg.parts, 3);
    const double distance = length(leg.shift), turns = std::abs(leg.turn) / (2 * pi);
    if (leg.turn == 0)
        return fmt::format("Slide {} {} along {}", names, report.length(distance), way_text(leg.shift / distance));
    if (twists(leg))
        return fmt::format("Twist {} {}", names, fitting ? "into place" : "free");
    const Vec3 axis = leg.turn > 0 ? leg.axis : -leg.axis;
    // The axis is fitted to facets, so its last digits are noise.
    const double grain = std::pow(10.0, std::floor(std::log10(report.analysis.tolerance)));
    if (distance == 0)
        return fmt::format("Turn {} {:.3g} degrees about {} through {}", names, 360 * turns, way_text(axis),
                           brief_text(round(leg.through / grain) * grain + 0.0));
    return fmt::format("{} {} {:.3g} {} along {} ({}-hand thread, {} a turn)", fitting ? "Give" : "Unscrew", names,
                       turns, std::abs(turns - 1) < 0.005 ? "turn" : "turns", way_text(leg.shift / distance),
                       dot(axis, leg.shift) > 0 ? "right" : "left", report.length(distance / turns));
}

std::vector<std::string> path_text(const AssemblyReport& report, std::span<const PathLeg> path, bool fitting) {
    if (const auto twist = std::ranges::find_if(path, twists); twist != path.end())
        return {fmt::format("{}, along a path of {} {}", leg_text(report, *twist, fitting), path.size(),
                            path.size() == 1 ? "leg" : "legs")};
    std::vector<std::string> sentences;
    for (const PathLeg& leg : path)
        sentences.insert(fitting ? sentences.begin() : sentences.end(), leg_text(report, leg, fitting));
    return sentences;
}

const char* reason_text(StuckReason reason) {
    constexpr std::array texts{"No straight pull parts them, and no other path was searched for.",
                               "They are proven locked: no movement of rigid parts separates them.",
                               "They are held by an overlap, which no path can undo.",
                               "The search ran out: they may be locked, or there may be a way that it did not find."};
    return texts.at(static_cast<std::size_t>(reason));
}

const char* reason_name(StuckReason reason) {
    constexpr std::array names{"not_searched", "locked", "clash", "search_ran_out"};
    return names.at(static_cast<std::size_t>(reason));
}

} // namespace carom::inline report
