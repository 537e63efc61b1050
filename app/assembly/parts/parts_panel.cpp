#include "app/assembly/parts/parts_panel.h"

#include "app/assembly/core/bench.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace carom::inline assembly {
namespace {

constexpr double line_height = 22, footer_height = 136, indent = 12;
constexpr ui::Icon closed_eye{"A12 5 10.5 30 150 M6 14 L4.5 17 M12 15.5 L12 19 M18 14 L19.5 17"};

/// A button that is greyed out until it can be used, and explains itself either way.
bool action(const char* name, bool enabled, double width, std::string_view help, std::string_view shortcut = {}) {
    ImGui::BeginDisabled(!enabled);
    const bool clicked = ui::button(name, ui::icon::none, ui::Look::plain, width);
    ImGui::EndDisabled();
    ui::tooltip(help, shortcut);
    return clicked;
}

/// How many parts from `first` on are in the same subassembly, at this level of its branches.
int run_length(std::span<const Part> parts, int first, std::size_t level) {
    const std::span<const Branch> path = std::span{parts[first].branches}.first(level + 1);
    const auto outside = std::find_if(parts.begin() + first, parts.end(), [&](const Part& part) {
        return std::ranges::mismatch(path, part.branches).in1 != path.end();
    });
    return static_cast<int>(outside - parts.begin()) - first;
}

/// The kind of the innermost subassembly that holds all of the selection, if there is one.
std::string selected_kind(const AssemblyState& state) {
    if (state.selection.empty())
        return {};
    const std::vector<Part>& parts = state.loaded->document.parts;
    std::span<const Branch> shared = parts[state.selection[0]].branches;
    for (const int part : state.selection)
        shared = {shared.begin(), std::ranges::mismatch(shared, parts[part].branches).in1};
    return shared.empty() ? "" : shared.back().kind;
}

void draw_fitter_actions(AssemblyState& state, double third) {
    const std::vector<int>& chosen = state.selection;
    const std::string kind = selected_kind(state);
    if (action("Unit", !kind.empty(), third - 12,
               fmt::format("Take every {} as one part and ignore its inside, or undo that",
                           kind.empty() ? "use of the selected subassembly" : kind)))
        state.toggle_unit(kind);
    ImGui::SameLine();
    if (action("Flexible", !chosen.empty(), third,
               "The selected parts can spring, as circlips, seals and snap fits do"))
        state.toggle_flexible(chosen);
    ImGui::SameLine();
    if (action("Get out", chosen.size() == 1, third + 12, "Find the fewest steps that get the selected part out", "E"))
        state.toggle_extract(chosen[0]);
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
    draw_fitter_actions(state, third);

    if (action("Thread", chosen.size() == 2, half,
               "Two selected parts are screwed together, and do not block along their axis"))
        state.fasten({chosen[0], chosen[1], FasteningKind::thread});
    ImGui::SameLine();
    if (action("Press fit", chosen.size() == 2, half,
               "Two selected parts are pressed together, and do not block along their axis"))
        state.fasten({chosen[0], chosen[1], FasteningKind::press});
    ImGui::PopStyleVar();
}

std::vector<int> run_of(int first, int count) {
    std::vector<int> parts(static_cast<std::size_t>(count));
    std::iota(parts.begin(), parts.end(), first);
    return parts;
}

void draw_eye(AssemblyState& state, std::span<const int> parts, const std::string& name, bool lit) {
    const bool hidden = std::ranges::all_of(parts, [&](int part) { return state.hidden[part]; });
    ImGui::SameLine(0, 0);
    const ui::Area eye("##eye", Vec2{line_height});
    ui::marks().back().name = (hidden ? "Show " : "Hide ") + name;
    ui::draw_icon(eye.list, hidden ? closed_eye : ui::icon::eye, eye.rect.centre(), 14,
                  eye.hovered ? ui::colour::text : ui::with_alpha(ui::colour::muted, lit || hidden ? 1 : 0.45));
    for (const int part : eye.clicked ? parts : std::span<const int>{})
        state.hidden[part] = !hidden;
}

} // namespace

bool PartsPanel::is_open(const AssemblyState& state, const Row& row) const {
    constexpr int most_open_at_first = 30;
    return (state.part_count() <= most_open_at_first) != toggled_.contains({row.first, row.level});
}

std::vector<PartsPanel::Row> PartsPanel::rows_of(const AssemblyState& state) const {
    const std::vector<Part>& parts = state.loaded->document.parts;
    const std::string wanted = lowercase(query_);
    std::vector<Row> rows;
    for (int part = 0; part < state.part_count() && !wanted.empty(); ++part)
        if (lowercase(part_path(parts[part])).find(wanted) != std::string::npos || part_matches(parts[part], query_))
            rows.push_back({part});
    for (int part = 0; part < state.part_count() && wanted.empty(); part += rows.back().count) {
        const std::vector<Branch>& own = parts[part].branches;
        auto level = static_cast<std::size_t>(
            part == 0 ? 0 : std::ranges::mismatch(own, parts[part - 1].branches).in1 - own.begin());
        while (level < own.size() &&
               is_open(state, rows.emplace_back(Row{part, run_length(parts, part, level), level, true})))
            ++level;
        if (level == own.size())
            rows.push_back({part, 1, level});
    }
    return rows;
}

void PartsPanel::click_row(AssemblyState& state, std::span<const Row> rows, int index) {
    const ImGuiIO& io = ImGui::GetIO();
    const auto anchor =
        state.selection.empty() ? rows.end() : std::ranges::find(rows, state.selection.front(), &Row::first);
    const int from = io.KeyShift && anchor != rows.end() ? static_cast<int>(anchor - rows.begin()) : index;
    if (!io.KeyCtrl || io.KeyShift)
        state.selection.clear();
    for (int k = 0; k <= std::abs(index - from); ++k) {
        const Row& row = rows[from + (index < from ? -k : k)];
        for (const int part : run_of(row.first, row.count))
            if (from == index || !state.is_selected(part))
                state.select(part, true);
    }
}

void PartsPanel::draw_row(AssemblyState& state, std::span<const Row> rows, int index) {
    const Row& row = rows[index];
    const Part& first = state.loaded->document.parts[row.first];
    const std::vector<int> parts = run_of(row.first, row.count);
    const std::string& name = row.is_branch ? first.branches[row.level].name : first.name;
    const bool dim =
        std::ranges::none_of(parts, [&](int part) { return !state.hidden[part] && !state.is_left_out(part); });
    const auto chosen =
        std::ranges::count_if(state.selection, [&](int part) { return part >= row.first && part <= parts.back(); });
    const ui::Area line("##part", {ui::room().x - line_height, line_height});
    ui::marks().back().name = name;
    if (chosen > 0 || line.hovered)
        ui::fill(line.list, {line.rect.min, line.rect.max + Vec2{line_height, 0}},
                 chosen > 0 ? ui::with_alpha(ui::colour::accent, chosen == row.count ? 0.4 : 0.15) : ui::colour::field,
                 4);
    const Vec2 pen{line.rect.min.x + indent * static_cast<double>(std::min<std::size_t>(row.level, 5)),
                   line.rect.centre().y};
    const double name_start = row.is_branch ? 22 : 42;
    std::string role;
    if (row.is_branch) {
        ui::draw_icon(line.list, is_open(state, row) ? ui::icon::chevron_down : ui::icon::chevron_right,
                      pen + Vec2{11, 0}, 14, ui::colour::muted);
        role = std::ranges::count(state.options.units, first.branches[row.level].kind) > 0 ? "unit" : "";
    } else {
        ui::draw_text(line.list, pen + Vec2{20, 0}, {1, 0.5}, std::to_string(row.first), ui::colour::muted,
                      ui::Font::small);
        ui::fill(line.list, {pen + Vec2{26, -5}, pen + Vec2{36, 5}},
                 imgui_colour(with_opacity(state.loaded->colours[row.first], dim ? 0.3 : 1)), 3);
        role = state.analysed ? state.analysed->report.role(row.first) : "";
    }
    const double width = line.rect.max.x - pen.x - name_start - 4 - ui::text_size(role, ui::Font::small).x;
    const std::size_t tail = name.find_last_of(" :-_");
    const std::string ending = row.is_branch && tail != name.npos && name.size() - tail < 8 ? name.substr(tail) : "";
    const std::string shown =
        row.is_branch
            ? ui::elided(name.substr(0, name.size() - ending.size()), width - ui::text_size(ending).x) + ending
            : state.short_name(row.first, width);
    ui::draw_text(line.list, pen + Vec2{name_start, 0}, {0, 0.5}, shown, dim ? ui::colour::muted : ui::colour::text);
    ui::draw_text(line.list, {line.rect.max.x, pen.y}, {1, 0.5}, role, ui::colour::warning, ui::Font::small);
    if (row.is_branch || shown != part_path(first))
        ui::tooltip(row.is_branch ? name + ": " + counted(parts.size(), "part") : part_path(first));
    if (line.hovered && !row.is_branch)
        state.hovered = row.first;
    if (line.clicked && row.is_branch && ImGui::GetIO().MousePos.x < pen.x + name_start) {
        if (toggled_.erase({row.first, row.level}) == 0)
            toggled_.emplace(row.first, row.level);
    } else if (line.clicked) {
        state.stop_examining();
        click_row(state, rows, index);
    }
    draw_eye(state, parts, name, line.hovered);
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
    const std::vector<Row> rows = rows_of(state);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 1});
    ui::for_visible_rows(static_cast<int>(rows.size()), [&](int index) { draw_row(state, rows, index); });
    ImGui::PopStyleVar();
}

} // namespace carom::inline assembly
