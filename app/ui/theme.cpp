#include "app/ui/theme.h"

#include "app/ui/paint.h"
#include "app/ui/state.h"
#include "render/picture/font_file.h"

#include <cmath>

namespace carom::ui {
namespace {

// Latin, Greek and Cyrillic letters, punctuation, superscripts, arrows and the common mathematical signs.
constexpr ImWchar glyph_ranges[] = {0x20,   0x17f,  0x391,  0x3c9,  0x400,  0x45f,  0x2010, 0x2026, 0x2070,
                                    0x207f, 0x2190, 0x2194, 0x2212, 0x221e, 0x2248, 0x2265, 0};

/// With no file, ImGui's built-in font stands in. `lift` centres letters whose baseline would round low.
ImFont* load_font(const std::string& path, double size, double scale, double lift = 0) {
    ImFontConfig config;
    config.GlyphOffset.y = static_cast<float>(-std::round(lift * scale));
    config.OversampleH = scale < 1.5 ? 2 : 1;
    config.RasterizerMultiply = 1.15F; // Light text on a dark ground looks thinner than it is.
    config.SizePixels = static_cast<float>(std::round((path.empty() ? 13 : size) * scale));
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    return path.empty() ? atlas.AddFontDefault(&config)
                        : atlas.AddFontFromFileTTF(path.c_str(), config.SizePixels, &config, glyph_ranges);
}

void load_fonts(double scale) {
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 19200
    // These releases draw each letter when it is first needed, at the display's scale.
    if (!io.Fonts->Fonts.empty())
        return;
    scale = 1;
#else
    io.Fonts->Clear();
    io.FontGlobalScale = static_cast<float>(1 / scale);
#endif
    const std::string regular = find_font_file(Typeface::regular), bold = find_font_file(Typeface::bold);
    state().fonts = {load_font(regular, 16, scale), load_font(bold, 16, scale), load_font(regular, 14.5, scale, 0.6),
                     load_font(bold, 21, scale), load_font(find_font_file(Typeface::code), 15, scale)};
}

void set_colours(ImGuiStyle& style) {
    const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> slots) {
        for (const ImGuiCol slot : slots)
            style.Colors[slot] = ImGui::ColorConvertU32ToFloat4(value);
    };
    set(colour::text, {ImGuiCol_Text});
    set(colour::muted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    set(colour::panel, {ImGuiCol_WindowBg});
    set(colour::raised, {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg, ImGuiCol_Tab, ImGuiCol_TitleBg,
                         ImGuiCol_TitleBgActive, ImGuiCol_TitleBgCollapsed});
    set(colour::field, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header});
    set(colour::hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                          ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_TabHovered, ImGuiCol_ScrollbarGrab,
                          ImGuiCol_ScrollbarGrabHovered, ImGuiCol_Border});
    set(colour::accent,
        {ImGuiCol_ButtonActive, ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotLines,
         ImGuiCol_PlotHistogram, ImGuiCol_SeparatorHovered, ImGuiCol_SeparatorActive});
    set(colour::rule, {ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
    set(0, {ImGuiCol_ScrollbarBg, ImGuiCol_MenuBarBg, ImGuiCol_ChildBg});
    set(with_alpha(colour::accent, 0.55), {ImGuiCol_TextSelectedBg});
    set(with_alpha(colour::text, 0.03), {ImGuiCol_TableRowBgAlt});
    set(IM_COL32(8, 9, 12, 150), {ImGuiCol_ModalWindowDimBg});
}

} // namespace

void push_font(Font which) {
    ImFont* font = state().fonts[static_cast<std::size_t>(which)];
#if IMGUI_VERSION_NUM >= 19200
    ImGui::PushFont(font, font->LegacySize);
#else
    ImGui::PushFont(font);
#endif
}

void apply_theme(double scale) {
    ImGuiStyle& style = ImGui::GetStyle();
    set_colours(style);
    style.WindowPadding = {10, 8};
    style.FramePadding = {8, 5};
    style.ItemSpacing = {6, 4};
    style.CellPadding = {6, 3};
    style.WindowMinSize = {1, 1};
    style.DisplaySafeAreaPadding = {4, 4};
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.WindowRounding = style.PopupRounding = 8;
    style.FrameRounding = style.GrabRounding = style.ChildRounding = style.TabRounding = rounding;
    style.ScrollbarSize = 10;
    style.DisabledAlpha = 0.4F;
    // Lines baked into the font texture are made for one pixel to the point.
    style.AntiAliasedLinesUseTex = scale == 1;
    load_fonts(scale);
}

} // namespace carom::ui
