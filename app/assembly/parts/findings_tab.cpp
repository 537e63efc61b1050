#include "app/assembly/parts/analysis_tabs.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline assembly {
namespace {

bool titled_section(std::string_view title, std::size_t count) {
    return count > 0 && ui::section(fmt::format("{} ({})", title, count).c_str());
}

void draw_overlap(AssemblyState& state, const Overlap& overlap) {
    const AssemblyReport& report = state.analysed->report;
    const bool chosen =
        state.overlap && state.overlap->first == overlap.first && state.overlap->second == overlap.second;
    const std::string names = report.names(std::array{overlap.first, overlap.second});
    const bool clicked =
        ui::list_row(names, chosen, overlap.fastened ? ui::icon::link : ui::icon::alert,
                     overlap.fastened ? ui::colour::muted : ui::colour::bad, report.length(overlap.depth));
    ui::tooltip(fmt::format("{} overlap most at {}.{}", names, brief_text(overlap.point),
                            overlap.fastened ? " They are declared fastened." : ""));
    if (clicked && chosen)
        state.stop_examining();
    else if (clicked)
        state.examine(overlap);
}

void draw_suggestions(AssemblyState& state) {
    const AssemblyReport& report = state.analysed->report;
    const std::vector<Fastening>& suggested = report.analysis.suggested_fastenings;
    ui::note("These pairs look screwed or pressed together. Declared, they do not block along their axis.");
    ui::for_visible_rows(static_cast<int>(suggested.size()), [&](int index) {
        const Fastening& fastening = suggested[index];
        if (ui::button("Declare"))
            state.fasten(fastening);
        ImGui::SameLine();
        ui::label(ui::elided(report.describe(fastening), ui::room().x));
        ui::tooltip(report.describe(fastening));
    });
    if (suggested.size() > 1 && ui::button("Declare them all", ui::icon::check, ui::Look::plain, -1))
        for (const Fastening& fastening : suggested)
            state.fasten(fastening);
}

void draw_blockage(AssemblyState& state, const Blockage& blockage) {
    const AssemblyReport& report = state.analysed->report;
    const std::string& direction = report.analysis.matrices[blockage.matrix].name;
    const bool chosen = state.cell && state.cell->moving == blockage.part;
    const std::string text = fmt::format("{}: by {}", state.name(blockage.part), report.names(blockage.blockers, 3));
    // Each further click goes on to the next blocker.
    if (ui::list_row(text, chosen, ui::icon::none, 0, direction) && !blockage.blockers.empty()) {
        const auto shown = std::ranges::find(blockage.blockers, chosen ? state.cell->fixed : -1);
        const bool wraps = shown == blockage.blockers.end() || shown + 1 == blockage.blockers.end();
        state.examine(MatrixCell{blockage.matrix, blockage.part, wraps ? blockage.blockers[0] : shown[1]});
    }
    ui::tooltip(fmt::format("{} is least blocked along {}: by {}.", state.name(blockage.part), direction,
                            report.names(blockage.blockers)));
}

void draw_stuck_group(AssemblyState& state, const StuckGroup& group) {
    if (ui::button("Isolate##group", ui::icon::eye)) {
        state.selection = group.parts;
        state.isolate_selection();
        state.selection.clear();
    }
    ImGui::SameLine();
    ui::label(counted(group.parts.size(), "part") + " that block each other", ui::colour::muted);
    ui::for_visible_rows(static_cast<int>(group.blockages.size()),
                         [&](int row) { draw_blockage(state, group.blockages[row]); });
}

} // namespace

std::size_t finding_count(const AssemblyState& state) {
    std::size_t count = state.loaded->document.warnings.size();
    if (state.analysed) {
        const AssemblyAnalysis& analysis = state.analysed->report.analysis;
        count += analysis.stuck.size() +
                 static_cast<std::size_t>(std::ranges::count(analysis.overlaps, false, &Overlap::fastened));
    }
    return count;
}

void findings_tab(AssemblyState& state) {
    const AssemblyReport& report = state.analysed->report;
    const AssemblyAnalysis& analysis = report.analysis;
    ImGui::BeginChild("findings");
    ui::text(report.verdict(), report.passes() ? ui::colour::good : ui::colour::warning);
    ImGui::Spacing();
    if (titled_section("Suggested fastenings", analysis.suggested_fastenings.size()))
        draw_suggestions(state);
    if (titled_section("Overlaps at rest", analysis.overlaps.size()))
        ui::for_visible_rows(static_cast<int>(analysis.overlaps.size()),
                             [&](int row) { draw_overlap(state, analysis.overlaps[row]); });
    if (titled_section("Stuck groups", analysis.stuck.size()))
        for (const StuckGroup& group : analysis.stuck) {
            ImGui::PushID(group.parts[0]);
            draw_stuck_group(state, group);
            ImGui::PopID();
        }
    if (titled_section("Warnings", report.loaded.warnings.size() + analysis.notes.size()))
        for (const auto* sentences : {&report.loaded.warnings, &analysis.notes})
            for (const std::string& sentence : *sentences)
                ui::text(sentence, ui::colour::text, ui::Font::small);
    ImGui::EndChild();
}

} // namespace carom::inline assembly
