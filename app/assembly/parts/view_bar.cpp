#include "app/assembly/parts/view_bar.h"

#include "app/assembly/parts/analysis_tabs.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"

#include <algorithm>

namespace carom::inline assembly {
namespace {

constexpr ui::Icon section_icon{"M4 4 L20 4 L20 20 L4 20 Z M4 12 L12 4 M4 20 L20 4 M12 20 L20 12"};
constexpr ui::Icon flip_icon{"M4 8 L20 8 M16 4 L20 8 L16 12 M20 16 L4 16 M8 12 L4 16 L8 20"};
constexpr double margin = 10;
constexpr double room_for_one_row = 410; ///< The width of view in which the tools clear the compass.

/// A bare slider from 0 to 1.
bool share_slider(const char* name, double& share, double width) {
    constexpr double knob = 6;
    const ui::Area area(name, {width, ui::row_height});
    const double left = area.rect.min.x + knob, span = width - 2 * knob, y = area.rect.centre().y, before = share;
    if (area.active)
        share = std::clamp((ImGui::GetIO().MousePos.x - left) / span, 0.0, 1.0);
    ui::fill(area.list, {{left, y - 2}, {left + span, y + 2}}, ui::colour::hovered, 2);
    ui::fill(area.list, {{left, y - 2}, {left + span * share, y + 2}}, ui::colour::accent, 2);
    area.list.AddCircleFilled(to_imgui({left + span * share, y}), area.hovered ? knob + 1 : knob, ui::colour::text);
    return share != before;
}

void draw_section_row(SectionCut& section, double width) {
    ui::segmented("section axis", section.axis, {"x", "y", "z"}, 90);
    ImGui::SameLine();
    share_slider("Section position", section.share, width - 90 - ui::row_height - 2 * ImGui::GetStyle().ItemSpacing.x);
    ImGui::SameLine();
    if (ui::icon_button("Keep the other side", flip_icon, {}, false, ui::row_height))
        section.flipped = !section.flipped;
}

void choose_slide_line(const AssemblyState& state, std::optional<int>& line) {
    std::vector<std::string> names{"Slide any way"};
    for (std::size_t matrix = 0; state.analysed && matrix < state.analysed->report.analysis.matrices.size();
         matrix += 2)
        names.push_back("Slide along " + state.analysed->report.analysis.matrices[matrix].name.substr(1));
    int chosen = line && *line / 2 + 1 < std::ssize(names) ? *line / 2 + 1 : 0;
    ui::choice_box("Sliding direction", chosen, names, 132);
    ui::tooltip("The line that a dragged part keeps to");
    line = chosen > 0 ? std::optional{2 * (chosen - 1)} : std::nullopt;
}

void draw_motion_row(const View& view, AssemblyState& state) {
    const bool playing = state.steps_goal != state.steps_done;
    if (ui::icon_button(playing ? "Pause the order" : "Play the order", playing ? ui::icon::pause : ui::icon::play,
                        "Space", false, ui::row_height))
        toggle_playing(state);
    ImGui::SameLine();
    ui::label("Explode", ui::colour::muted);
    ImGui::SameLine();
    if (double share = state.explosion;
        share_slider("Explosion", share, std::clamp(view.rect().size().x - 310, 60.0, 170.0)))
        state.set_explosion(share);
    ImGui::SameLine();
    if (ui::icon_button("Put every part back", ui::icon::reset, "R", false, ui::row_height))
        state.reassemble();
}

} // namespace

void toggle_section(AssemblyState& state, const Camera& camera) {
    SectionCut& section = state.section;
    section.on = !section.on;
    const Vec3 facing = abs(camera.forward());
    section.axis = facing.x > facing.y && facing.x > facing.z ? 0 : facing.y > facing.z ? 1 : 2;
    section.flipped = camera.forward()[section.axis] > 0;
    // The middle of the largest part, usually the housing, is where there is most to see.
    const LoadedAssembly& loaded = *state.loaded;
    const auto size_of = [](const TriangleTree& tree) {
        return tree.bounds().empty() ? 0 : length(tree.bounds().size());
    };
    const Vec3 middle = std::ranges::max_element(loaded.trees, {}, size_of)->bounds().centre();
    const double span = loaded.bounds.size()[section.axis];
    section.share = span > 0 ? (middle - loaded.bounds.min)[section.axis] / span : 0.5;
}

bool view_bar(const View& view, AssemblyState& state, std::optional<int>& slide_line, MeasureTool& measure) {
    const Rect& rect = view.rect();
    {
        const ui::Card card("assembly motion", {rect.centre().x, rect.max.y - margin}, {0.5, 1});
        const float left = ImGui::GetCursorScreenPos().x;
        if (state.running.empty())
            draw_motion_row(view, state);
        else
            ui::label(" Drag a part to drive it", ui::colour::muted);
        ImGui::SameLine(0, state.running.empty() ? 2 : 12);
        if (ui::icon_button("Section", section_icon, "S", state.section.on, ui::row_height))
            toggle_section(state, view.camera);
        ImGui::SameLine(0, 2);
        if (ui::icon_button("Measure", ui::icon::ruler, "M", measure.is_on(), ui::row_height))
            measure.toggle(state);
        if (state.section.on)
            draw_section_row(state.section, ImGui::GetItemRectMax().x - left);
    }
    const ui::Card card("assembly tools", rect.min + margin);
    if (state.running.empty())
        choose_slide_line(state, slide_line);
    if (state.running.empty() && rect.size().x > room_for_one_row)
        ImGui::SameLine(0, 4);
    const bool drop = ui::button("Drop in sandbox", ui::icon::ramp, ui::Look::quiet);
    ui::tooltip("Open a new scene of the parts that are shown, with their joints and a motor");
    return drop;
}

} // namespace carom::inline assembly
