#include "app/sandbox/lab/choices.h"

#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

constexpr std::size_t most_bodies_offered = 4;

void add_formulas(std::vector<std::string>& formulas, const std::string& subject, auto quantities, Flat flat) {
    for (const auto& quantity : quantities) {
        const std::string whole = fmt::format("{}.{}", spelled_name(subject), quantity.name);
        const bool turning = quantity.name == "rotation" || quantity.name == "spin" || quantity.name == "torque" ||
                             quantity.name == "angular_momentum";
        for (int axis = 0; axis < 3 && quantity.is_vector && !quantity.name.starts_with("force."); ++axis)
            if (flat == Flat::no || (axis + 1 == static_cast<int>(flat)) == turning)
                formulas.push_back(fmt::format("{}.{}", whole, "xyz"[axis]));
        if (!quantity.is_vector || quantity.name.starts_with("force") || quantity.name == "acceleration")
            formulas.push_back(whole);
    }
}

std::vector<std::string> offered_formulas(const Sandbox& sandbox) {
    const SceneSetup& setup = *sandbox.frame().setup;
    const Flat flat = setup.world.physics.flat;
    std::vector<std::string> formulas;
    for (const SceneMeasure& measure : setup.measures)
        if (is_plain_name(measure.name))
            formulas.push_back(measure.name);
    const std::vector<std::string>& selected = sandbox.selection.names();
    for (const std::string& name : std::span{selected}.last(std::min(selected.size(), most_bodies_offered))) {
        add_formulas(formulas, name, state_quantities(), flat);
        add_formulas(formulas, name, body_quantities(), flat);
        for (const SceneJoint& joint : setup.joints)
            if (joint.a == name || (joint.b == name && !sandbox.selection.contains(joint.a)))
                add_formulas(formulas, joint.name, joint_quantities(), flat);
    }
    add_formulas(formulas, "world", world_quantities(), flat);
    formulas.emplace_back("t");
    return formulas;
}

std::vector<SceneMeasure> ready_measures(const Sandbox& sandbox) {
    const auto active = sandbox.active_body();
    if (!active)
        return {};
    const SceneBody& body = (*sandbox.frame().bodies)[*active].description;
    const std::string own = spelled_name(body.name), lands = own + ".velocity.y";
    const double from = body.state.position.x;
    const std::string range =
        own + ".position.x" + (from == 0 ? "" : (from < 0 ? " + " : " - ") + format_number(std::abs(from)));
    return {{"landing_time", "t", "s", "", lands, Keep::first},
            {"range", range, "m", "", lands, Keep::first},
            {"landing_speed", own + ".speed", "m/s", "", lands, Keep::first},
            {"greatest_height", own + ".position.y", "m", "", "-" + lands, Keep::max},
            {"period_along_x", "t", "s", "", own + ".velocity.x", Keep::change},
            {"period_along_y", "t", "s", "", lands, Keep::change},
            {"top_speed", own + ".speed", "m/s", "", "", Keep::max}};
}

/// The lists are made only while they are open.
bool is_list_open(const char* name) {
    return ImGui::IsPopupOpen(name) || ImGui::IsMouseReleased(ImGuiMouseButton_Left);
}

} // namespace

ReadingScope scope_of(const Frame& frame) {
    return {*frame.setup, [bodies = frame.bodies](const std::string& name) { return bodies->find(name).has_value(); }};
}

std::optional<std::string> pick_reading(const Sandbox& sandbox, const char* name, const char* prompt) {
    const std::vector<std::string> formulas =
        is_list_open(name) ? offered_formulas(sandbox) : std::vector<std::string>{};
    int chosen = -1;
    ui::choice_box(name, chosen, formulas, ui::room().x, prompt);
    return chosen < 0 ? std::nullopt : std::optional(formulas[static_cast<std::size_t>(chosen)]);
}

std::optional<SceneMeasure> pick_measure(const Sandbox& sandbox, const char* name, const char* prompt) {
    std::vector<SceneMeasure> measures;
    std::vector<std::string> captions;
    if (is_list_open(name)) {
        measures = ready_measures(sandbox);
        for (const SceneMeasure& measure : measures)
            captions.push_back(spoken(measure.name));
        for (const std::string& formula : offered_formulas(sandbox)) {
            std::string stem = formula;
            std::ranges::replace(stem, '.', '_');
            measures.push_back({is_plain_name(stem) && stem != "t" ? stem : "reading", formula});
            captions.push_back(formula);
        }
    }
    int chosen = -1;
    ui::choice_box(name, chosen, captions, ui::room().x, prompt);
    if (chosen < 0)
        return std::nullopt;
    SceneMeasure measure = measures[static_cast<std::size_t>(chosen)];
    measure.name = free_reading_name(*sandbox.frame().setup, measure.name);
    if (measure.unit.empty())
        measure.unit = unit_of(measure.value, scope_of(sandbox.frame()));
    return measure;
}

std::string free_reading_name(const SceneSetup& setup, const std::string& stem) {
    const NameTest taken = [&](const std::string& name) {
        return find_named(setup.measures, name) != nullptr || find_named(setup.parameters, name) != nullptr;
    };
    std::uint64_t number = 1;
    return taken(stem) ? numbered_name(stem, number, taken) : stem;
}

std::string spoken(std::string name) {
    std::ranges::replace(name, '_', ' ');
    return printable(name);
}

} // namespace carom::inline sandbox
