#include "app/assembly/parts/analysis_tabs.h"
#include "app/report/path_wording.h"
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

void draw_clearance(AssemblyState& state, const Clearance& gap) {
    const bool chosen = state.gap && state.examined() == std::pair{gap.first, gap.second};
    const bool clicked =
        ui::list_row(pair_name(state, gap.first, gap.second), chosen, ui::icon::ruler, ui::colour::warning,
                     gap.distance > 0 ? state.analysed->report.length(gap.distance) : "touching");
    if (clicked && chosen)
        state.stop_examining();
    else if (clicked)
        state.examine(gap);
}

void draw_comparison(AssemblyState& state) {
    const Comparison& comparison = *state.comparison;
    const AssemblyReport& report = state.analysed->report;
    ui::text(comparison_verdict(comparison), comparison.is_worse() ? ui::colour::bad : ui::colour::good);
    for (const auto& [title, clashes] :
         {std::pair{"New clashes", &comparison.new_clashes}, {"Deeper clashes", &comparison.deeper_clashes}}) {
        ImGui::PushID(title);
        if (titled_section(title, clashes->size()))
            ui::for_visible_rows(static_cast<int>(clashes->size()),
                                 [&, list = clashes](int row) { overlap_row(state, (*list)[row]); });
        ImGui::PopID();
    }
    if (titled_section("Clashes gone", comparison.gone_clashes.size()))
        for (const Overlap& overlap : comparison.gone_clashes)
            ui::note(comparison.earlier_names[overlap.first] + " and " + comparison.earlier_names[overlap.second]);
    if (titled_section("Parts that differ", comparison.changes.size()))
        ui::for_visible_rows(static_cast<int>(comparison.changes.size()), [&](int row) {
            const PartChange& change = comparison.changes[row];
            if (ui::list_row(report.describe(change, comparison), state.is_selected(change.now)))
                state.select(change.now);
        });
}

/// A row with a button. Returns whether that was clicked.
bool offer(const char* button, std::string_view subject) {
    const bool clicked = ui::button(button);
    ImGui::SameLine();
    ui::label(ui::elided(subject, ui::room().x));
    return clicked;
}

void draw_advice(AssemblyState& state) {
    const AssemblyAnalysis& analysis = state.analysed->report.analysis;
    if (titled_section("Suggested units", analysis.suggested_units.size())) {
        ui::note("These subassemblies clash or are stuck inside, as bought parts often are.");
        ui::for_visible_rows(static_cast<int>(analysis.suggested_units.size()), [&](int row) {
            if (offer("Make a unit", analysis.suggested_units[row]))
                state.toggle_unit(analysis.suggested_units[row]);
        });
    }
    if (titled_section("Suggested flexible parts", analysis.suggested_flexible.size()))
        ui::for_visible_rows(static_cast<int>(analysis.suggested_flexible.size()), [&](int row) {
            if (offer("Let it spring", state.name(analysis.suggested_flexible[row])))
                state.toggle_flexible({&analysis.suggested_flexible[row], 1});
        });
}

void draw_cramped_head(AssemblyState& state, const CrampedHead& head) {
    if (ui::list_row(state.name(head.part), state.is_selected(head.part), ui::icon::alert, ui::colour::bad))
        state.select(head.part);
    ui::tooltip(state.analysed->report.describe(head));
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
    const std::string text =
        fmt::format("{}: by {}", state.short_name(blockage.part, ui::room().x / 2), report.names(blockage.blockers, 3));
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
    ui::note(reason_text(group.reason));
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
        count += analysis.stuck.size() + analysis.clearances.size() + analysis.cramped.size() +
                 static_cast<std::size_t>(std::ranges::count(analysis.overlaps, false, &Overlap::excused));
    }
    return count;
}

void findings_tab(AssemblyState& state, OverlapList& overlaps) {
    const AssemblyReport& report = state.analysed->report;
    const AssemblyAnalysis& analysis = report.analysis;
    ImGui::BeginChild("findings");
    ui::text(report.verdict(), report.passes() ? ui::colour::good : ui::colour::warning);
    ImGui::Spacing();
    if (state.comparison)
        draw_comparison(state);
    draw_advice(state);
    if (titled_section("Suggested fastenings", analysis.suggested_fastenings.size()))
        draw_suggestions(state);
    if (titled_section("Overlaps at rest", analysis.overlaps.size()))
        overlaps.draw(state);
    if (titled_section("Too near", analysis.clearances.size()))
        ui::for_visible_rows(static_cast<int>(analysis.clearances.size()),
                             [&](int row) { draw_clearance(state, analysis.clearances[row]); });
    if (titled_section("No room for a tool", analysis.cramped.size()))
        ui::for_visible_rows(static_cast<int>(analysis.cramped.size()),
                             [&](int row) { draw_cramped_head(state, analysis.cramped[row]); });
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
