#include "app/sandbox/lab/choices.h"
#include "app/sandbox/lab/lab.h"
#include "app/ui/fields.h"
#include "app/ui/formula_link.h"
#include "app/ui/paint.h"
#include "app/ui/state.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

constexpr double figure_column = 62;

std::string caption_of(const SceneParameter& parameter) {
    return parameter.label.empty() ? spoken(parameter.name) : printable(parameter.label);
}

bool is_slider(const SceneParameter& parameter) {
    return parameter.range && parameter.formula.empty();
}

void draw_sliders(Sandbox& sandbox) {
    const std::vector<SceneParameter>& before = sandbox.frame().setup->parameters;
    std::vector<SceneParameter> parameters = before;
    for (SceneParameter& parameter : parameters) {
        if (!is_slider(parameter))
            continue;
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 0});
        ui::note(caption_of(parameter));
        ImGui::PopStyleVar();
        ui::describe_next({.step = parameter.step});
        ui::slider_field(("##" + parameter.name).c_str(), parameter.value, parameter.range->first,
                         parameter.range->second, parameter.unit.c_str());
    }
    if (parameters != before)
        sandbox.apply(SetParameters{parameters});
}

/// A name on the left, and figures in columns on the right.
void figure_row(const std::string& name, std::span<const std::string> figures, ImU32 tint, ui::Font face) {
    const double width = ui::room().x - figure_column * static_cast<double>(figures.size());
    const double height = ImGui::CalcTextSize(name.c_str(), nullptr, false, static_cast<float>(width)).y;
    ImGui::Dummy(to_imgui({ui::room().x, std::max(height, 18.0)}));
    Rect row = ui::item_rect();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    std::string whole = name;
    for (const std::string& figure : figures)
        whole += " | " + figure;
    ui::mark(whole);
    list.AddText(nullptr, 0, to_imgui(row.min), ui::colour::muted, name.c_str(), nullptr, static_cast<float>(width));
    row.take_left(width);
    for (const std::string& figure : figures) {
        const Rect cell = row.take_left(figure_column);
        ui::draw_text(list, {cell.max.x, cell.centre().y}, {1, 0.5}, figure,
                      &figure == figures.data() ? tint : ui::colour::muted, face);
    }
}

void draw_readings(const Frame& frame) {
    const std::vector<SceneMeasure>& measures = frame.setup->measures;
    const std::size_t columns = std::ranges::count(measures, "", &SceneMeasure::theory) < std::ssize(measures) ? 2 : 1;
    if (columns == 2)
        figure_row("", std::array<std::string, 2>{"measured", "theory"}, ui::colour::muted, ui::Font::small);
    for (std::size_t k = 0; k < measures.size(); ++k) {
        const auto [value, theory] = frame.measures[k];
        // A charge may well be smaller than the noise of other readings.
        const double noise = measures[k].unit == "C"    ? 0
                             : std::abs(theory) > 1e-12 ? std::min(1e-7, 1e-6 * std::abs(theory))
                                                        : 1e-7;
        const std::array figures{ui::quantity(value, {}, 4, noise),
                                 measures[k].theory.empty() ? "" : ui::quantity(theory, {}, 4, noise)};
        figure_row(spoken(measures[k].name) + (measures[k].unit.empty() ? "" : ", " + printable(measures[k].unit)),
                   std::span{figures}.first(columns), ui::colour::text, ui::Font::strong);
    }
}

void draw_mode_buttons(Sandbox& sandbox) {
    const double half = (ui::room().x - 6) / 2;
    if (ui::button(sandbox.presenting ? "Leave##presentation" : "Present", ui::icon::frame, ui::Look::quiet, half))
        sandbox.presenting = !sandbox.presenting;
    ui::tooltip("Fills the screen, with large text", "F5");
    if (sandbox.presenting || !sandbox.frame().setup->presentation.handout.locked)
        return;
    ImGui::SameLine();
    if (ui::button(sandbox.locked ? "Unlock" : "Lock", ui::icon::pencil, ui::Look::quiet, half))
        sandbox.locked = !sandbox.locked;
    ui::tooltip("Shows or puts away the tools and the panels");
}

} // namespace

bool has_handout(const Sandbox& sandbox) {
    const SceneSetup& setup = *sandbox.frame().setup;
    return sandbox.locked || !setup.presentation.handout.question.empty() || !setup.measures.empty() ||
           std::ranges::any_of(setup.parameters, is_slider);
}

void draw_handout(Sandbox& sandbox) {
    const Presentation& presentation = sandbox.frame().setup->presentation;
    if (!presentation.title.empty())
        ui::text(printable(presentation.title), ui::colour::text, ui::Font::title);
    if (!presentation.handout.question.empty())
        ui::text(presentation.handout.question);
    ImGui::Spacing();
    draw_sliders(sandbox);
    ImGui::Spacing();
    draw_readings(sandbox.frame());
    ImGui::Spacing();
    draw_mode_buttons(sandbox);
}

} // namespace carom::inline sandbox
