#include "app/sandbox/core/scene_formulas.h"

#include "scenes/format/scene_file.h"

namespace carom::inline sandbox {

SceneFormulas::SceneFormulas(Sandbox& sandbox, const std::string& table, const std::string& name) {
    const std::shared_ptr<const SceneSetup>& setup = sandbox.frame().setup;
    parameters = setup->parameters;
    if (table.empty())
        return;
    written = [=](const std::string& key, std::optional<int> axis, double shown) -> std::string {
        if (!setup->wording)
            return {};
        const auto& formulas = setup->wording->formulas;
        const auto found = formulas.find(formula_path({table, name, key, axis}));
        // Once an edit has given it another value, it is a plain number.
        const bool holds = found != formulas.end() && std::abs(found->second.value - shown) <=
                                                          1e-9 * std::abs(shown) + (key == "rotation" ? 1e-9 : 0);
        return holds ? found->second.text : "";
    };
    set = [=, &sandbox](const std::string& key, std::optional<int> axis, const std::string& text) {
        sandbox.apply(SetFormula{table, name, key, axis, text});
    };
}

} // namespace carom::inline sandbox
