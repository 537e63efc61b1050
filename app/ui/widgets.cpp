#include "app/ui/widgets.h"

#include "app/ui/paint.h"
#include "app/ui/state.h"
#include "app/ui/wrapping.h"

#include <imgui_stdlib.h>

#include <algorithm>

namespace carom::ui {
namespace {

constexpr double tooltip_delay = 0.4; ///< s.
constexpr ImGuiWindowFlags fixed_window = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                          ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing;

void styled_text(std::string_view content, ImU32 tint, Font face, double width = infinity) {
    const std::string lines =
        wrapped_at_spaces(content, [&](std::string_view line) { return text_size(line, face).x <= width; });
    push_font(face);
    ImGui::PushStyleColor(ImGuiCol_Text, tint);
    ImGui::TextUnformatted(lines.data(), lines.data() + lines.size());
    ImGui::PopStyleColor();
    ImGui::PopFont();
    mark(content);
}

double resolved_width(double width, double fitted) {
    return width < 0 ? room().x : width > 0 ? width : fitted;
}

} // namespace

Panel::Panel(const char* name, const Rect& rect, const Vec2& padding, ImU32 background, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(to_imgui(rect.min));
    ImGui::SetNextWindowSize(to_imgui(glm::max(rect.size(), Vec2{1})));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, to_imgui(padding));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    // The screen is cleared to the panels' colour. Painting it again would take a tenth of a frame in software.
    ImGui::PushStyleColor(ImGuiCol_WindowBg, background == colour::panel ? 0 : background);
    ImGui::Begin(name, nullptr, fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus | flags);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar(2);
}

Panel::~Panel() {
    ImGui::End();
}

Card::Card(const char* name, const Vec2& position, const Vec2& pivot, const Vec2& padding, bool in_front) {
    ImGui::SetNextWindowPos(to_imgui(position), ImGuiCond_Always, to_imgui(pivot));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, to_imgui(padding));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, with_alpha(colour::panel, 0.94));
    ImGui::Begin(name, nullptr,
                 fixed_window | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoScrollbar |
                     (in_front ? 0 : ImGuiWindowFlags_NoBringToFrontOnFocus));
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
}

Card::~Card() {
    ImGui::End();
}

void text(std::string_view content, ImU32 tint, Font face) {
    ImGui::PushTextWrapPos(0);
    styled_text(content, tint, face, room().x);
    ImGui::PopTextWrapPos();
}

void note(std::string_view content) {
    text(content, colour::muted, Font::small);
}

void label(std::string_view content, ImU32 tint, Font face) {
    ImGui::Dummy(to_imgui({text_size(content, face).x, row_height}));
    const Rect rect = item_rect();
    draw_text(*ImGui::GetWindowDrawList(), {rect.min.x, rect.centre().y}, {0, 0.5}, content, tint, face);
    mark(content);
}

void heading(std::string_view title) {
    if (ImGui::GetCursorPosY() > row_height)
        ImGui::Spacing();
    label(title, colour::text, Font::strong);
}

bool section(const char* title, bool open_at_first) {
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const ImGuiID id = ImGui::GetID(title);
    const Area area(title, {room().x, row_height + 2});
    const bool open = storage.GetBool(id, open_at_first) != area.clicked;
    storage.SetBool(id, open);
    const double y = area.rect.centre().y + 1;
    fill(area.list, {area.rect.min, {area.rect.max.x, area.rect.min.y + 1}}, colour::rule, 0);
    draw_text(area.list, {area.rect.min.x, y}, {0, 0.5}, visible(title), colour::text, Font::strong);
    draw_icon(area.list, open ? icon::chevron_down : icon::chevron_right, {area.rect.max.x - 8, y}, 14,
              area.hovered ? colour::text : colour::muted);
    return open;
}

void tooltip(std::string_view content, std::string_view shortcut) {
    State& memory = state();
    const Rect rect = item_rect();
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyMouseDown()) {
        if (memory.hovered == rect)
            memory.hovered = {};
        return;
    }
    if (std::exchange(memory.hovered, rect) != rect)
        memory.hovered_since = ImGui::GetTime();
    if (ImGui::GetTime() - memory.hovered_since < tooltip_delay)
        return;
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {10, 7});
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(320);
    styled_text(content, colour::text, Font::body, 310);
    ImGui::PopTextWrapPos();
    if (!shortcut.empty()) {
        ImGui::SameLine(0, 10);
        styled_text(shortcut, colour::muted, Font::body);
    }
    ImGui::EndTooltip();
    ImGui::PopStyleVar(2);
}

bool button(const char* name, Icon picture, Look look, double width) {
    const std::string_view caption = visible(name);
    const double icon_width = picture.strokes.empty() ? 0 : 22;
    const double content = icon_width + text_size(caption).x;
    const Area area(name, {resolved_width(width, content + 20), row_height});
    if (look == Look::primary)
        fill(area.list, area.rect, area.hovered ? IM_COL32(84, 144, 250, 255) : colour::accent);
    else if (area.hovered || look == Look::plain)
        fill(area.list, area.rect, area.hovered ? colour::hovered : colour::field);
    const Vec2 start = area.rect.centre() - Vec2{content / 2, 0};
    draw_icon(area.list, picture, start + Vec2{8, 0}, 16, colour::text);
    draw_text(area.list, start + Vec2{icon_width, 0}, {0, 0.5}, caption);
    return area.clicked;
}

bool icon_button(const char* name, Icon picture, std::string_view shortcut, bool on, double size) {
    const Area area(name, Vec2{size});
    if (on || area.hovered)
        fill(area.list, area.rect, on ? colour::accent : colour::hovered, rounding + 1);
    draw_icon(area.list, picture, area.rect.centre(), std::round(size * 0.32) * 2,
              on || area.hovered ? IM_COL32_WHITE : IM_COL32(190, 198, 212, 255));
    tooltip(visible(name), shortcut);
    return area.clicked;
}

bool segmented(const char* name, int& chosen, const std::vector<std::string>& options, double width) {
    double captions = 0;
    for (const std::string& option : options)
        captions += text_size(visible(option)).x;
    const auto count = static_cast<double>(options.size());
    const double total = resolved_width(width, captions + 22 * count);
    const Vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
    fill(*ImGui::GetWindowDrawList(), {corner, corner + Vec2{total, row_height}}, colour::field);
    const int before = chosen;
    ImGui::PushID(name);
    ImGui::BeginGroup();
    for (int i = 0; i < static_cast<int>(options.size()); ++i) {
        if (i > 0)
            ImGui::SameLine(0, 0);
        const std::string_view caption = visible(options[i]);
        const Area area(options[i].c_str(),
                        {std::floor(text_size(caption).x + (total - captions) / count), row_height});
        if (area.clicked)
            chosen = i;
        if (i == before || area.hovered)
            fill(area.list, {area.rect.min + 2.0, area.rect.max - 2.0}, i == before ? colour::accent : colour::hovered,
                 4);
        draw_text(area.list, area.rect.centre(), Vec2{0.5}, caption, i == before ? IM_COL32_WHITE : colour::text);
    }
    ImGui::EndGroup();
    ImGui::PopID();
    return chosen != before;
}

bool list_row(std::string_view name, bool selected, Icon picture, ImU32 tint, std::string_view detail) {
    const Area area(("##" + std::string(name)).c_str(), {room().x, 22});
    marks().back().name = name;
    if (selected || area.hovered)
        fill(area.list, {area.rect.min - Vec2{0, 1}, area.rect.max + Vec2{0, 1}},
             selected ? with_alpha(colour::accent, 0.4) : colour::field, 4);
    const double y = area.rect.centre().y, indent = picture.strokes.empty() ? 6 : 28;
    draw_icon(area.list, picture, {area.rect.min.x + 13, y}, 16, tint);
    const double detail_width = text_size(detail, Font::small).x;
    draw_text(area.list, {area.rect.min.x + indent, y}, {0, 0.5},
              elided(name, area.rect.size().x - indent - detail_width - 12));
    draw_text(area.list, {area.rect.max.x - 6, y}, {1, 0.5}, detail, colour::muted, Font::small);
    return area.clicked;
}

void for_visible_rows(int count, const std::function<void(int)>& row) {
    ImGuiListClipper clipper;
    clipper.Begin(count);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::PushID(i);
            row(i);
            ImGui::PopID();
        }
    }
}

bool search_box(const char* name, std::string& query) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {28, 5});
    ImGui::SetNextItemWidth(-FLT_MIN);
    const bool changed =
        ImGui::InputTextWithHint(("##" + std::string(name)).c_str(), std::string(visible(name)).c_str(), &query);
    ImGui::PopStyleVar();
    mark(name);
    draw_icon(*ImGui::GetWindowDrawList(), icon::search, item_rect().min + Vec2{14, row_height / 2}, 14, colour::muted);
    return changed;
}

void progress_bar(double fraction, double width) {
    ImGui::Dummy(to_imgui({resolved_width(width, 120), row_height}));
    const Rect rect = item_rect();
    Rect bar{{rect.min.x, rect.centre().y - 3}, {rect.max.x, rect.centre().y + 3}};
    fill(*ImGui::GetWindowDrawList(), bar, colour::field, 3);
    fill(*ImGui::GetWindowDrawList(), bar.take_left(std::max(6.0, rect.size().x * std::min(fraction, 1.0))),
         colour::accent, 3);
}

bool begin_menu(const char* name, bool enabled) {
    // Once the menu is open the last item is no longer its title.
    const Vec2 corner = from_imgui(ImGui::GetCursorScreenPos());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {12, 10});
    const bool open = ImGui::BeginMenu(name, enabled);
    ImGui::PopStyleVar();
    mark(name, {corner, corner + text_size(visible(name)) + Vec2{8, 0}});
    return open;
}

bool menu_item(const char* name, std::string_view shortcut, bool enabled, bool checked) {
    const std::string keys = shortcut.empty() ? "" : "    " + std::string(shortcut);
    const bool chosen = ImGui::MenuItem(name, keys.c_str(), checked, enabled);
    mark(name);
    return chosen;
}

std::string elided(std::string_view content, double width) {
    const auto fits = [&](std::size_t length, double limit) {
        return length == 0 || ImGui::CalcTextSize(content.data(), content.data() + length).x <= limit;
    };
    content = content.substr(0, content.find('\n'));
    if (fits(content.size(), width))
        return std::string(content);
    constexpr std::size_t longest_line = 400;
    std::size_t length = std::min(content.size() - 1, longest_line);
    const auto inside_a_letter = [&] { return (static_cast<unsigned char>(content[length]) & 0xc0U) == 0x80; };
    while (length > 0 && (inside_a_letter() || !fits(length, width - 12)))
        --length;
    return std::string(content.substr(0, length)) + "…";
}

} // namespace carom::ui
