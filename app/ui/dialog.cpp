#include "app/ui/dialog.h"

#include "app/ui/paint.h"
#include "app/ui/state.h"
#include "app/ui/widgets.h"

namespace carom::ui {
namespace {

constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

/// Darkens the window and keeps the mouse from all that lies behind the dialog. ImGui's own modal windows fade in
/// over many frames, which a window that draws only on demand would leave half done.
void draw_veil(const char* name) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_ModalWindowDimBg));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin(name, nullptr, fixed | ImGuiWindowFlags_NoScrollbar);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
}

} // namespace

#if IMGUI_VERSION_NUM >= 18700
bool enter_pressed() {
    return ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false);
}

bool escape_pressed() {
    return ImGui::IsKeyPressed(ImGuiKey_Escape, false);
}
#else
bool enter_pressed() {
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Enter), false) ||
           ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_KeyPadEnter), false);
}

bool escape_pressed() {
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape), false);
}
#endif

Dialog::Dialog(const char* name, std::string_view title, const Vec2& size) {
    draw_veil(name);
    // The dialog is a child of the veil, so that a click on the veil cannot bury it.
    ImGuiStorage& storage = *ImGui::GetStateStorage();
    const Vec2 screen = from_imgui(ImGui::GetIO().DisplaySize);
    const double height = size.y > 0 ? size.y : storage.GetFloat(ImGui::GetID("height"), 160);
    const Vec2 fitted = glm::min(Vec2{size.x, height}, screen - 24.0);
    ImGui::SetCursorScreenPos(to_imgui(glm::round(0.5 * (screen - fitted))));
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::panel);
    ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, 10);
    ImGui::PushStyleVar(ImGuiStyleVar_ChildBorderSize, 1);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {20, 16});
    ImGui::BeginChild("dialog", to_imgui(fitted), true, fitted.y < height ? 0 : ImGuiWindowFlags_NoScrollbar);
    ImGui::PopStyleVar(3);
    ImGui::PopStyleColor();
    state().dialog_open = true;

    const double right = ImGui::GetCursorPosX() + room().x;
    label(title, colour::text, Font::title);
    ImGui::SameLine(static_cast<float>(right - 28));
    dismissed_ = icon_button("Close##dialog", icon::close, "Escape") || escape_pressed();
    ImGui::Spacing();
}

Dialog::~Dialog() {
    const float height = ImGui::GetCursorPosY() + 14;
    ImGui::EndChild();
    ImGui::GetStateStorage()->SetFloat(ImGui::GetID("height"), height);
    ImGui::End();
}

} // namespace carom::ui
