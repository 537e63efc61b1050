#include "app/sandbox/lab/choices.h"
#include "app/sandbox/lab/lab.h"
#include "app/ui/fields.h"
#include "app/ui/widgets.h"
#include "scenes/document/words.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

constexpr std::pair first_range{0.0, 10.0};

/// Draws each item under a heading that folds away, with a button to remove it. The last one starts open.
template <class Item>
std::vector<Item> edited_list(std::vector<Item> items, const char* noun, void (*fields)(Item&)) {
    std::vector<Item> kept;
    for (std::size_t k = 0; k < items.size(); ++k) {
        ImGui::PushID(noun);
        ImGui::PushID(static_cast<int>(k));
        bool removed = false;
        if (ui::section(fmt::format("{}###item", printable(items[k].name)).c_str(), k + 1 == items.size())) {
            fields(items[k]);
            removed = ui::button(fmt::format("Remove {}", noun).c_str(), ui::icon::trash, ui::Look::quiet, -1);
        }
        if (!removed)
            kept.push_back(items[k]);
        ImGui::PopID();
        ImGui::PopID();
    }
    return kept;
}

void parameter_form(SceneParameter& parameter) {
    ui::text_field("Name##parameter", parameter.name);
    if (std::string text = parameter.formula.empty() ? format_number(parameter.value) : parameter.formula;
        ui::text_field("Value##parameter", text)) {
        const auto number = parse_number(trim(text));
        parameter.value = number.value_or(parameter.value);
        parameter.formula = number ? "" : text;
        // The slider grows to hold the value, and as much again.
        if (auto& range = parameter.range; range && number && (*number < range->first || *number > range->second))
            range = {std::min(range->first, 2 * *number), std::max(range->second, 2 * *number)};
        else if (range == first_range && number && *number > 0 && *number < 1)
            range = {0, 1};
    }
    ui::tooltip("A number, or a formula of the parameters above it");
    ui::text_field("Unit##parameter", parameter.unit);
    if (!parameter.formula.empty())
        return ui::value_row("Comes to", ui::quantity(parameter.value, parameter.unit, 6, 0));
    if (bool slides = parameter.range.has_value(); ui::switch_field("Slider", slides))
        parameter.range = slides ? std::optional<std::pair<double, double>>(
                                       std::minmax({0.0, parameter.value == 0 ? 1 : 2 * parameter.value}))
                                 : std::nullopt;
    if (auto& range = parameter.range) {
        const double span = range->second - range->first;
        if (ui::number_field("From##parameter", range->first, {"", span / 100}) && range->first >= range->second)
            range->second = range->first + span;
        if (ui::number_field("To##parameter", range->second, {"", span / 100}) && range->first >= range->second)
            range->first = range->second - span;
        ui::number_field("In steps of", parameter.step, {"", span / 1000, 0});
        ui::text_field("Caption", parameter.label);
    }
}

void measure_form(SceneMeasure& measure) {
    ui::text_field("Name##measure", measure.name);
    ui::wide_text_field("Value##measure", measure.value);
    ui::wide_text_field("Theory", measure.theory);
    ui::tooltip("What it should come to: a formula of the parameters and of t");
    ui::text_field("Unit##measure", measure.unit);
    ui::text_field("When", measure.when);
    ui::tooltip("The value is taken at the instant when this formula rises to zero. Without one, it is taken always.");
    const Words words = words_for(measure.keep);
    if (int keep = static_cast<int>(measure.keep); ui::choice_field("Keep the", keep, {words.begin(), words.end()}))
        measure.keep = static_cast<Keep>(keep);
}

void parameter_list(Sandbox& sandbox) {
    const SceneSetup& setup = *sandbox.frame().setup;
    ui::note("Type a parameter's name, or a formula of it, into a field of a body, a joint or the world.");
    std::vector<SceneParameter> parameters = edited_list(setup.parameters, "parameter", parameter_form);
    if (ui::button("Add a parameter", ui::icon::plus, ui::Look::plain, -1))
        parameters.push_back({.name = free_reading_name(setup, "p"), .value = 1, .range = first_range});
    if (parameters != setup.parameters)
        sandbox.apply(SetParameters{parameters});
}

void measure_list(Sandbox& sandbox) {
    const std::vector<SceneMeasure>& before = sandbox.frame().setup->measures;
    std::vector<SceneMeasure> measures = edited_list(before, "measure", measure_form);
    if (const auto added = pick_measure(sandbox, "Add a measure", "Add a measure…"))
        measures.push_back(*added);
    if (!sandbox.active_body())
        ui::note("Select a body to measure it.");
    if (measures != before)
        sandbox.apply(SetMeasures{measures, before});
}

void handout_form(Sandbox& sandbox) {
    const Presentation& before = sandbox.frame().setup->presentation;
    Presentation presentation = before;
    Handout& handout = presentation.handout;
    ui::text_field("Title##handout", presentation.title);
    ui::wide_text_field("Question", handout.question);
    ui::switch_field("Opens paused", handout.paused);
    ui::switch_field("Opens locked", handout.locked);
    ui::tooltip("With the tools and panels put away, so that only the sliders change it");
    ui::note("The view, the plots, the meters and the overlays are saved with the scene as you see them.");
    if (presentation != before)
        sandbox.apply(SetPresentation{presentation});
}

void draw_lab(Sandbox& sandbox) {
    ui::text("Parameters", ui::colour::text, ui::Font::title);
    parameter_list(sandbox);
    ImGui::Dummy({1, 8});
    ui::text("Measures", ui::colour::text, ui::Font::title);
    measure_list(sandbox);
    ImGui::Dummy({1, 8});
    ui::text("Handout", ui::colour::text, ui::Font::title);
    handout_form(sandbox);
}

} // namespace

void add_lab_panel(Sandbox& sandbox) {
    sandbox.features.panels.push_back({"Lab", ui::icon::flask, PanelFeature::Place::side, draw_lab});
}

} // namespace carom::inline sandbox
