#include "app/sandbox/formula/editor.h"

#include "app/sandbox/formula/draft.h"
#include "app/ui/fields.h"
#include "app/ui/marks.h"
#include "app/ui/paint.h"
#include "app/ui/widgets.h"
#include "collision/solid/solid.h"

#include <fmt/core.h>
#include <imgui_stdlib.h>

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr const char* bake_job = "Rebuilding the solid";

/// The stretch of the line about a mistake, and under it a mark at its column.
std::string pointer_to(const FormulaError& mistake, std::string_view text) {
    constexpr int before = 20, after = 12;
    std::string excerpt;
    int line = 1, column = 0;
    for (const char c : text) {
        column += (static_cast<unsigned char>(c) & 0xc0U) != 0x80U;
        if (c == '\n') {
            ++line;
            column = 0;
        } else if (line == mistake.line && column >= mistake.column - before && column < mistake.column + after) {
            excerpt += c == '\t' ? ' ' : c;
        }
    }
    return excerpt + '\n' + std::string(static_cast<std::size_t>(std::min(mistake.column - 1, before)), ' ') + '^';
}

bool is_cut_off(const Solid& solid) {
    const Aabb used = solid.mesh().bounds().grown(1e-9 * solid.reach() / solid.scale());
    return !solid.clip().contains(used.min) || !solid.clip().contains(used.max);
}

} // namespace

void FormulaEditor::update(Sandbox& sandbox) {
    const auto source_of = [&](std::size_t index) {
        const ShapeSpec& shape = (*sandbox.frame().bodies)[index].description.shape;
        return shape.form == ShapeForm::function ? shape.solid : nullptr;
    };
    const auto active = sandbox.active_body();
    const SolidSourcePtr source = active ? source_of(*active) : nullptr;
    std::vector<std::string> names;
    for (const std::size_t index : source ? sandbox.selected() : std::vector<std::size_t>{})
        if (const SolidSourcePtr other = source_of(index);
            other && (other == source || other->formula == source->formula))
            names.push_back((*sandbox.frame().bodies)[index].description.name);

    // An edit that is still under way belongs to the bodies that it was made for, whatever is selected now.
    const bool other_scene = std::exchange(scene_, sandbox.scene_count()) != sandbox.scene_count();
    const bool baking = sandbox.shell.jobs.running(bake_job);
    if (other_scene) {
        sandbox.shell.jobs.cancel(bake_job);
        load(sandbox, source, std::move(names));
    } else if (bake_due_) {
        // While a slider moves, each bake is let finish, so that the body keeps up.
        if (!baking || !same_text_)
            start_bake(sandbox);
    } else if (!baking && edits_under_way_ == 0 && (names != names_ || source != source_)) {
        load(sandbox, source, std::move(names));
    }
}

void FormulaEditor::load(Sandbox& sandbox, SolidSourcePtr source, std::vector<std::string> names) {
    source_ = std::move(source);
    names_ = std::move(names);
    gesture_ = sandbox.new_gesture();
    ++loads_;
    problem_.clear();
    bake_due_ = false;
    if (source_) {
        text_ = editor_text(source_->formula);
        values_ = {source_->parameters.begin(), source_->parameters.end()};
        bounds_ = source_->bounds;
        formula_ = {};
        compile();
        bake_due_ = false;
        if (!mistake_ && text_ != source_->formula)
            problem_ = "This edit is unfinished: the body has its earlier shape until you type on.";
    }
}

void FormulaEditor::compile() {
    try {
        // A value that was slid to gives way when its parameter is removed, or is given another default.
        const std::vector<Parameter> declared = compile_formula(text_).parameters;
        std::erase_if(values_, [&](const auto& value) {
            const auto now = std::ranges::find(declared, value.first, &Parameter::name);
            const auto was = std::ranges::find(formula_.parameters, value.first, &Parameter::name);
            return now == declared.end() ||
                   (!same_text_ && was != formula_.parameters.end() && was->default_value != now->default_value);
        });
        formula_ = compile_formula(text_, values_);
        mistake_.reset();
    } catch (const FormulaError& error) {
        mistake_ = error;
    }
    bake_due_ = !mistake_;
}

void FormulaEditor::start_bake(Sandbox& sandbox) {
    bake_due_ = false;
    same_text_ = true;
    SolidSource source{.formula = text_, .parameters = {values_.begin(), values_.end()}, .bounds = bounds_};
    if (const auto& old = static_cast<const Solid&>(*source_->shape);
        *old.tape() == formula_.tape && old.clip() == bounds_)
        source.shape = source_->shape;
    sandbox.shell.jobs.start(
        bake_job, [this, &sandbox, source, tape = formula_.tape](Progress& progress) mutable -> Jobs::Finish {
            try {
                if (!source.shape)
                    source.shape = Solid::from_tape(tape, source.bounds, &progress);
                return [this, &sandbox, source] { adopt(sandbox, source); };
            } catch (const Error& error) {
                return [this, cause = std::string(error.what())] { problem_ = cause; };
            }
        });
}

void FormulaEditor::adopt(Sandbox& sandbox, SolidSource baked) {
    problem_.clear();
    // A longer formula would not be read back.
    if (std::string kept = with_draft(baked.formula, text_); kept.size() <= max_formula_bytes)
        baked.formula = std::move(kept);
    source_ = function_shape(std::move(baked)).solid;
    EditBodies command;
    for (const std::string& name : names_)
        if (const auto index = sandbox.frame().bodies->find(name)) {
            command.edits.push_back({name, sandbox.frame().body(*index)});
            command.edits.back().body.shape.solid = source_;
        }
    if (command.edits.empty())
        return;
    sandbox.apply_in_gesture(std::move(command), gesture_);
    // Until the simulation has taken the edit, frames still show the old shape, which must not be loaded over the text.
    ++edits_under_way_;
    sandbox.run([this](Simulation&) -> Jobs::Finish { return [this] { --edits_under_way_; }; });
}

void FormulaEditor::draw_text_box(Sandbox& sandbox) {
    ui::push_font(ui::Font::code);
    const auto lines = static_cast<float>(std::clamp<std::ptrdiff_t>(std::ranges::count(text_, '\n') + 2, 5, 14));
    const ImVec2 size{-1, lines * ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().FramePadding.y};
    // A box that has the keyboard ignores changes to its text, so each load gets a new box.
    const bool changed = ImGui::InputTextMultiline(fmt::format("##formula{}", loads_).c_str(), &text_, size);
    ImGui::PopFont();
    ui::mark("Formula text");
    if (changed) {
        same_text_ = false;
        adopt(sandbox, *source_);
        compile();
        sandbox.shell.animate();
    }
}

void FormulaEditor::draw_status(const Sandbox& sandbox) const {
    const auto& solid = static_cast<const Solid&>(*source_->shape);
    if (mistake_) {
        ui::text(pointer_to(*mistake_, text_), ui::colour::bad, ui::Font::code);
        ui::text(mistake_->what(), ui::colour::bad, ui::Font::small);
    } else if (!problem_.empty()) {
        ui::text(problem_, ui::colour::bad, ui::Font::small);
    } else if (!solid.warning().empty()) {
        ui::text(solid.warning(), ui::colour::warning, ui::Font::small);
    } else {
        const auto active = sandbox.active_body();
        const double scale = active ? (*sandbox.frame().bodies)[*active].description.shape.scale : 1;
        const Vec3 size = scale * solid.mesh().bounds().size();
        ui::note(sandbox.shell.jobs.running(bake_job)
                     ? "Rebuilding..."
                     : fmt::format("{:.3g} × {:.3g} × {:.3g} m{}", size.x, size.y, size.z,
                                   is_cut_off(solid) ? ", and meets its bounds" : ""));
    }
}

void FormulaEditor::draw_parameters(Sandbox& sandbox) {
    bool changed = false;
    for (Parameter& parameter : formula_.parameters) {
        if (ui::slider_field((parameter.name + "##parameter").c_str(), parameter.value, parameter.low,
                             parameter.high)) {
            values_[parameter.name] = parameter.value;
            changed = true;
        }
    }
    ui::heading("Bounds");
    changed |= ui::vector_field("From", bounds_.min, {"m"});
    changed |= ui::vector_field("To", bounds_.max, {"m"});
    if (changed) {
        compile();
        sandbox.shell.animate();
    }
}

void FormulaEditor::draw(Sandbox& sandbox) {
    // All that is typed or slid after one click is undone as one.
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        gesture_ = sandbox.new_gesture();
    draw_text_box(sandbox);
    draw_status(sandbox);
    draw_parameters(sandbox);
}

} // namespace carom::inline sandbox
