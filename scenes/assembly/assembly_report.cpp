#include "scenes/assembly/assembly_report.h"

#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline scenes {
namespace {

std::size_t unmeant_overlaps(const AssemblyAnalysis& analysis) {
    return static_cast<std::size_t>(std::count_if(analysis.overlaps.begin(), analysis.overlaps.end(),
                                                  [](const Overlap& pair) { return !pair.excused(); }));
}

std::string order_verdict(const AssemblyReport& report) {
    const AssemblyAnalysis& analysis = report.analysis;
    std::size_t stuck_parts = 0;
    for (const StuckGroup& group : analysis.stuck)
        stuck_parts += group.parts.size();
    if (const std::optional<int> part = report.options.extract)
        return stuck_parts > 0
                   ? fmt::format("{} is stuck, in a group of {}.", report.name(*part), counted(stuck_parts, "part"))
                   : fmt::format("{} comes out in {}.", report.name(*part), counted(analysis.sequence.size(), "step"));
    if (stuck_parts > 0)
        return fmt::format("{} are stuck, in {}.", counted(stuck_parts, "part"),
                           counted(analysis.stuck.size(), "group"));
    return analysis.sequence.empty()
               ? "There is nothing to take apart."
               : fmt::format("Comes apart completely in {}.", counted(analysis.sequence.size(), "step"));
}

std::string overlap_verdict(const AssemblyAnalysis& analysis) {
    if (const std::size_t overlaps = unmeant_overlaps(analysis); overlaps > 0)
        return counted(overlaps, "pair of parts overlaps.", "pairs of parts overlap.");
    if (analysis.overlaps.empty())
        return "No parts overlap.";
    return std::ranges::all_of(analysis.overlaps, &Overlap::fastened) ? "Only declared fastenings overlap."
                                                                      : "Every overlap is declared or accepted.";
}

bool holds(const std::vector<int>& parts, int part) {
    return std::find(parts.begin(), parts.end(), part) != parts.end();
}

} // namespace

std::string brief_text(const Vec3& v) {
    // Digits far below those of the largest component are noise.
    const double grain = std::pow(10.0, std::floor(std::log10(std::max(length(v), 1e-100))) - 4);
    const Vec3 shown = round(v / grain) * grain + 0.0;
    return fmt::format("({:.5g}, {:.5g}, {:.5g})", shown.x, shown.y, shown.z);
}

bool AssemblyReport::passes() const {
    return analysis.stuck.empty() && unmeant_overlaps(analysis) == 0 && analysis.cramped.empty() &&
           analysis.clearances.empty();
}

std::string AssemblyReport::early_verdict() const {
    return "Straight pulls alone do not settle the order. " + overlap_verdict(analysis);
}

std::string AssemblyReport::verdict() const {
    std::string text = order_verdict(*this) + " " + overlap_verdict(analysis);
    if (!analysis.cramped.empty())
        text +=
            fmt::format(" No tool has room at {}.", counted(analysis.cramped.size(), "head or nut", "heads or nuts"));
    if (options.clearance)
        text += fmt::format(" {} nearer than {}.",
                            analysis.clearances.empty() ? "No pair is"
                                                        : counted(analysis.clearances.size(), "pair is", "pairs are"),
                            length(*options.clearance));
    return text;
}

std::string AssemblyReport::names(std::span<const int> parts, std::size_t most) const {
    const std::size_t shown = parts.size() > most ? most - 1 : parts.size();
    std::string text;
    for (std::size_t k = 0; k < shown; ++k)
        text += (k == 0 ? "" : k + 1 == parts.size() ? " and " : ", ") + name(parts[k]);
    return shown < parts.size() ? fmt::format("{} and {} others", text, parts.size() - shown) : text;
}

std::string AssemblyReport::role(int part) const {
    if (holds(options.left_out, part))
        return "left out";
    if (analysis.base == part)
        return "base";
    if (holds(options.flexible, part))
        return "flexible";
    for (std::size_t group = 0; group < options.groups.size(); ++group)
        if (holds(options.groups[group], part))
            return fmt::format("group {}", group + 1);
    return {};
}

std::size_t AssemblyReport::triangles() const {
    std::size_t sum = 0;
    for (const Part& part : loaded.parts)
        sum += part.mesh.triangles.size();
    return sum;
}

std::string AssemblyReport::length(double value) const {
    return fmt::format("{:.4g}{}{}", value, loaded.unit().empty() ? "" : " ", loaded.unit());
}

std::string AssemblyReport::direction(int matrix) const {
    const InterferenceMatrix& along = analysis.matrices[matrix];
    return along.source == DirectionSource::axis ? along.name : along.name + " " + brief_text(along.direction);
}

std::string AssemblyReport::describe(const Fastening& fastening) const {
    return fmt::format("{} and {}: {} along {}", name(fastening.first), name(fastening.second),
                       fastening.kind == FasteningKind::thread ? "thread" : "press fit",
                       brief_text(fastening.axis.value_or(Vec3{0})));
}

std::string AssemblyReport::volume(double value) const {
    const std::string number = value >= 1000 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
    return loaded.unit().empty() ? "volume " + number : fmt::format("{} {}³", number, loaded.unit());
}

std::string AssemblyReport::excuse(const Overlap& overlap) const {
    const auto entry = std::ranges::find_if(
        options.accepted, [&](const Acceptance& accepted) { return accepted.joins(overlap.first, overlap.second); });
    if (overlap.fastened || overlap.squeezed || entry == options.accepted.end())
        return overlap.fastened ? "declared" : overlap.squeezed ? "squeezed" : "";
    return (overlap.accepted ? "accepted" : "accepted only to " + length(entry->depth)) +
           (entry->note.empty() ? "" : ": " + printable(entry->note));
}

std::string AssemblyReport::describe(const Overlap& overlap) const {
    const std::string why = excuse(overlap);
    return fmt::format("{} and {}: {} at {}{}{}", name(overlap.first), name(overlap.second),
                       overlap.depth == 0 ? "surfaces lie on each other" : length(overlap.depth) + " deep",
                       brief_text(overlap.point), overlap.volume > 0 ? ", " + volume(overlap.volume) : "",
                       why.empty() ? "" : ", " + why);
}

std::string AssemblyReport::describe(const CrampedHead& head) const {
    return fmt::format("{}, {} across the flats: no tool can turn it, because of {}", name(head.part),
                       length(head.across_flats), names(head.blockers, 4));
}

std::string AssemblyReport::describe(const PartChange& change, const Comparison& compared) const {
    switch (change.kind) {
    case PartChange::Kind::added:
        return "added: " + name(change.now);
    case PartChange::Kind::removed:
        return "removed: " + compared.earlier_names[change.before];
    case PartChange::Kind::moved:
        return change.distance < 0.01 * analysis.tolerance
                   ? "turned: " + name(change.now)
                   : fmt::format("moved {}: {}", length(change.distance), name(change.now));
    default:
        return "changed: " + name(change.now);
    }
}

std::string comparison_verdict(const Comparison& comparison) {
    return fmt::format("Against the earlier revision: {} new, {} deeper and {} gone; {}.",
                       counted(comparison.new_clashes.size(), "clash", "clashes"), comparison.deeper_clashes.size(),
                       comparison.gone_clashes.size(),
                       counted(comparison.changes.size(), "part differs", "parts differ"));
}

std::vector<std::string> AssemblyReport::comparison_lines() const {
    std::vector<std::string> lines;
    for (const Overlap& overlap : comparison->new_clashes)
        lines.push_back("new clash: " + describe(overlap));
    for (const Overlap& overlap : comparison->deeper_clashes)
        lines.push_back("deeper clash: " + describe(overlap));
    for (const Overlap& overlap : comparison->gone_clashes)
        lines.push_back(fmt::format("clash gone: {} and {}", comparison->earlier_names[overlap.first],
                                    comparison->earlier_names[overlap.second]));
    for (const PartChange& change : comparison->changes)
        lines.push_back(describe(change, *comparison));
    return lines;
}

std::vector<Overlap> AssemblyReport::listed_overlaps(const OverlapListing& how) const {
    std::vector<Overlap> listed = analysis.overlaps;
    std::erase_if(listed, [&](const Overlap& overlap) {
        return overlap.depth < how.least_depth || (overlap.excused() && !how.excused_too) ||
               (!how.parts.empty() && !holds(how.parts, overlap.first) && !holds(how.parts, overlap.second));
    });
    if (how.order != OverlapListing::Order::parts)
        std::ranges::stable_sort(listed, std::greater{},
                                 how.order == OverlapListing::Order::depth ? &Overlap::depth : &Overlap::volume);
    return listed;
}

} // namespace carom::inline scenes
