#include "app/sandbox/panels/panels.h"
#include "app/ui/fields.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr double button_size = 30, speed_width = 62, least_scrubber = 200;

void transport(Sandbox& sandbox) {
    if (ui::icon_button("Back to the start", ui::icon::reset, "Ctrl+R", false, button_size))
        sandbox.reset();
    ImGui::SameLine(0, 2);
    if (ui::icon_button("Step back", ui::icon::step_back, ",", false, button_size))
        sandbox.step_back();
    ImGui::SameLine(0, 2);
    const bool running = sandbox.running();
    if (ui::icon_button(running ? "Pause" : "Play", running ? ui::icon::pause : ui::icon::play, "Space", true,
                        button_size))
        sandbox.set_running(!running);
    ImGui::SameLine(0, 2);
    if (ui::icon_button("Step forward", ui::icon::step_forward, ".", false, button_size))
        sandbox.step();
}

void clock(const Frame& frame) {
    ImGui::Dummy({68, button_size});
    const Vec2 corner = from_imgui(ImGui::GetItemRectMin());
    ui::draw_text(*ImGui::GetWindowDrawList(), corner + Vec2{68, button_size / 2}, {1, 0.5},
                  fmt::format("{:.{}f} s", frame.time, frame.time < 1000 ? 2 : 0), ui::colour::text, ui::Font::code);
}

void scrubber(Sandbox& sandbox, double width) {
    constexpr double knob = 7;
    const Frame& frame = sandbox.frame();
    const HistoryView& history = frame.history;
    const ui::Area area("Timeline", {width, button_size});
    ui::tooltip(
        fmt::format("Drag to go back and forth between {:.2f} s and {:.2f} s. The timeline uses {} of its {} MiB; "
                    "when that is full, the oldest part goes.",
                    history.first_time, history.last_time, history.bytes >> 20U, history.budget >> 20U));
    const double left = area.rect.min.x + knob, span = area.rect.size().x - 2 * knob, y = area.rect.centre().y;
    const auto ticks = static_cast<double>(history.last_tick - history.first_tick);
    double share = ticks > 0 ? static_cast<double>(frame.tick - history.first_tick) / ticks : 0;
    if (area.active) {
        share = (ImGui::GetIO().MousePos.x - left) / span;
        const std::int64_t tick = history.first_tick + std::llround(std::clamp(share, 0.0, 1.0) * ticks);
        if (tick != frame.tick || sandbox.running())
            sandbox.seek(tick);
    }
    const double x = left + span * std::clamp(share, 0.0, 1.0);
    ui::fill(area.list, {{left, y - 2.5}, {left + span, y + 2.5}}, ui::colour::hovered, 2.5);
    ui::fill(area.list, {{left, y - 2.5}, {x, y + 2.5}}, ui::colour::accent, 2.5);
    area.list.AddCircleFilled(to_imgui({x, y}), area.hovered || area.active ? knob : knob - 1, ui::colour::text);
}

void speed_box(Sandbox& sandbox) {
    ImGui::BeginGroup();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + static_cast<float>(button_size - ui::row_height) / 2);
    SceneWorld world = sandbox.frame().setup->world;
    if (ui::number_box("Playback speed", world.time_scale, time_scale_format, speed_width))
        sandbox.apply(SetWorld{world, sandbox.frame().setup->world});
    ui::tooltip("Playback speed. It never changes the result.");
    ImGui::EndGroup();
}

double tab_width(const PanelFeature& panel, bool named) {
    return named ? ui::text_size(panel.name).x + 38 : button_size;
}

void drawer_tab(Sandbox& sandbox, const PanelFeature& panel, bool named) {
    const ui::Area area(panel.name.c_str(), {tab_width(panel, named), button_size});
    const bool open = sandbox.bottom_panel == panel.name;
    if (!named)
        ui::tooltip(panel.name);
    if (open || area.hovered)
        ui::fill(area.list, area.rect, open ? ui::colour::field : ui::colour::raised);
    const ImU32 tint = open || area.hovered ? ui::colour::text : ui::colour::muted;
    const Vec2 icon_centre = area.rect.min + button_size / 2;
    ui::draw_icon(area.list, panel.icon, icon_centre, 16, open ? ui::colour::selection : tint);
    if (named)
        ui::draw_text(area.list, icon_centre + Vec2{14, 0}, {0, 0.5}, panel.name, tint);
    if (area.clicked)
        sandbox.bottom_panel = open ? "" : panel.name;
}

bool has_tab(const Sandbox& sandbox, const PanelFeature& panel) {
    return panel.place == PanelFeature::Place::bottom &&
           (panel.for_a_class || !sandbox.hands_off() || sandbox.bottom_panel == panel.name);
}

double tabs_width(const Sandbox& sandbox, bool named) {
    double width = sandbox.presenting ? button_size + 6 : 0;
    for (const PanelFeature& panel : sandbox.features.panels)
        width += has_tab(sandbox, panel) ? tab_width(panel, named) + 2 : 0;
    return width;
}

} // namespace

void draw_timeline(Sandbox& sandbox, const Rect& rect) {
    const bool two_rows = rect.size().y > 2 * button_size;
    const ui::Panel bar("timeline", rect, {8, two_rows ? 4 : (rect.size().y - button_size) / 2}, ui::colour::panel,
                        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    transport(sandbox);
    ImGui::SameLine(0, 0);
    clock(sandbox.frame());
    ImGui::SameLine(0, 8);
    const double room = ui::room().x - speed_width - 16;
    const bool named = room - tabs_width(sandbox, true) >= least_scrubber;
    scrubber(sandbox, two_rows ? ui::room().x : std::max(room - tabs_width(sandbox, named), 30.0));
    if (!two_rows)
        ImGui::SameLine(0, 6);
    speed_box(sandbox);
    float gap = 10;
    for (const PanelFeature& panel : sandbox.features.panels) {
        if (!has_tab(sandbox, panel))
            continue;
        ImGui::SameLine(0, std::exchange(gap, 2.0F));
        drawer_tab(sandbox, panel, named);
    }
    if (sandbox.presenting) {
        ImGui::SameLine(0, 6);
        sandbox.presenting = !ui::icon_button("Leave the presentation", ui::icon::close, "Escape", false, button_size);
    }
}

} // namespace carom::inline sandbox
