#include "app/sandbox/layout.h"

#include "app/sandbox/lab/lab.h"
#include "app/sandbox/panels/panels.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr double strip_width = 46, tabs_height = 50, timeline_height = 42, grip_width = 4, card_width = 224;
constexpr double strip_height = 560; ///< With less, it makes room for a scroll bar.
constexpr double handout_width = 290, folded_width = 30, least_width_for_both = 960, usual_drawer_height = 184;
constexpr double narrow_timeline = 520, two_row_timeline = 72; ///< Under that width, it has this height.
constexpr ImGuiWindowFlags no_scrolling = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

void tool_strip(Sandbox& sandbox, const Rect& rect) {
    const ui::Panel panel("tools", rect, {6, 8}, ui::colour::panel,
                          rect.size().x > strip_width ? 0 : ImGuiWindowFlags_NoScrollbar);
    for (const ToolFeature& tool : sandbox.features.tools) {
        if (tool.starts_group)
            ImGui::Separator();
        const bool on = tool.name == sandbox.tool();
        if ((tool.in_strip || on) && ui::icon_button(tool.name.c_str(), tool.icon, tool.shortcut, on, strip_width - 12))
            sandbox.choose_tool(tool.name);
    }
}

void side_tabs(Sandbox& sandbox, const Rect& rect) {
    const ui::Panel bar("tabs", rect, Vec2{0}, ui::colour::panel, no_scrolling);
    const auto& panels = sandbox.features.panels;
    const auto at_side = [](const PanelFeature& panel) { return panel.place == PanelFeature::Place::side; };
    const double width =
        (rect.size().x - 8) / static_cast<double>(std::count_if(panels.begin(), panels.end(), at_side));
    ui::fill(*ImGui::GetWindowDrawList(), {{rect.min.x, rect.max.y - 1}, rect.max}, ui::colour::rule, 0);
    for (const PanelFeature& panel : panels) {
        if (!at_side(panel))
            continue;
        const ui::Area tab(panel.name.c_str(), {width, tabs_height});
        const bool open = sandbox.side_panel == panel.name;
        const ImU32 tint = open || tab.hovered ? ui::colour::text : ui::colour::muted;
        ui::draw_icon(tab.list, panel.icon, tab.rect.centre() - Vec2{0, 8}, 18, tint);
        ui::draw_text(tab.list, tab.rect.centre() + Vec2{0, 11}, Vec2{0.5}, panel.name, tint, ui::Font::small);
        if (open)
            ui::fill(tab.list, {{tab.rect.min.x + 6, rect.max.y - 2}, {tab.rect.max.x - 6, rect.max.y}},
                     ui::colour::accent, 1);
        if (tab.clicked)
            sandbox.side_panel = panel.name;
        ImGui::SameLine(0, 0);
    }
}

void draw_panel(Sandbox& sandbox, const std::string& name, const Rect& rect, const Vec2& padding) {
    for (const PanelFeature& feature : sandbox.features.panels) {
        if (feature.name != name)
            continue;
        const ui::Panel panel(("panel " + name).c_str(), rect, padding);
        sandbox.shell.guarded([&] { feature.draw(sandbox); });
    }
}

/// An edge that resizes a panel. Returns how far it was dragged.
Vec2 grip(const char* name, const Rect& rect, ImGuiMouseCursor cursor) {
    const ui::Panel panel(name, rect, Vec2{0}, ui::colour::panel, no_scrolling);
    const ui::Area area(name, rect.size());
    if (area.hovered || area.active) {
        ImGui::SetMouseCursor(cursor);
        ui::fill(area.list, rect, ui::colour::accent, 0);
    }
    return area.active ? from_imgui(ImGui::GetIO().MousePos) - rect.centre() : Vec2{0};
}

} // namespace

void Layout::draw_side_panel(Sandbox& sandbox, Rect& area) {
    const double width = std::round(std::clamp(side_width_, 280.0, std::max(280.0, area.size().x / 2)));
    Rect side = area.take_right(width);
    if (const double pull = grip("Side panel's edge", side.take_left(grip_width), ImGuiMouseCursor_ResizeEW).x;
        pull != 0)
        side_width_ = width - pull;
    side_tabs(sandbox, side.take_top(tabs_height));
    draw_panel(sandbox, sandbox.side_panel, side, {9, 10});
}

void Layout::draw_handout_panel(Sandbox& sandbox, Rect& area, bool folded) {
    Rect rect = area.take_left(folded ? folded_width : std::clamp(0.45 * area.size().x, 250.0, handout_width));
    const Rect foot = rect.take_bottom(ui::row_height + 6);
    {
        const ui::Panel panel("handout", rect, {12, 10}, ui::colour::raised);
        if (!folded)
            sandbox.shell.guarded([&] { draw_handout(sandbox); });
    }
    const ui::Panel panel("handout's buttons", foot, {2, 3}, ui::colour::raised, no_scrolling);
    if (ui::icon_button(folded ? "Show the handout" : "Fold away", folded ? ui::icon::flask : ui::icon::chevron_left,
                        {}, false, ui::row_height))
        handout_folded_ = !folded;
    ImGui::SameLine();
    if (!folded)
        draw_handout_buttons(sandbox, ui::room().x - 4);
}

Rect Layout::draw_panels(Sandbox& sandbox, Rect area) {
    if (std::exchange(scene_, sandbox.scene_count()) != sandbox.scene_count())
        handout_folded_.reset();
    // Where both would leave too little of the view, the handout and the side panel take turns.
    const bool crowded = !sandbox.hands_off() && area.size().x < least_width_for_both;
    const bool folded = handout_folded_.value_or(crowded);
    if (!sandbox.hands_off())
        tool_strip(sandbox, area.take_left(strip_width + (area.size().y < strip_height ? 8 : 0)));
    if (!sandbox.hands_off() && !(crowded && has_handout(sandbox) && !folded))
        draw_side_panel(sandbox, area);
    draw_timeline(sandbox, area.take_bottom(area.size().x < narrow_timeline ? two_row_timeline : timeline_height));
    if (has_handout(sandbox))
        draw_handout_panel(sandbox, area, folded);
    if (!sandbox.bottom_panel.empty()) {
        const double wanted = drawer_height_.value_or(std::min(usual_drawer_height, 0.36 * area.size().y));
        const double height = std::round(std::clamp(wanted, 120.0, std::max(120.0, 0.7 * area.size().y)));
        Rect drawer = area.take_bottom(height);
        if (const double pull = grip("Drawer's edge", drawer.take_top(grip_width), ImGuiMouseCursor_ResizeNS).y;
            pull != 0)
            drawer_height_ = height - pull;
        draw_panel(sandbox, sandbox.bottom_panel, drawer, {10, 6});
    }
    return area;
}

void draw_tool_card(Sandbox& sandbox) {
    const ToolFeature& tool = sandbox.present_tool();
    if (!tool.options)
        return;
    ImGui::SetNextWindowSizeConstraints({card_width, 0},
                                        to_imgui({card_width, std::max(sandbox.view.rect().size().y - 20, 40.0)}));
    const ui::Card card(("options of " + tool.name).c_str(), sandbox.view.rect().min + 10.0, Vec2{0}, {10, 8});
    ui::text(tool.name, ui::colour::text, ui::Font::strong);
    ImGui::Spacing();
    sandbox.shell.guarded([&] { tool.options(sandbox); });
}

} // namespace carom::inline sandbox
