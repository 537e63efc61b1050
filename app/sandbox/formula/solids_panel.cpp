#include "app/sandbox/formula/editor.h"
#include "app/sandbox/formula/formula_features.h"
#include "app/sandbox/formula/palette.h"
#include "app/ui/widgets.h"
#include "collision/formula/library.h"

#include <fmt/core.h>

namespace carom::inline sandbox {
namespace {

constexpr const char* panel_name = "Solids";

void draw_reference() {
    ui::note("The solid is where the last line is zero or less. Lines before it define names (r = length(x, z)), "
             "functions (f(a) = a^2) and sliders (param size = 0.5 in [0, 1]).");
    std::string maths;
    for (const LibraryFunction& function : formula_library()) {
        if (function.group != LibraryFunction::Group::maths) {
            ui::text(fmt::format("{}({})", function.name, function.arguments), ui::colour::text, ui::Font::code);
            ui::note(function.summary);
        } else if (!maths.ends_with(fmt::format(" {}", function.name))) {
            maths += fmt::format(", {}", function.name);
        }
    }
    ui::text("+ - * / ^, pi" + maths, ui::colour::text, ui::Font::code);
}

} // namespace

void add_solids_panel(Sandbox& sandbox) {
    const auto editor = std::make_shared<FormulaEditor>();
    sandbox.features.each_frame.emplace_back([editor](Sandbox& own) { editor->update(own); });
    sandbox.features.panels.push_back(
        {panel_name, ui::icon::function, PanelFeature::Place::side, [editor](Sandbox& own) {
             draw_palette(own);
             ui::heading("Formula");
             if (editor->has_body())
                 editor->draw(own);
             else
                 ui::note("Add one of the solids above, or select one, to edit it here.");
             if (ui::section("How to write one", false))
                 draw_reference();
         }});
    sandbox.features.inspector_sections.emplace_back([editor](Sandbox& own) {
        if (editor->has_body() && ui::button("Edit the formula", ui::icon::function, ui::Look::plain, -1))
            own.show_panel(panel_name);
    });
}

} // namespace carom::inline sandbox
