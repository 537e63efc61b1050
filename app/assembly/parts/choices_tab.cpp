#include "app/assembly/parts/analysis_tabs.h"
#include "app/ui/fields.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "scenes/io/text.h"

#include <fmt/core.h>

namespace carom::inline assembly {
namespace {

/// A line for each item, with a button that removes it.
template <class Item, class Describe>
void removable_rows(const char* kind, std::vector<Item>& items, Describe describe) {
    for (std::size_t k = 0; k < items.size(); ++k) {
        const std::string text = describe(items[k]);
        const bool remove = ui::icon_button(fmt::format("Remove##{} {}", kind, k + 1).c_str(), ui::icon::close, {},
                                            false, ui::row_height);
        ImGui::SameLine(0, 4);
        ui::label(ui::elided(text, ui::room().x));
        ui::tooltip(text);
        if (remove) {
            items.erase(items.begin() + static_cast<std::ptrdiff_t>(k));
            return;
        }
    }
}

void draw_analysis_choices(AssemblyState& state) {
    AssemblyOptions& options = state.options;
    ui::field_label("Method");
    if (int method = static_cast<int>(options.method);
        ui::segmented("method", method, {"Refined", "Paper", "Geometric"}))
        options.method = static_cast<InterferenceMethod>(method);
    if (options.method == InterferenceMethod::paper)
        ui::note("The image method as published. It misses some contacts and calls others collisions.");

    const double size = length(state.loaded->bounds.size());
    double tolerance =
        options.tolerance.value_or(state.analysed ? state.analysed->report.analysis.tolerance : 1e-3 * size);
    if (ui::number_field("Tolerance", tolerance,
                         {state.loaded->document.unit.c_str(), tolerance / 100, 1e-6 * size, 0.5 * size}))
        options.tolerance = tolerance;
    ui::tooltip("Overlaps and gaps up to this count as touching.");
    if (bool automatic = !options.tolerance; ui::switch_field("Automatic", automatic))
        options.tolerance = automatic ? std::nullopt : std::optional{tolerance};
    ui::tooltip("Chooses the tolerance from the parts' size and faceting.");

    if (double clearance = options.clearance.value_or(0);
        ui::number_field("Clearance", clearance, {state.loaded->document.unit.c_str(), tolerance / 10, 0, size}))
        options.clearance = clearance > 0 ? std::optional{clearance} : std::nullopt;
    ui::tooltip("Lists the pairs that are nearer than this under Findings. Zero lists none.");
    int up = 0;
    while (up_named(static_cast<std::size_t>(up)) != options.up)
        ++up;
    if (ui::choice_field("Up", up, {up_names.begin(), up_names.end()}))
        options.up = up_named(static_cast<std::size_t>(up));
    ui::tooltip("How the assembly stands on the bench, which decides what rests on what.");
}

void draw_directions(AssemblyOptions& options, Vec3& typed) {
    ui::switch_field("Find more", options.find_directions);
    ui::tooltip("Where parts are stuck, tries the directions of their bores and flat faces.");
    ui::vector_field("Your own", typed);
    ImGui::BeginDisabled(!(length(typed) > 1e-9 && length(typed) < 1e9));
    if (ui::button("Add this direction", ui::icon::plus, ui::Look::plain, -1)) {
        std::erase(options.directions, typed);
        options.directions.push_back(typed);
    }
    ImGui::EndDisabled();
    removable_rows("direction", options.directions, brief_text);
}

void draw_part_choices(AssemblyState& state) {
    AssemblyOptions& options = state.options;
    ui::note("Select parts, then use the buttons under their list.");
    std::vector<int> base(options.base.has_value(), options.base.value_or(0));
    removable_rows("base", base, [&](int part) { return "Base: " + state.name(part); });
    if (base.empty())
        options.base.reset();
    removable_rows("fastening", options.fastenings, [&](const Fastening& pair) {
        return fmt::format("{}: {} and {}", pair.kind == FasteningKind::thread ? "Thread" : "Press fit",
                           state.name(pair.first), state.name(pair.second));
    });
    removable_rows("group", options.groups, [&](const std::vector<int>& group) {
        std::string text = "Group: ";
        for (const int& part : group)
            text += (&part == group.data() ? "" : ", ") + state.name(part);
        return text;
    });
    removable_rows("unit", options.units, [](const std::string& kind) { return "Unit: " + kind; });
    removable_rows("flexible", options.flexible, [&](int part) { return "Flexible: " + state.name(part); });
    removable_rows("acceptance", options.accepted, [&](const Acceptance& pair) {
        return fmt::format("Accepted to {}: {} and {}{}", ui::quantity(pair.depth, state.loaded->document.unit),
                           state.name(pair.first), state.name(pair.second),
                           pair.note.empty() ? "" : ", " + printable(pair.note));
    });
    removable_rows("exclusion", options.left_out, [&](int part) { return "Left out: " + state.name(part); });
}

} // namespace

void choices_tab(AssemblyState& state, Vec3& new_direction) {
    ImGui::BeginChild("choices");
    draw_analysis_choices(state);
    if (ui::section("Directions besides the axes"))
        draw_directions(state.options, new_direction);
    if (ui::section("Choices about parts"))
        draw_part_choices(state);
    ImGui::EndChild();
}

} // namespace carom::inline assembly
