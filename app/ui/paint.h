#pragma once

// Drawing by hand, for widgets of one's own.

#include "app/ui/geometry.h"
#include "app/ui/theme.h"

#include <string_view>

namespace carom::ui {

inline constexpr double row_height = 26; ///< Of fields and buttons.
inline constexpr double rounding = 5;

Vec2 text_size(std::string_view content, Font face = Font::body);
/// `pivot` is the share of the text that lies before `position`: {0.5, 0.5} centres it there.
void draw_text(ImDrawList& list, const Vec2& position, const Vec2& pivot, std::string_view content,
               ImU32 tint = colour::text, Font face = Font::body);
void fill(ImDrawList& list, const Rect& rect, ImU32 tint, double radius = rounding);
/// A key's or a mouse button's name on a small plate, from `left_centre`. Returns its width.
double draw_key(ImDrawList& list, const Vec2& left_centre, std::string_view name);

/// ImGui's name for an OpenGL texture.
ImTextureID texture_id(unsigned texture);

/// The room that is left in the current panel.
inline Vec2 room() {
    return from_imgui(ImGui::GetContentRegionAvail());
}

/// An invisible, named item to draw a widget on.
struct Area {
    Area(const char* name, const Vec2& size);

    Rect rect;
    bool clicked = false, hovered = false, active = false;
    ImDrawList& list;
};

} // namespace carom::ui
