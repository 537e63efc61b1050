#pragma once

#include "app/ui/formula_link.h"
#include "app/ui/marks.h"

#include <array>

namespace carom::ui {

/// What the widgets remember between frames. It belongs to the ImGui context.
struct State {
    std::array<ImFont*, 5> fonts{};
    std::vector<Mark> marks;

    /// The field that is being typed in.
    struct Typing {
        ImGuiID field = 0;
        std::string text, original;
        int began = 0, last_drawn = 0; ///< ImGui's frame counts.
        std::string refusal;           ///< Enter was pressed on text that is no number, for this cause.
    } typing;
    bool tab_pressed = false; ///< In this frame, while typing in a field.
    bool tab_pending = false; ///< Tab has left a number, and the next one drawn takes the keyboard.
    double drag_start = 0;    ///< The value of the number that is being dragged, when the drag began.

    int refocusing = 0; ///< Frames for which input waits, while ImGui gives the keyboard back to a text box.

    const FormulaLink* link = nullptr;
    FieldDetails details; ///< Of the field that is drawn next.
    glm::bvec3 edited_axes{false};

    std::string choice_query; ///< What has been typed over the open list of choices.

    Rect hovered; ///< The widget whose tooltip is due.
    double hovered_since = 0;
    bool dialog_open = false; ///< In the frame drawn last.
};

inline State& state() {
    return *static_cast<State*>(ImGui::GetIO().UserData);
}

/// The part of a label before "##".
inline std::string_view visible(std::string_view name) {
    return name.substr(0, name.find("##"));
}

inline Rect item_rect() {
    return {from_imgui(ImGui::GetItemRectMin()), from_imgui(ImGui::GetItemRectMax())};
}

} // namespace carom::ui
