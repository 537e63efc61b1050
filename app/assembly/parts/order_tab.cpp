#include "app/assembly/parts/analysis_tabs.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"

#include <fmt/core.h>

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

void draw_step(AssemblyState& state, int index) {
    const AssemblyReport& report = state.analysed->report;
    const DisassemblyStep& step = report.analysis.sequence[index];
    const bool done = state.steps_done >= index + 1, current = std::ceil(state.steps_done) == index + 1;
    const std::string title = fmt::format("{}.  {}", index + 1, report.names(step.move, 3));
    if (ui::list_row(title, current, done ? ui::icon::check : ui::icon::chevron_right,
                     done ? ui::colour::good : ui::colour::muted, report.analysis.matrices[step.matrix].name)) {
        state.steps_done = index;
        state.go_to_step(index + 1);
    }
    if (!ImGui::IsItemHovered())
        return;
    state.hovered = step.move[0];
    ui::tooltip(fmt::format("Slide {} along {}, away from {}.", report.names(step.move), report.direction(step.matrix),
                            report.names(step.from, 4)));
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
    if (steps == 0)
        return;
    ImGui::Spacing();
    draw_transport(state, steps);
    ImGui::BeginChild("steps");
    ui::for_visible_rows(steps, [&](int index) { draw_step(state, index); });
    // The list keeps the step under way in sight.
    const auto row = static_cast<float>(22 + ImGui::GetStyle().ItemSpacing.y);
    if (state.steps_goal != state.steps_done && std::abs(state.steps_goal - state.steps_done) > 1)
        ImGui::SetScrollY(row * static_cast<float>(state.steps_done) - ImGui::GetWindowHeight() / 2);
    ImGui::EndChild();
}

} // namespace carom::inline assembly
