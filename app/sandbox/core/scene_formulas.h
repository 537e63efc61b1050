#pragma once

#include "app/sandbox/core/sandbox.h"
#include "app/ui/formula_link.h"

namespace carom::inline sandbox {

/// While it lives, fields that ui::describe_next has given a key can be formulas in this table of the scene.
/// With no table, they only understand the parameters.
struct SceneFormulas : ui::FormulaLink {
    SceneFormulas(Sandbox& sandbox, const std::string& table, const std::string& name = "");
};

} // namespace carom::inline sandbox
