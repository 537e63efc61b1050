#include "app/ui/dialog.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "app/window/bars.h"

#include <algorithm>

namespace carom::inline app {
namespace {

using Control = Mode::Control;

std::vector<Control> window_controls() {
    return {{"Camera", "Left drag", "Orbit, from empty space"},
            {"Camera", "Right drag", "Pan"},
            {"Camera", "Middle drag", "Zoom; so does the wheel"},
            {"Camera", "F", "Frame the selection"},
            {"Camera", "Home", "Frame everything"},
            {"Camera", "1  3  7  0", "Front, right, top, corner"},
            {"Camera", "5", "Orthographic or perspective"},
            {"Trackpad", "Ctrl+drag", "As the right button"},
            {"Trackpad", "Alt+drag", "As the middle button"},
            {"Trackpad", "Shift+scroll", "Pan"},
            {"Window", "Tab", "Sandbox or assembly mode"},
            {"Window", "Ctrl+O", "Open; or drop files here"},
            {"Window", "Ctrl+Q", "Quit"}};
}

std::vector<std::vector<Control>> grouped(const std::vector<Control>& controls) {
    std::vector<std::vector<Control>> groups;
    for (const Control& control : controls) {
        const auto home =
            std::find_if(groups.begin(), groups.end(), [&](const auto& g) { return g.front().group == control.group; });
        (home == groups.end() ? groups.emplace_back() : *home).push_back(control);
    }
    return groups;
}

void draw_group(const std::vector<Control>& group) {
    ui::label(group.front().group, ui::colour::text, ui::Font::strong);
    double indent = 104;
    for (const Control& control : group)
        indent = std::max(indent, ui::text_size(control.input, ui::Font::small).x + 18);
    for (const Control& control : group) {
        ui::draw_key(*ImGui::GetWindowDrawList(), from_imgui(ImGui::GetCursorScreenPos()) + Vec2{0, 8}, control.input);
        ImGui::Dummy(to_imgui({indent, 17}));
        ImGui::SameLine(0, 0);
        ui::text(control.effect, IM_COL32(188, 196, 210, 255));
    }
    ImGui::Spacing();
}

} // namespace

bool help_overlay(const Mode& mode) {
    std::vector<Control> controls = mode.controls();
    for (Control& control : window_controls())
        controls.push_back(std::move(control));
    const auto groups = grouped(controls);

    const ui::Dialog dialog("help", "Controls", {1120, 0});
    const int columns = ui::room().x > 900 ? 3 : 2;
    if (ImGui::BeginTable("controls", columns, ImGuiTableFlags_SizingStretchSame)) {
        // A group goes in the column that holds its middle. Its heading counts as two rows.
        const std::size_t total = controls.size() + 2 * groups.size();
        std::size_t rows = 0, begun = 0;
        for (const auto& group : groups) {
            if (begun <= (rows + group.size() / 2 + 1) * columns / total) {
                ImGui::TableNextColumn();
                ++begun;
            }
            draw_group(group);
            rows += group.size() + 2;
        }
        ImGui::EndTable();
    }
    return !dialog.dismissed();
}

} // namespace carom::inline app
