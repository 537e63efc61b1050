#include "app/sandbox/control/control.h"
#include "app/sandbox/control/forms.h"
#include "app/sandbox/core/sandbox.h"
#include "app/ui/marks.h"
#include "app/ui/state.h"
#include "scenes/document/checks.h"
#include "scenes/io/input_file.h"

#include <imgui_stdlib.h>

#include <algorithm>

namespace carom::inline sandbox {
namespace {

constexpr const char* panel_name = "Script";
constexpr const char* starter_script =
    "function on_step(time)\nend\n\n"
    "function on_impact(a, b, impact)\n  print(a.name .. \" hit \" .. b.name)\nend\n";

/// The scene's script beside a console into the running scene.
class ScriptPanel {
public:
    void draw(Sandbox& sandbox) {
        {
            const Column column("source", 0.52 * ui::room().x);
            draw_editor(sandbox);
        }
        const Column column("console", 0);
        draw_log(*sandbox.frame().console);
        draw_prompt(sandbox);
    }

    /// Ends the draft once it runs, and brings the console up when the script fails.
    void watch(Sandbox& sandbox) {
        if (sandbox.script_draft == sandbox.frame().setup->script.source)
            sandbox.script_draft.reset();
        const auto& console = sandbox.frame().console;
        if (std::exchange(seen_, console) == console)
            return;
        scroll_to_end_ = true;
        if (!console->empty() && console->back().kind == ConsoleLine::Kind::error && !sandbox.running())
            sandbox.show_panel(panel_name);
    }

private:
    static void draw_editor(Sandbox& sandbox) {
        const SceneScript script = sandbox.frame().setup->script;
        draw_editor_bar(sandbox, script);
        std::string text = sandbox.script_draft.value_or(script.source);
        ui::push_font(ui::Font::code);
        // A box that has the keyboard ignores changes to its text, so each scene gets a new box.
        ImGui::PushID(sandbox.scene_count());
        if (ImGui::InputTextMultiline("##source", &text, to_imgui(ui::room()),
                                      script.file.empty() ? ImGuiInputTextFlags_AllowTabInput
                                                          : ImGuiInputTextFlags_ReadOnly))
            sandbox.script_draft = text;
        ImGui::PopID();
        ImGui::PopFont();
        ui::mark("Script source");
    }

    static void draw_editor_bar(Sandbox& sandbox, SceneScript script) {
        if (!script.file.empty()) {
            if (ui::button("Read again", ui::icon::reset)) {
                script.source = read_text_file(script.file, max_script_bytes);
                sandbox.apply(SetScript{script});
            }
            ui::tooltip("This script is a file of its own. Edit it there: the scene follows it.");
            ImGui::SameLine();
            ui::label(ui::elided(script.file, ui::room().x), ui::colour::muted);
            return;
        }
        std::optional<std::string>& draft = sandbox.script_draft;
        if (ui::button("Run script", ui::icon::play, draft ? ui::Look::primary : ui::Look::plain))
            sandbox.apply(SetScript{{.source = draft.value_or(script.source), .origin = "script"}},
                          [&sandbox](const auto&) { sandbox.set_running(true); });
        ui::tooltip("Makes this the scene's script, and starts the scene again.");
        ImGui::SameLine();
        if (draft) {
            if (ui::button("Revert", ui::icon::undo, ui::Look::quiet))
                draft.reset();
            ui::tooltip("Back to the script that is running");
            ImGui::SameLine();
            ui::label("Not run yet. Save keeps it.", ui::colour::muted);
        } else if (!script.source.empty()) {
            ui::label("Lua 5.4", ui::colour::muted);
        } else if (ui::button("Start from an example", ui::icon::plus, ui::Look::quiet)) {
            draft = starter_script;
        }
    }

    void draw_log(const std::vector<ConsoleLine>& lines) {
        ImGui::BeginChild("log", to_imgui({0, ui::room().y - ui::row_height - 8}));
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2{0, 1});
        if (lines.empty())
            ui::note("What the script prints shows here. Type Lua below to ask or change the running scene.");
        for (const auto& [kind, text] : lines) {
            if (kind == ConsoleLine::Kind::input)
                ui::text("> " + text, ui::colour::muted, ui::Font::code);
            else
                ui::text(text, kind == ConsoleLine::Kind::error ? ui::colour::bad : ui::colour::text, ui::Font::code);
        }
        ImGui::PopStyleVar();
        if (std::exchange(scroll_to_end_, false) && (sent_ || ImGui::GetScrollY() >= ImGui::GetScrollMaxY() - 1))
            ImGui::SetScrollHereY(1);
        ImGui::EndChild();
    }

    void draw_prompt(Sandbox& sandbox) {
        const auto recall = [](ImGuiInputTextCallbackData* data) {
            static_cast<ScriptPanel*>(data->UserData)->recall(*data);
            return 0;
        };
        ImGui::SetNextItemWidth(-FLT_MIN);
        ui::push_font(ui::Font::code);
        const bool entered = ImGui::InputTextWithHint(
            "##line", "body(\"ball\").velocity = {0, 5, 0}", &line_,
            ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory, recall, this);
        ImGui::PopFont();
        ui::mark("Console");
        sent_ = entered || (sent_ && ImGui::IsItemActive());
        if (!entered)
            return;
        ImGui::SetKeyboardFocusHere(-1);
        ui::state().refocusing = 3;
        if (line_.empty())
            return;
        history_.push_back(line_);
        recalled_ = history_.size();
        sandbox.apply(Evaluate{std::exchange(line_, {})});
    }

    /// The up and down keys walk through the lines entered before.
    void recall(ImGuiInputTextCallbackData& data) {
        if (data.EventKey == ImGuiKey_UpArrow)
            recalled_ -= recalled_ > 0 ? 1 : 0;
        else
            recalled_ = std::min(recalled_ + 1, history_.size());
        data.DeleteChars(0, data.BufTextLen);
        data.InsertChars(0, recalled_ < history_.size() ? history_[recalled_].c_str() : "");
    }

    std::string line_;
    std::vector<std::string> history_;
    std::size_t recalled_ = 0;
    std::shared_ptr<const std::vector<ConsoleLine>> seen_;
    bool scroll_to_end_ = false;
    bool sent_ = false; ///< The user is at the prompt, and so wants to see the answers.
};

} // namespace

void add_script_panel(Sandbox& sandbox) {
    const auto panel = std::make_shared<ScriptPanel>();
    sandbox.features.panels.push_back(
        {panel_name, ui::icon::console, PanelFeature::Place::bottom, [panel](Sandbox& s) { panel->draw(s); }});
    sandbox.features.each_frame.emplace_back([panel](Sandbox& s) { panel->watch(s); });
}

} // namespace carom::inline sandbox
