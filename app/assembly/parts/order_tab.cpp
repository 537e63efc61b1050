#include "app/assembly/parts/analysis_tabs.h"
#include "app/report/path_wording.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline assembly {
namespace {

void draw_transport(AssemblyState& state, double steps) {
    const double width = (ui::room().x - 2 * ui::row_height - 12) / 2;
    const bool parting = state.steps_goal > state.steps_done, joining = state.steps_goal < state.steps_done;
    if (ui::button(parting ? "Pause" : "Take apart", parting ? ui::icon::pause : ui::icon::play, ui::Look::primary,
                   width))
        state.go_to_step(parting ? state.steps_done : steps);
    ImGui::SameLine(0, 4);
    if (ui::button(joining ? "Pause##joining" : "Put together", joining ? ui::icon::pause : ui::icon::reset,
                   ui::Look::plain, width)) {
        state.steps_done = state.steps_done > 0 ? state.steps_done : steps;
        state.go_to_step(joining ? state.steps_done : 0);
    }
    ImGui::SameLine(0, 4);
    if (ui::icon_button("Previous step", ui::icon::step_back, "Left", false, ui::row_height))
        state.go_to_step(std::ceil(state.steps_done) - 1);
    ImGui::SameLine(0, 4);
    if (ui::icon_button("Next step", ui::icon::step_forward, "Right", false, ui::row_height))
        state.go_to_step(std::floor(state.steps_done) + 1);
    if (double done = std::round(10 * state.steps_done) / 10; ui::slider_field("Steps done", done, 0, steps)) {
        state.go_to_step(done);
        state.steps_done = state.steps_goal;
    }
}

/// Partway along a long path, it is the leg under way.
std::string step_text(const AssemblyState& state, const Stage& stage, std::size_t step) {
    const AnalysedAssembly& analysed = *state.analysed;
    const std::span<const PathLeg> path = analysed.report.analysis.sequence[step].path;
    const bool fitting = state.steps_goal < state.steps_done;
    const double share = state.steps_done - static_cast<double>(step);
    if (const std::size_t leg = analysed.explosion.leg_under_way(step, share);
        path.size() > 2 && share > 0 && leg < path.size())
        return fmt::format("Leg {} of {}. {}.", fitting ? path.size() - leg : leg + 1, path.size(),
                           leg_text(analysed.report, path[leg], fitting));
    const Instructions& instructions = analysed.instructions;
    return fitting ? instructions.fitting_title(stage) + ". " + instructions.fitting_text(stage)
                   : instructions.removal_text(stage);
}

void draw_stage(AssemblyState& state, const Stage& stage) {
    const AssemblyReport& report = state.analysed->report;
    const Instructions& instructions = state.analysed->instructions;
    const std::span<const DisassemblyStep> steps = instructions.steps(stage);
    const auto start = static_cast<double>(stage.first), end = static_cast<double>(stage.first + stage.count);
    const bool done = state.steps_done >= end, current = state.steps_done > start && state.steps_done <= end;
    std::string detail =
        !steps[0].path.empty() || steps[0].matrix < 0 ? "path" : report.analysis.matrices[steps[0].matrix].name;
    if (std::ranges::any_of(steps, [](const DisassemblyStep& step) { return !step.hold.empty(); }))
        detail = "hold, " + detail;
    if (ui::list_row(fmt::format("{}.  {}", stage.first + 1, instructions.subject(stage)), current,
                     done ? ui::icon::check : ui::icon::chevron_right, done ? ui::colour::good : ui::colour::muted,
                     steps[0].turn_over ? "turn over, " + detail : detail)) {
        state.steps_done = start;
        state.go_to_step(end);
    }
    if (!ImGui::IsItemHovered())
        return;
    state.hovered = stage.parts[0];
    ui::tooltip(instructions.removal_text(stage));
}

} // namespace

void toggle_playing(AssemblyState& state) {
    const double steps = state.analysed ? static_cast<double>(state.analysed->explosion.steps()) : 0;
    state.go_to_step(state.steps_goal != state.steps_done ? state.steps_done : state.steps_done < steps ? steps : 0);
}

void order_tab(AssemblyState& state) {
    const AssemblyReport& report = state.analysed->report;
    const auto steps = static_cast<int>(report.analysis.sequence.size());
    ui::text(report.verdict(), report.passes() ? ui::colour::good : ui::colour::warning);
    if (state.options.extract && ui::button("Show the whole order", ui::icon::list, ui::Look::plain, -1))
        state.options.extract.reset();
    if (steps == 0)
        return;
    ImGui::Spacing();
    draw_transport(state, steps);
    const Instructions& instructions = state.analysed->instructions;
    const std::vector<Stage>& stages = instructions.stages();
    const auto step = static_cast<std::size_t>(std::max(std::ceil(state.steps_done) - 1, 0.0));
    const auto current = std::ranges::upper_bound(stages, step, {}, &Stage::first) - 1;
    ImGui::BeginChild("step text", {0, 3.4F * ImGui::GetTextLineHeight()});
    ui::text(step_text(state, *current, step), ui::colour::muted);
    ImGui::EndChild();
    ImGui::BeginChild("steps");
    ui::for_visible_rows(static_cast<int>(stages.size()), [&](int index) { draw_stage(state, stages[index]); });
    // The list keeps the step under way in sight.
    const auto row = static_cast<float>(22 + ImGui::GetStyle().ItemSpacing.y);
    if (state.steps_goal != state.steps_done && std::abs(state.steps_goal - state.steps_done) > 1)
        ImGui::SetScrollY(row * static_cast<float>(current - stages.begin()) - ImGui::GetWindowHeight() / 2);
    ImGui::EndChild();
}

} // namespace carom::inline assembly
