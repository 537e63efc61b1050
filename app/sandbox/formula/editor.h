#pragma once

#include "app/sandbox/core/sandbox.h"
#include "collision/formula/formula.h"

namespace carom::inline sandbox {

/// Edits the formula of the selected body, and of the other selected ones that have the same. The bodies are rebuilt
/// in the background while the user types, and keep their last good shape while the text is wrong.
class FormulaEditor {
public:
    /// Every frame: follows the selection and undo, and starts the bake that is due.
    void update(Sandbox& sandbox);
    void draw(Sandbox& sandbox);
    bool has_body() const { return !names_.empty(); }

private:
    void load(Sandbox& sandbox, SolidSourcePtr source, std::vector<std::string> names);
    void compile();
    void start_bake(Sandbox& sandbox);
    /// Gives the bodies this solid, with the present text as its draft.
    void adopt(Sandbox& sandbox, SolidSource baked);
    void draw_text_box(Sandbox& sandbox);
    void draw_status(const Sandbox& sandbox) const;
    void draw_parameters(Sandbox& sandbox);

    std::vector<std::string> names_;
    int scene_ = -1;
    SolidSourcePtr source_; ///< What the bodies have, or are about to have.
    std::uint64_t gesture_ = 0;
    int loads_ = 0;
    int edits_under_way_ = 0;

    std::string text_;
    ParameterValues values_; ///< Those that the user has moved from their defaults.
    Aabb bounds_;
    Formula formula_; ///< From the last text that compiled.
    std::optional<FormulaError> mistake_;
    std::string problem_; ///< Why the last bake failed.
    bool bake_due_ = false;
    bool same_text_ = false; ///< Whether the bake under way is of the present text.
};

} // namespace carom::inline sandbox
