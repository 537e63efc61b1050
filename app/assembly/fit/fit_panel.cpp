#include "app/assembly/fit/fit_panel.h"

#include "app/assembly/core/bench.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "scenes/document/scene_body.h"
#include "scenes/fit/fit_report.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace carom::inline assembly {
namespace {

void draw_verdict(const FitState& state) {
    const bool fits = state.result().fits();
    const float right = ImGui::GetCursorPosX() + static_cast<float>(ui::room().x);
    ui::label(fits ? "Everything fits" : "It does not fit", fits ? ui::colour::good : ui::colour::bad, ui::Font::title);
    const std::string severity = "Severity " + ui::quantity(state.result().severity(), state.loaded->document.unit);
    ImGui::SameLine(right - static_cast<float>(ui::text_size(severity).x));
    ui::label(severity);
    ui::tooltip("The sum of the depths of all that is out of place");
}

void draw_components(FitState& state) {
    const FitResult& result = state.result();
    for (std::size_t k = 0; k < result.components.size(); ++k) {
        const std::string_view verdict = verdict_of(result, k);
        const bool fine = verdict == "inside";
        if (ui::list_row(state.name(k), state.selected == k, fine ? ui::icon::check : ui::icon::alert,
                         fine ? ui::colour::good : ui::colour::bad, verdict))
            state.selected = k;
        if (ImGui::IsItemHovered())
            state.hovered = k;
    }
}

void draw_figures(const FitState& state, std::size_t k) {
    const WallFit& fit = state.result().components[k];
    const auto length_text = [&](double value) { return ui::quantity(value, state.loaded->document.unit, 3); };
    if (!fit.vertices.empty())
        ui::text(fmt::format("{} beyond the wall, by up to {}", counted(fit.vertices.size(), "vertex", "vertices"),
                             length_text(max_depth(fit.vertices))),
                 ui::colour::text, ui::Font::small);
    if (!fit.faces.empty())
        ui::text("Faces beyond the wall by up to " + length_text(max_depth(fit.faces)), ui::colour::text,
                 ui::Font::small);
    if (!fit.escaped.empty())
        ui::text(length_text(max_depth(fit.escaped)) + " past an opening", ui::colour::text, ui::Font::small);
    for (const Clash& clash : state.result().clashes)
        if (clash.first == k || clash.second == k)
            ui::text(fmt::format("{} into {}", length_text(clash.depth), state.name(clash.first + clash.second - k)),
                     ui::colour::text, ui::Font::small);
}

void draw_selected(FitState& state, std::size_t k) {
    const FitDocument& document = state.loaded->document;
    const double size = state.loaded->models->shell.size();
    Pose centre = state.centre(k);
    bool moved = ui::vector_field("Centre", centre.position, {document.unit.c_str(), size / 2000, -1e12, 1e12});
    if (Vec3 degrees = to_degrees(centre.orientation); ui::vector_field("Rotation", degrees, {"°", 0.5})) {
        centre.orientation = from_degrees(degrees);
        moved = true;
    }
    if (moved)
        state.set_centre(k, centre);
    ui::switch_field("Locked", state.choices.components[k].locked);
    ui::tooltip("Automatic placement leaves a locked component where it is.");
}

void draw_settings(FitState& state) {
    FitOptions& options = state.choices.options;
    const double size = state.loaded->models->shell.size();
    ui::field_label("Method");
    if (int method = static_cast<int>(options.method); ui::segmented("fit method", method, {"Medial", "Exact"}))
        options.method = static_cast<FitMethod>(method);
    ui::number_field("Clearance", options.clearance, {state.loaded->document.unit.c_str(), size / 10'000, 0, size});
}

void draw_display(FitState& state) {
    FitDisplay& display = state.display;
    int levels = 1;
    for (const ObbModel& model : state.loaded->models->components)
        levels = std::max(levels, model.tree().levels());
    ui::slider_field("Shell opacity", display.shell_opacity, 0, 1);
    ui::switch_field("Vectors", display.vectors);
    ui::switch_field("OBB tree", display.boxes);
    if (display.boxes)
        ui::slider_field("Level", display.box_level, 0, levels - 1);
    ui::switch_field("Inner balls", display.inner_balls);
    ui::switch_field("Outer balls", display.outer_balls);
    if (display.inner_balls || display.outer_balls)
        ui::slider_field("Balls shown", display.ball_count, 1, 500);
    display.shell_opacity = std::clamp(display.shell_opacity, 0.0, 1.0);
    display.box_level = std::round(std::clamp(display.box_level, 0.0, levels - 1.0));
    display.ball_count = std::round(std::clamp(display.ball_count, 1.0, 1e5));
}

} // namespace

bool fit_panel(const Rect& rect, FitState& state) {
    Rect rest = rect;
    bool place = false;
    {
        const ui::Panel header("fit verdict", rest.take_top(80), {12, 10}, ui::colour::panel,
                               ImGuiWindowFlags_NoScrollbar);
        draw_verdict(state);
        place = ui::button("Place automatically", ui::icon::target, ui::Look::primary, ui::room().x - 112);
        ui::tooltip("Search for poses in which everything fits", "Shift+P");
        ImGui::SameLine(0, 4);
        ImGui::BeginDisabled(!state.selected || state.result().severity(*state.selected) == 0);
        if (ui::button("Push back in", ui::icon::none, ui::Look::plain, -1))
            state.push_in(*state.selected);
        ImGui::EndDisabled();
        ui::tooltip("Move the selected component by its push, without turning it", "P");
    }
    const ui::Panel panel("fit", rest, {12, 2});
    draw_components(state);
    if (state.selected) {
        // The figures have a fixed room, or the fields below would jump about under the pointer as they are dragged.
        ImGui::BeginChild("figures", {0, 42});
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 3});
        ImGui::Spacing();
        draw_figures(state, *state.selected);
        ImGui::PopStyleVar();
        ImGui::EndChild();
        draw_selected(state, *state.selected);
    }
    if (ui::section("Check"))
        draw_settings(state);
    if (ui::section("Show"))
        draw_display(state);
    if (const std::vector<std::string>& notes = state.loaded->models->shell.notes();
        !notes.empty() && ui::section("About the scan"))
        for (const std::string& note : notes)
            ui::note(note);
    return place;
}

} // namespace carom::inline assembly
