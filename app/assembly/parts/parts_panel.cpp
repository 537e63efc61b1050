#include "app/assembly/parts/parts_panel.h"

#include "app/assembly/core/bench.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline assembly {
namespace {

constexpr double line_height = 22, footer_height = 106;
constexpr ui::Icon closed_eye{"A12 5 10.5 30 150 M6 14 L4.5 17 M12 15.5 L12 19 M18 14 L19.5 17"};

/// A button that is greyed out until it can be used, and explains itself either way.
bool action(const char* name, bool enabled, double width, std::string_view help, std::string_view shortcut = {}) {
    ImGui::BeginDisabled(!enabled);
    const bool clicked = ui::button(name, ui::icon::none, ui::Look::plain, width);
    ImGui::EndDisabled();
    ui::tooltip(help, shortcut);
    return clicked;
}

void draw_actions(AssemblyState& state) {
    const std::vector<int>& chosen = state.selection;
    const double gap = 4, half = (ui::room().x - gap) / 2, third = (ui::room().x - 2 * gap) / 3;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, to_imgui(Vec2{gap}));
    if (action("Hide", !chosen.empty(), third - 12, "Hide the selected parts. They still block.", "H"))
        state.hide_selection();
    ImGui::SameLine();
    if (action("Isolate", !chosen.empty(), third, "Show only the selected parts", "I"))
        state.isolate_selection();
    ImGui::SameLine();
    if (action("Show all", std::ranges::count(state.hidden, true) > 0, third + 12, "Show every part", "Shift+H"))
        state.show_all();

    if (action("Base", chosen.size() == 1, third - 12, "Make the selected part the one that never moves"))
        state.toggle_base(chosen[0]);
    ImGui::SameLine();
    if (action("Group", chosen.size() > 1, third, "Keep the selected parts together"))
        state.group(chosen);
    ImGui::SameLine();
    const bool all_out =
        !chosen.empty() && std::ranges::all_of(chosen, [&](int part) { return state.is_left_out(part); });
    if (action(all_out ? "Put back" : "Leave out", !chosen.empty(), third + 12,
               "Analyse without the selected parts, or with them again"))
        state.toggle_left_out(chosen);

    if (action("Thread", chosen.size() == 2, half,
               "Two selected parts are screwed together, and do not block along their axis"))
        state.fasten({chosen[0], chosen[1], FasteningKind::thread});
    ImGui::SameLine();
    if (action("Press fit", chosen.size() == 2, half,
               "Two selected parts are pressed together, and do not block along their axis"))
        state.fasten({chosen[0], chosen[1], FasteningKind::press});
    ImGui::PopStyleVar();
}

void click_row(AssemblyState& state, std::span<const int> listed, int row) {
    const ImGuiIO& io = ImGui::GetIO();
    const auto anchor = state.selection.empty() ? listed.end() : std::ranges::find(listed, state.selection.front());
    if (!io.KeyShift || anchor == listed.end())
        return state.select(listed[row], io.KeyCtrl);
    const auto from = static_cast<int>(anchor - listed.begin());
    state.selection.clear();
    for (int k = 0; k <= std::abs(row - from); ++k)
        state.selection.push_back(listed[from + (row < from ? -k : k)]);
}

} // namespace

void PartsPanel::draw_row(AssemblyState& state, std::span<const int> listed, int row) {
    const int part = listed[row];
    const bool dim = state.hidden[part] || state.is_left_out(part);
    const ui::Area line("##part", {ui::room().x - line_height, line_height});
    ui::marks().back().name = state.name(part);
    if (state.is_selected(part) || line.hovered)
        ui::fill(line.list, {line.rect.min, line.rect.max + Vec2{line_height, 0}},
                 state.is_selected(part) ? ui::with_alpha(ui::colour::accent, 0.4) : ui::colour::field, 4);
    const Vec2 pen{line.rect.min.x, line.rect.centre().y};
    const Rgba swatch = part_colour(state.loaded->document.parts[part], part);
    ui::draw_text(line.list, pen + Vec2{20, 0}, {1, 0.5}, std::to_string(part), ui::colour::muted, ui::Font::small);
    ui::fill(line.list, {pen + Vec2{26, -5}, pen + Vec2{36, 5}}, imgui_colour(with_opacity(swatch, dim ? 0.3 : 1)), 3);
    const std::string role = state.analysed ? state.analysed->report.role(part) : "";
    const double name_width = line.rect.size().x - 46 - ui::text_size(role, ui::Font::small).x;
    const std::string name = ui::elided(state.name(part), name_width);
    ui::draw_text(line.list, pen + Vec2{42, 0}, {0, 0.5}, name, dim ? ui::colour::muted : ui::colour::text);
    ui::draw_text(line.list, {line.rect.max.x, pen.y}, {1, 0.5}, role, ui::colour::warning, ui::Font::small);
    if (name != state.name(part))
        ui::tooltip(state.name(part));
    if (line.hovered)
        state.hovered = part;
    if (line.clicked) {
        state.stop_examining();
        click_row(state, listed, row);
    }

    ImGui::SameLine(0, 0);
    const ui::Area eye("##eye", Vec2{line_height});
    ui::marks().back().name = (state.hidden[part] ? "Show " : "Hide ") + state.name(part);
    ui::draw_icon(eye.list, state.hidden[part] ? closed_eye : ui::icon::eye, eye.rect.centre(), 14,
                  eye.hovered ? ui::colour::text : ui::with_alpha(ui::colour::muted, line.hovered || dim ? 1 : 0.45));
    if (eye.clicked)
        state.hidden[part] = !state.hidden[part];
}

void PartsPanel::draw(const Rect& rect, AssemblyState& state) {
    Rect rest = rect;
    {
        const ui::Panel header("parts header", rest.take_top(44), {10, 10}, ui::colour::panel,
                               ImGuiWindowFlags_NoScrollbar);
        ui::search_box(fmt::format("Search {}", counted(state.hidden.size(), "part")).c_str(), query_);
    }
    {
        const ui::Panel footer("parts actions", rest.take_bottom(footer_height), {10, 10}, ui::colour::panel,
                               ImGuiWindowFlags_NoScrollbar);
        draw_actions(state);
    }
    const ui::Panel list("parts", rest, {6, 2});
    const std::string wanted = lowercase(query_);
    std::vector<int> listed;
    for (int part = 0; part < state.part_count(); ++part)
        if (wanted.empty() || lowercase(state.name(part)).find(wanted) != std::string::npos)
            listed.push_back(part);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 1});
    ui::for_visible_rows(static_cast<int>(listed.size()), [&](int row) { draw_row(state, listed, row); });
    ImGui::PopStyleVar();
}

} // namespace carom::inline assembly
