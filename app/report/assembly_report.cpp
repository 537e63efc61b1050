#include "app/report/assembly_report.h"

#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline report {
namespace {

std::size_t unmeant_overlaps(const AssemblyAnalysis& analysis) {
    return static_cast<std::size_t>(std::count_if(analysis.overlaps.begin(), analysis.overlaps.end(),
                                                  [](const Overlap& pair) { return !pair.fastened; }));
}

bool holds(const std::vector<int>& parts, int part) {
    return std::find(parts.begin(), parts.end(), part) != parts.end();
}

} // namespace

std::string brief_text(const Vec3& v) {
    const auto shown = [&](double component) { return std::abs(component) < 1e-6 * length(v) ? 0 : component + 0.0; };
    return fmt::format("({:.5g}, {:.5g}, {:.5g})", shown(v.x), shown(v.y), shown(v.z));
}

bool AssemblyReport::passes() const {
    return analysis.stuck.empty() && unmeant_overlaps(analysis) == 0;
}

std::string AssemblyReport::verdict() const {
    std::size_t stuck_parts = 0;
    for (const StuckGroup& group : analysis.stuck)
        stuck_parts += group.parts.size();
    const std::string order =
        stuck_parts > 0
            ? fmt::format("{} are stuck, in {}.", counted(stuck_parts, "part"), counted(analysis.stuck.size(), "group"))
        : analysis.sequence.empty()
            ? "There is nothing to take apart."
            : fmt::format("Comes apart completely in {}.", counted(analysis.sequence.size(), "step"));
    if (const std::size_t overlaps = unmeant_overlaps(analysis); overlaps > 0)
        return fmt::format("{} {}.", order, counted(overlaps, "pair of parts overlaps", "pairs of parts overlap"));
    return order + (analysis.overlaps.empty() ? " No parts overlap." : " Only declared fastenings overlap.");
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
    if (options.base == part)
        return "base";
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

} // namespace carom::inline report
