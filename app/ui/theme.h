#pragma once

#include <imgui.h>

namespace carom::ui {

namespace colour {
inline constexpr ImU32 bar = IM_COL32(21, 23, 28, 255);    ///< The top bar and the status line.
inline constexpr ImU32 panel = IM_COL32(29, 32, 39, 255);  ///< Docked panels.
inline constexpr ImU32 raised = IM_COL32(37, 41, 50, 255); ///< Menus, dialogs and cards.
inline constexpr ImU32 field = IM_COL32(45, 50, 61, 255);
inline constexpr ImU32 hovered = IM_COL32(59, 66, 80, 255);
inline constexpr ImU32 rule = IM_COL32(50, 55, 66, 255);
inline constexpr ImU32 text = IM_COL32(230, 233, 239, 255);
inline constexpr ImU32 muted = IM_COL32(150, 159, 175, 255);
inline constexpr ImU32 accent = IM_COL32(58, 124, 240, 255);
inline constexpr ImU32 selection = IM_COL32(255, 166, 48, 255);
inline constexpr ImU32 good = IM_COL32(84, 200, 132, 255);
inline constexpr ImU32 warning = IM_COL32(244, 192, 74, 255);
inline constexpr ImU32 bad = IM_COL32(246, 104, 104, 255);
/// Of x, y and z.
inline constexpr ImU32 axes[3] = {IM_COL32(240, 92, 100, 255), IM_COL32(124, 204, 84, 255),
                                  IM_COL32(84, 152, 255, 255)};
} // namespace colour

constexpr ImU32 with_alpha(ImU32 opaque, double alpha) {
    return (opaque & ~IM_COL32_A_MASK) | (static_cast<ImU32>(255 * alpha) << IM_COL32_A_SHIFT);
}

enum class Font { body, strong, small, title, code };

/// Until ImGui::PopFont. `code` has a fixed width.
void push_font(Font which);

/// Styles the current ImGui context and loads its fonts, sharp at `scale` pixels to the point.
void apply_theme(double scale);

} // namespace carom::ui
