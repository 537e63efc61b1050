#include "app/window/bars.h"

#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/io/paths.h"
#include "scenes/io/text.h"
#include "scenes/parts/part_files.h"

#include <algorithm>

namespace carom::inline app {
namespace {

constexpr ImGuiWindowFlags no_scrolling = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

/// One ball glancing off another.
void draw_logo(ImDrawList& list, const Vec2& centre) {
    list.AddCircleFilled(to_imgui(centre + Vec2{-3.5, 3}), 7, ui::colour::accent);
    list.AddCircleFilled(to_imgui(centre + Vec2{6, -5}), 4.5, ui::colour::selection);
}

void browse(Shell& shell) {
    std::vector<std::string> extensions = part_file_extensions();
    extensions.emplace_back(".toml");
    shell.files.open({"Open a scene or parts", FileRequest::Kind::open_many, extensions, "", shell.open});
}

void recent_menu(Shell& shell) {
    if (!ui::begin_menu("Open recent", !shell.preferences.recent_files.empty()))
        return;
    std::string chosen;
    for (const std::string& path : shell.preferences.recent_files) {
        ImGui::PushID(path.c_str());
        if (ui::menu_item(printable(file_name(path)).c_str(), ui::elided(printable(parent_folder(path)), 260)))
            chosen = path;
        ImGui::PopID();
    }
    ImGui::EndMenu();
    if (!chosen.empty())
        shell.open({chosen});
}

void scale_menu(Preferences& preferences) {
    if (!ui::begin_menu("Interface size"))
        return;
    for (const int percent : {0, 100, 125, 150, 200, 300}) {
        const std::string name = percent == 0 ? "As the display" : std::to_string(percent) + "%";
        if (ui::menu_item(name.c_str(), {}, true, preferences.interface_scale == percent / 100.0))
            preferences.interface_scale = percent / 100.0;
    }
    ImGui::EndMenu();
}

/// Returns whether Quit was chosen.
bool file_menu(Shell& shell, Mode& mode) {
    if (!ui::begin_menu("File"))
        return false;
    if (ui::menu_item("Open…", "Ctrl+O"))
        browse(shell);
    recent_menu(shell);
    if (ui::menu_item("Reload", {}, !mode.document().path().empty()))
        mode.document().reload();
    shell.guarded([&] { mode.file_menu(); });
    ImGui::Separator();
    scale_menu(shell.preferences);
    const bool quit = ui::menu_item("Quit", "Ctrl+Q");
    ImGui::EndMenu();
    return quit;
}

void draw_title(ImDrawList& list, const Rect& space, double centre, Mode& mode) {
    const std::string_view note = mode.modified() ? "  edited" : "";
    const double note_width = ui::text_size(note, ui::Font::small).x;
    const std::string title = ui::elided(printable(mode.title()), 0.9 * space.size().x - note_width);
    const double width = ui::text_size(title, ui::Font::strong).x;
    const Vec2 start{std::max(space.min.x, std::min(centre - width / 2, space.max.x - width - note_width)),
                     space.centre().y};
    ui::draw_text(list, start, {0, 0.5}, title, ui::colour::text, ui::Font::strong);
    ui::draw_text(list, start + Vec2{width, 0.5}, {0, 0.5}, note, ui::colour::muted, ui::Font::small);
}

} // namespace

BarRequests top_bar(const Rect& rect, Shell& shell, Mode& mode, bool in_assembly_mode) {
    BarRequests requests{shell.keys.pressed("Tab"), shell.keys.pressed("F1"), shell.keys.pressed("Ctrl+Q")};
    if (shell.keys.pressed("Ctrl+O"))
        browse(shell);

    Rect left = rect;
    {
        const ui::Panel panel("mode switch", left.take_right(214), {6, (rect.size().y - ui::row_height) / 2},
                              ui::colour::bar, no_scrolling);
        int shown = in_assembly_mode ? 1 : 0;
        requests.switch_mode |= ui::segmented("mode", shown, {"Sandbox", "Assembly"}, 168);
        ui::tooltip("Switch between the sandbox and assembly mode", "Tab");
        ImGui::SameLine();
        requests.help |= ui::icon_button("Help", ui::icon::help, "F1", false, ui::row_height);
    }
    // The menu bar is as high as a line of text with its padding.
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, to_imgui({8, (rect.size().y - ImGui::GetFontSize()) / 2}));
    const ui::Panel panel("menus", left, {8, 0}, ui::colour::bar, ImGuiWindowFlags_MenuBar | no_scrolling);
    const bool has_bar = ImGui::BeginMenuBar();
    ImGui::PopStyleVar();
    if (!has_bar)
        return requests;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    draw_logo(list, {rect.min.x + 22, rect.centre().y});
    ImGui::Dummy({34, 1});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {10, 9});
    requests.quit |= file_menu(shell, mode);
    shell.guarded([&] { mode.menus(); });
    ImGui::PopStyleVar();
    draw_title(list, {{ImGui::GetCursorScreenPos().x + 12, rect.min.y}, left.max}, rect.centre().x, mode);
    ImGui::EndMenuBar();
    return requests;
}

void status_line(const Rect& rect, Shell& shell) {
    Rect left = rect;
    const double status_width = ui::text_size(shell.status, ui::Font::small).x + 24;
    {
        const ui::Panel panel("status", left.take_right(shell.jobs.idle() ? status_width : 340), {8, 0},
                              ui::colour::bar, no_scrolling);
        if (!shell.jobs.draw())
            ui::label(shell.status, ui::colour::muted, ui::Font::small);
    }
    const ui::Panel panel("hints", left, Vec2{0}, ui::colour::bar, no_scrolling);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    Vec2 pen{left.min.x + 10, left.centre().y};
    for (const auto& [input, effect] : shell.hints) {
        const double effect_width = ui::text_size(effect, ui::Font::small).x;
        if (pen.x + ui::text_size(input, ui::Font::small).x + effect_width + 16 > left.max.x)
            break;
        pen.x += ui::draw_key(list, pen, input) + 6;
        ui::draw_text(list, pen, {0, 0.5}, effect, ui::colour::muted, ui::Font::small);
        ui::mark(input + ": " + effect, left);
        pen.x += effect_width + 16;
    }
}

} // namespace carom::inline app
