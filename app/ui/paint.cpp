#include "app/ui/paint.h"

#include "app/ui/state.h"

namespace carom::ui {

ImTextureID texture_id(unsigned texture) {
    return (ImTextureID)(std::uintptr_t)texture; // A pointer in some releases of ImGui and a number in others.
}

Vec2 text_size(std::string_view content, Font face) {
    if (content.empty())
        return Vec2{0};
    push_font(face);
    const ImVec2 size = ImGui::CalcTextSize(content.data(), content.data() + content.size());
    ImGui::PopFont();
    return from_imgui(size);
}

void draw_text(ImDrawList& list, const Vec2& position, const Vec2& pivot, std::string_view content, ImU32 tint,
               Font face) {
    if (content.empty())
        return;
    const Vec2 corner = glm::round(position - pivot * text_size(content, face));
    push_font(face);
    list.AddText(to_imgui(corner), ImGui::GetColorU32(tint), content.data(), content.data() + content.size());
    ImGui::PopFont();
}

void fill(ImDrawList& list, const Rect& rect, ImU32 tint, double radius) {
    list.AddRectFilled(to_imgui(rect.min), to_imgui(rect.max), ImGui::GetColorU32(tint), static_cast<float>(radius));
}

double draw_key(ImDrawList& list, const Vec2& left_centre, std::string_view name) {
    const double width = text_size(name, Font::small).x + 10;
    const Rect plate{left_centre - Vec2{0, 9}, left_centre + Vec2{width, 9}};
    fill(list, plate, colour::field, 4);
    draw_text(list, plate.centre(), Vec2{0.5}, name, colour::text, Font::small);
    return width;
}

Area::Area(const char* name, const Vec2& size) : list(*ImGui::GetWindowDrawList()) {
    clicked = ImGui::InvisibleButton(name, to_imgui(glm::max(size, Vec2{1})));
    hovered = ImGui::IsItemHovered();
    active = ImGui::IsItemActive();
    rect = item_rect();
    mark(name);
}

} // namespace carom::ui
