#include "app/assembly/parts/matrix_panel.h"

#include "app/ui/fields.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline assembly {
namespace {

constexpr ImU32 collision_colour = IM_COL32(255, 138, 76, 255), contact_colour = IM_COL32(96, 176, 255, 255);
constexpr double smallest_cell = 5, largest_cell = 30;
constexpr double named_cell = 12; ///< From this size up, each row has room for its part's name.
constexpr double name_width = 118, number_width = 28, heading_height = 18, legend_height = 34;
constexpr ui::Icon minus{"M5 12 L19 12"};

double heading_width(double cell) {
    return cell >= named_cell ? name_width : number_width;
}

double fitted_cell(int parts, const Vec2& room) {
    const auto fitting = [&](double headings) {
        return std::floor(std::min(room.x - headings, room.y - heading_height) / parts);
    };
    const double with_names = fitting(name_width);
    return with_names >= named_cell ? std::min(with_names, largest_cell)
                                    : std::clamp(fitting(number_width), smallest_cell, named_cell - 1);
}

/// Where things are in the scrolled grid.
struct Grid {
    Rect frame; ///< What can be seen, headings included.
    Rect body;  ///< The same without them.
    Vec2 origin;
    double cell;
    int size;

    Rect at(int row, int column) const {
        const Vec2 corner = origin + cell * Vec2(column, row);
        return {corner, corner + cell};
    }
    /// As (column, row), held within the matrix.
    glm::ivec2 under(const Vec2& place) const {
        return glm::clamp(glm::ivec2(glm::floor((place - origin) / cell)), 0, size - 1);
    }
    /// How many rows or columns lie from one number to the next.
    int numbering(double label_size) const {
        for (const int stride : {1, 2, 5})
            if (stride * cell >= label_size)
                return stride;
        return 10;
    }
};

void draw_cells(ImDrawList& list, const Grid& grid, const InterferenceMatrix& matrix) {
    const glm::ivec2 first = grid.under(grid.body.min), last = grid.under(grid.body.max);
    ui::fill(list, {grid.at(first.y, first.x).min, grid.at(last.y, last.x).max}, ui::colour::bar, 0);
    // Small cells get a rule at every fifth, to count by.
    const int stride = grid.cell >= named_cell ? 1 : 5;
    for (int row = first.y - first.y % stride; row <= last.y; row += stride)
        ui::fill(list, {grid.at(row, first.x).min, grid.at(row, last.x + 1).min + Vec2{0, 1}}, ui::colour::field, 0);
    for (int column = first.x - first.x % stride; column <= last.x; column += stride)
        ui::fill(list, {grid.at(first.y, column).min, grid.at(last.y + 1, column).min + Vec2{1, 0}}, ui::colour::field,
                 0);
    for (int row = first.y; row <= last.y; ++row)
        for (int column = first.x; column <= last.x; ++column) {
            const Rect cell = grid.at(row, column);
            if (row == column)
                list.AddLine(to_imgui(cell.min), to_imgui(cell.max - 0.5), ui::colour::hovered);
            else if (matrix.at(row, column) != Interference::free)
                draw_entry(list, cell, matrix.at(row, column));
        }
}

void draw_cross(ImDrawList& list, const Grid& grid, int row, int column, ImU32 tint) {
    ui::fill(list, {grid.at(row, 0).min, grid.at(row, grid.size - 1).max}, tint, 0);
    ui::fill(list, {grid.at(0, column).min, grid.at(grid.size - 1, column).max}, tint, 0);
}

/// `lit` is the (column, row) that stands out, if any.
void draw_headings(ImDrawList& list, const Grid& grid, const AssemblyState& state, const glm::ivec2& lit) {
    const glm::ivec2 first = grid.under(grid.body.min), last = grid.under(grid.body.max);
    const auto tint = [&](int part, int lit_part) {
        return part == lit_part || state.is_selected(part) ? ui::colour::selection : ui::colour::muted;
    };
    list.PushClipRect(to_imgui({grid.body.min.x - 4, grid.frame.min.y}), to_imgui(grid.frame.max), true);
    const int across = grid.numbering(ui::text_size(std::to_string(grid.size - 1), ui::Font::small).x + 6);
    for (int column = first.x - first.x % across; column <= last.x; column += across)
        ui::draw_text(list, {grid.at(0, column).centre().x, grid.body.min.y - 2}, {0.5, 1}, std::to_string(column),
                      tint(column, lit.x), ui::Font::small);
    list.PopClipRect();

    list.PushClipRect(to_imgui({grid.frame.min.x, grid.body.min.y - 4}), to_imgui(grid.frame.max + Vec2{0, 3}));
    ui::push_font(ui::Font::small);
    const int down = grid.cell >= named_cell ? 1 : 5;
    for (int row = first.y - first.y % down; row <= last.y; row += down) {
        const double y = grid.at(row, 0).centre().y;
        ui::draw_text(list, {grid.body.min.x - 4, y}, {1, 0.5}, std::to_string(row), tint(row, lit.y), ui::Font::small);
        if (grid.cell >= named_cell)
            ui::draw_text(list, {grid.frame.min.x, y}, {0, 0.5}, state.short_name(row, name_width - 24),
                          row == lit.y ? ui::colour::selection : ui::colour::text, ui::Font::small);
    }
    ImGui::PopFont();
    list.PopClipRect();
}

/// Returns the (column, row) under the pointer, or -1s.
glm::ivec2 follow_pointer(const Grid& grid, const ui::Area& area, AssemblyState& state) {
    const Vec2 pointer = from_imgui(ImGui::GetIO().MousePos);
    if (!area.hovered || !grid.body.contains(pointer))
        return {-1, -1};
    const glm::ivec2 place = grid.under(pointer);
    const MatrixCell cell{state.matrix, place.y, place.x};
    state.hovered = cell.moving;
    if (cell.moving == cell.fixed)
        return place;
    const AssemblyReport& report = state.analysed->report;
    const InterferenceMatrix& matrix = report.analysis.matrices[state.matrix];
    ui::tooltip(fmt::format("{} ({}), sliding along {},\n{} {} ({})", state.name(cell.moving), cell.moving, matrix.name,
                            verb_of(matrix.at(cell.moving, cell.fixed)), state.name(cell.fixed), cell.fixed));
    if (area.clicked && state.cell == cell)
        state.stop_examining();
    else if (area.clicked)
        state.examine(cell);
    return place;
}

void draw_grid(AssemblyState& state, double cell, const Vec2& room) {
    const int size = state.part_count();
    const Vec2 headings{heading_width(cell), heading_height}, whole = headings + cell * size;
    const double scrollbar = whole.x > room.x ? ImGui::GetStyle().ScrollbarSize : 0;
    ImGui::BeginChild("grid", to_imgui({room.x, std::min(room.y, whole.y + scrollbar)}), false,
                      ImGuiWindowFlags_HorizontalScrollbar);
    const ui::Area area("##cells", whole);
    ImDrawList& list = area.list;
    const Rect frame{from_imgui(ImGui::GetWindowPos()), glm::min(from_imgui(list.GetClipRectMax()), area.rect.max)};
    const Grid grid{frame, {frame.min + headings, frame.max}, area.rect.min + headings, cell, size};
    glm::ivec2 lit = follow_pointer(grid, area, state);
    ui::mark("Matrix cells", {grid.origin, area.rect.max});

    list.PushClipRect(to_imgui(grid.body.min), to_imgui(grid.body.max), true);
    draw_cells(list, grid, state.analysed->report.analysis.matrices[state.matrix]);
    for (const int part : state.selection)
        draw_cross(list, grid, part, part, ui::with_alpha(ui::colour::accent, 0.2));
    if (lit.x >= 0)
        draw_cross(list, grid, lit.y, lit.x, ui::with_alpha(ui::colour::text, 0.12));
    if (state.cell) {
        const Rect chosen = grid.at(state.cell->moving, state.cell->fixed);
        list.AddRect(to_imgui(chosen.min - 1.0), to_imgui(chosen.max + 2.0), IM_COL32_WHITE, 0, 0, 2.0F);
        lit = lit.x >= 0 ? lit : glm::ivec2{state.cell->fixed, state.cell->moving};
    }
    list.PopClipRect();
    draw_headings(list, grid, state, lit);
    ImGui::EndChild();
}

void choose_direction(AssemblyState& state) {
    constexpr int axes = 6;
    const AssemblyReport& report = state.analysed->report;
    const auto count = static_cast<int>(report.analysis.matrices.size());
    std::vector<std::string> along_axes, further;
    for (int matrix = 0; matrix < count; ++matrix)
        (matrix < axes ? along_axes : further).push_back(report.direction(matrix));
    ui::segmented("direction", state.matrix, along_axes, further.empty() ? -1 : ui::room().x - 124);
    if (!further.empty()) {
        ImGui::SameLine(0, 4);
        if (int chosen = std::max(state.matrix - axes, -1);
            ui::choice_box("Further directions", chosen, further, 120, "Others"))
            state.matrix = chosen + axes;
    }
    if (state.cell)
        state.cell->matrix = state.matrix;
}

} // namespace

const char* verb_of(Interference entry) {
    return entry == Interference::collision ? "collides with" : entry == Interference::contact ? "rubs on" : "clears";
}

void draw_entry(ImDrawList& list, const Rect& cell, Interference entry) {
    const Rect inner{cell.min + 1.0, cell.max};
    const double size = inner.size().x;
    if (entry == Interference::collision) {
        ui::fill(list, inner, collision_colour, size > 10 ? 2 : 0);
    } else if (entry == Interference::free) {
        list.AddRect(to_imgui(inner.min), to_imgui(inner.max), ui::colour::hovered);
    } else if (size > 8) {
        list.AddCircle(to_imgui(inner.centre()), static_cast<float>(0.3 * size + 0.5), contact_colour, 14, 1.8F);
    } else {
        list.AddRect(to_imgui(inner.min), to_imgui(inner.max), contact_colour);
    }
}

double MatrixPanel::natural_width(int parts) {
    constexpr int most_named = 30;
    return parts <= most_named ? name_width + std::max(15.0 * parts, 17.0 * 16)
                               : number_width + 7.0 * std::max(parts, 60);
}

void MatrixPanel::draw_legend(double fitted) {
    const double right = ImGui::GetCursorPosX() + ui::room().x;
    for (const auto& [entry, name] : {std::pair{Interference::collision, "Collision"},
                                      {Interference::contact, "Contact"},
                                      {Interference::free, "Free"}}) {
        const Vec2 corner = from_imgui(ImGui::GetCursorScreenPos()) + Vec2{0, 7};
        const double size = std::clamp(zoom_.value_or(fitted), 9.0, 13.0);
        draw_entry(*ImGui::GetWindowDrawList(), {corner + (13 - size) / 2, corner + (13 + size) / 2}, entry);
        ImGui::Dummy({14, 1});
        ImGui::SameLine(0, 4);
        ui::label(name, ui::colour::muted, ui::Font::small);
        ImGui::SameLine(0, 10);
    }
    ImGui::SameLine(static_cast<float>(right - 3 * ui::row_height));
    const double cell = zoom_.value_or(fitted);
    if (ui::icon_button("Smaller cells", minus, {}, false, ui::row_height))
        zoom_ = std::max(std::floor(cell / 1.3), smallest_cell);
    ImGui::SameLine(0, 0);
    if (ui::icon_button("Larger cells, with names", ui::icon::plus, {}, false, ui::row_height))
        zoom_ = std::clamp(std::ceil(cell * 1.3), named_cell + 1, largest_cell);
    ImGui::SameLine(0, 0);
    if (ui::icon_button("Fit the grid", ui::icon::frame, {}, false, ui::row_height))
        zoom_.reset();
}

void MatrixPanel::draw(AssemblyState& state) {
    choose_direction(state);
    const Vec2 room = glm::max(ui::room() - Vec2{0, legend_height}, Vec2{60});
    const double fitted = fitted_cell(state.part_count(), room);
    draw_grid(state, zoom_.value_or(fitted), room);
    draw_legend(fitted);
}

} // namespace carom::inline assembly
